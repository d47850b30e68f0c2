// Opens a game, steps through it, and plays moves in it or in its side lines.

import { call, inTurn, latestOnly } from "./api.js";
import { turnOf } from "./board/fen.js";
import { complainIn, tell } from "./messages.js";
import { current, line, state, update } from "./state.js";

/** A longer text is sent as a file, which may be larger than JSON. */
const LONG_TEXT = 500_000;

const opening = latestOnly((error) => complainIn(state.setUp && "set-up")(error));
const moving = inTurn(complainIn(null));

function requestFor(source) {
  if (typeof source !== "string") return source;
  return source.length > LONG_TEXT ? new Blob([source]) : { position: source };
}

/** `source` is text, a file, or the request itself. Resolves to whether it could be opened. */
export const open = (source, view) =>
  opening(async (signal) => {
    const game = await call("/page/game", requestFor(source), signal);
    const tab = game.case ? "cases" : state.tab === "lesson" ? "plans" : state.tab;
    show(game, { tab, openCase: game.case, ...view });
    tell(game.notices.join(" "));
    return true;
  });

/** `more` is whatever else changes with it. */
export function show(game, { ply = game.ply ?? 0, bottom, ...more } = {}) {
  const { positions } = game;
  // A game is seen from White's side, and a lone position from that of the player to move.
  bottom ??= positions.length > 1 ? "white" : turnOf(positions[0].fen);
  update({ game, lines: [positions], branch: 0, ply: within(positions, ply), bottom, ...more });
}

export const openGameNumber = (game) => open({ ...state.game.source, game });

export const within = (positions, ply) => Math.max(0, Math.min(ply, positions.length - 1));

export function goTo(ply) {
  if (!state.setUp) update({ ply: within(line(), ply) });
}

/** To leave a line is to leave whatever was being played or solved in it. */
export const goToLine = (branch, ply, more) =>
  update({ branch, ply, sparring: null, task: null, ...more });

/** How many of the line's moves are the game's. */
export function pliesInGame() {
  const left = line().findIndex((position, ply) => position !== state.lines[0][ply]);
  return (left < 0 ? line().length : left) - 1;
}

export const rejoin = () => goToLine(0, pliesInGame());

/** Somebody's game is over, but one that is entered by hand goes on. */
export const isByHand = () => !state.game.title || state.game.positions.length === 1;

/** The old game stays, as a side line. */
export function makeLineTheGame() {
  const lines = [line(), ...state.lines.filter((each) => each !== line())];
  update({ lines, branch: 0, task: null, sparring: null });
}

/** The lines and the branch with which the position on the board is the last of its line. */
export function endingHere() {
  const { lines, branch, ply } = state;
  if (ply === line().length - 1 && (branch || isByHand())) return { lines, branch };
  return { lines: [...lines, line().slice(0, ply + 1)], branch: lines.length };
}

/** A game against Tabiya keeps no side lines: to move earlier in it is to take moves back. */
function linesWith(after) {
  const { lines, branch, ply, sparring } = state;
  const moves = [...line().slice(0, ply + 1), after];
  if (sparring && ply >= sparring.from) return { lines: lines.with(branch, moves) };
  const hasIt = (n) => lines[n][ply] === current() && lines[n][ply + 1]?.uci === after.uci;
  const known = [branch, ...lines.keys()].find(hasIt);
  if (known !== undefined) return { branch: known, sparring: null };
  const own = endingHere();
  return { lines: own.lines.with(own.branch, moves), branch: own.branch, sparring: null };
}

export const goOnTo = (after, more) =>
  update({ ...linesWith(after), ply: state.ply + 1, moved: true, ...more });

/** In SAN or UCI. Resolves to whether it was played. */
export const play = (move) =>
  moving(async () => {
    if (whyNoMove()) throw new Error(whyNoMove());
    const before = current();
    const after = await call("/api/move", { position: before.fen, move });
    if (current() === before) goOnTo(after);
    return true;
  });

export function isTabiyasTurn() {
  const { sparring, ply } = state;
  return Boolean(sparring) && ply >= sparring.from && turnOf(current().fen) === sparring.colour;
}

export function whyNoMove() {
  if (state.sparring?.replies[current().fen]?.end) return "the game is over";
  return isTabiyasTurn() ? "it is Tabiya’s move" : null;
}

/** As the server reads it. */
export const withMoves = (fen, moves) => (moves.length ? `${fen} moves ${moves.join(" ")}` : fen);

export const movesOf = (positions) => positions.slice(1).map((position) => position.san);

const textOf = (positions) => withMoves(positions[0].fen, movesOf(positions));

/** The position on the board with the moves that led to it, which tell of repetitions. */
export const currentText = () => textOf(line().slice(0, state.ply + 1));

/** The id or the PGN of the game, unless moves have been added to it. */
export function recordOfGame() {
  const { game, lines } = state;
  return lines[0] === game.positions ? (game.id ?? game.pgn) : null;
}

export const gameText = () => recordOfGame() ?? textOf(state.lines[0]);
