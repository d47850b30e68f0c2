// An idea of the user's, typed or drawn, and its test.

import { consult } from "../advice.js";
import { call, inTurn, latestOnly } from "../api.js";
import { colourOf, menOf } from "../board/fen.js";
import { askPromotion } from "../board/promotion.js";
import { button, byId, el, facts, fill, onSubmit } from "../dom.js";
import { currentText } from "../game.js";
import { complainIn } from "../messages.js";
import { isThinking } from "../shown.js";
import { current, state, update, watch } from "../state.js";
import { counted, sentence } from "../words.js";
import { modelGame, movesToClick, reasons, remarks, verdictBadge } from "./evidence.js";

const field = byId("idea-moves");

const changing = inTurn(complainIn("idea"));
const testing = latestOnly(complainIn("idea"));

/** An idea that cannot be played is refused, and the one before it stays. */
async function adopt(text, tab) {
  const position = current();
  update({ tab });
  const idea = text ? await call("/page/idea", { position: currentText(), idea: text }) : null;
  if (current() === position) update({ idea, message: null });
}

export const setIdea = (text, tab = "idea") => changing(() => adopt(text, tab));

const isDrawn = () => Boolean(state.idea) && (state.tab === "idea" || isThinking());

export const takeBackStep = () => changing(() => isDrawn() && adopt(state.idea.shorter, state.tab));

function manOn(square, steps) {
  const origin = steps.reduceRight((at, uci) => {
    if (uci.slice(2, 4) !== at) return at;
    return uci[4] ? null : uci.slice(0, 2);
  }, square);
  return menOf(current().fen).get(origin);
}

/** An arrow follows those that are on the board. Where the user is thinking, it is only drawn. */
export function drawStep(from, to) {
  if (from === to) return takeBackStep();
  changing(async () => {
    const steps = isDrawn() ? state.idea.route : [];
    const man = manOn(from, steps);
    const promotes = { P: "78", p: "21" }[man] === from[1] + to[1];
    const letter = promotes ? await askPromotion(colourOf(man)) : "";
    if (promotes && !letter) return;
    await adopt([...steps, from + to + letter].join(" "), isThinking() ? state.tab : "idea");
  });
}

function pawns({ becomes, moves }) {
  const beside = { position: becomes.fen, title: `After ${moves}`, isWanted: true };
  const said = [becomes.structure ?? "no named structure", ...becomes.changes].join("; ");
  return [sentence(said), " ", button("Show", () => update({ beside }), "link")];
}

function outcome({ trial, view, precedents }) {
  const untried = precedents.length > 0 && "None of the similar games had it.";
  const played = trial.games
    ? (view.trial.record ?? `In ${counted(trial.games, "similar game")}.`)
    : untried;
  const badge = verdictBadge(trial.verdict, !state.message?.isError);
  return [
    el("div.heading", {}, el("h2", {}, trial.moves), badge),
    el("p", {}, trial.verdict?.text),
    facts(
      ["Does", reasons(view.trial.purposes)],
      ["Line", movesToClick(view.trial.line, `${trial.moves}: the engine’s line`)],
      ["At once", movesToClick(view.trial.unprepared, `${trial.moves}, unprepared`)],
      ["Principles", remarks(trial.principles)],
      ["Played", played],
      ["Games", view.trial.models.map((model) => modelGame(model, "yellow"))],
      ["Pawns", pawns(trial)],
    ),
  ];
}

watch("idea question", () => {
  const { idea } = state;
  field.value = idea?.text ?? "";
  byId("idea-edits").hidden = !idea;
  testing(idea && ((signal) => consult({ idea: idea.text }, signal, (tried) => update({ tried }))));
});
watch("tried swapped message", () => fill(byId("trial"), state.tried && outcome(state.tried)));

onSubmit(byId("idea-form"), () => setIdea(field.value.trim()));
byId("idea-back").addEventListener("click", takeBackStep);
byId("idea-clear").addEventListener("click", () => setIdea(""));
