"""Chooses the few moments of a game that are worth a lesson."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import chess

from tabiya.advisor.advice import side_named
from tabiya.advisor.diagnosis.assessment import CLEAR, WINNING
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
    last_straw = turning_point(look.turns, look.scores())
    found: list[Moment] = []
    repeats: defaultdict[int, list[Turn]] = defaultdict(list)
    settled: set[int] = set()
    looks = 0
    for suspect in sorted(suspects, key=lambda t: (t is last_straw, gravity(t)), reverse=True):
        origins = [t for t in suspects if suspect is not last_straw and _may_echo(suspect, t)]
        for turn in (*origins[:1], suspect):
            if settled & {turn.ply, suspect.ply} or looks == SUSPECTS or len(found) == MISTAKES:
                continue
            if turn.loss < DOUBT * MISTAKE and any(map(partial(_is_idle_miss, turn), found)):
                continue
            looks += 1
            settled.add(turn.ply)
            if not (moment := mistake_at(turn, look)):
                continue
            if twin := next((each for each in found if _repeats(moment, each)), None):
                repeats[twin.plies[0]].append(turn)
                continue
            echoes = [t for t in suspects if t.ply not in settled and _echoes(t, turn, moment)]
            settled.update(each.ply for each in echoes)
            repeats[turn.ply] += echoes
            found.append(moment)
    return [_with_echoes(moment, repeats[moment.plies[0]]) for moment in found]


def with_the_turning_point(
    look: SecondLook, colours: Collection[chess.Color], told: Sequence[Moment]
) -> list[Moment]:
    """Longer searches may have moved it from where the first pass had it, and may move it again."""
    moments, tried = list(told), {ply for each in told for ply in each.plies}
    while (turn := turning_point(look.turns, look.scores())) and turn.ply not in tried:
        tried.add(turn.ply)
        is_suspect = turn.colour in colours and turn.loss >= DOUBT * INACCURACY
        if is_suspect and (moment := mistake_at(turn, look, INACCURACY)):
            moments.append(moment)
    return moments


def turning_point(turns: Sequence[Turn], scores: Sequence[Worth]) -> Turn | None:
    """The move after which the side that made it was clearly worse for good."""
    leader = scores[-1].centipawns > 0
    last = max((ply for ply, each in enumerate(scores) if lead(each, leader) < CLEAR), default=-1)
    return turns[last] if 0 <= last < len(turns) and turns[last].colour != leader else None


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
    labels = listed(turn.label for turn in sorted(echoes, key=lambda turn: turn.ply))
    return replace(
        moment,
        text=f"{moment.text} The same tactic was overlooked with {labels}.",
        mentions=(*moment.mentions, *(turn.ply for turn in echoes)),
    )


def _repeats(moment: Moment, other: Moment) -> bool:
    """Whether the same side allows or misses the same tactic."""
    one, two = ((m.side, m.kind, (m.refutation or m.better)[0]) for m in (moment, other))
    is_near = abs(moment.plies[0] - other.plies[0]) <= ECHO
    return bool(moment.theme and other.theme) and one == two and is_near


def _is_idle_miss(turn: Turn, moment: Moment) -> bool:
    """Whether that side is told already of a miss that left it winning. One is lesson enough."""
    return moment.side == side_named(turn.colour) and lead(moment.after, turn.colour) >= WINNING
