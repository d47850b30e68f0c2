"""Decides whether a move that the first pass suspects is a mistake, and makes a moment of it."""

from collections.abc import Sequence
from dataclasses import replace

import chess

from tabiya import engine
from tabiya.advisor.advice import Advice, side_named
from tabiya.advisor.diagnosis.assessment import WINNING
from tabiya.advisor.features.gains import A_ROOK
from tabiya.advisor.planning.drafts import service
from tabiya.advisor.review.faults import SHORT_MATE, Fault, LineComparison
from tabiya.advisor.review.first_pass import Turn
from tabiya.advisor.review.model_games import model_of_move, model_of_plan
from tabiya.advisor.review.plans_offered import is_notable, works
from tabiya.advisor.review.result import Moment
from tabiya.advisor.review.scores import (
    BLUNDER,
    INACCURACY,
    MISTAKE,
    as_known,
    standing,
    thrown_away,
    worth_of,
)
from tabiya.advisor.review.second_look import SecondLook
from tabiya.advisor.search.lines import preceded
from tabiya.common.english import side
from tabiya.common.notation import in_san, numbered, square_names

#: In plies: no line is quoted for longer.
LONGEST = 9

#: In centipawns: a side that is so far behind is told only of what it simply gives away; and a
#: side that stays so far ahead has done no harm by what it missed.
HOPELESS, CRUSHING = 240, 1000


def gravity(turn: Turn) -> float:
    """By the first pass. To miss a mate or a rook is a lesson, even where it changes no result."""
    if not _misses_prize(turn, turn.best, turn.played):
        return turn.loss
    return max(turn.loss, MISTAKE if _is_harmless(turn.played) else BLUNDER)


def mistake_at(turn: Turn, look: SecondLook, least: float = MISTAKE) -> Moment | None:
    """None if a longer search, or `advise --try`, finds that the move will do."""
    if turn.known_loss or turn.passes_up_draw:
        return _result_spoilt(turn, look)
    advice, better = look.advice(turn), look.better(turn)
    verdict = advice.trial and advice.trial.verdict
    if better.moves[0] == turn.move or not verdict:
        return None
    if (
        verdict.status == "playable"
        and not _misses_prize(turn, better, turn.played)
        and not (look.is_outseen(turn.ply) or look.is_outseen(turn.ply + 1))
    ):
        return None
    answer = look.line_at(turn.ply + 1) if turn.played.moves[1:] else None
    played = preceded(turn.move, answer) if answer else turn.played
    loss = thrown_away(better.score, played.score) if turn.known_loss is None else 0
    if loss < least and not _misses_prize(turn, better, played):
        return None
    played = _with_the_capture_tried(played, look.turns[turn.ply :])
    better, played = (look.extended(turn.board, line) for line in (better, played))
    fault = LineComparison(turn, advice, better, played).fault()
    is_subtle = fault.theme in (None, "combination") and loss < BLUNDER
    if is_subtle and better.score.centipawns <= -HOPELESS:
        return None
    is_slight = least <= loss < MISTAKE or _is_harmless(played)
    glyph = "??" if loss >= BLUNDER else "?!" if is_slight else "?"
    return _moment(turn, look, fault, better, played, glyph)


def _moment(
    turn: Turn,
    look: SecondLook,
    fault: Fault,
    better: engine.Line,
    played: engine.Line,
    glyph: str,
) -> Moment:
    lapse = _unpunished(fault, played, turn, look.turns)
    is_win_gone = better.score.centipawns >= WINNING > played.score.centipawns
    moment = Moment(
        kind=fault.kind,
        side=side_named(turn.colour),
        plies=(turn.ply,),
        moves=turn.label,
        glyph=glyph,
        fen=turn.board.fen(),
        before=worth_of(better.score, turn.colour),
        after=worth_of(played.score, turn.colour),
        text=fault.text
        + (f" {side(lapse.colour)} let the chance go with {lapse.label}." if lapse else ""),
        mentions=(lapse.ply,) if lapse else (),
        better=in_san(turn.board, better.moves[: min(fault.better, LONGEST)]),
        refutation=in_san(turn.after, played.moves[1:][: min(fault.refutation, LONGEST)]),
        theme=fault.theme,
        squares=square_names(fault.squares),
        missed_win=fault.kind != "tactical mistake" and (is_win_gone or fault.theme == "mate"),
    )
    return _with_model(moment, better.moves[0], turn, look)


def _result_spoilt(turn: Turn, look: SecondLook) -> Moment | None:
    """Of a move that is certain to worsen the result, or that passes up a certain draw."""
    advice, better = look.advice(turn), look.better(turn)
    before, after = turn.known
    if better.moves[0] == turn.move:
        return None
    answer = look.line_at(turn.ply + 1) if turn.played.moves[1:] else None
    played = preceded(turn.move, answer) if answer else turn.played
    better = replace(better, score=as_known(better.score, before))
    played = replace(played, score=as_known(played.score, after))
    loss = turn.known_loss or thrown_away(better.score, played.score)
    if loss < MISTAKE:
        return None
    fault = LineComparison(turn, advice, better, played).tactic() or Fault(
        "positional error", _by_theory(turn, advice, better.moves[0], played), 1
    )
    return _moment(turn, look, fault, better, played, "??" if loss >= BLUNDER else "?")


def _by_theory(turn: Turn, advice: Advice, right: chess.Move, played: engine.Line) -> str:
    before, then = turn.known
    if then is None:
        now = standing(worth_of(played.score, turn.colour))
        spoils = f"passes up a certain draw, and now {now}"
    else:
        spoils = "gives away the win" if then == "draw" else f"turns a {before} into a loss"
    move = numbered(turn.board, [turn.board.san(right)])
    text = f"This {spoils}. {move} {'wins' if before == 'win' else 'holds the draw'}."
    if advice.kpk:
        goals = [each for goal in advice.kpk.goal.subgoals for each in (goal, *goal.subgoals)]
        ours = [g for g in goals if g.side == side_named(turn.colour) and g.status == "achievable"]
        return " ".join([text, *(goal.text for goal in ours[-1:])])
    name = advice.ending and advice.ending.name
    follows = advice.principles.follows if advice.principles else ()
    return " ".join([text, *(f"It {each.fact}." for each in follows if each.principle == name)])


def _with_the_capture_tried(line: engine.Line, turns: Sequence[Turn]) -> engine.Line:
    """A trap's victim takes the bait, where the search may decline it and lose as much. If the
    game went that way, its capture is the one that wants an answer."""
    if len(turns) < 3 or line.score.mate is not None or line.moves[1:2] != (turns[1].move,):
        return line
    tried = turns[2]
    is_other = line.moves[2:3] != (tried.move,) and tried.board.is_capture(tried.move)
    if not is_other or tried.loss >= INACCURACY:
        return line
    return replace(line, moves=line.moves[:2] + tried.played.moves)


def _is_harmless(played: engine.Line) -> bool:
    return played.score.centipawns >= CRUSHING


def _misses_prize(turn: Turn, better: engine.Line, played: engine.Line) -> bool:
    """A short mate, or a rook or a queen that could be taken for little."""
    prize = better.moves[0]
    return _misses_mate(better, played) or (
        turn.board.is_capture(prize)
        and turn.move.to_square != prize.to_square
        and better.score.mate is None
        and played.score.mate is None
        and better.score.centipawns - played.score.centipawns >= A_ROOK
        and engine.exchange_gain(turn.board, prize) >= A_ROOK
    )


def _misses_mate(better: engine.Line, played: engine.Line) -> bool:
    """A slower mate will do, unless there was one on the move."""
    mate = better.score.mate or 0
    is_mating = played.score.mate is not None and played.score.centipawns > 0
    return 0 < mate <= SHORT_MATE and (not is_mating or (mate == 1 and played.score.mate != 0))


def _unpunished(
    fault: Fault, played: engine.Line, turn: Turn, turns: Sequence[Turn]
) -> Turn | None:
    """The reply, if it let the mistake pass."""
    if fault.kind != "tactical mistake" or turn.ply + 1 == len(turns) or not played.moves[1:]:
        return None
    reply = turns[turn.ply + 1]
    return None if reply.move == played.moves[1] or gravity(reply) < MISTAKE else reply


def _with_model(moment: Moment, right: chess.Move, turn: Turn, look: SecondLook) -> Moment:
    """A close game with the plan of the better move, or else with that move. A tactic has none:
    its lesson is in its own line."""
    advice, colour, turns = look.advice(turn), turn.colour, look.turns
    if moment.theme or not advice.has_precedent:
        return moment
    plans = [p for p in advice.plans.of(colour) if works(p) and turn.hop.step not in p.steps]
    for plan in filter(is_notable, plans):
        if service(plan.route, right) and (model := model_of_plan(advice, plan, colour, turns)):
            return replace(moment, plan=plan, model=model)
    if moment.glyph == "??":
        return moment
    return replace(moment, model=model_of_move(advice, turn.board, right, turns))
