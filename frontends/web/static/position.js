// The main board, and what stands round it.

import { Board } from "./board/board.js";
import { placementOf, turnOf } from "./board/fen.js";
import { takeMoves } from "./board/input.js";
import { onStep, showMoves, showSteps } from "./board/moves.js";
import { overlayOf } from "./board/overlays.js";
import { askPromotion } from "./board/promotion.js";
import { shapes } from "./board/shapes.js";
import { button, byId, el, fill, onSubmit } from "./dom.js";
import {
  goTo,
  goToLine,
  isByHand,
  makeLineTheGame,
  openGameNumber,
  play,
  pliesInGame,
  rejoin,
  whyNoMove,
} from "./game.js";
import { setUpRules } from "./setup.js";
import { SHOWN, boardMarks, isAsking, shownCase } from "./shown.js";
import { current, drawn, line, state, update, watch } from "./state.js";
import { drawStep } from "./tabs/idea.js";
import { capital, other } from "./words.js";

const board = new Board(byId("board"), true);

/** A king also castles by going onto its rook. */
const ONTO_THE_ROOK = { e1g1: "e1h1", e1c1: "e1a1", e8g8: "e8h8", e8c8: "e8a8" };

function legalFrom(square) {
  const moves = whyNoMove() ? [] : current().legal.filter((uci) => uci.startsWith(square));
  const isKing = board.men.get(square)?.toLowerCase() === "k";
  return [...moves, ...moves.flatMap((uci) => (isKing && ONTO_THE_ROOK[uci]) || [])];
}

const playingRules = {
  place: () => false,
  targets: (square) => legalFrom(square).map((uci) => uci.slice(2, 4)),
  draw: drawStep,
  async move(from, to) {
    const fitting = legalFrom(from).filter((uci) => uci.slice(2, 4) === to);
    if (fitting.length === 1) await play(fitting[0]);
    const letter = fitting.length > 1 && (await askPromotion(turnOf(current().fen)));
    if (letter) await play(from + to + letter);
  },
};

const putDown = takeMoves(board, () => (state.setUp ? setUpRules : playingRules));

function showBoard() {
  board.show(state.setUp ? { fen: placementOf(state.setUp.men) } : current(), state.bottom);
  putDown();
}

/** A title has the result, which would give the class the answer. */
function showCaption() {
  const { game, hidden, setUp } = state;
  const named = hidden ? game?.players : (game?.title ?? shownCase()?.title);
  const hasMenu = Boolean(game?.source) && !hidden && !setUp;
  const turn = turnOf(current().fen);
  document.title = named ? `${named} – Tabiya` : "Tabiya";
  byId("caption").textContent = byId("caption").title = (!setUp && named) || "Your position";
  byId("caption").hidden = hasMenu;
  byId("games").hidden = !hasMenu;
  byId("rejoin").hidden = !state.branch || !state.lines[0][1] || Boolean(setUp) || isAsking();
  byId("turn").className = turn;
  byId("turn").textContent = current().legal.length && !setUp ? `${capital(turn)} to move` : "";
  byId("spoken").textContent = current().numbered;
}

function lookOfMove(_, ply) {
  if (ply > pliesInGame()) return { kind: "own" };
  const moment = state.review?.moments.find(({ plies }) => plies.includes(ply - 1));
  return moment && { kind: `marked.${moment.ink}`, glyph: !moment.plies[1] && moment.glyph };
}

/** Each by the first move that no earlier line has. */
function sideLines() {
  const { lines, branch } = state;
  const buttons = lines.map((positions, n) => {
    const isOwn = (position, ply) => lines.slice(0, n).every((each) => each[ply] !== position);
    const ply = n ? positions.findIndex(isOwn) : -1;
    const attributes = { "aria-current": n === branch || null, onclick: () => goToLine(n, ply) };
    return ply > 0 && el("button", { ...attributes, "data-key": n }, positions[ply].numbered);
  });
  const canReplace = branch > 0 && isByHand() && !state.sparring;
  return (
    buttons.some(Boolean) && [
      el("span.quiet", {}, "Side lines "),
      buttons,
      canReplace && [" ", button("Make this the game", makeLineTheGame, "link")],
    ]
  );
}

function showGame() {
  // The rest of the game would give the answer away.
  const isSecret = state.hidden || isAsking();
  for (const id of ["moves", "comment", "side-lines"]) byId(id).hidden = isSecret;
  byId("comment").textContent = current().comment;
  showMoves(byId("moves"), line(), state.ply, goTo, lookOfMove);
  fill(byId("side-lines"), sideLines());
  showSteps(byId("game-steps"), line(), state.ply);
}

function listGames() {
  const { games = [], game } = state.game;
  fill(
    byId("games"),
    games.map((title, n) => el("option", { value: n + 1 }, `${n + 1}. ${title}`)),
  );
  byId("games").value = game;
}

function drawOnBoard() {
  const { advice, bottom, setUp, structures } = state;
  const overlay = overlayOf(state.overlay, setUp ? null : advice?.index, bottom, structures);
  board.draw([...shapes(boardMarks(), bottom), ...overlay.over], overlay.under);
  board.element.classList.toggle("overlaid", Boolean(state.overlay) && !setUp);
  if (advice || !state.overlay) byId("legend").textContent = overlay.key;
}

drawn("question bottom setUp", showBoard);
watch("game", listGames);
watch("question lines branch hidden setUp task openCase", showCaption);
watch("question lines branch hidden task review sparring", showGame);
watch(`${SHOWN} preview overlay structures bottom`, drawOnBoard);
drawn("hidden setUp", () => {
  byId("hide").setAttribute("aria-pressed", state.hidden);
  byId("playing").hidden = Boolean(state.setUp);
  for (const id of ["advice", "beside"]) byId(id).inert = state.hidden || Boolean(state.setUp);
});

const typed = byId("typed-move");

onSubmit(byId("mover"), async () => {
  const move = typed.value.trim();
  typed.value = "";
  if (!state.game || !move || (await play(move)) || typed.value) return;
  typed.value = move;
  typed.setAttribute("aria-invalid", true);
  typed.select();
});
// A move that was refused stays to be read or mended, but the next is not added to it.
typed.addEventListener("beforeinput", ({ inputType }) => {
  const isAtEnd = typed.selectionStart === typed.value.length;
  if (typed.hasAttribute("aria-invalid") && isAtEnd && inputType.startsWith("insert"))
    typed.select();
  typed.removeAttribute("aria-invalid");
});

byId("games").addEventListener("change", async ({ target }) => {
  // The menu would keep the arrow keys from the game.
  target.blur();
  if (!(await openGameNumber(Number(target.value)))) target.value = state.game.game;
});
onStep(byId("game-steps"), (step) => goTo(state.ply + step));
byId("rejoin").addEventListener("click", rejoin);
for (const each of document.querySelectorAll(".flip"))
  each.addEventListener("click", () => update({ bottom: other(state.bottom) }));
// The class starts with a bare board, and what it has drawn is the first thing to be judged.
byId("hide").addEventListener("click", () => {
  const { hidden, idea, tab } = state;
  if (hidden) update({ hidden: false, tab: idea && tab === "plans" ? "idea" : tab });
  else update({ hidden: true, idea: null });
});
byId("overlays").addEventListener("change", ({ target }) => update({ overlay: target.value }));
