// The head of the advice: the assessment, the move and its purposes, and what is urgent. At its
// foot, the point count.

import { askAgain } from "../advice.js";
import { rings, route } from "../board/shapes.js";
import { button, byId, el, facts, fill } from "../dom.js";
import { isSearching } from "../shown.js";
import { state, update, watch } from "../state.js";
import { COLOURS, capital, percent, sentence } from "../words.js";
import { movesToClick, pointing, reasons, shortened } from "./evidence.js";

function setting({ structure, phase, opening, precedents, has_precedent, confidence }) {
  const said = [
    structure?.reversed && "colours reversed",
    structure && `closeness ${structure.closeness}`,
    !structure && precedents.length && "no named structure",
    structure && phase !== "middlegame" && phase,
    has_precedent && `confidence ${percent(confidence)}`,
    precedents.length && !has_precedent && "no master game is close",
  ];
  return el(
    "div",
    { id: "setting" },
    el("strong", {}, structure?.name ?? capital(phase)),
    " ",
    el("span.quiet", {}, said.filter(Boolean).join(" · ")),
    opening && el("p.quiet", {}, `${opening.name} (${opening.eco})`),
  );
}

function recommendation({ assessment, move, priority, view }) {
  if (!move) return null;
  if (!move.checked && isSearching())
    return el("div.move.pending", {}, el("p.quiet", {}, "The engine is checking the plans…"));
  const overruled = movesToClick(shortened(view.move.overruled), "The move that was overruled");
  return el(
    "div.move",
    {},
    assessment && el("h2.assessment", {}, assessment.text),
    el(
      "p",
      {},
      pointing("strong", "move", route([move.uci], "yellow"), view.move.numbered),
      " ",
      reasons(view.move.reasons),
    ),
    movesToClick(shortened(view.move.line), "The main line"),
    move.alternative && el("p", {}, move.alternative),
    overruled && [el("p.quiet", {}, "If instead"), overruled],
    priority?.choice === "prevent" && el("p.priority", {}, priority.text),
  );
}

/** A limit that is refused holds for every position, so the way to it is shown. */
function trouble({ message, isRefusal }) {
  const isOwn = isRefusal && Object.keys(state.options).length > 0;
  const remedies = isOwn
    ? [
        button("Open Weights", () => update({ tab: "weights" })),
        button("Reset them all", () => update({ options: {} })),
      ]
    : button("Try again", askAgain);
  const cause = isOwn && " This comes from what is set under Weights.";
  return [el("p.error", { role: "alert" }, sentence(message), cause), el("div.row", {}, remedies)];
}

function points(list, ink, colour) {
  return list.map(({ text, reason, squares }, n) =>
    pointing(
      "div.point",
      `${colour} ${ink} ${n}`,
      rings(squares, ink),
      capital(text),
      reason && el("span.quiet", {}, ` ${reason}`),
    ),
  );
}

function account(advice, colour) {
  const outlook = advice.structure?.[colour];
  const { assets, weaknesses } = advice.point_count[colour];
  const king = advice.index.king[colour].weaknesses.map(({ text }) => text);
  const list = facts(
    ["Wants", sentence(outlook?.objectives.join("; "))],
    ["Best pieces", sentence(outlook?.strong_pieces)],
    ["Must watch", sentence(outlook?.weaknesses.join("; "))],
    ["Assets", points(assets, colour, colour)],
    ["Weaknesses", points(weaknesses, "red", colour)],
    ["King", advice.phase === "middlegame" && sentence(king.join("; "))],
  );
  const summary = el(
    "summary",
    { "data-key": colour },
    `${capital(colour)}’s aims, assets and weaknesses`,
  );
  return list.children.length > 0 && el("details", {}, summary, list);
}

watch("question advice checked failure", () => {
  const { advice, failure } = state;
  byId("advice").setAttribute("aria-busy", isSearching());
  // The last advice stays, dimmed, until the next has come.
  byId("plans").classList.toggle("stale", !advice && !failure);
  if (!advice) {
    if (!failure) return;
    for (const id of ["plan-lists", "principles", "points"]) fill(byId(id));
    return fill(byId("summary"), trouble(failure));
  }
  fill(
    byId("summary"),
    failure && trouble(failure),
    recommendation(advice),
    advice.notices.map((notice) => el("p.warning", {}, notice)),
    advice.view.threats.map(({ text, marks }, n) =>
      pointing("p.threat", `threat ${n}`, marks, text),
    ),
    setting(advice),
  );
  fill(
    byId("points"),
    COLOURS.map((colour) => account(advice, colour)),
  );
});
