// "Test my idea".

import { latestOnly } from "./api.js";
import { consult } from "./advice.js";
import { byId, el, facts, fill, onSubmit } from "./dom.js";
import { besideOf, modelGames, searchedLine, verdictBadge } from "./evidence.js";
import { remarks } from "./principles.js";
import { current, state, update, watch } from "./state.js";
import { counted, sentence } from "./words.js";

const field = byId("idea-moves");

const testing = latestOnly((error) => {
  update({ tried: null });
  fill(byId("trial"), el("p.error", {}, sentence(error.message)));
});

/** An arrow that was drawn on the board. It follows the steps so far, if those could be played. */
export function addToIdea(from, to) {
  const before = state.tab === "idea" && state.tried ? `${state.idea} ` : "";
  update({ idea: before + from + to, tab: "idea", hidden: false });
}

function pawns(advice) {
  const { fen, structure, changes } = advice.trial.becomes;
  const onclick = () =>
    update({ beside: { position: fen, title: `After ${advice.trial.moves}`, isWanted: true } });
  const said = [structure ?? "no named structure", ...changes].join("; ");
  return [sentence(said), " ", el("button.link", { onclick, "data-key": "pawns" }, "Show")];
}

function show(advice, isSearching) {
  const { trial, view } = advice;
  const untried = advice.precedents.length > 0 && "None of the similar games had it.";
  const played = trial.games
    ? (view.trial.record ?? `In ${counted(trial.games, "similar game")}.`)
    : untried;
  const [model] = trial.models;
  if (model && isSearching) update({ beside: besideOf(advice, model.id, model, "yellow") });
  update({ tried: advice });
  fill(
    byId("trial"),
    el("div.heading", {}, el("h2", {}, trial.moves), verdictBadge(trial.verdict, isSearching)),
    el("p", {}, trial.verdict?.text),
    facts(
      ["Does", trial.purposes.map(({ text }) => text).join(" ")],
      ["Line", searchedLine(advice, view.trial.line, `${trial.moves}: the engine’s line`)],
      ["At once", searchedLine(advice, view.trial.unprepared, `${trial.moves}, unprepared`)],
      ["Principles", remarks(trial.principles)],
      ["Played", played],
      ["Games", modelGames(advice, trial.models, "yellow")],
      ["Pawns", pawns(advice)],
    ),
  );
}

function test() {
  field.value = state.idea;
  if (state.idea && current())
    return testing((signal) => consult({ idea: state.idea }, signal, show));
  testing(null);
  update({ tried: null });
  fill(byId("trial"));
}

watch("line ply", () => update({ idea: "" }));
watch("idea options", test);
onSubmit(byId("idea-form"), () => {
  const idea = field.value.trim();
  if (idea === state.idea) test();
  else update({ idea });
});
