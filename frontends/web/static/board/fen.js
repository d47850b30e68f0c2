// Squares and men as a FEN has them. Which moves are legal is the server's to say.

export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

export const FILES = [..."abcdefgh"];
export const RANKS = [..."87654321"];
export const SQUARES = RANKS.flatMap((rank) => FILES.map((file) => file + rank));

const NAMES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

export const turnOf = (fen) => (fen.split(" ")[1] === "b" ? "black" : "white");
export const colourOf = (man) => (man === man.toUpperCase() ? "white" : "black");
export const nameOf = (man) => `${colourOf(man)} ${NAMES[man.toLowerCase()]}`;
export const pictureOf = (man) => `/pieces/${colourOf(man)[0]}${man.toLowerCase()}.svg`;

/** From each occupied square to its man's letter. */
export function menOf(fen) {
  const cells = fen
    .split(" ")[0]
    .replaceAll("/", "")
    .replace(/\d/g, (run) => ".".repeat(run));
  return new Map(SQUARES.map((square, n) => [square, cells[n]]).filter(([, man]) => man !== "."));
}

export function placementOf(men) {
  const rows = RANKS.map((rank) => FILES.map((file) => men.get(file + rank) ?? ".").join(""));
  return rows.join("/").replace(/\.+/g, (run) => run.length);
}

/** The column and row of a square, from the top left. */
export function placeOf(square, bottom) {
  const [column, row] = [FILES.indexOf(square[0]), RANKS.indexOf(square[1])];
  return bottom === "white" ? [column, row] : [7 - column, 7 - row];
}

/** Null off the board. */
export function squareAt(column, row, bottom) {
  const [file, rank] = bottom === "white" ? [column, row] : [7 - column, 7 - row];
  return FILES[file] && RANKS[rank] ? FILES[file] + RANKS[rank] : null;
}
