// The main board, and what stands round it.

import { Board } from "./board.js";
import { byId, el, fill, onSubmit } from "./dom.js";
import { pictureOf, nameOf, placementOf, turnOf } from "./fen.js";
import { goTo, hasOtherGames, openGameNumber, play, pliesInGame, rejoin } from "./game.js";
import { takeMoves } from "./input.js";
import { addToIdea } from "./idea.js";
import { onStep, showMoves, showSteps } from "./moves.js";
import { overlayOf } from "./overlays.js";
import { drawnPlans } from "./plans.js";
import { setUpRules } from "./setup.js";
import { shapes } from "./shapes.js";
import { current, state, update, watch } from "./state.js";
import { capital, other } from "./words.js";

const board = new Board(byId("board"), true);

const legalFrom = (square) => current()?.legal.filter((uci) => uci.startsWith(square)) ?? [];

const playingRules = {
  place: () => false,
  targets: (square) => legalFrom(square).map((uci) => uci.slice(2, 4)),
  draw: addToIdea,
  async move(from, to) {
    const fitting = legalFrom(from + to);
    const uci = fitting.length > 1 ? await askPromotion(fitting) : fitting[0];
    if (uci) await play(uci);
  },
};

function askPromotion(moves) {
  const dialog = byId("promotion");
  const choices = moves.map((uci) => {
    const man = turnOf(current().fen) === "white" ? uci[4].toUpperCase() : uci[4];
    return el(
      "button",
      { type: "submit", value: uci },
      el("img", { src: pictureOf(man), alt: nameOf(man) }),
    );
  });
  fill(dialog.firstElementChild, choices);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

const putDown = takeMoves(board, () => (state.setUp ? setUpRules : playingRules));

function showBoard() {
  const position = state.setUp ? { fen: placementOf(state.setUp.men) } : current();
  board.show(position ?? { fen: "8/8/8/8/8/8/8/8" }, state.bottom);
  putDown();
}

function showGame() {
  const { game, line, ply } = state;
  const [turn, inGame] = [turnOf(current().fen), pliesInGame()];
  const title = game.title ?? "Your position";
  document.title = game.title ? `${game.title} – Tabiya` : "Tabiya";
  byId("caption").textContent = byId("caption").title = title;
  byId("caption").hidden = hasOtherGames();
  byId("games").hidden = !hasOtherGames();
  byId("turn").className = turn;
  byId("turn").textContent = current().legal.length ? `${capital(turn)} to move` : "";
  byId("spoken").textContent = current().numbered;
  byId("comment").textContent = current().comment;
  byId("rejoin").hidden = line === game.positions || game.positions.length === 1;
  const isOwn = (_, at) => (at > inGame && game.positions.length > 1 ? "own" : "");
  showMoves(byId("moves"), line, ply, goTo, isOwn);
  showSteps(byId("game-steps"), line, ply);
}

function listGames() {
  const { games, game } = state.game;
  fill(
    byId("games"),
    games.map((title, n) => el("option", { value: n + 1 }, `${n + 1}. ${title}`)),
  );
  byId("games").value = game;
}

/** What the engine has refuted is drawn hollow. */
const inked = (ink, { verdict, route }) => [
  verdict?.status === "refuted" ? `${ink} hollow` : ink,
  route,
];

/** The idea's arrows, or else the plans' and the move's. */
function arrows() {
  const { advice, preview, tab, tried } = state;
  if (!advice) return {};
  if (preview) return preview;
  if (tab === "idea" && state.idea)
    return { routes: tried ? Object.fromEntries([inked("yellow", tried.trial)]) : {} };
  const routes = Object.fromEntries(drawnPlans().map(([colour, plan]) => inked(colour, plan)));
  const isDrawn = Object.values(routes).flat().includes(advice.move?.uci);
  if (advice.move?.checked && !isDrawn) routes.yellow = [advice.move.uci];
  return { routes, rings: { yellow: advice.kpk?.key_squares ?? [] } };
}

function drawOnBoard() {
  const { advice, bottom, setUp, structures } = state;
  const overlay = overlayOf(state.overlay, setUp ? null : advice?.index, bottom, structures);
  const marks = setUp || state.hidden ? [] : shapes(arrows(), bottom);
  board.draw([...marks, ...overlay.over], overlay.under);
  board.element.classList.toggle("overlaid", Boolean(state.overlay) && !setUp);
  if (advice || !state.overlay) byId("legend").textContent = overlay.key;
}

showBoard();
watch("line ply bottom setUp", showBoard);
watch("game", listGames);
watch("game line ply", showGame);
watch("advice tried idea tab drawn preview overlay structures bottom hidden setUp", drawOnBoard);
watch("hidden setUp", () => {
  byId("hide").setAttribute("aria-pressed", state.hidden);
  // The rest of the game would give the answer away.
  for (const id of ["moves", "comment"]) byId(id).hidden = state.hidden;
  for (const id of ["advice", "beside"]) byId(id).inert = state.hidden || Boolean(state.setUp);
});

onStep(byId("game-steps"), (step) => goTo(state.ply + step));
onSubmit(byId("mover"), async () => {
  const field = byId("typed-move");
  if (current() && field.value.trim() && (await play(field.value))) field.value = "";
});
byId("games").addEventListener("change", ({ target }) => openGameNumber(Number(target.value)));
byId("rejoin").addEventListener("click", rejoin);
byId("flip").addEventListener("click", () => update({ bottom: other(state.bottom) }));
byId("hide").addEventListener("click", () => update({ hidden: !state.hidden }));
byId("overlays").addEventListener("change", ({ target }) => update({ overlay: target.value }));
