// Saves the position on the board as a curated case. What was typed stays until it is stored.

import { call } from "./api.js";
import { askAgain } from "./advice.js";
import { byId, el, fill, onSubmit } from "./dom.js";
import { pliesInGame } from "./game.js";
import { drawnPlans } from "./plans.js";
import { current, state } from "./state.js";
import { sentence } from "./words.js";

const form = byId("case");
const fields = form.elements;

const textOf = (name) => fields[name].value.trim() || null;
const linesOf = (name) => fields[name].value.split("\n").filter((line) => line.trim());

/** A position of the game is saved with that game as its source. */
function origin() {
  const { game, ply } = state;
  const source = game.id ?? game.pgn;
  return source && ply <= pliesInGame() ? { position: source, ply } : { position: current().fen };
}

async function save() {
  for (const field of fields) field.removeAttribute("aria-invalid");
  const answer = await call("cases", {
    ...origin(),
    title: textOf("title"),
    white: linesOf("white"),
    black: linesOf("black"),
    note: textOf("note"),
    tags: linesOf("tags"),
    collection: textOf("collection"),
    weight: textOf("weight") && Number(textOf("weight")),
  });
  const { id, title } = answer.case;
  form.reset();
  report(
    el(
      "p.success",
      {},
      answer.new ? "Saved as " : "It was saved before, as ",
      el("code", {}, id),
      `: ${title}`,
    ),
    answer.notices.map((notice) => el("p.warning", {}, notice)),
    el("p.quiet", {}, "To change it: ", el("code", {}, `tabiya cases edit ${id}`)),
  );
  askAgain();
}

function report(...paragraphs) {
  fill(byId("saved"), paragraphs);
  byId("saved").scrollIntoView({ block: "nearest" });
}

let isSaving = false;

onSubmit(form, async () => {
  if (isSaving || !current()) return;
  isSaving = true;
  await save().catch((error) => {
    const field = fields.namedItem(error.field);
    field?.setAttribute("aria-invalid", true);
    field?.focus();
    report(el("p.error", {}, sentence(error.message)));
  });
  isSaving = false;
});

fields.take.addEventListener("click", () => {
  for (const [colour, { name, moves, idea }] of drawnPlans()) {
    const plan = `${name}: ${moves}${idea && ` -- ${idea}`}`;
    fields[colour].value = [...new Set([...linesOf(colour), plan])].join("\n");
  }
});

addEventListener("beforeunload", (event) => {
  if (["title", "white", "black", "note"].some(textOf)) event.preventDefault();
});
