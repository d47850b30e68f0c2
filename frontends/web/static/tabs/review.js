// The review of the game: its graph, and its chapters with their moments.

import { follow, latestOnly } from "../api.js";
import { button, byId, el, facts, fill, onSubmit, showProgress } from "../dom.js";
import { gameText, goToLine, pliesInGame } from "../game.js";
import { complainIn } from "../messages.js";
import { isAsking, reviewTopic } from "../shown.js";
import { state, update, watch } from "../state.js";
import { capital } from "../words.js";
import { modelGame, movesToClick, pointing } from "./evidence.js";
import { graphOf } from "./graph.js";
import { pose, taskCard } from "./task.js";

const form = byId("review-form");

const reviewing = latestOnly((error) => {
  update({ reviewing: null });
  complainIn("review")(error);
});

/** The game that the server is reviewing. The work ends when the state no longer has it. */
let underReview = null;

watch("reviewing game", () => {
  const wanted = state.reviewing && state.game;
  if (wanted === underReview) return;
  underReview = wanted;
  if (!wanted) return reviewing(null);
  const { side } = state.reviewing;
  const question = { position: gameText(), side, time: state.options.time, view: true };
  reviewing(async (signal) => {
    const onProgress = (progress) => update({ reviewing: progress });
    const review = await follow("/api/review", question, signal, onProgress);
    update({ review, reviewing: null, topic: false });
  });
});

const isRetry = () => state.task?.tab === "review";

/** The board is put back as it was before any second try. */
const goTo = (ply, topic = null) =>
  goToLine(0, ply, { topic, ...(isRetry() && state.task.before) });

function goToTopic(topic) {
  goTo(topic.plies?.[0] ?? topic.ply, topic);
  queueMicrotask(() => byId("story").querySelector(".drawn")?.scrollIntoView({ block: "nearest" }));
}

function tryAgain(moment) {
  goTo(moment.plies[0]);
  pose(moment.task, "review", state.review.moments.indexOf(moment));
}

function camp({ name, ink, aim, plans, model, followed, idle }, isAtItsPosition) {
  const offered = plans.map(({ text, marks }) =>
    isAtItsPosition ? pointing("div", `${name} ${text}`, marks, text) : el("div", {}, text),
  );
  const played = followed.map(({ text, ply }) =>
    el(
      "div",
      {},
      button(text, () => goTo(ply), "link"),
    ),
  );
  return el(
    `div.camp.${ink}`,
    {},
    el("p", {}, el("strong", {}, name), aim && ` wants ${aim}.`),
    facts(
      ["Masters", offered],
      ["Model", model && modelGame(model, ink)],
      ["Played", played, idle],
    ),
  );
}

function chapterDetails({ text, camps, ply }) {
  return [el("p", {}, text), camps.map((each) => camp(each, ply === state.ply))];
}

function momentDetails({ text, moves, lines, model, model_for }) {
  return [
    el("p", {}, text),
    facts(...lines.map((line) => [line.label, movesToClick(line, `${moves} ${line.label}`)]), [
      "Model",
      model && [model_for, modelGame(model, "green")],
    ]),
  ];
}

function row(topic, kind, head, details, ...beside) {
  const isUnfolded = topic === reviewTopic();
  const attributes = {
    "aria-expanded": isUnfolded,
    "data-key": `${kind} ${topic.label ?? topic.start}`,
    onclick: () => goToTopic(topic),
  };
  return el(
    `li.${kind}.plan.${isUnfolded ? "drawn" : ""}`,
    {},
    el("div.row", {}, el("button.entry", attributes, head), beside),
    isUnfolded && el("div.evidence", {}, details(topic)),
  );
}

function momentRow(moment) {
  const { label, ink, moves, kind, fall, task } = moment;
  const name = [el("strong", {}, moves), ` ${capital(kind)} `, el("span.quiet", {}, fall)];
  const head = [el(`span.number.${ink}`, {}, label), el("span.name", {}, name)];
  const attributes = { "data-key": `again ${label}`, onclick: () => tryAgain(moment) };
  const again = task && el("button.small", attributes, "Try again");
  return row(moment, `moment.${ink}`, head, momentDetails, again);
}

function chapterRows(chapter) {
  const { title, span, start, end } = chapter;
  const head = [el("span.name", {}, el("strong", {}, title)), el("span.support", {}, span)];
  const moments = state.review.moments.filter(({ plies }) => start <= plies[0] && plies[0] < end);
  return [row(chapter, "chapter", head, chapterDetails), moments.map(momentRow)];
}

function secondTry() {
  const { moments } = state.review;
  const { number } = state.task;
  const next = moments.slice(number + 1).find(({ task }) => task);
  const back = () => (isAsking() ? goTo(moments[number].plies[0] + 1) : goToTopic(moments[number]));
  return [
    taskCard(next && button("Next mistake", () => tryAgain(next), "primary")),
    el("p", {}, button("Back to the review", back, "link")),
  ];
}

watch("question lines branch review reviewing topic task swapped", () => {
  const { review, reviewing: progress, lines, ply } = state;
  const plies = lines[0].length - 1;
  showProgress(byId("review-progress"), progress);
  byId("review-none").hidden = plies > 0;
  byId("review-about").hidden = Boolean(review);
  form.hidden = !plies || Boolean(progress) || isRetry();
  form.elements.start.textContent = review ? "Review again" : "Review the game";
  form.elements.start.classList.toggle("primary", !review);
  byId("review-summary").textContent = isRetry() ? "" : review?.summary;
  const marked = Math.min(ply, pliesInGame());
  fill(byId("graph"), review && graphOf(review, marked, goTo, goToTopic));
  if (!review || isRetry()) return fill(byId("story"), review && secondTry());
  fill(
    byId("story"),
    el("ul", {}, review.chapters.map(chapterRows)),
    [review.rest, ...review.notices].map((text) => el("p.quiet", {}, text)),
  );
});

onSubmit(form, () => {
  const side = form.elements.side.value || null;
  update({ reviewing: { label: "Reviewing the game", side }, message: null });
});
byId("review-stop").addEventListener("click", () => update({ reviewing: null }));
