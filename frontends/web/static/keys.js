// Keys that work anywhere outside a field. The page's "Keys" dialog lists them.

import { byId } from "./dom.js";
import { goTo } from "./game.js";
import { tell } from "./messages.js";
import { stepBeside } from "./second_board.js";
import { state, update } from "./state.js";
import { takeBackStep } from "./tabs/idea.js";
import { chooseNext } from "./tabs/plans.js";
import { other } from "./words.js";

function nextOverlay() {
  const choices = [...byId("overlays").querySelectorAll("input")];
  choices[(choices.findIndex((choice) => choice.checked) + 1) % choices.length].click();
}

function typeIdea() {
  if (state.hidden) return tell("The advice is hidden. Draw the idea with the right mouse button.");
  update({ tab: "idea" });
  queueMicrotask(() => byId("idea-moves").focus());
}

const showKeys = () => byId("keys").showModal();

const ACTIONS = {
  ArrowLeft: ({ shiftKey }) => goTo(shiftKey ? 0 : state.ply - 1),
  ArrowRight: ({ shiftKey }) => goTo(shiftKey ? Infinity : state.ply + 1),
  ",": () => stepBeside(-1),
  ".": () => stepBeside(1),
  w: () => chooseNext("white"),
  b: () => chooseNext("black"),
  o: nextOverlay,
  f: () => update({ bottom: other(state.bottom) }),
  h: () => byId("hide").click(),
  m: () => byId("typed-move").focus(),
  i: typeIdea,
  Backspace: takeBackStep,
  p: () => byId("pasted").focus(),
  "?": showKeys,
};

addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  if (key === "Escape") return target.blur();
  const takesText = target.matches(
    "textarea, select, input:not([type=radio], [type=checkbox], [type=range])",
  );
  const takesArrows = target.matches("[type=radio], [type=range]") && key.startsWith("Arrow");
  if (takesText || takesArrows || !Object.hasOwn(ACTIONS, key)) return;
  event.preventDefault();
  ACTIONS[key](event);
});

byId("show-keys").addEventListener("click", showKeys);

// A tab or an overlay that was clicked would keep the arrow keys from the game.
for (const id of ["tabs", "overlays"]) {
  byId(id).addEventListener("pointerup", () =>
    setTimeout(() => byId(id).querySelector(":focus")?.blur()),
  );
}
