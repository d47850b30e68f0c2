// Keeps the address a link to what is on the board, and opens such links.

import { START } from "./board/fen.js";
import { movesOf, open, withMoves } from "./game.js";
import { tell } from "./messages.js";
import { setUpFen, setUpFrom } from "./setup.js";
import { current, line, state, update, watch } from "./state.js";
import { setIdea } from "./tabs/idea.js";

const EXAMPLE = "r2qrnk1/1p2bpp1/p1p1bn1p/3p4/3P3B/P1NBPN1P/1PQ2PP1/R4RK1 w - - 1 14";

const TEXT_OPTIONS = ["structure", "player", "collection"];
const NUMBER_OPTIONS = ["min_rating", "time"];
const WEIGHT = "weight.";

const OWN_LINK = /^(?:http:\/\/)?(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?\/?\?([^\s#]+)#?$/i;

/** The browser's history keeps these, which a link does not. */
const REMEMBERED = "game lines branch ply tab setUp review task sparring openCase";

/** Browsers refuse to change the address very often, so after a burst it is done at this pace. */
const BURST = 25;
const MILLISECONDS_A_WRITE = 400;

const joined = (fen) => fen.replaceAll(" ", "_");

export function link() {
  const { ply, options, idea, bottom, setUp } = state;
  const query = new URLSearchParams({ fen: joined(setUp ? setUpFen() : current().fen) });
  if (line().length > 1 && !setUp) {
    if (line()[0].fen !== START) query.set("start", joined(line()[0].fen));
    query.set("moves", movesOf(line()).join("_"));
    query.set("ply", ply);
  }
  query.set("side", bottom);
  if (idea && !setUp) query.set("idea", idea.text);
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

/** Resolves to whether it could be opened. */
async function follow(query, remembered) {
  const spaced = (name) => query.get(name)?.replaceAll("_", " ");
  const bottom = ["white", "black"].find((colour) => colour === query.get("side"));
  const ply = /^\d+$/.test(query.get("ply")) ? Number(query.get("ply")) : undefined;
  const options = optionsIn(query);
  const given = query.has("moves")
    ? withMoves(spaced("start") ?? START, [spaced("moves")])
    : (spaced("fen") ?? query.get("position"));
  if (remembered) {
    update({ ...remembered, bottom, options });
  } else if (!(await open(given ?? EXAMPLE, { ply, bottom, options }))) {
    // A link may be to a position that was still being set up.
    if (!state.game) update({ setUp: setUpFrom(given ?? ""), bottom: bottom ?? "white", options });
    return false;
  } else if (!given) tell("This is an example. Paste a position of your own, or move the pieces.");
  if (query.has("idea")) setIdea(query.get("idea"), remembered ? state.tab : "idea");
  return true;
}

/** Whatever was typed or pasted, which may be a link to this page. */
export function openText(text) {
  const own = OWN_LINK.exec(text.trim());
  return own ? follow(new URLSearchParams(own[1])) : open(text);
}

/** The game of the history's present entry. Opening another makes a new entry. */
let recorded = null;
/** What is still to be written into that entry, and how many writes have not yet been paid for. */
let unwritten = null;
let owed = 0;

export function followAddress() {
  recorded = unwritten = null;
  return follow(new URLSearchParams(location.search), history.state?.lines && history.state);
}

function write() {
  if (!unwritten) return;
  history.replaceState(...unwritten);
  unwritten = null;
  if (!owed++) setTimeout(payOff, MILLISECONDS_A_WRITE);
}

function payOff() {
  if (--owed) setTimeout(payOff, MILLISECONDS_A_WRITE);
  write();
}

watch(`${REMEMBERED} options idea bottom`, () => {
  if (!state.game) return;
  const kept = REMEMBERED.split(" ").map((key) => [key, state[key]]);
  const entry = [Object.fromEntries(kept), "", link()];
  if (recorded && recorded !== state.game) {
    write();
    history.pushState(...entry);
  } else {
    unwritten = entry;
    if (owed < BURST) write();
  }
  recorded = state.game;
});

addEventListener("popstate", followAddress);
// An entry whose address changes during a reload loses what it kept.
addEventListener("beforeunload", () => (unwritten = null));
