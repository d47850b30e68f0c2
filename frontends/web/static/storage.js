// What outlasts a reload whatever is on the board. What goes with the game is kept by link.js.

import { state, update, watch } from "./state.js";

/** A draft outlasts its window too. */
const STORES = {
  hidden: "sessionStorage",
  lesson: "sessionStorage",
  outcomes: "sessionStorage",
  draft: "localStorage",
};

/** A browser may be set to store nothing, and the page works without. */
function ifAllowed(action) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

for (const [key, store] of Object.entries(STORES)) {
  const name = `tabiya.${key}`;
  ifAllowed(() => update({ [key]: JSON.parse(window[store].getItem(name)) ?? state[key] }));
  watch(key, () => ifAllowed(() => window[store].setItem(name, JSON.stringify(state[key]))));
}
