"""Which plans each side carried out.

A move is named on the board where it was played, by the rules that name the plans of `advise`. So
a side gets credit for a plan of its own, too, where no similar game had it.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import chess

from tabiya.advisor.advice import side_named
from tabiya.advisor.planning.drafts import service
from tabiya.advisor.review.first_pass import Turn
from tabiya.advisor.review.plans_offered import NOTABLE, OfferedPlan, PlansByPly, is_common
from tabiya.advisor.review.result import Chapter, PlanPlayed
from tabiya.advisor.review.scores import MISTAKE
from tabiya.common.english import listed

#: A plan that no similar game had must be of this interest. Lesser ones may be accidents.
OWN_IDEA = 1.5

#: A plan's earlier steps are looked for among this many of a side's moves before the last.
MEMORY = 6

#: At most this many are told for a side in a chapter.
MOST = 3


class _Deed(NamedTuple):
    name: str
    weight: float
    plies: frozenset[int]
    support: float | None
    curated: bool = False


def plans_played_in(
    chapter: Chapter, turns: Sequence[Turn], plans_by_ply: PlansByPly, mistakes: Collection[int]
) -> Iterator[PlanPlayed]:
    """Of those that were completed in a chapter: White's first, in the order of play."""
    for colour in chess.COLORS:
        own = [turn for turn in turns[chapter.start : chapter.end] if turn.colour == colour]
        deeds: list[_Deed] = []
        for turn in own:
            deed = _deed(turn, turns, plans_by_ply)
            if deed := _as_listed(turn, chapter, own, deed):
                earlier = [d for d in deeds if d.name == deed.name or max(d.plies) in deed.plies]
                deeds = [*(d for d in deeds if d not in earlier), _joined(deed, earlier)]
        told = sorted(deeds, key=lambda deed: -deed.weight)[:MOST]
        for name, _, plies, support, curated in sorted(told, key=lambda deed: max(deed.plies)):
            moves = listed(turns[ply].label for ply in sorted(plies))
            mistimed = not plies.isdisjoint(mistakes)
            yield PlanPlayed(
                side_named(colour),
                name,
                tuple(sorted(plies)),
                moves,
                support,
                mistimed,
                curated=curated,
            )
        yield from _begun(chapter, colour, turns, deeds)


def _begun(
    chapter: Chapter, colour: chess.Color, turns: Sequence[Turn], deeds: Sequence[_Deed]
) -> Iterator[PlanPlayed]:
    """The masters' first plan, if a pawn set out on it and its main step never came."""
    own = [turn for turn in turns[chapter.ply :] if turn.colour == colour]
    for plan in chapter.plans.of(colour)[:1]:
        first = plan.route[: plan.steps.index(plan.main_step)] if not plan.curated else ()
        needed = plan.verdict.preparation if plan.verdict else ()
        made = [
            t for t in own if t.ply < chapter.end and (t.move.uci() in first or t.san in needed)
        ]
        plies = tuple(turn.ply for turn in made)
        if (
            any(turn.hop.piece == chess.PAWN for turn in made)
            and all(turn.hop.step != plan.main_step for turn in own)
            and all(deed.plies.isdisjoint(plies) for deed in deeds)
        ):
            moves = listed(turn.label for turn in made)
            yield PlanPlayed(
                side_named(colour), plan.name, plies, moves, plan.support, finished=False
            )


def _as_listed(
    turn: Turn, chapter: Chapter, own: Sequence[Turn], deed: _Deed | None
) -> _Deed | None:
    """A plan that the chapter lists is always told if it was played, routine or not."""
    for plan in chapter.plans.of(turn.colour):
        made = [t for t in own if chapter.ply <= t.ply <= turn.ply and t.hop.step in plan.steps]
        first = next((t for t in made if t.hop.step == plan.main_step), None)
        is_taking = turn.board.is_capture(turn.move) and not chess.Board(chapter.fen).piece_at(
            turn.move.to_square
        )
        if first is turn and not is_taking:
            deed = deed or _Deed(plan.name, 0, frozenset(t.ply for t in made), None)
            return deed._replace(
                weight=deed.weight + 2 * OWN_IDEA, support=plan.support, curated=plan.curated
            )
    return deed


def _deed(turn: Turn, turns: Sequence[Turn], plans_by_ply: PlansByPly) -> _Deed | None:
    if turn.ply not in plans_by_ply:
        return None
    recent = turns[turn.ply :: -2][: MEMORY + 1][::-1]
    offers = [
        (earlier.ply, offer)
        for earlier in recent
        if earlier.ply in plans_by_ply and plans_by_ply[earlier.ply].has_precedent
        for offer in plans_by_ply[earlier.ply].offers
        if _completes(turn, offer) and is_common(offer.plan)
    ]
    if turn.loss >= MISTAKE and not offers:
        return None
    plies = {turn.ply} | {
        earlier.ply
        for since, offer in offers
        for earlier in recent
        if earlier.ply >= since
        and service(offer.plan.route, earlier.move)
        and earlier.loss < MISTAKE
        and not earlier.after.is_check()
    }
    if curated := next((offer.plan for _, offer in offers if offer.plan.curated), None):
        return _Deed(curated.name, 2 * OWN_IDEA, frozenset(plies), curated.support, curated=True)
    kind = turn.kind
    if not kind or kind.interest < (NOTABLE if offers else OWN_IDEA) or _is_passing(turn, turns):
        return None
    if not offers and turn.hop.piece != chess.PAWN and not _is_secure(turn):
        return None
    support = offers[0][1].plan.support if offers else None
    return _Deed(kind.name, kind.interest * (1 + (support or 0)), frozenset(plies), support)


def _completes(turn: Turn, offer: OfferedPlan) -> bool:
    """A pawn's earlier step counts as well: b4 is a minority attack, even if b5 never comes."""
    steps = offer.journey if offer.goal.piece == chess.PAWN else (offer.goal,)
    return any(hop.step == turn.hop.step for hop in steps)


def _is_secure(turn: Turn) -> bool:
    """A post that no similar game had must be off the rim, and guarded by a pawn or behind one."""
    square, board = turn.move.to_square, turn.after
    ahead = (chess.shift_up if turn.colour else chess.shift_down)(chess.BB_SQUARES[square])
    near = board.attackers_mask(turn.colour, square) | ahead & board.occupied_co[not turn.colour]
    return 0 < chess.square_file(square) < 7 and bool(near & board.pawns)


def _is_passing(turn: Turn, turns: Sequence[Turn]) -> bool:
    """A piece that checks, or moves on at once, has not taken up a post."""
    leaves = any(t.move.from_square == turn.move.to_square for t in turns[turn.ply + 2 :][:1])
    return turn.hop.piece != chess.PAWN and (leaves or turn.after.is_check())


def _joined(deed: _Deed, earlier: Sequence[_Deed]) -> _Deed:
    same = [each for each in (*earlier, deed) if each.name == deed.name]
    return _Deed(
        deed.name,
        max(each.weight for each in same) + (len(same) - 1) / 2,
        deed.plies.union(*(each.plies for each in earlier)),
        next((each.support for each in same if each.support is not None), None),
        any(each.curated for each in same),
    )
