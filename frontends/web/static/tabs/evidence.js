// What the tabs have in common: a verdict, a line, model games, and words that point at the board.

import { el } from "../dom.js";
import { withMoves } from "../game.js";
import { state, update } from "../state.js";
import { capital, sentence } from "../words.js";

const MOVES_SHOWN = 6;

/** Attributes with which an element shows these marks on the board while it is pointed at. */
export function previewing(marks) {
  const show = () => update({ preview: marks });
  const stop = () => state.preview === marks && update({ preview: null });
  return {
    onpointerenter: ({ pointerType }) => pointerType === "mouse" && show(),
    onpointerleave({ pointerType, currentTarget }) {
      if (pointerType !== "mouse") return;
      // The focus that a click left would bring the marks back with the next answer.
      currentTarget.blur();
      stop();
    },
    onfocus: show,
    onblur: stop,
  };
}

/** Words that show their `marks` under the pointer, at a tap, or when Tab reaches them. */
export const pointing = (selector, key, marks, ...words) =>
  el(`${selector}.pointing`, { tabindex: 0, "data-key": key, ...previewing(marks) }, words);

/** What a move does, as the server words it. */
export const reasons = (said) =>
  said.map(({ text, marks, minor }, n) => [
    pointing(`span.purpose.${minor ? "minor" : ""}`, `purpose ${n}`, marks, text),
    " ",
  ]);

export function verdictBadge(verdict, isSearching) {
  if (!verdict) return isSearching && el("span.verdict.pending", {}, "checking");
  return el(`span.verdict.${verdict.status}`, {}, verdict.label);
}

export const shortened = (line) => line && { ...line, words: line.words.slice(0, MOVES_SHOWN) };

/** A click on a move shows the line on the second board. `after` are words to end with. */
export function movesToClick(line, title, after) {
  if (!line) return null;
  const position = withMoves(line.fen, line.moves);
  const moves = line.words.map((word, n) => {
    const onclick = () => update({ beside: { position, title, ply: n + 1, isWanted: true } });
    const attributes = { onclick, tabindex: n ? -1 : 0, "data-key": `${title} ${n}` };
    return [n > 0 && " ", el("button", attributes, word)];
  });
  const score = line.score && [el("span.score", { title: "From White’s side" }, line.score), " "];
  return el("p.line", {}, score, moves, after);
}

/** Its moves are written as the second board will show them, in the `ink` of their plan. */
export function modelGame(model, ink) {
  const { precedent, title } = model;
  const isSwapped = precedent.reversed && state.swapped;
  const moves = precedent.curated ? "curated" : isSwapped ? model.swapped : model.moves;
  const turned = precedent.reversed && (isSwapped ? "colours swapped" : "reversed");
  const attributes = {
    "data-key": `${ink} ${precedent.id}`,
    onclick: () => update({ beside: { ...model, ink, isWanted: true } }),
  };
  const said = el("span.quiet", {}, [moves, turned].filter(Boolean).join(", "));
  return el("div.model", {}, el("button.link", attributes, title), " ", said);
}

/** The principles that a move follows and breaks. */
export function remarks(assessment) {
  const rows = ["follows", "breaks"].map((kind) =>
    (assessment?.[kind] ?? []).map(({ maxim, fact }) =>
      el(
        `li.remark.${kind}`,
        {},
        el("span.unseen", {}, `${capital(kind)}: `),
        el("strong", {}, sentence(maxim)),
        ` It ${fact}.`,
      ),
    ),
  );
  return rows.flat().length > 0 && el("ul", {}, rows);
}
