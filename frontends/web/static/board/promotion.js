// Asks what a pawn becomes.

import { byId, el, fill } from "../dom.js";
import { nameOf, pictureOf } from "./fen.js";

const dialog = byId("promotion");

/** The tap that opens it is followed by a click on whatever now lies under the finger. */
let isPressed = false;

/** Resolves to a letter of UCI, or to "" if the user thinks better of it. */
export function askPromotion(colour) {
  const choices = [..."qrbn"].map((letter) => {
    const man = colour === "white" ? letter.toUpperCase() : letter;
    const picture = el("img", { src: pictureOf(man), alt: nameOf(man) });
    return el("button", { type: "submit", value: letter }, picture);
  });
  fill(byId("promotion-choices"), choices);
  [dialog.returnValue, isPressed] = ["", false];
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

dialog.addEventListener("pointerdown", () => (isPressed = true));
dialog.addEventListener("click", (event) => {
  const isByPointer = event.detail > 0;
  if (isByPointer && !isPressed) event.preventDefault();
  else if (event.target === dialog) dialog.close();
});
