// Asks for advice whenever the position or an option changes: the plans first, then the verdicts.

import { call, latestOnly, pause } from "./api.js";
import { currentText } from "./game.js";
import { clearError, complain } from "./messages.js";
import { current, state, update, watch } from "./state.js";

/** Milliseconds to wait, so that a key held down or a slider on the move starts no searches. */
const BEFORE_PLANS = 30;
const BEFORE_SEARCH = 250;

/** Calls `receive` with each of the two answers, and whether another is to come. */
export async function consult(fields, signal, receive) {
  const question = { position: currentText(), view: true, ...state.options, ...fields };
  await pause(BEFORE_PLANS, signal);
  const unchecked = await call("advice", { ...question, engine: false }, signal);
  receive(unchecked, Boolean(unchecked.move));
  if (!unchecked.move) return;
  await pause(BEFORE_SEARCH, signal);
  receive(await call("advice", question, signal), false);
}

const asking = latestOnly((error) => {
  update({ searching: false, beside: state.advice && state.beside });
  complain(error);
});

export function askAgain() {
  update({ searching: true });
  asking((signal) =>
    consult({}, signal, (advice, searching) => update({ advice, searching, preview: null })),
  );
}

let asked = {};

watch("line ply options", () => {
  if (!current()) return;
  const [position, options] = [currentText(), state.options];
  if (position === asked.position && options === asked.options) return;
  if (position !== asked.position) update({ advice: null, preview: null });
  asked = { position, options };
  clearError();
  askAgain();
});

watch("advice", async () => {
  const tables = Object.values(state.advice?.index.pawns ?? {});
  if (tables.every(({ table }) => state.structures.some(({ name }) => name === table))) return;
  await call("structures").then(update, complain);
});
