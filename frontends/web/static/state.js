// What the page is showing. Modules change it with `update`, and draw from it in `watch`.

export const state = {
  /** What /api/game gave, and the positions on the board: the game's, or a line that left it. */
  game: null,
  line: [],
  ply: 0,
  bottom: "white",
  /** The men of a position that is being set up, and the one to place. */
  setUp: null,

  /** The fields of /api/advice that the user has set. */
  options: {},
  /** Null from a change of position until the first answer. */
  advice: null,
  searching: false,
  /** The idea being tested, and the advice that holds its trial. */
  idea: "",
  tried: null,
  structures: [],

  tab: "plans",
  overlay: "",
  hidden: false,
  /** The key of the plan whose arrows are drawn, by colour; and of the one that is unfolded. */
  drawn: {},
  unfolded: null,
  /** What the pointer or the focus rests on: `{routes: {ink: [uci]}, rings: {ink: [square]}}`. */
  preview: null,
  /** For the second board: a `title`, and a `precedent` with the `marked` moves to draw in an `ink`,
   * or a `position` and a `ply`. If the user asked for it, it `isWanted` in view. */
  beside: null,
};

const watchers = [];
const changed = new Set();

/** Watchers run once for all the changes of a moment. */
export function update(patch) {
  for (const [key, value] of Object.entries(patch)) {
    if (state[key] === value) continue;
    if (!changed.size) queueMicrotask(tell);
    changed.add(key);
    state[key] = value;
  }
}

function tell() {
  const keys = new Set(changed);
  changed.clear();
  for (const [watched, react] of watchers) if (watched.some((key) => keys.has(key))) react();
}

export function watch(keys, react) {
  watchers.push([keys.split(" "), react]);
}

export const current = () => state.line[state.ply];
