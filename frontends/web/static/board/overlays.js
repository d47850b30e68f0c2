// The index, laid over the board. Each overlay gives shapes for under and over the men, and a key.

import { svg } from "../dom.js";
import { FILES, placeOf } from "./fen.js";
import { SQUARE } from "./shapes.js";
import { COLOURS, capital } from "../words.js";

const WINGS = ["ac", "de", "fh"];
const HALVES = { lower: "14", upper: "58" };

/** The rectangle that has these squares at its corners. */
function box(first, last, bottom) {
  const [[x1, y1], [x2, y2]] = [first, last].map((square) => placeOf(square, bottom));
  const [x, y] = [Math.min(x1, x2), Math.min(y1, y2)].map((at) => at * SQUARE);
  return {
    x,
    y,
    width: (Math.abs(x2 - x1) + 1) * SQUARE,
    height: (Math.abs(y2 - y1) + 1) * SQUARE,
  };
}

const tint = (area, colour, opacity) => svg("rect", { ...area, class: `tint ${colour}`, opacity });

function badge(x, y, colour, text) {
  return svg(
    "g",
    { class: `badge ${colour}`, transform: `translate(${x} ${y})` },
    svg("rect", { x: -11, y: -8, width: 22, height: 16, rx: 4 }),
    svg("text", { y: 3.8 }, `${text}`),
  );
}

function influence({ influence }, bottom) {
  const [under, over] = [[], []];
  for (const [half, ranks] of Object.entries(HALVES)) {
    WINGS.forEach((files, wing) => {
      const area = box(files[0] + ranks[0], files[1] + ranks[1], bottom);
      const [white, black] = COLOURS.map((colour) => influence[colour][half][wing]);
      const lead = Math.abs(white - black) / (white + black + 4);
      const [x, y] = [area.x + area.width / 2, area.y + area.height / 2];
      under.push(
        tint(area, white > black ? "white" : "black", 0.8 * lead),
        svg("rect", { ...area, class: "sector" }),
      );
      over.push(badge(x - 12, y, "white", white), badge(x + 12, y, "black", black));
    });
  }
  const key =
    "Moves that the pieces have into each sector: White’s in green, Black’s in blue. Onto the squares " +
    `round the other king, White has ${influence.white.black_king} and Black ${influence.black.white_king}.`;
  return { under, over, key };
}

function table(colour, { pawns }, bottom, structures) {
  const { table: name, role, closeness } = pawns[colour];
  const rows = structures.find((structure) => structure.name === name)?.[role].table;
  const [under, over] = [[], []];
  for (const file of rows ? FILES : []) {
    rows[file].forEach((weight, advance) => {
      const square = file + (colour === "white" ? 2 + advance : 7 - advance);
      const area = box(square, square, bottom);
      const grade = Math.round(100 * weight);
      if (!grade) return;
      under.push(tint(area, colour, 0.6 * weight));
      over.push(
        svg(
          "text",
          { class: "grade", x: area.x + SQUARE - 2, y: area.y + 9, "data-square": square },
          `${grade}`,
        ),
      );
    });
  }
  const turned = role === colour ? "" : `, taking ${capital(role)}’s part`;
  const key = `How well a ${colour} pawn on each square fits “${name}”${turned}, from 0 to 100. Closeness here: ${closeness}.`;
  return { under, over, key };
}

function areas(index, bottom) {
  const under = COLOURS.flatMap((colour) =>
    index.areas[colour].flat().map((square) => tint(box(square, square, bottom), colour, 0.5)),
  );
  return {
    under,
    over: [],
    key: "The squares that each side dominates: White’s in green, Black’s in blue.",
  };
}

export function overlayOf(name, index, bottom, structures) {
  if (!name || !index) return { under: [], over: [], key: "" };
  if (COLOURS.includes(name)) return table(name, index, bottom, structures);
  return { influence, areas }[name](index, bottom);
}
