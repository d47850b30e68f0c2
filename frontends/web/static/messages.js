// Errors and notices. One that has a `place` stands there, and any other in a corner.

import { byId } from "./dom.js";
import { state, update, watch } from "./state.js";
import { sentence } from "./words.js";

const NOTICE_MILLISECONDS = 8000;
let fading;

export const tell = (text) => update({ message: text ? { text } : null });

export const complainIn = (place) => (error) =>
  update({ message: { text: sentence(error.message), isError: true, place } });

export const complain = complainIn(null);

watch("message tab hidden setUp", () => {
  const { text, isError, place } = state.message ?? {};
  const own = place && byId(`${place}-error`);
  const spot = own?.parentElement.checkVisibility({ visibilityProperty: true }) && own;
  const target = spot || byId(isError ? "error" : "notice");
  for (const node of document.querySelectorAll(".message"))
    if (node !== target) node.textContent = "";
  if (target.textContent === (text ?? "")) return;
  target.textContent = text;
  if (spot) spot.scrollIntoView({ block: "nearest" });
  clearTimeout(fading);
  if (text && !isError) fading = setTimeout(tell, NOTICE_MILLISECONDS);
});

byId("messages").addEventListener("click", () => tell());
