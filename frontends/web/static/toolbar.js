// The ways to bring a position in (typed, pasted, a file chosen or dropped), and the link out.

import { byId, onSubmit } from "./dom.js";
import { START } from "./fen.js";
import { open } from "./game.js";
import { link } from "./link.js";
import { tell } from "./messages.js";
import { current } from "./state.js";

const field = byId("pasted");

async function openTyped() {
  if (!(await open(field.value))) return;
  field.value = "";
  field.blur();
}

onSubmit(byId("opener"), openTyped);
field.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  openTyped();
});
field.addEventListener("input", ({ inputType }) => inputType === "insertFromPaste" && openTyped());

addEventListener("paste", ({ target, clipboardData }) => {
  const pasted = clipboardData.files[0] ?? clipboardData.getData("text");
  if (pasted && !target.matches?.("input:not([type=radio], [type=range]), textarea")) open(pasted);
});

byId("choose-file").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", ({ target }) => {
  if (target.files.length) open(target.files[0]);
  target.value = "";
});
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") open(event.dataTransfer.files[0]);
  });
}

byId("new-game").addEventListener("click", () => open(START));
byId("copy-link").addEventListener("click", () => {
  if (!current()) return;
  navigator.clipboard.writeText(link()).then(
    () => tell("The link is copied. It opens wherever `tabiya serve` is running."),
    () => tell("The browser would not copy it. The page’s address is the link."),
  );
});
