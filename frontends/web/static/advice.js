// Asks for advice whenever it is out of date: the plans first, then the verdicts.

import { call, insist, latestOnly, pause } from "./api.js";
import { currentText } from "./game.js";
import { complain } from "./messages.js";
import { state, until, update, watch } from "./state.js";

/** Milliseconds to wait, so that a key held down or a slider on the move starts no searches. */
const BEFORE_PLANS = 30;
const BEFORE_SEARCH = 250;

/** These have searches of their own, and show none of the advice's. */
const BUSY_TABS = ["review", "lesson", "play"];

/** Calls `receive` with each of the two answers, and whether it is the last. */
export async function consult(fields, signal, receive) {
  const question = { position: currentText(), view: true, ...state.options, ...fields };
  await pause(BEFORE_PLANS, signal);
  const unchecked = await insist("/api/advice", { ...question, engine: false }, signal);
  receive(unchecked, !unchecked.move);
  if (!unchecked.move) return;
  await pause(BEFORE_SEARCH, signal);
  await until("tab", () => !BUSY_TABS.includes(state.tab), signal);
  receive(await insist("/api/advice", question, signal), true);
}

export const askAgain = () => update({ edition: state.edition + 1 });

const asking = latestOnly((failure) => update({ failure }));

watch("question", () => {
  if (!state.game) return;
  asking((signal) =>
    consult({}, signal, (advice, checked) => update({ advice, checked, preview: null })),
  );
});

// A user's own structure may be newer than the page.
watch("advice tab", async () => {
  const tables = Object.values(state.advice?.index.pawns ?? {});
  const isKnown = ({ table }) => state.structures.some(({ name }) => name === table);
  if (state.structures.length && tables.every(isKnown)) return;
  await call("/api/structures").then(update, complain);
});
