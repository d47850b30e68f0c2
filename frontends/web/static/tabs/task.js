// A move to find on the board: an exercise of a lesson, or a second try at a mistake.

import { insist, latestOnly } from "../api.js";
import { turnOf } from "../board/fen.js";
import { button, el } from "../dom.js";
import { complain } from "../messages.js";
import { isAsking } from "../shown.js";
import { current, line, state, update, watch } from "../state.js";
import { movesToClick } from "./evidence.js";
import { playOn } from "./play.js";

const SOLVING = ["right", "good"];

/** Of the position on the board. It is shown in that `tab`, as the task with that `number`. */
export function pose(task, tab, number) {
  const { lines, branch, ply, bottom } = state;
  const posed = { ...task, tab, number, start: { lines, branch, ply }, before: { lines, bottom } };
  update({ task: posed, sparring: null, bottom: turnOf(task.fen), idea: null, beside: null, tab });
}

/** The moves that were tried are taken off the board. */
const restart = (patch) =>
  update({ ...state.task.start, task: { ...state.task, attempt: null, ...patch }, moved: false });

function record(attempt) {
  const outcome = SOLVING.includes(attempt.marking?.grade) ? "solved" : null;
  update({ task: { ...state.task, attempt, outcome } });
}

watch("question", () => {
  if (!isAsking() || !state.moved || line()[state.ply - 1].fen !== state.task.fen) return;
  const { fen, san } = current();
  if (fen !== state.task.attempt?.fen) record({ fen, san, marking: state.task.known[san] });
});

const marking = latestOnly((error) => {
  restart();
  complain(error);
});

watch("task", () => {
  const { attempt, fen, line: solution, is_plan } = state.task ?? {};
  if (!attempt || attempt.marking) return marking(null);
  const question = { position: fen, move: attempt.san, solution: solution.moves[0], is_plan };
  marking(async (signal) => {
    const found = await insist("/page/marking", { ...question, time: state.options.time }, signal);
    record({ ...attempt, marking: found });
  });
});

function verdict({ san, marking: found }) {
  if (!found) return el("p.quiet", {}, `Checking ${san}…`);
  const kind = SOLVING.includes(found.grade) ? "success" : { wrong: "error" }[found.grade];
  return [el(`p.${kind ?? "warning"}`, {}, found.text), movesToClick(found.line, "The refutation")];
}

function solution({ answer, texts, line: moves, ending, source }) {
  return el(
    "div.solution",
    {},
    el("p", {}, el("strong", {}, answer), " ", texts[0]),
    texts.slice(1).map((text) => el("p.comment", {}, text)),
    (moves.words[1] || ending) && movesToClick(moves, "Best play", ending),
    el("p.quiet", {}, source),
  );
}

/** `next` is a button that leads on. */
export function taskCard(next) {
  const { task } = state;
  const { question, attempt, outcome } = task;
  const playIt = () => playOn(turnOf(task.fen));
  const buttons = outcome
    ? [next, button("Play on from here", playIt)]
    : [
        attempt?.marking && button("Try again", () => restart(), "primary"),
        button("Show the solution", () => restart({ outcome: "shown" })),
      ];
  return el(
    "div.task",
    {},
    el("p.question", {}, question),
    el(
      "div.marking",
      { role: "status" },
      attempt ? verdict(attempt) : !outcome && el("p.quiet", {}, "Make your move on the board."),
    ),
    outcome && solution(task),
    el("div.row", {}, buttons),
  );
}
