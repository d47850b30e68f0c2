// Draws a board: its squares and men, with one layer of shapes under the men and one over them.

import { el, svg } from "../dom.js";
import { menOf, nameOf, pictureOf, squareAt } from "./fen.js";

export class Board {
  #cells = [];
  #under = svg("svg", { class: "under", viewBox: "0 0 360 360", "aria-hidden": true });
  #over = svg("svg", { class: "over", viewBox: "0 0 360 360", "aria-hidden": true });
  bottom = "white";
  men = new Map();

  /** Only a board that takes moves shows its squares to a screen reader. */
  constructor(element, takesMoves) {
    this.element = element;
    element.classList.add("board");
    element.setAttribute("role", takesMoves ? "grid" : "img");
    for (let row = 0; row < 8; row++) {
      const cells = Array.from({ length: 8 }, (_, column) =>
        el(`div.square.${(row + column) % 2 ? "dark" : "light"}`, {
          role: takesMoves ? "gridcell" : null,
        }),
      );
      this.#cells.push(...cells);
      element.append(el("div.rank", { role: takesMoves ? "row" : null }, cells));
    }
    element.append(this.#under, this.#over);
  }

  /** `position` has a `fen`, and may have the `uci` that led to it and the square in `check`. */
  show(position, bottom) {
    this.bottom = bottom;
    this.men = menOf(position.fen);
    this.element.dataset.fen = position.fen;
    this.#cells.forEach((cell, n) => {
      const square = squareAt(n % 8, n >> 3, bottom);
      const man = this.men.get(square) ?? "";
      if (cell.dataset.man !== man) {
        const picture = man && el("img", { src: pictureOf(man), alt: "", draggable: false });
        cell.replaceChildren(picture);
      }
      Object.assign(cell.dataset, {
        square,
        man,
        file: n >= 56 ? square[0] : "",
        rank: n % 8 ? "" : square[1],
      });
      cell.setAttribute("aria-label", man ? `${square}, ${nameOf(man)}` : square);
    });
    this.mark("moved", position.uci?.match(/[a-h][1-8]/g) ?? []);
    this.mark("check", [position.check]);
  }

  /** Gives a class to these squares and to no others. */
  mark(name, squares) {
    for (const cell of this.#cells)
      cell.classList.toggle(name, squares.includes(cell.dataset.square));
  }

  draw(over, under = []) {
    this.#over.replaceChildren(...over);
    this.#under.replaceChildren(...under);
  }

  cell(square) {
    return this.#cells.find((cell) => cell.dataset.square === square);
  }

  /** Null off the board. */
  squareUnder({ clientX, clientY }) {
    const { left, top, width } = this.element.getBoundingClientRect();
    const [column, row] = [clientX - left, clientY - top].map((at) => Math.floor((8 * at) / width));
    return squareAt(column, row, this.bottom);
  }
}
