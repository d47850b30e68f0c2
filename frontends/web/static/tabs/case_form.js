// Writes a new case, or corrects one. The draft stays with its position until it is stored.

import { button, byId, el, fill, onSubmit } from "../dom.js";
import { goTo, open, pliesInGame, recordOfGame } from "../game.js";
import { drawnPlans } from "../shown.js";
import { current, drawn, line, state, update, watch } from "../state.js";
import { sentence } from "../words.js";
import { changeCases } from "./case_changes.js";

const form = byId("case");
const fields = form.elements;

const TEXTS = ["title", "white", "black", "note", "tags", "collection", "weight"];
const FLAGS = ["disabled", "resolve"];

const textOf = (name) => state.draft.fields[name]?.trim() || null;
const linesOf = (name) => (textOf(name) ?? "").split("\n").filter((each) => each.trim());

const change = (patch) => update({ draft: { ...state.draft, ...patch } });
const write = (patch) => change({ fields: { ...state.draft.fields, ...patch }, refusal: null });

/** A position of the game is saved with that game as its source. */
function here() {
  const [{ fen, numbered }, { ply }] = [current(), state];
  const record = ply <= pliesInGame() && recordOfGame();
  const origin = record ? { position: record, ply } : { position: fen };
  return { fen, origin, about: numbered ? `the position after ${numbered}` : "another position" };
}

function begin(draft) {
  update({ draft, change: null });
  queueMicrotask(() => fields.title.focus());
}

export const newCase = () => begin({ ...here(), fields: {} });

export const editCase = ({ id, fields: own, stored, conflicts }) =>
  begin({ ...here(), id, fields: own, stored, conflicts });

async function save() {
  const { origin, fen, stored, fields: own } = state.draft;
  if (!["title", "white", "black", "note"].some(textOf))
    throw Object.assign(new Error("write a title, a plan or a note first"), { field: "title" });
  const facts = {
    title: textOf("title"),
    white: linesOf("white"),
    black: linesOf("black"),
    note: textOf("note"),
    tags: linesOf("tags"),
    collection: textOf("collection"),
    weight: textOf("weight") && Number(textOf("weight")),
  };
  const [route, where] = stored
    ? ["edit", { stored, fen, disabled: own.disabled, resolve: own.resolve }]
    : ["add", origin];
  await changeCases(route, { ...where, ...facts }, (answer) => ({
    text: `${answer.change ? "Saved" : "Nothing is new in"} “${answer.case.title}”.`,
    openCase: answer.case,
    draft: null,
  }));
}

function showItsPosition() {
  const { fen, origin } = state.draft;
  const ply = line().findIndex((position) => position.fen === fen);
  if (ply >= 0) goTo(ply);
  else open(origin.position, { ply: origin.ply });
}

function elsewhere({ about }) {
  return el(
    "div.warning",
    {},
    el("p", {}, `This case is about ${about}, not the one on the board.`),
    button("Show its position", showItsPosition, "link"),
    " or ",
    button("move it to this one", () => change({ ...here(), refusal: null }), "link"),
  );
}

drawn("draft question", () => {
  const { draft } = state;
  form.hidden = !draft;
  byId("tab-cases").classList.toggle("set", Boolean(draft));
  if (!draft) return;
  const isHere = draft.fen === current().fen;
  for (const name of TEXTS) {
    const text = draft.fields[name] ?? "";
    if (fields[name].value !== text) fields[name].value = text;
  }
  for (const name of FLAGS) fields[name].checked = Boolean(draft.fields[name]);
  fields.disabled.parentElement.hidden = !draft.stored;
  fields.resolve.parentElement.hidden = !draft.conflicts?.length;
  fields.take.hidden = !isHere;
  byId("case-heading").textContent = draft.id ? `Case ${draft.id}` : "A new case";
  fill(byId("case-position"), !isHere && elsewhere(draft));
});

/** The refusal that is in view. */
let shown = null;

// A refusal stands under its field, so that both are seen together.
watch("draft", () => {
  const [refusal, said] = [state.draft?.refusal ?? null, byId("case-refusal")];
  if (refusal === shown) return;
  shown = refusal;
  for (const field of fields) field.removeAttribute("aria-invalid");
  said.textContent = refusal?.text;
  if (!refusal) return;
  const field = TEXTS.includes(refusal.field) ? fields[refusal.field] : null;
  field?.setAttribute("aria-invalid", true);
  if (field) field.parentElement.after(said);
  else byId("case-buttons").before(said);
  field?.focus({ preventScroll: true });
  (field ?? said).scrollIntoView({ block: "center" });
});

form.addEventListener("input", ({ target }) =>
  write({ [target.name]: target.type === "checkbox" ? target.checked : target.value }),
);

// Enter in a field goes on to the next, since a case is seldom finished by then.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault();
  const next = TEXTS[TEXTS.indexOf(event.target.name) + 1];
  (FLAGS.includes(event.target.name) || !next ? fields.save : fields[next]).focus();
});

onSubmit(form, () =>
  save().catch(({ message, field }) => change({ refusal: { text: sentence(message), field } })),
);

fields.take.addEventListener("click", () => {
  for (const { colour, name, moves, idea } of drawnPlans()) {
    const plan = `${name}: ${moves}${idea && ` -- ${idea}`}`;
    write({ [colour]: [...new Set([...linesOf(colour), plan])].join("\n") });
  }
});

// What was typed can be had back, until the board moves on.
fields.cancel.addEventListener("click", () => {
  const { draft } = state;
  const isEmpty = !TEXTS.some(textOf);
  update({ draft: null, change: isEmpty ? null : { text: "Nothing was saved.", draft } });
});
