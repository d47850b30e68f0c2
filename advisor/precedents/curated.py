"""The curated cases that bear on a position, with their plans fitted to it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import chess
import numpy as np

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.curated.lookup import CuratedLookup
from tabiya.casebase.index.features import PositionIndex
from tabiya.casebase.index.metric import Metric
from tabiya.casebase.index.snapshots import Snapshots, snapshots_of
from tabiya.casebase.scope import EVERY_GAME, Scope
from tabiya.common.hops import Hop, PlanStep, WrittenStep, filled_in, written
from tabiya.fuzzy_tables.patterns import bitboard_of

if TYPE_CHECKING:
    from tabiya.casebase.curated.entries import Entry
    from tabiya.casebase.curated.game_references import Source
    from tabiya.casebase.curated.plans import CuratedPlan

#: A case's rank is its similarity, raised by this share for each doubling of 1 + its weight.
LIFT = 0.05

#: A case of lower rank has nothing to say about the position.
LEAST_RANK = 0.8

#: Unless it has the position's structure, for plans go by the pawns. See bench/coaching_reach.py.
LEAST_RANK_IN_STRUCTURE = 0.58

#: The first moves of a game all look alike, and so do endings with few men, though one square may
#: change everything. There a case must be this similar, whatever its weight.
ALL_BUT_THE_SAME = 0.96

#: An answer has no room for more.
MOST_CASES = 5


@dataclass(frozen=True)
class Recommendation:
    """What is left to play of a plan whose preconditions hold."""

    #: Either may be empty.
    name: str
    idea: str
    steps: tuple[PlanStep, ...]
    #: The steps as a player writes them.
    moves: str
    preconditions: tuple[str, ...]
    #: Every move, with routes filled in, as far as they could be made if the other side passed.
    hops: tuple[Hop, ...]
    #: The first of those, if it is legal now.
    first_move: chess.Move | None


@dataclass(frozen=True)
class ApplicableCase:
    """A curated case. All but `fen` and `game` is in the colours of the position asked about."""

    id: str
    title: str
    author: str
    note: str
    fen: str
    game: "Source | None"
    reversed: bool
    similarity: float
    parts: Mapping[str, float]
    #: To be compared with the similarity of mined cases. It may exceed 1.
    rank: float
    white: tuple[Recommendation, ...]
    black: tuple[Recommendation, ...]

    @property
    def moves(self) -> tuple[chess.Move, ...]:
        """For the root constraint, in the coach's order."""
        plans = self.white + self.black
        return tuple(dict.fromkeys(plan.first_move for plan in plans if plan.first_move))


class _Hit(NamedTuple):
    number: int
    reversed: bool
    rank: float
    similarity: float
    parts: Mapping[str, float]


def coached(
    case_base: CaseBase,
    board: chess.Board,
    index: PositionIndex,
    metric: Metric,
    scope: Scope = EVERY_GAME,
) -> list[ApplicableCase]:
    """Best first. A case that has plans, none of which applies here, is left out."""
    lookup = case_base.curated_lookup()
    if not lookup.fens:
        return []
    from tabiya.casebase.search.cases import in_scope

    def applicable() -> Iterator[ApplicableCase]:
        given = set()
        for hit in _hits(lookup, index, metric):
            if hit.number in given or not in_scope(entry := lookup.entry(hit.number), scope):
                continue
            found = _coaching(entry, hit, board)
            if found.white or found.black or not (entry["white"] or entry["black"]):
                given.add(hit.number)
                yield found

    return list(islice(applicable(), MOST_CASES))


def _hits(lookup: CuratedLookup, index: PositionIndex, metric: Metric) -> Iterator[_Hit]:
    """The cases that rank high enough, in either colours, best first.

    Whose turn it is plays no part: a plan outlasts a move.
    """
    as_white, as_black = _snapshots(lookup)
    direct_first = (as_white, as_black) if index.turn == chess.WHITE else (as_black, as_white)
    cases = np.concatenate(direct_first)
    likeness = metric.compare(cases)
    ranks = likeness.similarity * np.tile(1 + LIFT * np.log2(1 + np.array(lookup.weights)), 2)
    if not index.has_character:
        ranks *= likeness.similarity >= ALL_BUT_THE_SAME
    if index.phase == "endgame":  # What holds for a rook ending says nothing of a knight's.
        pieces, own = (np.bitwise_count(each["men"][..., 1:5]) for each in (cases, index.snapshot))
        ranks *= (pieces == own).all(axis=(1, 2))
    hopeful = np.argsort(-ranks, kind="stable")[: np.sum(ranks >= LEAST_RANK_IN_STRUCTURE)]
    for place in hopeful.tolist():
        if ranks[place] < LEAST_RANK and not _shares_structure(
            index, cases["pawns"][place].tolist()
        ):
            continue
        is_reversed, number = divmod(place, len(lookup.fens))
        rank, similarity = float(ranks[place]), float(likeness.similarity[place])
        yield _Hit(number, bool(is_reversed), rank, similarity, likeness.parts_of(place))


def _shares_structure(index: PositionIndex, pawns: list[list[int]]) -> bool:
    """Whether a case has the pawns that define the position's structure, the same way round."""
    fit = index.structure
    return fit is not None and all(
        fit.defined and camp.definition.holds(bitboard_of(tuple(codes)))
        for camp, codes in zip((fit.ours, fit.theirs), pawns, strict=True)
    )


@lru_cache(maxsize=4)
def _snapshots(lookup: CuratedLookup) -> tuple[Snapshots, Snapshots]:
    """Every case as White sees it, and as Black does."""
    movers = snapshots_of(lookup.fens)
    others = np.empty_like(movers)
    for field in ("features", "pawns"):
        others[field] = movers[field][:, ::-1]
    for field in ("men", "areas"):
        others[field] = movers[field][:, ::-1].byteswap()
    white_moves = np.array([" w " in fen for fen in lookup.fens])
    return np.where(white_moves, movers, others), np.where(white_moves, others, movers)


def _coaching(entry: "Entry", hit: _Hit, board: chess.Board) -> ApplicableCase:
    from tabiya.casebase.curated.adaptation import steps_left
    from tabiya.casebase.curated.words import reversed_words

    home, plans = entry.board(), entry.plans()
    if hit.reversed:
        home, plans = home.mirror(), [plan.mirrored() for plan in plans]
    say = reversed_words if hit.reversed else str

    def recommendation(plan: "CuratedPlan", steps: Sequence[WrittenStep]) -> Recommendation:
        hops = filled_in(board, (step.hop for step in steps))
        return Recommendation(
            name=say(plan.name),
            idea=say(plan.idea),
            steps=tuple(step.hop.step for step in steps),
            moves=written(board, steps),
            preconditions=tuple(map(str, plan.conditions)),
            hops=hops,
            first_move=hops[0].legal_on(board) if hops and plan.colour == board.turn else None,
        )

    def recommendations(colour: chess.Color) -> tuple[Recommendation, ...]:
        left = ((plan, steps_left(plan, home, board)) for plan in plans if plan.colour == colour)
        return tuple(recommendation(plan, steps) for plan, steps in left if steps)

    return ApplicableCase(
        id=entry.id,
        title=say(entry.title) if entry["title"] or not entry.source else entry.title,
        author=entry.text("author"),
        note=say(entry.text("note")),
        fen=entry.text("fen"),
        game=entry.source,
        reversed=hit.reversed,
        similarity=hit.similarity,
        parts=hit.parts,
        rank=hit.rank,
        white=recommendations(chess.WHITE),
        black=recommendations(chess.BLACK),
    )
