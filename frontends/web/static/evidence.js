// What plans, ideas and the move have in common: a verdict, a line, model games, a preview.

import { el } from "./dom.js";
import { withMoves } from "./game.js";
import { update } from "./state.js";

/** Attributes with which an element shows `preview` on the board while it is pointed at. */
export function previewing(preview) {
  const [show, stop] = [() => update({ preview }), () => update({ preview: null })];
  return {
    onpointerenter: ({ pointerType }) => pointerType === "mouse" && show(),
    onpointerleave: stop,
    onfocus: show,
    onblur: stop,
  };
}

export function verdictBadge(verdict, isSearching) {
  if (!verdict) return isSearching && el("span.verdict.pending", {}, "checking");
  return el(`span.verdict.${verdict.status}`, {}, verdict.label);
}

/** A searched line. A click on a move shows it on the second board. */
export function searchedLine(advice, line, title) {
  if (!line) return null;
  const position = withMoves(advice.fen, line.moves);
  const moves = line.words.map((word, n) => {
    const onclick = () => update({ beside: { position, title, ply: n + 1, isWanted: true } });
    return [
      el("button", { onclick, tabindex: n ? -1 : 0, "data-key": `${title} ${n}` }, word),
      " ",
    ];
  });
  return el("p.line", {}, el("span.score", { title: "From White’s side" }, line.score), " ", moves);
}

/** For the second board. `model` has the moves to draw there, in the `ink` of their plan. */
export function besideOf(advice, id, model, ink) {
  const precedent = advice.precedents.find((each) => each.id === id);
  return (
    precedent && {
      precedent,
      title: advice.view.titles[id],
      marked: model?.moves?.split(" ") ?? [],
      ink,
    }
  );
}

export function modelGames(advice, models, ink) {
  return models.map((model) => {
    const beside = besideOf(advice, model.id, model, ink);
    const attributes = {
      "data-key": `${ink} ${model.id}`,
      onclick: () => update({ beside: { ...beside, isWanted: true } }),
    };
    const moves = el(
      "span.quiet",
      {},
      ` ${model.moves ?? "curated"}`,
      beside.precedent.reversed && ", reversed",
    );
    return el("div", {}, el("button.link", attributes, beside.title), moves);
  });
}
