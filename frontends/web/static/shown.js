// What follows from the state: which plans, which part of a review, which game beside the board,
// and which arrows on it. None of this is stored, so none of it can be out of date.

import { turnOf } from "./board/fen.js";
import { rings, route } from "./board/shapes.js";
import { pliesInGame } from "./game.js";
import { current, state } from "./state.js";
import { COLOURS } from "./words.js";

/** The keys that the functions below depend on, for `watch`. */
export const SHOWN =
  "question advice checked failure chosen idea tried beside tab hidden setUp review topic task " +
  "branch openCase draft lesson";

export const isSearching = () => !state.checked && !state.failure;
export const isAsking = () => Boolean(state.task) && !state.task.outcome;

/** Whether the move is the user's to find, so that nothing may hint at it. */
export const isThinking = () =>
  state.hidden || ["lesson", "play"].includes(state.tab) || (state.tab === "review" && isAsking());

export const shownCase = () => (state.openCase?.fen === current().fen ? state.openCase : null);

/** Each with its `colour`, its `view`, and a `key`. A plan is known by its main step, since the
 * search may change its name, its way and its place. */
export function plansOf(colour) {
  const plans = state.advice?.plans[colour] ?? [];
  const aims = plans.map(({ curated, main_step: { piece, to } }) => `${curated} ${piece} ${to}`);
  return plans.map((plan, n) => {
    const namesakes = aims.slice(0, n).filter((aim) => aim === aims[n]).length;
    const key = `${colour} ${aims[n]} ${namesakes}`;
    return { ...plan, colour, key, view: state.advice.view.plans[colour][n] };
  });
}

/** The one that was chosen, or else the open case's, or else the first. */
export function drawnPlan(colour) {
  const [plans, key] = [plansOf(colour), state.chosen[colour]];
  if (key === null) return undefined;
  const isOfTheCase = (plan) => plan.curated && plan.precedents[0] === shownCase()?.id;
  return plans.find((plan) => plan.key === key) ?? plans.find(isOfTheCase) ?? plans[0];
}

export const drawnPlans = () => COLOURS.map(drawnPlan).filter(Boolean);
export const unfoldedPlan = () => drawnPlan(state.chosen.last ?? turnOf(current().fen));

/** The moment or the chapter that the board is at. */
export function reviewTopic() {
  const { review, ply } = state;
  if (!review || ply > pliesInGame()) return null;
  return (
    state.topic ??
    review.moments.find(({ plies }) => plies[0] === ply) ??
    review.moments.find(({ plies }) => plies.includes(ply - 1)) ??
    review.chapters.findLast(({ start }) => start <= ply)
  );
}

/** Which part of the lesson the board has: its `section` and its `number` there. */
export function lessonPart() {
  const part = state.game?.part;
  return part && part.stamp === state.lesson?.stamp ? part : null;
}

/** A precedent in the form of a model game. */
export function precedentCalled(id) {
  const precedent = state.advice?.precedents.find((each) => each.id === id);
  return precedent && { precedent, title: state.advice.view.titles[id], moves: "" };
}

const inked = (model, ink) => model && { ...model, ink };

export function shownBeside() {
  const { advice, beside, tab, tried } = state;
  if (beside || isThinking()) return beside;
  if (tab === "review") {
    const topic = reviewTopic();
    const camp = topic?.camps?.find(({ model }) => model);
    return inked(topic?.model, "green") ?? inked(camp?.model, camp?.ink);
  }
  const nearest = precedentCalled(advice?.precedents[0]?.id);
  if (tab === "idea" && state.idea) return inked(tried?.view.trial.models[0], "yellow") ?? nearest;
  const plan = unfoldedPlan();
  return (
    (!state.chosen.last && precedentCalled(shownCase()?.id)) ||
    (inked(plan?.view.models[0], plan?.colour) ?? nearest)
  );
}

/** What the engine has refuted is drawn hollow. */
const judged = (plan, ink) => route(plan.route, ink, plan.verdict?.status === "refuted");

function adviceMarks() {
  const { move, kpk } = state.advice ?? {};
  const plans = drawnPlans();
  const isNews = move?.checked && !plans.some((plan) => plan.route.includes(move.uci));
  return [
    ...rings(kpk?.key_squares ?? [], "yellow"),
    ...plans.flatMap((plan) => judged(plan, plan.colour)),
    ...route(isNews ? [move.uci] : [], "yellow"),
  ];
}

function taskMarks() {
  const { fen, outcome, marks, attempt } = state.task;
  if (current().fen === fen) return outcome && marks;
  return current().fen === attempt?.fen && attempt.marking?.marks;
}

function reviewMarks() {
  const topic = reviewTopic();
  const past = state.ply - (topic?.plies?.[0] ?? topic?.ply);
  return [topic?.marks, topic?.marks_after][past];
}

function lessonMarks() {
  const { section, number, side } = lessonPart() ?? {};
  if (state.ply > pliesInGame()) return [];
  if (section === "ideas") return !state.ply && state.lesson.ideas[number].sides[side].marks;
  const notes = section === "models" ? state.lesson.models[number].notes : [];
  return notes.flatMap(({ ply, marks }) => (ply === state.ply ? marks : []));
}

export function boardMarks() {
  const { hidden, idea, preview, setUp, tab, task, tried } = state;
  if (setUp) return [];
  const own = route(idea?.route ?? [], "yellow");
  if (hidden) return own;
  if (preview) return preview;
  if (idea && isThinking()) return own;
  if (idea && tab === "idea") return tried ? judged(tried.trial, "yellow") : own;
  if (tab === task?.tab) return taskMarks() || [];
  if (tab === "review") return reviewMarks() ?? [];
  if (tab === "lesson") return lessonMarks() || [];
  if (tab === "play") return [];
  return (tab === "cases" && !state.draft && shownCase()?.marks) || adviceMarks();
}
