// Arrows and rings, in the manner of frontends/svg.py. An ink is a class of board.css.

import { svg } from "./dom.js";
import { placeOf } from "./fen.js";

export const SQUARE = 45;

export const centreOf = (square, bottom) =>
  placeOf(square, bottom).map((at) => (at + 0.5) * SQUARE);

/** `routes` and `rings` go from inks to moves in UCI and to squares. */
export function shapes({ routes = {}, rings = {} }, bottom) {
  const [marks, labels] = [[], []];
  for (const [ink, squares] of Object.entries(rings)) {
    for (const [cx, cy] of squares.map((square) => centreOf(square, bottom))) {
      marks.push(svg("circle", { class: `ring ${ink}`, cx, cy, r: 20 }));
    }
  }
  for (const [ink, route] of Object.entries(routes)) {
    route.forEach((uci, step) => {
      const [[x, y], [toX, toY]] = [0, 2].map((at) => centreOf(uci.slice(at, at + 2), bottom));
      const length = Math.hypot(toX - x, toY - y);
      const neck = length - 15;
      const along = `translate(${x} ${y}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`;
      const d = `M9 -3H${neck}V-9L${length} 0L${neck} 9V3H9Z`;
      marks.push(svg("path", { class: `arrow ${ink}`, d, transform: along, "data-move": uci }));
      if (route.length === 1) return;
      const share = (length - 3) / 2 / length;
      const transform = `translate(${x + (toX - x) * share} ${y + (toY - y) * share})`;
      const number = svg("text", { y: 2.8 }, `${step + 1}`);
      labels.push(svg("g", { class: `step ${ink}`, transform }, svg("circle", { r: 5.5 }), number));
    });
  }
  return [...marks, ...labels];
}
