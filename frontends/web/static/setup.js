// Sets up a position man by man. The server says whether it is legal.

import { FILES, SQUARES, START, menOf, nameOf, pictureOf, placementOf } from "./board/fen.js";
import { byId, el, fill, onSubmit } from "./dom.js";
import { open } from "./game.js";
import { current, state, update, watch } from "./state.js";

const form = byId("setting-up");
const fields = form.elements;

/** Where the king and the rook must stand for each right to castle. */
const HOMES = { K: ["e1", "h1"], Q: ["e1", "a1"], k: ["e8", "h8"], q: ["e8", "a8"] };

/** By the side to move: its pawn and theirs, and the ranks that theirs left, passed and reached. */
const DOUBLE_STEPS = { w: "Pp765", b: "pP234" };

/** Null unless the text has a board. */
export function setUpFrom(fen) {
  const [placement, turn, rights = "", passed = "-", clock = 0, number = 1] = fen.split(" ");
  if (!/^[kqrbnp1-8/]+$/i.test(placement)) return null;
  const men = menOf(placement);
  if ([...men.values()].some((man) => !man) || placementOf(men) !== placement) return null;
  return { men, turn: turn === "b" ? "b" : "w", rights, passed, clock, number };
}

const change = (patch) => update({ setUp: { ...state.setUp, ...patch }, message: null });

function changeMen(alter) {
  const men = new Map(state.setUp.men);
  alter(men);
  change({ men, clock: 0 });
}

export const setUpRules = {
  targets: (square) =>
    state.setUp.men.has(square) ? SQUARES.filter((each) => each !== square) : [],
  draw() {},
  /** A click with a man that is already there takes it off. */
  place(square) {
    const man = fields.man.value;
    if (man)
      changeMen((men) =>
        men.get(square) === man || man === "x" ? men.delete(square) : men.set(square, man),
      );
    return Boolean(man);
  },
  move(from, to) {
    changeMen((men) => {
      if (to) men.set(to, men.get(from));
      men.delete(from);
    });
  },
};

const isAtHome = (right) =>
  HOMES[right].every((square) => state.setUp.men.get(square) === menOf(START).get(square));

const hasRight = (right) => state.setUp.rights.includes(right) && isAtHome(right);

/** The squares on which the side to move could take en passant, if a pawn has just passed them. */
function passable() {
  const { men, turn } = state.setUp;
  const [ours, theirs, left, passed, reached] = DOUBLE_STEPS[turn];
  return FILES.filter(
    (file, n) =>
      men.get(file + reached) === theirs &&
      !men.has(file + passed) &&
      !men.has(file + left) &&
      [n - 1, n + 1].some((next) => men.get(FILES[next] + reached) === ours),
  ).map((file) => file + passed);
}

export function setUpFen() {
  const { men, turn, passed, clock, number } = state.setUp;
  const rights = Object.keys(HOMES).filter(hasRight).join("") || "-";
  const square = passable().includes(passed) ? passed : "-";
  return [placementOf(men), turn, rights, square, clock, number].join(" ");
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

watch("setUp", () => {
  form.hidden = !state.setUp;
  if (form.hidden) return form.reset();
  const [{ turn, passed, number }, squares] = [state.setUp, passable()];
  for (const box of fields.right)
    [box.checked, box.disabled] = [hasRight(box.value), !isAtHome(box.value)];
  fill(
    fields.passed,
    el("option", { value: "-" }, "None"),
    squares.map((square) => el("option", {}, square)),
  );
  fields.passed.disabled = !squares.length;
  fields.passed.value = squares.includes(passed) ? passed : "-";
  [fields.turn.value, fields.number.value] = [turn, number];
});

form.addEventListener("change", ({ target }) => {
  const { name, value, checked } = target;
  if (name === "right")
    change({ rights: state.setUp.rights.replace(value, "") + (checked ? value : "") });
  else if (name !== "man" && target.checkValidity()) change({ [name]: value });
});

byId("set-up").addEventListener("click", () =>
  update({ setUp: state.setUp ?? setUpFrom(state.game ? current().fen : START), message: null }),
);
fields.clear.addEventListener("click", () => change({ ...setUpFrom(START), men: new Map() }));
fields.start.addEventListener("click", () => change(setUpFrom(START)));
fields.cancel.addEventListener("click", () => update({ setUp: null, message: null }));
onSubmit(form, () => open(setUpFen(), { bottom: state.bottom }));
