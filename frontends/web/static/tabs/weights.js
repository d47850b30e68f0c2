// ICONCHESS's evaluation window: each factor here and in the precedent, with a slider for its weight.

import { call, latestOnly } from "../api.js";
import { byId, el, fill, onSubmit } from "../dom.js";
import { complain } from "../messages.js";
import { SHOWN, shownBeside } from "../shown.js";
import { state, update, watch } from "../state.js";
import { COLOURS, percent, sentence } from "../words.js";

const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
const both = (sides, measure) => COLOURS.map((colour) => measure(sides[colour])).join(" : ");
const pawns = (side) => `${side.table} ${side.closeness}`;
const king = (side) => `cover ${side.cover}, attack ${side.attackers}, defence ${side.defenders}`;

/** A weight's name in the API, its label, and what an index says of it. */
const FACTORS = [
  ["material", "Material", (index) => both(index.material, (side) => side.value)],
  ["white_pawns", "White’s pawns", (index) => pawns(index.pawns.white)],
  ["black_pawns", "Black’s pawns", (index) => pawns(index.pawns.black)],
  ["white_king", "White’s king", (index) => king(index.king.white)],
  ["black_king", "Black’s king", (index) => king(index.king.black)],
  [
    "influence",
    "Influence",
    (index) => `${both(index.influence, (side) => total([...side.upper, ...side.lower]))} moves`,
  ],
  ["areas", "Areas", (index) => `${both(index.areas, (regions) => regions.flat().length)} squares`],
  ["placement", "Placement", () => "as on the board"],
];

const form = byId("options");

function setWeight(name, value) {
  const options = { ...state.options, weights: { ...state.options.weights, [name]: value } };
  if (value === undefined) delete options.weights[name];
  if (!Object.keys(options.weights).length) delete options.weights;
  update({ options });
}

// The sliders are made once, since one that is replaced while it is dragged lets go.
const rows = FACTORS.map(([name, label, describe]) => {
  const id = `weight-${name}`;
  const slider = el("input", {
    id,
    type: "range",
    min: 0,
    max: 10,
    step: 0.5,
    oninput: () => setWeight(name, Number(slider.value)),
  });
  const unset = () => {
    setWeight(name, undefined);
    slider.focus();
  };
  const reset = el(
    "button.link",
    { "aria-label": `${label}: automatic weight`, onclick: unset },
    "auto",
  );
  const [value, here, there, part] = ["span.value", "span.here", "span.there", "span.part"].map(
    (each) => el(each),
  );
  const element = el(
    "div.factor",
    {},
    el("label", { for: id }, label),
    slider,
    value,
    reset,
    here,
    there,
    part,
  );
  return { name, describe, element, slider, reset, value, here, there, part };
});
const columns = el(
  "div.factor.columns",
  {},
  el("span.here", {}, "Here"),
  el("span.there", {}, "In the precedent"),
  el("span.part", {}, "Alike"),
);
fill(
  byId("factors"),
  columns,
  rows.map((row) => row.element),
);

/** The index of the precedent, in the colours of the position. */
let compared = {};
const keyOf = ({ fen, reversed }) => `${fen} ${reversed}`;
const comparing = latestOnly(complain);

/** The one on the second board, or the nearest while that has a line. */
const comparedPrecedent = () => shownBeside()?.precedent ?? state.advice?.precedents[0];

function showFactors() {
  const index = state.advice?.index;
  const [precedent, failure] = [comparedPrecedent(), state.failure];
  byId("options-refusal").textContent = failure?.isRefusal ? sentence(failure.message) : "";
  for (const { name, describe, element, slider, reset, value, here, there, part } of rows) {
    const own = state.options.weights?.[name];
    const weight = own ?? index?.weights[name];
    element.classList.toggle("set", own !== undefined);
    reset.disabled = own === undefined;
    if (weight !== undefined) [slider.value, value.textContent] = [weight, weight.toFixed(1)];
    if (!index && !failure) continue;
    here.textContent = index && describe(index);
    there.textContent =
      precedent && compared.key === keyOf(precedent) ? describe(compared.index) : "";
    part.textContent = precedent ? percent(precedent.parts[name.split("_").at(-1)]) : "";
  }
}

function compare() {
  if (state.tab !== "weights") return;
  showFactors();
  const precedent = comparedPrecedent();
  if (!precedent || compared.key === keyOf(precedent)) return comparing(null);
  comparing(async (signal) => {
    const { fen, reversed } = precedent;
    const [first] = (await call("/api/game", { position: fen, reversed }, signal)).positions;
    const { index } = await call("/api/advice", { position: first.fen, engine: false }, signal);
    compared = { key: keyOf(precedent), index };
    showFactors();
  });
}

function showOptions() {
  const names = new Set([
    ...state.structures.map(({ name }) => name).sort(),
    state.options.structure,
  ]);
  const menu = form.elements.structure;
  fill(
    menu,
    menu.firstElementChild,
    [...names].map((name) => name && el("option", {}, name)),
  );
  for (const field of form.querySelectorAll("[name]"))
    field.value = state.options[field.name] ?? "";
}

function readOptions() {
  const { weights } = state.options;
  const options = weights ? { weights } : {};
  for (const { name, type, value } of form.querySelectorAll("[name]")) {
    if (value.trim()) options[name] = type === "number" ? Number(value) : value.trim();
  }
  update({ options });
}

watch(SHOWN, compare);
watch("options structures", showOptions);
watch("options", () =>
  byId("tab-weights").classList.toggle("set", Object.keys(state.options).length > 0),
);
watch("failure", () => byId("options-refusal").scrollIntoView({ block: "nearest" }));
form.addEventListener("change", () => form.reportValidity() && readOptions());
form.addEventListener("reset", () => update({ options: {} }));
onSubmit(form, readOptions);
