// What an opening or an ending has beside plans: the games' moves, a method, and the principles.

import { route } from "../board/shapes.js";
import { byId, el, facts, fill } from "../dom.js";
import { isSearching } from "../shown.js";
import { state, watch } from "../state.js";
import { capital, sentence } from "../words.js";
import { previewing, remarks } from "./evidence.js";
import { setIdea } from "./idea.js";

function goal({ name, side, status, text, because, subgoals }) {
  const grounds = el("summary", { "data-key": `${side} ${name}` }, "What the rule looks at");
  return el(
    `li.goal.${side}`,
    {},
    el(
      "div.heading",
      {},
      el("strong", {}, `${capital(side)}: ${name}`),
      el(`span.verdict.${status}`, {}, status),
    ),
    el("p", {}, text),
    because.length > 0 && el("details.quiet", {}, grounds, sentence(because.join("; "))),
    subgoals.length > 0 && el("ul", {}, subgoals.map(goal)),
  );
}

/** The summary is what the primary goal says. */
function kingAndPawn({ summary, key_squares, goal: primary }) {
  return [
    el("h3", {}, "King and pawn against king"),
    el("p", {}, el("strong", {}, summary)),
    facts(["Key squares", key_squares.join(", ")]),
    el("ul", {}, primary.subgoals.map(goal)),
  ];
}

function theory({ ending, kpk, view, phase }) {
  if (kpk) return kingAndPawn(kpk);
  if (ending) return [el("h3", {}, ending.name), el("p", {}, ending.method)];
  return phase === "opening" && facts(["Played", view.played], ["Ahead", view.ahead]);
}

/** A click tests one as an idea. */
function candidates(advice) {
  const buttons = advice.candidates.map(({ uci, san }) => {
    const onclick = () => setIdea(san);
    return el("button", { onclick, "data-key": uci, ...previewing(route([uci], "yellow")) }, san);
  });
  const title = advice.phase === "middlegame" ? "Moves from the precedents" : "Moves to consider";
  return [el("h3", {}, title, el("span", {}, "click to test")), el("div.chips", {}, buttons)];
}

watch("advice checked failure", () => {
  const { advice } = state;
  if (!advice) return;
  // The search may yet choose another move.
  const isSettled = advice.move?.checked || !isSearching();
  const isMethod = advice.ending && advice.principles?.follows[0]?.principle === advice.ending.name;
  const said = isSettled && !isMethod && remarks(advice.principles);
  fill(
    byId("principles"),
    theory(advice),
    advice.candidates.length > 1 && candidates(advice),
    said && [el("h3", {}, "The move and the principles"), said],
  );
});
