// The second board: a precedent or a searched line, to step through. Below it, the precedents.

import { call, latestOnly } from "./api.js";
import { Board } from "./board/board.js";
import { onStep, showMoves, showSteps } from "./board/moves.js";
import { route, shapes } from "./board/shapes.js";
import { byId, el, fill } from "./dom.js";
import { open, within } from "./game.js";
import { complain } from "./messages.js";
import { SHOWN, isSearching, isThinking, precedentCalled, shownBeside } from "./shown.js";
import { drawn, state, update } from "./state.js";
import { alike, other } from "./words.js";

const LISTED = 10;

const board = new Board(byId("beside-board"), false);

/** The `game` that the server gave, or is about to give, for the request with this `key`. */
let fetched = {};

const fetching = latestOnly((error) => {
  fetched = {};
  byId("beside-game").hidden = true;
  complain(error);
});

const requestFor = ({ precedent, position }) => ({
  position: precedent?.id ?? position,
  reversed: Boolean(precedent?.reversed) && state.swapped,
});

/** Null until it has come. */
function gameOf(beside) {
  const key = JSON.stringify([requestFor(beside), state.edition]);
  if (key === fetched.key) return fetched.game;
  fetched = { key, game: null };
  fetching(async (signal) => {
    fetched.game = await call("/api/game", requestFor(beside), signal);
    draw();
  });
  return null;
}

function goTo(ply) {
  const beside = { ...shownBeside(), ply: within(fetched.game.positions, ply), isWanted: false };
  update({ beside });
}

export function stepBeside(step) {
  const beside = shownBeside();
  const game = beside && gameOf(beside);
  if (game) goTo((beside.ply ?? game.ply) + step);
}

/** A reversed game is seen from the side that has the user's part in it. */
const bottomAsPlayed = ({ precedent }) =>
  precedent?.reversed ? other(state.bottom) : state.bottom;

const isAwaited = () => !state.advice && isSearching() && state.tab !== "review" && !isThinking();

function draw() {
  const beside = shownBeside();
  const game = beside && gameOf(beside);
  // The last game stays, dimmed, until the next has come.
  const isStale = beside ? !game : isAwaited();
  byId("beside-game").classList.toggle("stale", isStale);
  if (isStale) return;
  byId("beside-game").hidden = !beside;
  byId("beside-title").textContent = byId("beside-title").title = beside?.title ?? "";
  byId("beside-likeness").textContent = beside?.precedent ? `${alike(beside.precedent)} alike` : "";
  if (!beside) return;
  const { precedent, title, moves = "", ink, ply = game.ply } = beside;
  const position = game.positions[ply];
  const isMarked = (each, at) => at > game.ply && moves.split(" ").includes(each.as_played);
  board.show(position, state.swapped ? state.bottom : bottomAsPlayed(beside));
  board.element.setAttribute("aria-label", `${title}: ${position.fen}`);
  const toCome = game.positions.filter((each, at) => at > ply && isMarked(each, at));
  const arrows = ply < game.ply ? [] : toCome.map(({ uci }) => uci);
  board.draw(shapes(route(arrows, ink), board.bottom));
  byId("beside-turning").hidden = !precedent?.reversed;
  byId("beside-turned").checked = state.swapped;
  byId("beside-comment").textContent = (ply === game.ply && precedent?.comment) || position.comment;
  const lookOf = (each, at) => ({
    kind: isMarked(each, at) ? `marked.${ink}` : precedent && at === game.ply ? "found" : "",
  });
  showMoves(byId("beside-moves"), game.positions, ply, goTo, lookOf);
  showSteps(byId("beside-steps"), game.positions, ply);
  if (!beside.isWanted) return;
  for (const id of ["beside-controls", "beside-board"])
    byId(id).scrollIntoView({ block: "nearest" });
  update({ beside: { ...beside, isWanted: false } });
}

function row(precedent) {
  const { id } = precedent;
  const marks = [
    precedent.curated && "curated",
    !precedent.curated && precedent.comment && "annotated",
    precedent.reversed && "reversed",
  ];
  const button = el(
    "button",
    {
      "aria-current": id === shownBeside()?.precedent?.id || null,
      "data-key": id,
      onclick: () => update({ beside: { ...precedentCalled(id), isWanted: true } }),
    },
    el(
      "span.name",
      {},
      state.advice.view.titles[id],
      marks.map((mark) => mark && [" ", el("span.tag", {}, mark)]),
    ),
    el("span.support", {}, alike(precedent)),
  );
  return el("li", {}, button);
}

function listPrecedents() {
  const [{ advice }, list] = [state, byId("precedents")];
  list.classList.toggle("stale", isAwaited());
  if (isAwaited()) return;
  if (!advice || isThinking() || state.tab === "review") return fill(list);
  const listed = advice.precedents.filter((each, n) => n < LISTED || each.comment || each.curated);
  const none =
    advice.move &&
    !shownBeside() &&
    el("p.quiet", {}, "No precedent to show. Click a move of a line to see it here.");
  fill(
    list,
    listed.length
      ? [el("h3", {}, "Nearest precedents", el("span", {}, "alike")), el("ul", {}, listed.map(row))]
      : none,
  );
}

drawn(`${SHOWN} bottom swapped`, draw);
drawn(SHOWN, listPrecedents);
onStep(byId("beside-steps"), stepBeside);
byId("beside-turned").addEventListener("change", ({ target }) =>
  update({ swapped: target.checked }),
);
byId("beside-take").addEventListener("click", () => {
  const beside = shownBeside();
  if (!beside) return;
  open(requestFor(beside).position, { ply: beside.ply, bottom: bottomAsPlayed(beside) });
});
