// A list of moves to click on, and the four buttons that step through it.

import { el, fill } from "../dom.js";

/** `lookOf` may give a move a `kind`, which is its class, and a `glyph`. Only the current move is a
 * stop for Tab. */
export function showMoves(container, line, ply, goTo, lookOf) {
  const buttons = line.slice(1).map((position, n) => {
    const isCurrent = n + 1 === ply;
    const attributes = {
      "aria-current": isCurrent || null,
      "data-key": isCurrent ? "current" : null,
      tabindex: isCurrent ? 0 : -1,
      onclick: () => goTo(n + 1),
    };
    const isReply = n > 0 && position.numbered.includes("...");
    const { kind = "", glyph } = lookOf(position, n + 1) ?? {};
    return el(`button.${kind}`, attributes, isReply ? position.san : position.numbered, glyph);
  });
  const hadFocus = container.contains(document.activeElement);
  fill(container, buttons);
  const shown = buttons[ply - 1];
  if (hadFocus) shown?.focus({ preventScroll: true });
  container.scrollTop = shown ? shown.offsetTop - shown.offsetHeight : 0;
}

export function onStep(stepper, step) {
  for (const button of stepper.children) {
    button.addEventListener("click", () => step(Number(button.dataset.step)));
  }
}

/** A button that leads nowhere is dimmed but not disabled, which would drop the focus. */
export function showSteps(stepper, line, ply) {
  for (const button of stepper.children) {
    button.setAttribute("aria-disabled", ply === (button.dataset.step < 0 ? 0 : line.length - 1));
  }
}
