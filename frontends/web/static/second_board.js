// The second board: a precedent or a searched line, to step through. Below it, the precedents.

import { call, latestOnly } from "./api.js";
import { Board } from "./board.js";
import { byId, el, fill } from "./dom.js";
import { besideOf } from "./evidence.js";
import { show, within } from "./game.js";
import { complain } from "./messages.js";
import { onStep, showMoves, showSteps } from "./moves.js";
import { shapes } from "./shapes.js";
import { state, update, watch } from "./state.js";
import { alike, other } from "./words.js";

const LISTED = 10;

const board = new Board(byId("beside-board"), false);
const loading = latestOnly(complain);

/** What is on the board: `state.beside`, with its `game` and the `ply` that has been reached. */
let shown = null;

/** The FEN of a precedent, in the colours of the position that it was found for. */
export async function shownPrecedent({ fen, reversed }, signal) {
  return (await call("game", { position: fen, reversed }, signal)).positions[0].fen;
}

function load(isTurned, ply) {
  const { beside } = state;
  loading(async (signal) => {
    const position = beside?.precedent?.id ?? beside?.position;
    const game = beside && (await call("game", { position, reversed: isTurned }, signal));
    shown = beside && { ...beside, game, isTurned, ply: ply ?? game.ply };
    draw();
    if (!beside?.isWanted) return;
    for (const id of ["beside-controls", "beside-board"])
      byId(id).scrollIntoView({ block: "nearest" });
  });
}

export function stepBeside(step) {
  if (shown) goTo(shown.ply + step);
}

function goTo(ply) {
  shown.ply = within(shown.game.positions, ply);
  draw();
}

/** A reversed game is seen from the side that has the user's part in it. */
const bottomAsPlayed = () => (shown.precedent?.reversed ? other(state.bottom) : state.bottom);

function draw() {
  byId("beside-game").hidden = !shown;
  byId("beside-title").textContent = byId("beside-title").title = shown?.title ?? "";
  byId("beside-likeness").textContent = shown?.precedent ? `${alike(shown.precedent)} alike` : "";
  if (!shown) return;
  const { game, ply, precedent, isTurned, marked = [], ink } = shown;
  const position = game.positions[ply];
  const isMarked = (each, at) => at > game.ply && marked.includes(each.as_played);
  board.show(position, isTurned ? state.bottom : bottomAsPlayed());
  board.element.setAttribute("aria-label", `${shown.title}: ${position.fen}`);
  const toCome = game.positions.filter((each, at) => at > ply && isMarked(each, at));
  board.draw(
    ply < game.ply ? [] : shapes({ routes: { [ink]: toCome.map(({ uci }) => uci) } }, board.bottom),
  );
  byId("beside-turning").hidden = !precedent?.reversed;
  byId("beside-turned").checked = isTurned;
  byId("beside-comment").textContent = (ply === game.ply && precedent?.comment) || position.comment;
  const classOf = (each, at) =>
    isMarked(each, at) ? `marked.${ink}` : precedent && at === game.ply ? "found" : "";
  showMoves(byId("beside-moves"), game.positions, ply, goTo, classOf);
  showSteps(byId("beside-steps"), game.positions, ply);
}

function listPrecedents() {
  const { advice, beside } = state;
  if (!advice) return;
  const listed = advice.precedents.filter((each, n) => n < LISTED || each.comment || each.curated);
  const rows = listed.map((precedent) => {
    const { id } = precedent;
    const marks = [
      precedent.curated && "curated",
      !precedent.curated && precedent.comment && "annotated",
      precedent.reversed && "reversed",
    ];
    const button = el(
      "button",
      {
        "aria-current": id === beside?.precedent?.id || null,
        "data-key": id,
        onclick: () => update({ beside: { ...besideOf(advice, id), isWanted: true } }),
      },
      el(
        "span.name",
        {},
        advice.view.titles[id],
        marks.map((mark) => mark && [" ", el("span.tag", {}, mark)]),
      ),
      el("span.support", {}, alike(precedent)),
    );
    return el("li", {}, button);
  });
  const none =
    advice.move &&
    !beside &&
    el("p.quiet", {}, "No precedent to show. Click a move of a line to see it here.");
  fill(
    byId("precedents"),
    rows.length
      ? [el("h3", {}, "Nearest precedents", el("span", {}, "alike")), el("ul", {}, rows)]
      : none,
  );
}

draw();
watch("beside", () => load(state.beside?.precedent?.reversed ?? false, state.beside?.ply));
watch("bottom", draw);
watch("advice beside", listPrecedents);
onStep(byId("beside-steps"), stepBeside);
byId("beside-turned").addEventListener("change", ({ target }) => load(target.checked, shown.ply));
byId("beside-take").addEventListener("click", () =>
  loading(async (signal) => {
    const { precedent, isTurned, ply } = shown;
    const game = isTurned ? await call("game", { position: precedent.id }, signal) : shown.game;
    show(game, game.positions, ply, bottomAsPlayed());
  }),
);
