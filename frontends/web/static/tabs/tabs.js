// The tabs of the panel.

import { byId } from "../dom.js";
import { drawn, state, update } from "../state.js";

const tabs = [...byId("tabs").children];

function showTab() {
  for (const tab of tabs) {
    const isShown = tab.dataset.tab === state.tab;
    tab.setAttribute("aria-selected", isShown);
    tab.tabIndex = isShown ? 0 : -1;
    byId(tab.dataset.tab).hidden = !isShown;
  }
}

tabs.forEach((tab, n) => {
  tab.addEventListener("click", () => update({ tab: tab.dataset.tab }));
  tab.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    const next = tabs.at((n + step) % tabs.length);
    next.focus();
    next.click();
  });
});

drawn("tab", showTab);
