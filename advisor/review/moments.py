"""Chooses the few moments of a game that are worth a lesson."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import chess

from tabiya.advisor.diagnosis.assessment import CLEAR
from tabiya.advisor.review.first_pass import Turn
from tabiya.advisor.review.mistakes import gravity, mistake_at
from tabiya.advisor.review.plans_missed import (
    aimless_runs,
    breaks_passed_over,
    drifting,
    missed_break,
)
from tabiya.advisor.review.plans_offered import PlansByPly
from tabiya.advisor.review.result import Moment, Worth
from tabiya.advisor.review.scores import BLUNDER, INACCURACY, MISTAKE, expected, lead
from tabiya.advisor.review.second_look import SecondLook
from tabiya.advisor.search.analyst import Analyst
from tabiya.common.english import listed

#: At most so many mistakes are told, out of so many that get a second look.
MISTAKES, SUSPECTS = 4, 6

#: With fewer moments than this, inaccuracies are told as well.
FEW = 2

#: So many missed breaks get a second look, and one run of aimless moves for each side.
BREAKS = 2

#: The first pass may underrate a mistake: one of this share of the least is looked at again.
DOUBT = 0.85

#: The same tactic overlooked again within this many plies is no new lesson.
ECHO = 6


def mistakes_in(look: SecondLook, colours: Collection[chess.Color]) -> list[Moment]:
    """The one that lost the game, and the gravest. A tactic is told where it first arose."""
    suspects = [t for t in look.turns if t.colour in colours and gravity(t) >= DOUBT * MISTAKE]
    last_straw = _last_straw(look.turns)
    found: list[Moment] = []
    settled: set[int] = set()
    looks = 0
    for suspect in sorted(suspects, key=lambda t: (t is last_straw, gravity(t)), reverse=True):
        origins = [t for t in suspects if suspect is not last_straw and _may_echo(suspect, t)]
        for turn in (*origins[:1], suspect):
            if settled & {turn.ply, suspect.ply} or looks == SUSPECTS or len(found) == MISTAKES:
                continue
            looks += 1
            settled.add(turn.ply)
            if moment := mistake_at(turn, look):
                echoes = [t for t in suspects if t.ply not in settled and _echoes(t, turn, moment)]
                settled.update(each.ply for each in echoes)
                found.append(_with_echoes(moment, echoes))
    return found


def inaccuracies_in(
    look: SecondLook, colours: Collection[chess.Color], told: Sequence[Moment]
) -> list[Moment]:
    """Where a side fell clearly behind with hardly a mistake, the slips that led there."""
    turns = look.turns
    slips = [
        turn
        for turn in turns
        if turn.colour in colours
        and turn.loss >= DOUBT * INACCURACY
        and all(turn.ply not in each.plies + each.mentions for each in told)
        and any(later.played.score.centipawns <= -CLEAR for later in turns[turn.ply :: 2])
    ]
    slips.sort(key=gravity, reverse=True)
    found = (mistake_at(turn, look, INACCURACY) for turn in slips[: FEW + 1 - len(told)])
    return list(islice(filter(None, found), FEW - len(told))) if len(told) < FEW else []


def lapses_in(
    look: SecondLook, plans_by_ply: PlansByPly, analyst: Analyst, mistakes: Sequence[Moment]
) -> list[Moment]:
    """No move is told twice, and no plan."""
    chances = breaks_passed_over(look.turns, plans_by_ply, analyst)
    found = list(mistakes)

    def is_new(turns: Sequence[Turn]) -> bool:
        return not any(turn.ply in moment.plies for moment in found for turn in turns)

    def add(new: Moment | None) -> None:
        if new and new.plan:
            told = (m.plan for m in found if m.side == new.side and not m.refutation and m.plan)
            if all(plan.main_step != new.plan.main_step for plan in told):
                found.append(new)

    runs = aimless_runs(look.turns, plans_by_ply)
    for colour in chess.COLORS:
        if run := next((run for run in runs if run[0].colour == colour and is_new(run)), None):
            add(drifting(run, look))
    for chance in [c for c in chances if is_new([c.turn]) and c.turn.loss < MISTAKE][:BREAKS]:
        add(missed_break(chance, look))
    return found[len(mistakes) :]


def swings_in(
    turns: Sequence[Turn], scores: Sequence[Worth], moments: Sequence[Moment]
) -> Iterator[int]:
    """The plies of the sharp falls that no moment mentions."""
    told = {ply for moment in moments for ply in moment.plies + moment.mentions}
    for turn in turns:
        before, after = (expected(lead(scores[turn.ply + n], turn.colour)) for n in (0, 1))
        if min(before - after, turn.loss) >= BLUNDER and turn.ply not in told:
            yield turn.ply


def _may_echo(turn: Turn, first: Turn) -> bool:
    """Whether the first pass finds that both turn on the same move."""
    reply = first.played.moves[1:2]
    if turn.colour != first.colour:
        is_same = turn.best.moves[:1] == reply
    else:
        is_same = turn.best.moves[0] == first.best.moves[0] or turn.played.moves[1:2] == reply
    return is_same and 0 < turn.ply - first.ply <= ECHO


def _echoes(turn: Turn, first: Turn, moment: Moment) -> bool:
    """Whether it misses the tactic of a moment, or allows it once more."""
    if not moment.theme or not 0 < turn.ply - first.ply <= ECHO:
        return False
    if not moment.refutation:
        tactic = first.board.parse_san(moment.better[0])
        return turn.colour == first.colour and turn.best.moves[0] == tactic
    tactic = first.after.parse_san(moment.refutation[0])
    if turn.colour == first.colour:
        return turn.played.moves[1:2] == (tactic,)
    return turn.ply in moment.mentions or turn.best.moves[0] == tactic


def _with_echoes(moment: Moment, echoes: Sequence[Turn]) -> Moment:
    if not (echoes := [turn for turn in echoes if turn.ply not in moment.mentions]):
        return moment
    labels = listed(turn.label for turn in echoes)
    return replace(
        moment,
        text=f"{moment.text} It was overlooked again with {labels}.",
        mentions=(*moment.mentions, *(turn.ply for turn in echoes)),
    )


def _last_straw(turns: Sequence[Turn]) -> Turn | None:
    """The move after which one side was clearly worse for good."""
    loser = turns[-1].colour == (turns[-1].played.score.centipawns < 0)
    for turn in reversed(turns):
        if turn.colour == loser and turn.best.score.centipawns > -CLEAR:
            return turn if turn.played.score.centipawns <= -CLEAR else None
    return None
