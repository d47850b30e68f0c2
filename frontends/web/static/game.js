// Opens a game, steps through it, and plays moves in it or away from it.

import { call, latestOnly } from "./api.js";
import { turnOf } from "./fen.js";
import { complain, tell } from "./messages.js";
import { current, state, update } from "./state.js";

const opening = latestOnly(complain);
const moving = latestOnly(complain);

/** The text or file that each game came from, for choosing another of its games. */
const sources = new WeakMap();

/** `source` is text or a file. Resolves to whether it could be opened. */
export async function open(source, { number, ply, bottom } = {}) {
  let isOpen = false;
  await opening(async (signal) => {
    const game = await (source instanceof Blob
      ? call(number ? `game?game=${number}` : "game", source, signal)
      : call("game", { position: source, game: number }, signal));
    sources.set(game, source);
    show(game, game.positions, ply ?? game.ply, bottom);
    tell(game.notices.join(" "));
    isOpen = true;
  });
  return isOpen;
}

export function show(game, line, ply, bottom) {
  ply = within(line, ply);
  // A game is seen from White's side, and a lone position from that of the player to move.
  bottom ??= line.length > 1 ? "white" : turnOf(line[0].fen);
  update({ game, line, ply, bottom, setUp: null });
}

export const hasOtherGames = () => sources.has(state.game) && state.game.games.length > 1;
export const openGameNumber = (number) => open(sources.get(state.game), { number });

export const within = (line, ply) => Math.max(0, Math.min(ply, line.length - 1));

export function goTo(ply) {
  if (!state.setUp) update({ ply: within(state.line, ply) });
}

/** How many of the line's moves are the game's. */
export function pliesInGame() {
  const left = state.line.findIndex((position, ply) => position !== state.game.positions[ply]);
  return (left < 0 ? state.line.length : left) - 1;
}

export const rejoin = () => update({ line: state.game.positions, ply: pliesInGame() });

/** In SAN or UCI. Resolves to whether it was played. */
export async function play(move) {
  const before = current();
  let isPlayed = false;
  await moving(async (signal) => {
    const after = await call("move", { position: before.fen, move }, signal);
    if (current() !== before) return;
    const { game, line, ply } = state;
    const known = ply <= pliesInGame() ? [game.positions, line] : [line];
    const followed = known.find((positions) => positions[ply + 1]?.uci === after.uci);
    update({ line: followed ?? [...line.slice(0, ply + 1), after], ply: ply + 1 });
    tell();
    isPlayed = true;
  });
  return isPlayed;
}

/** As the server reads it. */
export const withMoves = (fen, moves) => (moves.length ? `${fen} moves ${moves.join(" ")}` : fen);

export const movesOf = (line) => line.slice(1).map((position) => position.san);

/** The position on the board with the moves that led to it, which tell of repetitions. */
export const currentText = () =>
  withMoves(state.line[0].fen, movesOf(state.line.slice(0, state.ply + 1)));
