// A lesson: its idea, its model games, and its exercises to solve.

import { follow, latestOnly } from "../api.js";
import { button, byId, el, facts, fill, onSubmit, showProgress } from "../dom.js";
import { goToLine, show } from "../game.js";
import { complainIn } from "../messages.js";
import { lessonPart } from "../shown.js";
import { drawn, state, update, watch } from "../state.js";
import { capital, counted, sentence } from "../words.js";
import { pointing } from "./evidence.js";
import { pose, taskCard } from "./task.js";

const form = byId("lesson-form");
const fields = form.elements;

const SECTIONS = { ideas: "The idea", models: "Model games", exercises: "Exercises" };

const building = latestOnly((error) => {
  update({ building: null });
  complainIn("lesson")(error);
});

function build() {
  const subject = fields.subject.value;
  const { source, game } = state.game ?? {};
  const games = subject === "player" && source && { ...source, game };
  const question = { subject, name: fields[subject].value, time: state.options.time, ...games };
  update({ building: { label: "Building the lesson" }, message: null });
  building(async (signal) => {
    const onProgress = (progress) => update({ building: progress });
    const lesson = await follow("/page/lesson", question, signal, onProgress);
    update({ lesson: { ...lesson, stamp: Date.now() }, outcomes: {}, building: null });
    byId("lesson-choice").open = false;
    if (state.tab === "lesson") OPENERS.ideas();
  });
}

function openPart(game, part, view) {
  show({ ...game, part: { ...part, stamp: state.lesson.stamp } }, view);
}

function openDiagram(number, side) {
  const { game } = state.lesson.ideas[number].sides[side];
  openPart(game, { section: "ideas", number, side }, { bottom: "white" });
}

function openModel(number) {
  const { game, side, notes } = state.lesson.models[number];
  const ply = notes.find((note) => note.ply)?.ply;
  openPart(game, { section: "models", number }, { bottom: side, ply });
}

function openExercise(number) {
  const { game, task } = state.lesson.exercises[number];
  openPart(game, { section: "exercises", number });
  pose(task, "lesson", number);
}

const unsolved = () => state.lesson.exercises.flatMap((_, n) => (state.outcomes[n] ? [] : n));

const OPENERS = {
  ideas() {
    const number = state.lesson.ideas.findIndex(({ sides }) => sides.length);
    if (number >= 0) openDiagram(number, 0);
    else if (lessonPart()) update({ game: { ...state.game, part: null } });
  },
  models: () => openModel(0),
  exercises: () => openExercise(unsolved()[0] ?? 0),
};

function entry(kind, key, isOpen, onclick, head, details) {
  const opener = el("button", { "aria-expanded": isOpen, "data-key": key, onclick }, head);
  const more = details && el("div.evidence", {}, details);
  return el(`li.plan.${kind}.${isOpen ? "drawn" : ""}`, {}, opener, more);
}

function camp({ side, plans, strong_pieces, weaknesses }, number, n) {
  const part = lessonPart();
  const isOpen = part?.section === "ideas" && part.number === number && part.side === n;
  const said = plans.map(({ title, text, marks }, at) => {
    const words = [el("strong", {}, plans[1] && `${at + 1}. `, title), " ", text];
    return isOpen && !state.ply ? pointing("p", title, marks, words) : el("p", {}, words);
  });
  const rest = facts(
    ["Best pieces", sentence(strong_pieces)],
    ["Weak spots", sentence(weaknesses.join("; "))],
  );
  const head = el("h3", {}, plans.length ? `${capital(side)}’s plans` : "The position");
  const open = () => openDiagram(number, n);
  return entry(side, `idea ${number} ${n}`, isOpen, open, head, [said, isOpen && rest]);
}

function ideas() {
  const { ideas: all, notices } = state.lesson;
  return [
    all.map(({ title, text, sides }, number) => [
      all.length > 1 && el("h3", {}, title),
      el("p", {}, text),
      el(
        "ul",
        {},
        sides.map((each, n) => camp(each, number, n)),
      ),
    ]),
    notices.map((notice) => el("p.quiet", {}, notice)),
  ];
}

function note({ ply, text }, n) {
  const attributes = {
    "aria-current": (!state.branch && ply === state.ply) || null,
    "data-key": `note ${n}`,
    onclick: () => goToLine(0, ply),
  };
  return el("button.note", attributes, el("strong", {}, state.lines[0][ply].numbered), " ", text);
}

function models({ number: opened }) {
  const rows = state.lesson.models.map(({ side, players, occasion, shows, notes }, number) => {
    const about = el("div.quiet", {}, [occasion, shows].filter(Boolean).join(". "));
    const head = el("span.name", {}, el("strong", {}, players), about);
    const isOpen = number === opened;
    const open = () => openModel(number);
    return entry(side, `model ${number}`, isOpen, open, head, isOpen && notes.map(note));
  });
  return el("ul", {}, rows);
}

function exercises({ number: opened }) {
  const { lesson, outcomes, task } = state;
  const chips = lesson.exercises.map((_, n) => {
    const attributes = {
      "aria-current": n === opened || null,
      "aria-label": `Exercise ${n + 1}${outcomes[n] ? `, ${outcomes[n]}` : ""}`,
      "data-key": `exercise ${n}`,
      onclick: () => openExercise(n),
    };
    return el(`button.${outcomes[n] ?? ""}`, attributes, `${n + 1}`);
  });
  const left = unsolved();
  const next = left.find((n) => n > opened) ?? left[0];
  const solved = Object.values(outcomes).filter((outcome) => outcome === "solved").length;
  const tally = `You solved ${solved} of ${counted(lesson.exercises.length, "exercise")}.`;
  const onward = left.length > 0 && button("Next exercise", () => openExercise(next), "primary");
  return [
    el("div.chips", {}, chips),
    task ? taskCard(onward) : button("Back to the exercise", () => openExercise(opened)),
    !left.length && el("p", {}, tally),
  ];
}

function sections(shown) {
  const buttons = Object.entries(SECTIONS).map(([name, label]) => {
    const attributes = { "aria-current": name === shown || null, "data-key": name };
    const onclick = OPENERS[name];
    return state.lesson[name].length > 0 && el("button", { ...attributes, onclick }, label);
  });
  return el("div.sections", {}, buttons);
}

drawn("lesson outcomes question branch task", () => {
  const [{ lesson }, part] = [state, lessonPart()];
  const section = part?.section ?? "ideas";
  byId("lesson-choice").classList.toggle("first", !lesson);
  if (!lesson) byId("lesson-choice").open = true;
  fill(
    byId("lesson-parts"),
    lesson && [
      el("div.heading", {}, el("h2", {}, lesson.title)),
      sections(section),
      { ideas, models, exercises }[section](part),
    ],
  );
});

// An exercise counts by how it went the first time.
watch("task", () => {
  const { task, outcomes } = state;
  if (task?.tab === "lesson" && task.outcome && lessonPart() && !outcomes[task.number])
    update({ outcomes: { ...outcomes, [task.number]: task.outcome } });
});

function offer(menu, names, wanted) {
  const value = wanted ?? menu.value;
  fill(
    menu,
    names.map((name) => el("option", {}, name)),
  );
  if (names.includes(value)) menu.value = value;
}

function showForm() {
  const subject = fields.subject.value;
  const games = state.game?.source && `${counted(state.game.games.length, "game")} that are open`;
  for (const label of form.querySelectorAll("[data-subject]")) {
    label.hidden = label.dataset.subject !== subject;
    label.control.disabled = label.hidden;
  }
  byId("lesson-source").textContent =
    {
      tag: !fields.tag.length && "No case has a tag yet. Give some one under Cases.",
      player: `The player’s games are taken from the ${games ?? "case base"}.`,
    }[subject] || "";
}

/** The structure on the board is offered until the user chooses another. */
let isChosen = false;

watch("structures advice caseList game", () => {
  const names = state.structures.map(({ name }) => name).sort();
  offer(fields.structure, names, isChosen ? null : state.advice?.structure?.name);
  offer(fields.tag, state.caseList?.tags ?? []);
  showForm();
});
drawn("building", () => {
  showProgress(byId("lesson-progress"), state.building);
  form.hidden = Boolean(state.building);
});

fields.structure.addEventListener("change", () => (isChosen = true));
fields.subject.addEventListener("change", showForm);
onSubmit(form, build);
byId("lesson-stop").addEventListener("click", () => {
  building(null);
  update({ building: null });
});
