// Moves men on a board by dragging, by two clicks, or by the keyboard.

import { placeOf, squareAt } from "./fen.js";

const CURSOR_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const RIGHT_BUTTON = 2;
const DRAG_PIXELS = 4;

/**
 * `rules()` say what a gesture means: `place(square)` may take a click for itself, `targets(square)`
 * is where its man may go, `move(from, to)` gets null for off the board, and `draw(from, to)` is
 * a drag or a click with the right button. Returns a function that puts down whatever is lifted.
 */
export function takeMoves(board, rules) {
  const { element } = board;
  let lifted = null;
  let cursor = element.querySelectorAll(".square")[52];
  cursor.tabIndex = 0;

  function lift(square) {
    const targets = square ? rules().targets(square) : [];
    lifted = targets.length ? square : null;
    board.mark("lifted", [lifted]);
    board.mark("target", targets.length < 63 ? targets : []);
  }

  function choose(square) {
    const from = lifted;
    if (from && rules().targets(from).includes(square)) {
      lift(null);
      rules().move(from, square);
    } else lift(square === from || rules().place(square) ? null : square);
  }

  function follow(down, square) {
    const isDrawing = down.button === RIGHT_BUTTON;
    const picture =
      !isDrawing && rules().targets(square).length && board.cell(square).querySelector("img");
    const ended = new AbortController();
    const until = (type, handler) => addEventListener(type, handler, { signal: ended.signal });
    let isDragged = false;
    const letGo = () => {
      ended.abort();
      if (picture) picture.removeAttribute("style");
    };
    until("pointermove", ({ clientX, clientY }) => {
      const [x, y] = [clientX - down.clientX, clientY - down.clientY];
      if (!picture || (!isDragged && Math.hypot(x, y) < DRAG_PIXELS)) return;
      if (!isDragged) lift(square);
      isDragged = true;
      Object.assign(picture.style, { translate: `${x}px ${y}px`, zIndex: 9 });
    });
    until("pointercancel", letGo);
    until("pointerup", async (up) => {
      ended.abort();
      const target = board.squareUnder(up);
      if (isDrawing) {
        if (target) rules().draw(square, target);
      } else if (target === square) {
        if (!isDragged) choose(square);
      } else if (isDragged) {
        lift(null);
        await rules().move(square, target);
      }
      letGo();
    });
  }

  element.addEventListener("pointerdown", (down) => {
    const square = board.squareUnder(down);
    if (square && down.isPrimary && down.button !== 1) follow(down, square);
  });
  // A click leaves the arrow keys to the game. Only Tab gives them to the board.
  element.addEventListener("mousedown", (event) => {
    event.preventDefault();
    document.activeElement.blur();
  });
  element.addEventListener("contextmenu", (event) => event.preventDefault());

  element.addEventListener("keydown", (event) => {
    const { square } = event.target.dataset;
    if (event.key === "Escape") return lift(null);
    if (event.key === "Enter" || event.key === " ") choose(square);
    else if (event.key in CURSOR_KEYS && !event.altKey) {
      const [column, row] = placeOf(square, board.bottom).map(
        (at, n) => at + CURSOR_KEYS[event.key][n],
      );
      cursor.removeAttribute("tabindex");
      cursor = board.cell(squareAt(column, row, board.bottom) ?? square);
      cursor.tabIndex = 0;
      cursor.focus();
    } else return;
    event.preventDefault();
  });

  return () => lift(null);
}
