// The ways to bring a position in (typed, pasted, a file chosen or dropped), and the link out.

import { START } from "./board/fen.js";
import { byId, onSubmit } from "./dom.js";
import { open } from "./game.js";
import { link, openText } from "./link.js";
import { tell } from "./messages.js";
import { state } from "./state.js";

const field = byId("pasted");

/** It stays in the field to be mended, but no paste is added to it. */
let refused = null;

async function openTyped() {
  const text = field.value;
  const isOpen = await openText(text);
  if (field.value !== text) return;
  refused = isOpen ? null : text;
  if (!isOpen) return field.select();
  field.value = "";
  field.blur();
}

onSubmit(byId("opener"), openTyped);
field.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  openTyped();
});

addEventListener("paste", (event) => {
  const { target, clipboardData } = event;
  const [[file], text] = [clipboardData.files, clipboardData.getData("text")];
  const takesText = target.matches?.(
    "input:not([type=radio], [type=checkbox], [type=range]), textarea",
  );
  if ((takesText && target !== field) || !(file || text)) return;
  event.preventDefault();
  if (file) return open(file);
  if (target !== field) return openText(text);
  if (field.value === refused) field.select();
  field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
  openTyped();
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
  if (!state.game && !state.setUp) return;
  navigator.clipboard.writeText(link()).then(
    () => tell("The link is copied. It opens wherever `tabiya serve` is running."),
    () => tell("The browser would not copy it. The page’s address is the link."),
  );
});
