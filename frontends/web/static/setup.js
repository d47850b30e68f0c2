// Sets up a position man by man. The server says whether it is legal.

import { byId, el, fill, onSubmit } from "./dom.js";
import { SQUARES, START, menOf, nameOf, pictureOf, placementOf, turnOf } from "./fen.js";
import { open } from "./game.js";
import { current, state, update, watch } from "./state.js";

const form = byId("setting-up");

/** Where the king and the rook must stand for each right to castle. */
const HOMES = { K: ["e1", "h1"], Q: ["e1", "a1"], k: ["e8", "h8"], q: ["e8", "a8"] };

function change(alter) {
  const men = new Map(state.setUp.men);
  alter(men);
  update({ setUp: { men } });
}

export const setUpRules = {
  targets: (square) =>
    state.setUp.men.has(square) ? SQUARES.filter((each) => each !== square) : [],
  draw() {},
  /** A click with a man that is already there takes it off. */
  place(square) {
    const man = form.elements.man.value;
    if (man)
      change((men) =>
        men.get(square) === man || man === "x" ? men.delete(square) : men.set(square, man),
      );
    return Boolean(man);
  },
  move(from, to) {
    change((men) => {
      if (to) men.set(to, men.get(from));
      men.delete(from);
    });
  },
};

function rightsOf(men) {
  const isHome = (square) => men.get(square) === menOf(START).get(square);
  return Object.keys(HOMES)
    .filter((right) => HOMES[right].every(isHome))
    .join("");
}

function fen() {
  const { men } = state.setUp;
  const rights = form.elements.castling.checked && rightsOf(men);
  const number = current()?.fen.split(" ")[5] ?? 1;
  return `${placementOf(men)} ${form.elements.turn.value} ${rights || "-"} - 0 ${number}`;
}

function choice(value, content) {
  const checked = value ? null : "";
  return el(
    "label",
    {},
    el("input", { type: "radio", name: "man", value, checked }),
    el("span", {}, content),
  );
}

const choices = (letters) =>
  [...letters].map((man) => choice(man, el("img", { src: pictureOf(man), alt: nameOf(man) })));
fill(
  byId("palette"),
  choice("", "Move"),
  choices("KQRBNP"),
  choice("x", "Erase"),
  choices("kqrbnp"),
);

byId("set-up").addEventListener("click", () => {
  const from = current()?.fen ?? START;
  form.reset();
  // A king or a rook that has gone back home must not get its rights back unseen.
  form.elements.castling.checked = from.split(" ")[2] !== "-" || !rightsOf(menOf(from));
  form.elements.turn.value = turnOf(from)[0];
  update({ setUp: { men: menOf(from) } });
});
form.elements.clear.addEventListener("click", () => change((men) => men.clear()));
form.elements.cancel.addEventListener("click", () => update({ setUp: null }));
onSubmit(form, () => open(fen(), { bottom: state.bottom }));

watch("setUp", () => {
  form.hidden = !state.setUp;
  byId("playing").hidden = byId("turn").hidden = !form.hidden;
});
