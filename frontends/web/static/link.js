// Keeps the address a link to what is on the board, and opens such links.

import { START } from "./fen.js";
import { movesOf, open, show, withMoves } from "./game.js";
import { tell } from "./messages.js";
import { current, state, update, watch } from "./state.js";

const EXAMPLE = "r2qrnk1/1p2bpp1/p1p1bn1p/3p4/3P3B/P1NBPN1P/1PQ2PP1/R4RK1 w - - 1 14";

const TEXT_OPTIONS = ["structure", "player", "collection"];
const NUMBER_OPTIONS = ["min_rating", "time"];
const WEIGHT = "weight.";

/** Browsers refuse to change the address many times a second. */
const SETTLING_MILLISECONDS = 200;

export function link() {
  const { line, ply, options, idea, bottom } = state;
  const query = new URLSearchParams({ fen: current().fen.replaceAll(" ", "_") });
  if (line.length > 1) {
    if (line[0].fen !== START) query.set("start", line[0].fen.replaceAll(" ", "_"));
    query.set("moves", movesOf(line).join("_"));
    query.set("ply", ply);
  }
  query.set("side", bottom);
  if (idea) query.set("idea", idea);
  const { weights = {}, ...others } = options;
  for (const [name, value] of Object.entries(others)) query.set(name, value);
  for (const [name, value] of Object.entries(weights)) query.set(WEIGHT + name, value);
  return `${location.origin}/?${String(query).replaceAll("%2F", "/")}`;
}

function optionsIn(query) {
  const options = {};
  for (const [name, value] of query) {
    if (TEXT_OPTIONS.includes(name)) options[name] = value;
    else if (NUMBER_OPTIONS.includes(name)) options[name] = Number(value);
    else if (name.startsWith(WEIGHT))
      (options.weights ??= {})[name.slice(WEIGHT.length)] = Number(value);
  }
  return options;
}

/** The game of the history's present entry. Opening another makes a new entry. */
let recorded = null;
let settling;

export async function followLink() {
  clearTimeout(settling);
  recorded = null;
  const query = new URLSearchParams(location.search);
  const spaced = (name) => query.get(name)?.replaceAll("_", " ");
  const bottom = ["white", "black"].find((colour) => colour === query.get("side"));
  const ply = /^\d+$/.test(query.get("ply")) ? Number(query.get("ply")) : undefined;
  const given = query.has("moves")
    ? withMoves(spaced("start") ?? START, [spaced("moves")])
    : (spaced("fen") ?? query.get("position"));
  update({ options: optionsIn(query) });
  // The history keeps what a link does not: the players, the comments, and the game that was left.
  if (history.state) show(history.state.game, history.state.line, ply ?? 0, bottom);
  else if (!given) {
    await open(EXAMPLE);
    tell("This is an example. Paste a position of your own, or move the pieces.");
  } else if (!(await open(given, { ply, bottom }))) return;
  if (query.has("idea")) setTimeout(() => update({ idea: query.get("idea"), tab: "idea" }));
}

function record() {
  const { game, line } = state;
  history[recorded && recorded !== game ? "pushState" : "replaceState"]({ game, line }, "", link());
  recorded = game;
}

watch("game line ply options idea bottom", () => {
  clearTimeout(settling);
  if (!current()) return;
  if (state.game !== recorded) record();
  else settling = setTimeout(record, SETTLING_MILLISECONDS);
});

addEventListener("popstate", followLink);
