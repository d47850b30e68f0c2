// Each side's plans. One of each has its arrows on the board, and one is unfolded.

import { byId, el, facts, fill } from "./dom.js";
import { besideOf, modelGames, searchedLine, verdictBadge } from "./evidence.js";
import { turnOf } from "./fen.js";
import { state, update, watch } from "./state.js";
import { COLOURS, capital, counted, other, percent, sentence } from "./words.js";

/** A plan is known by its main step, since the search may change its name, its way and its place. */
function keyOf(colour, plan) {
  const aim = ({ curated, main_step }) => `${colour} ${curated} ${main_step.piece} ${main_step.to}`;
  const alike = state.advice.plans[colour].filter((each) => aim(each) === aim(plan));
  return `${aim(plan)} ${alike.indexOf(plan)}`;
}

/** Pairs of a colour and its plan. */
export function drawnPlans() {
  return COLOURS.flatMap((colour) =>
    (state.advice?.plans[colour] ?? [])
      .filter((plan) => keyOf(colour, plan) === state.drawn[colour])
      .map((plan) => [colour, plan]),
  );
}

/** A coach's plan has its case before any games. */
const modelsOf = (plan) => [...(plan.curated ? [{ id: plan.precedents[0] }] : []), ...plan.models];

function modelOf(colour, plan) {
  const [model] = modelsOf(plan);
  return besideOf(state.advice, model?.id, model, colour);
}

let isChosen = false;

/** A second click on the unfolded plan takes its arrows off. */
function choose(colour, plan) {
  const key = keyOf(colour, plan) === state.unfolded ? null : keyOf(colour, plan);
  isChosen = true;
  update({ drawn: { ...state.drawn, [colour]: key }, unfolded: key });
  if (key) update({ beside: modelOf(colour, plan) ?? state.beside });
}

export function chooseNext(colour) {
  const plans = state.advice?.plans[colour] ?? [];
  const at = plans.findIndex((plan) => keyOf(colour, plan) === state.unfolded);
  if (plans.length) choose(colour, plans[(at + 1) % plans.length]);
  update({ tab: "plans" });
}

/** The first plans, unless the user has chosen others that are still there. */
function chooseFirst() {
  const { advice } = state;
  isChosen &&=
    Boolean(advice) && drawnPlans().length === Object.values(state.drawn).filter(Boolean).length;
  if (!advice || isChosen) return;
  const turn = turnOf(advice.fen);
  const drawn = Object.fromEntries(
    COLOURS.map((colour) => [
      colour,
      advice.plans[colour][0] && keyOf(colour, advice.plans[colour][0]),
    ]),
  );
  update({ drawn, unfolded: drawn[turn] ?? null });
  if (advice.move?.checked && state.beside) return;
  const [first, nearest] = [advice.plans[turn][0], advice.precedents[0]];
  update({ beside: (first && modelOf(turn, first)) ?? besideOf(advice, nearest?.id) ?? null });
}

function evidence(advice, colour, plan, view) {
  const step = plan.main_step;
  const played =
    plan.games > 0 &&
    `The ${step.piece} went to ${step.to} in ${counted(plan.games, "similar game")}.`;
  const more = facts(
    ["Line", searchedLine(advice, view.line, `${plan.name}: the engine’s line`)],
    ["At once", searchedLine(advice, view.unprepared, `${plan.name}, unprepared`)],
    ["Played", played],
    ["Score", view.record],
    ["Shared", sentence(plan.shared.join("; "))],
    ["Differs", plan.difference],
    ["Needs", sentence(plan.preconditions.join("; "))],
  );
  return el(
    "div.evidence",
    {},
    el("p", {}, plan.reason, " ", plan.verdict?.text),
    modelGames(advice, modelsOf(plan), colour),
    el("details", {}, el("summary", { "data-key": "evidence" }, "Evidence"), more),
  );
}

function row(advice, colour, plan, view) {
  const key = keyOf(colour, plan);
  const isUnfolded = key === state.unfolded;
  const support = plan.curated ? "coach" : percent(plan.chance);
  const button = el(
    "button",
    { "aria-expanded": isUnfolded, "data-key": key, onclick: () => choose(colour, plan) },
    el("span.name", {}, el("strong", {}, plan.name), " ", el("span", {}, plan.moves)),
    verdictBadge(plan.verdict, state.searching),
    el("span.support", {}, support),
  );
  const classes = `li.plan.${colour}.${key === state.drawn[colour] ? "drawn" : ""}`;
  return el(classes, {}, button, isUnfolded && evidence(advice, colour, plan, view));
}

function list(advice, colour) {
  const plans = advice.plans[colour];
  if (!plans.length) return null;
  const chance = el(
    "span",
    { title: "That a master would make its main step within ten moves" },
    "chance",
  );
  return [
    el(`h3.${colour}`, {}, `${capital(colour)}’s plans`, chance),
    el(
      "ul",
      {},
      plans.map((plan, n) => row(advice, colour, plan, advice.view.plans[colour][n])),
    ),
  ];
}

watch("advice", chooseFirst);
watch("advice searching drawn unfolded", () => {
  const { advice } = state;
  if (!advice) return;
  const turn = turnOf(advice.fen);
  const warnings = advice.view.warnings.map((text) => el("p.warning", {}, text));
  const first = advice.view.forced && el("p.quiet", {}, `After ${advice.view.forced}:`);
  fill(byId("plan-lists"), first, list(advice, turn), warnings, list(advice, other(turn)));
});
