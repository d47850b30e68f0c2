// The curated cases: the one on the board, the list of all, and the changes that can be undone.

import { call, latestOnly } from "../api.js";
import { button, byId, el, facts, fill } from "../dom.js";
import { open } from "../game.js";
import { complainIn } from "../messages.js";
import { shownCase } from "../shown.js";
import { drawn, state, update, watch } from "../state.js";
import { capital, counted } from "../words.js";
import { changeCases } from "./case_changes.js";
import { editCase, newCase } from "./case_form.js";

const search = byId("case-words");

const complain = complainIn("cases");
const listing = latestOnly(complain);

function list() {
  // A lesson may be on a tag.
  if (!["cases", "lesson"].includes(state.tab)) return;
  listing(async (signal) =>
    update({ caseList: await call("/page/cases/list", { words: search.value }, signal) }),
  );
}

function remove({ id, title }) {
  const outcome = () => ({ text: `Removed “${title}”.`, openCase: null, id });
  changeCases("remove", { id }, outcome).catch(complain);
}

/** As it is now, or null if it is gone. */
const reread = (id) =>
  id &&
  call("/page/cases/show", { id }).then(
    (answer) => answer.case,
    () => null,
  );

function undo(change) {
  const id = state.openCase?.id ?? state.change?.id;
  const outcome = async ({ summary }) => ({
    text: `Undone: ${summary}.`,
    openCase: (await reread(id)) ?? null,
    id,
  });
  changeCases("undo", { change }, outcome).catch(complain);
}

function report({ text, number, route, draft, notices = [] }) {
  const back = draft
    ? button("Bring the draft back", () => update({ draft, change: null }), "link")
    : number && button(route === "undo" ? "Redo" : "Undo", () => undo(number), "link");
  return [el("p.success", {}, text, " ", back), notices.map((each) => el("p.warning", {}, each))];
}

function card(shown) {
  const { id, title, fields, source, author, conflicts } = shown;
  const lines = (text) => text.split("\n").map((each) => each && el("div", {}, each));
  return el(
    "div.case",
    {},
    el("div.heading", {}, el("h2", {}, title), el("code", {}, id)),
    fields.disabled && el("p.quiet", {}, "It is left out of advice."),
    facts(
      ["White", lines(fields.white)],
      ["Black", lines(fields.black)],
      ["Note", lines(fields.note)],
      ["Game", source],
      ["Tags", fields.tags],
      ["Collection", fields.collection],
      ["Weight", fields.weight],
      ["Author", author],
    ),
    conflicts.map((each) => el("p.warning", {}, `Someone else wrote ${each}`)),
    el(
      "div.row",
      {},
      button("Edit", () => editCase(shown)),
      button("Remove", () => remove(shown)),
    ),
  );
}

function row({ id, title, marks, enabled }) {
  const said = [...marks, !enabled && "left out"].filter(Boolean).join(", ");
  const attributes = {
    "aria-current": id === shownCase()?.id || null,
    "data-key": id,
    onclick: async () => (await open(id)) && byId("tabs").scrollIntoView({ block: "nearest" }),
  };
  return el(
    "li",
    {},
    el("button", attributes, el("span.name", {}, title, " ", el("span.tag", {}, said))),
  );
}

function changeRow({ number, summary, author, undone }) {
  const back = undone
    ? el("span.quiet", {}, "undone")
    : el("button.link", { "data-key": `undo ${number}`, onclick: () => undo(number) }, "Undo");
  const said = el("span.name", {}, capital(summary), " ", el("span.tag", {}, author));
  return el("li.row", {}, said, back);
}

function listed({ cases, more, changes }) {
  const none = search.value ? "No case has those words." : "There are no curated cases yet.";
  return [
    cases.length ? el("ul", {}, cases.map(row)) : el("p.quiet", {}, none),
    more > 0 && el("p.quiet", {}, `And ${counted(more, "more case")}. Search to find them.`),
    changes.length > 0 &&
      el(
        "details",
        {},
        el("summary", { "data-key": "changes" }, "Latest changes"),
        el("ul.changes", {}, changes.map(changeRow)),
      ),
  ];
}

watch("tab edition", list);
drawn("caseList change draft openCase question", () => {
  const { caseList, change, draft } = state;
  byId("case-overview").hidden = Boolean(draft);
  byId("new-case").classList.toggle("primary", !shownCase());
  search.hidden = !search.value && !caseList?.cases.length;
  fill(byId("saved"), change && report(change));
  fill(byId("open-case"), shownCase() && card(shownCase()));
  fill(byId("case-list"), caseList && listed(caseList));
});
watch("change", () => state.change && byId("saved").scrollIntoView({ block: "nearest" }));

search.addEventListener("input", list);
byId("new-case").addEventListener("click", () => state.game && newCase());
