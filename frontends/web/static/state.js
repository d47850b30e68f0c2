// All that the page knows. Modules change it with `update`, and draw from it in `watch`.
//
// Much of it is true only of one game, position, question or idea. `update` forgets that when the
// thing itself changes, so no module has to. What follows from the state is worked out in shown.js.

const OF_THE_GAME = {
  /** The position that is being set up: `men`, `turn`, `rights`, `passed`, `clock`, `number`. */
  setUp: null,
  review: null,
  /** How far the review has come: a `label` and a `share`. */
  reviewing: null,
  /** A move to find, with the pupil's last `attempt` and the `outcome`. */
  task: null,
  /** A game against Tabiya: its `colour`, `level` and `seed`, the ply that it is `from`, and its
   * `replies` by the FEN that each led to. */
  sparring: null,
  /** The curated case that was opened or saved. */
  openCase: null,
};

const OF_THE_POSITION = {
  /** Whether it was reached by a move on the board, and not by stepping. */
  moved: false,
  /** A `text` that may be an error, and the `place` where it stands if it has its own. */
  message: null,
  /** What was last done to a case, and the `number` by which to undo it. */
  change: null,
  /** The chapter or moment of the review that was clicked, or false to leave all folded. */
  topic: null,
  /** Its `text`, its `route`, and the text of the idea that is one step `shorter`. */
  idea: null,
};

const OF_THE_QUESTION = {
  /** Null until the first answer, and `checked` with the second. */
  advice: null,
  checked: false,
  failure: null,
  /** By colour, the key of the plan that was chosen, or null for none; and whose came `last`. */
  chosen: {},
};

const OF_THE_IDEA = {
  /** The advice that holds the idea's trial. */
  tried: null,
  /** What was chosen for the second board: a model game, or a `position` with a `title`. It may
   * have a `ply`, and if it was only now asked for it `isWanted` in view. */
  beside: null,
  /** The marks of whatever the pointer or the focus rests on. */
  preview: null,
};

export const state = {
  /** As it was opened. Null until then. */
  game: null,
  /** Lists of positions from the first: the game, and then its side lines. Where two lines have the
   * same moves, they have the very same positions. */
  lines: [[{ fen: "8/8/8/8/8/8/8/8 w - - 0 1", legal: [] }]],
  branch: 0,
  ply: 0,
  /** The fields of /api/advice that the user has set. */
  options: {},
  /** It rises when a case changes, or an answer is wanted again. */
  edition: 0,
  /** It rises whenever the advice is out of date. */
  question: 0,

  bottom: "white",
  tab: "plans",
  overlay: "",
  hidden: false,
  /** Whether a reversed game is shown in the colours of the position. */
  swapped: true,

  structures: [],
  caseList: null,
  /** The case that is being written, with the position that it is about. */
  draft: null,
  lesson: null,
  /** How far the next lesson has come. */
  building: null,
  /** Those of the lesson's exercises, by number. */
  outcomes: {},

  ...OF_THE_GAME,
  ...OF_THE_POSITION,
  ...OF_THE_QUESTION,
  ...OF_THE_IDEA,
};

const positionIn = ({ lines, branch, ply }) => lines[branch][ply];

export const line = () => state.lines[state.branch];
export const current = () => positionIn(state);

function outlived(next) {
  const isNew = (...keys) => keys.some((key) => next[key] !== state[key]);
  const isNewPosition = isNew("game") || positionIn(next) !== current();
  const isNewQuestion = isNewPosition || isNew("options", "edition");
  const isRewritten = state.lines[0].some((position, ply) => next.lines[0][ply] !== position);
  return {
    ...(isRewritten && { review: null, reviewing: null, topic: null }),
    // The weights are compared with the game that was chosen for the second board.
    ...(isNew("tab") && { preview: null, beside: next.tab === "weights" ? state.beside : null }),
    ...(isNew("tab") && state.message?.place && { message: null }),
    ...(isNew("game") && OF_THE_GAME),
    ...(isNewPosition && OF_THE_POSITION),
    ...(isNewQuestion && { ...OF_THE_QUESTION, question: state.question + 1 }),
    ...((isNewQuestion || isNew("idea")) && OF_THE_IDEA),
  };
}

const watchers = new Set();
const changed = new Set();

/** Watchers run once for all the changes of a moment. */
export function update(patch) {
  for (const [key, value] of Object.entries({ ...outlived({ ...state, ...patch }), ...patch })) {
    if (state[key] === value) continue;
    if (!changed.size) queueMicrotask(tell);
    changed.add(key);
    state[key] = value;
  }
}

function tell() {
  const keys = new Set(changed);
  changed.clear();
  for (const { watched, react } of [...watchers]) if (watched.some((key) => keys.has(key))) react();
}

/** Gives a function that ends the watch. */
export function watch(keys, react) {
  const watcher = { watched: keys.split(" "), react };
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

/** For a view, which is drawn at once and again after every change of these. */
export function drawn(keys, draw) {
  watch(keys, draw);
  draw();
}

export async function until(keys, holds, signal) {
  while (!holds()) {
    const { promise, resolve } = Promise.withResolvers();
    const stop = watch(keys, resolve);
    signal.addEventListener("abort", resolve);
    await promise;
    stop();
    signal.throwIfAborted();
  }
}
