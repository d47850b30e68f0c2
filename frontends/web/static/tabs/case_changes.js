// Changes the case base, one change at a time, and says how to take each back.

import { call, pause } from "../api.js";
import { byId } from "../dom.js";
import { state, update } from "../state.js";

/** The tab stays as it is for so long, since the second of two clicks would land on whatever
 * took the button's place. */
const SETTLING_MILLISECONDS = 600;

let isBusy = false;

/** Of the answer, `outcome` gives the `text` to show, the `id` of the case if that may be gone, and
 * whatever else changes in the state. */
export async function changeCases(route, body, outcome) {
  if (isBusy) return;
  byId("cases").setAttribute("aria-busy", (isBusy = true));
  const settled = pause(SETTLING_MILLISECONDS);
  try {
    const answer = await call(`/page/cases/${route}`, body).finally(() => settled);
    const { text, id, ...patch } = await outcome(answer);
    const change = { text, id, route, number: answer.change, notices: answer.notices };
    update({ ...patch, change, message: null, edition: state.edition + 1 });
  } finally {
    byId("cases").setAttribute("aria-busy", (isBusy = false));
  }
}
