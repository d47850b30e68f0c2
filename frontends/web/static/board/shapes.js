// Arrows and rings, in the manner of frontends/svg.py. An ink is a class of base.css.

import { svg } from "../dom.js";
import { placeOf } from "./fen.js";

export const SQUARE = 45;

export const centreOf = (square, bottom) =>
  placeOf(square, bottom).map((at) => (at + 0.5) * SQUARE);

/** Marks, as the server gives them too. Several steps are numbered. */
export const route = (moves, ink, hollow = false) =>
  moves.map((move, step) => ({ move, ink, hollow, label: moves.length > 1 ? `${step + 1}` : "" }));

/** A mark from a square to itself is a ring. */
export const rings = (squares, ink) => squares.map((square) => ({ move: square + square, ink }));

export function shapes(marks, bottom) {
  const [drawn, labels] = [[], []];
  for (const { move, ink, hollow, label } of marks) {
    const [[x, y], [toX, toY]] = [0, 2].map((at) => centreOf(move.slice(at, at + 2), bottom));
    const length = Math.hypot(toX - x, toY - y);
    if (!length) {
      const ring = { class: `ring ${ink}`, cx: x, cy: y, r: 20, "data-square": move.slice(2) };
      drawn.unshift(svg("circle", ring));
      continue;
    }
    const neck = length - 15;
    const along = `translate(${x} ${y}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`;
    const d = `M9 -3H${neck}V-9L${length} 0L${neck} 9V3H9Z`;
    const kind = `arrow ${ink}${hollow ? " hollow" : ""}`;
    drawn.push(svg("path", { class: kind, d, transform: along, "data-move": move }));
    if (!label) continue;
    const share = (length - 3) / 2 / length;
    const transform = `translate(${x + (toX - x) * share} ${y + (toY - y) * share})`;
    const number = svg("text", { y: 2.8 }, label);
    labels.push(svg("g", { class: `step ${ink}`, transform }, svg("circle", { r: 5.5 }), number));
  }
  return [...drawn, ...labels];
}
