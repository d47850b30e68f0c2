// Each side's plans. One of each has its arrows on the board, and one is unfolded.

import { turnOf } from "../board/fen.js";
import { byId, el, facts, fill } from "../dom.js";
import { drawnPlan, isSearching, plansOf, unfoldedPlan } from "../shown.js";
import { state, update, watch } from "../state.js";
import { capital, counted, other, percent, sentence } from "../words.js";
import { modelGame, movesToClick, pointing, verdictBadge } from "./evidence.js";

const isUnfolded = (plan) => plan.key === unfoldedPlan()?.key;

const choose = (colour, key) =>
  update({ chosen: { ...state.chosen, [colour]: key, last: colour }, beside: null, tab: "plans" });

export function chooseNext(colour) {
  const plans = plansOf(colour);
  if (plans.length) choose(colour, plans[(plans.findIndex(isUnfolded) + 1) % plans.length].key);
}

function evidence(plan) {
  const { main_step: step, view } = plan;
  const played =
    plan.games > 0 &&
    `The ${step.piece} went to ${step.to} in ${counted(plan.games, "similar game")}.`;
  const more = facts(
    ["Line", movesToClick(view.line, `${plan.name}: the engine’s line`)],
    ["At once", movesToClick(view.unprepared, `${plan.name}, unprepared`)],
    ["Played", played],
    ["Score", view.record],
    ["Shared", sentence(plan.shared.join("; "))],
    ["Differs", plan.difference],
    ["Needs", sentence(plan.preconditions.join("; "))],
  );
  return el(
    "div.evidence",
    {},
    el("p", {}, view.after && `After ${view.after}. `, plan.reason, " ", plan.verdict?.text),
    view.models.map((model) => modelGame(model, plan.colour)),
    el("details", {}, el("summary", { "data-key": "evidence" }, "Evidence"), more),
  );
}

/** A click on the unfolded plan takes its arrows off. */
function row(plan) {
  const { colour, key } = plan;
  const onclick = () => choose(colour, isUnfolded(plan) ? null : key);
  const button = el(
    "button",
    { "aria-expanded": isUnfolded(plan), "data-key": key, onclick },
    el("span.name", {}, el("strong", {}, plan.name), " ", el("span", {}, plan.moves)),
    verdictBadge(plan.verdict, isSearching()),
    el("span.support", {}, plan.curated ? "coach" : percent(plan.chance)),
  );
  const classes = `li.plan.${colour}.${key === drawnPlan(colour)?.key ? "drawn" : ""}`;
  return el(classes, {}, button, isUnfolded(plan) && evidence(plan));
}

function list(colour) {
  const plans = plansOf(colour);
  if (!plans.length) return null;
  const chance = el(
    "span",
    { title: "That a master would make its main step within ten moves" },
    "chance",
  );
  return [
    el(`h3.${colour}`, {}, `${capital(colour)}’s plans`, chance),
    el("ul", {}, plans.map(row)),
  ];
}

watch("advice checked failure chosen swapped openCase", () => {
  if (!state.advice) return;
  const { fen, view } = state.advice;
  fill(
    byId("plan-lists"),
    view.forced && el("p.quiet", {}, `After ${view.forced}:`),
    list(turnOf(fen)),
    view.warnings.map(({ text, marks }, n) => pointing("p.warning", `warning ${n}`, marks, text)),
    list(other(turnOf(fen))),
  );
});
