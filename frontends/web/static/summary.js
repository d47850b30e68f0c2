// The head of the advice: the assessment, the move, and what is urgent. At its foot, the point count.

import { byId, el, facts, fill } from "./dom.js";
import { previewing, searchedLine } from "./evidence.js";
import { state, watch } from "./state.js";
import { COLOURS, capital, percent, sentence } from "./words.js";

const MOVES_SHOWN = 8;

function heading({ structure, phase, precedents, has_precedent, confidence }) {
  const said = [
    structure?.reversed && "colours reversed",
    structure && `closeness ${structure.closeness}`,
    !structure && precedents.length && "no named structure",
    structure && phase !== "middlegame" && phase,
    has_precedent && `confidence ${percent(confidence)}`,
  ];
  const title = el("h2", {}, structure?.name ?? capital(phase));
  return el("div.heading", {}, title, el("span.quiet", {}, said.filter(Boolean).join(" · ")));
}

function shortened(line) {
  return line && { ...line, words: line.words.slice(0, MOVES_SHOWN) };
}

function recommendation(advice) {
  const { move, priority, view } = advice;
  if (!move) return null;
  if (!move.checked && state.searching) {
    return el("div.move.pending", {}, el("p.quiet", {}, "The engine is checking the plans…"));
  }
  const preview = previewing({ routes: { yellow: [move.uci] } });
  const overruled = searchedLine(
    advice,
    shortened(view.move.overruled),
    "The move that was overruled",
  );
  return el(
    "div.move",
    {},
    el(
      "p",
      {},
      el("strong", { tabindex: 0, "data-key": "move", ...preview }, view.move.numbered),
      " ",
      move.reason,
    ),
    searchedLine(advice, shortened(view.move.line), `The main line, at depth ${move.depth}`),
    move.alternative && el("p", {}, move.alternative),
    overruled && [el("p.quiet", {}, "If instead"), overruled],
    priority?.choice === "prevent" && el("p.priority", {}, priority.text),
  );
}

function threatsIn({ threats, view }) {
  return threats.map(({ text, squares }, n) => {
    const preview = previewing({ routes: { red: view.threats[n] }, rings: { red: squares } });
    return el("p.threat", { tabindex: 0, "data-key": `threat ${n}`, ...preview }, text);
  });
}

function points(list, ink, colour) {
  return list.map((point, n) => {
    const attributes = {
      tabindex: 0,
      "data-key": `${colour} ${ink} ${n}`,
      ...previewing({ rings: { [ink]: point.squares } }),
    };
    return el(
      "div.point",
      attributes,
      capital(point.text),
      point.reason && el("span.quiet", {}, ` ${point.reason}`),
    );
  });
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

watch("advice searching", () => {
  const { advice, searching } = state;
  byId("advice").setAttribute("aria-busy", searching);
  for (const id of ["plans", "precedents"]) byId(id).classList.toggle("stale", !advice);
  if (!advice) {
    if (!searching)
      for (const id of ["summary", "plan-lists", "principles", "points", "precedents"])
        fill(byId(id));
    return;
  }
  const isFarOff = advice.precedents.length > 0 && !advice.has_precedent;
  fill(
    byId("summary"),
    heading(advice),
    advice.opening && el("p.quiet", {}, `${advice.opening.name} (${advice.opening.eco})`),
    advice.notices.map((notice) => el("p.warning", {}, notice)),
    advice.assessment && el("p.assessment", {}, advice.assessment.text),
    recommendation(advice),
    isFarOff && el("p.quiet", {}, "No master game is close."),
    threatsIn(advice),
  );
  fill(
    byId("points"),
    COLOURS.map((colour) => account(advice, colour)),
  );
});
