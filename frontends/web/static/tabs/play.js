// A game against Tabiya, from the position on the board.

import { insist, latestOnly } from "../api.js";
import { turnOf } from "../board/fen.js";
import { button, byId, el, facts, fill, onSubmit } from "../dom.js";
import { currentText, endingHere, goOnTo, isTabiyasTurn, show } from "../game.js";
import { current, line, state, update, watch } from "../state.js";
import { capital, other, sentence } from "../words.js";
import { movesToClick, pointing, reasons, shortened } from "./evidence.js";

const form = byId("play-form");
const fields = form.elements;

const SEEDS = 1_000_000;

/** The user has that colour. */
export function playOn(colour) {
  const own = endingHere();
  const terms = { colour: other(colour), level: fields.level.value, from: state.ply };
  const sparring = { ...terms, seed: Math.floor(SEEDS * Math.random()), replies: {} };
  update({ ...own, sparring, task: null, idea: null, bottom: colour, tab: "play" });
}

const change = (patch) => update({ sparring: { ...state.sparring, failure: null, ...patch } });

const replyAt = (ply) => state.sparring.replies[line()[ply]?.fen];
const isDue = () => isTabiyasTurn() && state.ply === line().length - 1 && !replyAt(state.ply)?.end;

const replying = latestOnly((error) => change({ failure: sentence(error.message) }));

watch("question lines sparring", () => {
  const { sparring, ply, options } = state;
  if (!isDue() || sparring.failure) return replying(null);
  const { level, seed } = sparring;
  const question = { position: currentText(), level, seed, time: options.time };
  replying(async (signal) => {
    const reply = await insist("/page/reply", { ...question, ...replyAt(ply - 1)?.plan }, signal);
    const replies = { ...sparring.replies, [(reply.position ?? current()).fen]: reply };
    if (reply.position) goOnTo(reply.position);
    change({ replies });
  });
});

/** The ply of the user's last move. */
function lastOwnPly() {
  const { from, colour } = state.sparring;
  const isOwn = ({ fen }, ply) => ply >= from && turnOf(fen) !== colour;
  return line().slice(0, -1).findLastIndex(isOwn);
}

function takeBack() {
  const ply = lastOwnPly();
  update({ lines: state.lines.with(state.branch, line().slice(0, ply + 1)), ply });
  change();
}

/** The advice is shown for this one move. */
function hint() {
  update({ tab: "plans" });
  const stop = watch("lines tab", () => {
    if (state.tab === "plans" && !isTabiyasTurn()) return;
    stop();
    if (state.tab === "plans") update({ tab: "play" });
  });
}

function review() {
  const { colour, level } = state.sparring;
  const players = ["You", `Tabiya (${level})`];
  const title = (colour === "black" ? players : players.toReversed()).join(" - ");
  const reviewing = { label: "Reviewing the game", side: other(colour) };
  const view = { ply: state.ply, bottom: state.bottom, tab: "review", reviewing };
  show({ title, players: title, positions: line() }, view);
}

/** Its marks are of the position that the move led to. */
function why({ position, standing, reasons: said, lines, following }) {
  const plan = following?.text && pointing("span", "plan", following.marks, following.text);
  return el(
    "details.why",
    {},
    el("summary", { "data-key": "why" }, `Why ${position.numbered}?`),
    facts(
      ["Here", standing],
      ["Why", reasons(said)],
      ["Plan", plan],
      ...lines.map((each) => [each.label, movesToClick(shortened(each), each.label)]),
    ),
  );
}

function standing() {
  const [{ failure }, { end, position } = {}] = [state.sparring, replyAt(state.ply)];
  if (end) return el("p.question", {}, `${end.text} ${end.result}`);
  if (failure) return [el("p.error", {}, failure), button("Try again", () => change())];
  if (isDue()) return el("p.quiet", {}, "Tabiya is thinking…");
  if (state.ply < line().length - 1)
    return el("p.quiet", {}, "This is an earlier position. If you move here, the later moves go.");
  return el("p.question", {}, position && `Tabiya played ${position.numbered}. `, "Your move.");
}

function game() {
  const { colour, from } = state.sparring;
  // While it thinks, the reason for its last move can still be read.
  const reply = [state.ply, state.ply - 1].map(replyAt).find((each) => each?.position);
  return [
    el("div.heading", {}, el("h2", {}, `You have ${capital(other(colour))}`)),
    el("div.marking", { role: "status" }, standing()),
    el(
      "div.row",
      {},
      lastOwnPly() >= 0 && button("Take back", takeBack),
      button("Hint", hint),
      line().length > from + 1 && button("Review", review),
      button("Stop", () => update({ sparring: null })),
    ),
    reply && why(reply),
  ];
}

watch("question lines sparring", () => {
  const { sparring } = state;
  for (const each of form.querySelectorAll(".before")) each.hidden = Boolean(sparring);
  fields.start.disabled = !current().legal.length;
  if (sparring) fields.level.value = sparring.level;
  byId("tab-play").classList.toggle("set", Boolean(sparring));
  fill(byId("sparring"), sparring && game());
});

fields.level.addEventListener("change", () => {
  if (state.sparring) change({ level: fields.level.value });
  fields.level.blur();
});
onSubmit(form, () => playOn(fields.colour.value || turnOf(current().fen)));
