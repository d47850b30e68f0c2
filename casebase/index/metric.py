"""The similarity of a case to a position.

Each factor has a distance, and scores exp(-distance). Similarity is the weighted geometric mean of
the scores. So the whole is one sum of costs, which the compiled scan can add up and bound, and no
factor can be wholly wrong for free.

The index holds the paper's four factors, and the scan ranks by those. `compare` then adds the two
that need the whole position.
"""

import math
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import chess
import numpy as np
from numpy.typing import NDArray

from tabiya.casebase.index.costs import FACTORS, PAPER_FACTORS
from tabiya.casebase.index.features import PositionIndex, SideFeatures
from tabiya.casebase.index.snapshots import Snapshots
from tabiya.casebase.index.weights import SIDED_FACTORS, Weights
from tabiya.fuzzy_tables.table import DEFINING_IMPORTANCE, FuzzyTable

#: The gap between a pawn and one that stands 0, 1, 2 or more ranks from it. To none it is 1.
DISPLACED_PAWN = (0, 1, 1.6, 2, 2, 2)

#: On a file that defines a structure which the user chose, the cost of not fitting its table.
CHOSEN_COST = 1.0

#: The scan's costs are whole numbers of this part of a distance, so that it is exact.
SCALE = 30_000

Reals = NDArray[np.float64]

_PLACED = (chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN)
_HALVES = np.array([[0xFFFFFFFF, 0xFFFFFFFF << 32], [0xFFFFFFFF << 32, 0xFFFFFFFF]], np.uint64)


@dataclass(frozen=True)
class Likeness:
    """For each of some positions, from 0 to 1."""

    similarity: Reals
    parts: dict[str, Reals]

    def parts_of(self, number: int) -> dict[str, float]:
        return {factor: round(float(scores[number]), 3) for factor, scores in self.parts.items()}


class Metric:
    """The distance from one position, under one set of weights."""

    def __init__(self, index: PositionIndex, weights: Weights) -> None:
        self._index, self._weights = index, weights
        units = weights.costs.units
        self._units = {factor: np.array([*units[factor].values()]) for factor in FACTORS}
        self._columns = {
            factor: [SideFeatures._fields.index(name) for name in units[factor]]
            for factor in ("material", "king", "influence")
        }
        # By side, file and file code: the gap to this position's pawns, and to its table.
        self._file_gaps = np.array([[*map(_file_gaps, side.pawns)] for side in index.sides])
        self._table_gaps = np.array([self._gaps_to_table(side) for side in (0, 1)])

        #: By side and feature: what a case should have.
        self.target = np.array([side.features for side in index.sides], dtype=np.int16)
        scale = SCALE / weights.total(PAPER_FACTORS)
        unit_costs = np.zeros(self.target.shape)
        for factor, columns in self._columns.items():
            unit_costs[:, columns] = np.outer(weights.by_side[factor], self._units[factor])
        #: By side and feature: the cost of each unit that a case is off the target.
        self.unit_costs = np.rint(scale * unit_costs).astype(np.int16)
        *by_file, canonical = self._units["pawns"]
        pawn_costs = self._file_gaps * np.reshape(by_file, (8, 1)) + self._table_gaps * canonical
        #: By side, file and file code.
        self.pawn_costs = np.rint(
            scale * np.reshape(weights.by_side["pawns"], (2, 1, 1)) * pawn_costs
        ).astype(np.int32)

    @staticmethod
    def similarity(distance: int) -> float:
        """By the four factors of the scan alone."""
        return math.exp(-distance / SCALE)

    def compare(self, others: Snapshots) -> Likeness:
        total = np.zeros(len(others))
        parts = {}
        for factor, gaps in self.gaps(others).items():
            distances, weights = gaps @ self._units[factor], self._weights.by_side[factor]
            total += distances @ weights
            if factor in SIDED_FACTORS:
                distance = np.average(distances, axis=1, weights=weights if any(weights) else None)
            else:
                distance = distances.sum(axis=1)
            parts[factor] = np.exp(-distance)
        return Likeness(np.exp(-total / self._weights.total(FACTORS)), parts)

    def gaps(self, others: Snapshots) -> dict[str, Reals]:
        """For each factor, by position, side and term of its costs: how far off it is."""
        features = np.abs(others["features"] - self.target).astype(np.float64)
        pawns = [[0], [1]], range(8), others["pawns"]
        changed = others["areas"] ^ self._index.snapshot["areas"]
        return {
            "material": features[..., self._columns["material"]],
            "pawns": np.dstack([self._file_gaps[pawns], self._table_gaps[pawns].sum(axis=2)]),
            "king": features[..., self._columns["king"]],
            "influence": features[..., self._columns["influence"]],
            "placement": self._misplaced(others),
            "areas": np.bitwise_count(changed[..., None] & _HALVES).astype(np.float64),
        }

    def _misplaced(self, others: Snapshots) -> Reals:
        """For each type of piece: how many have no twin on their square, and none near it."""
        gaps = np.zeros((len(others), 2, len(_PLACED), 2))
        for side, men in enumerate(self._index.snapshot["men"][0].tolist()):
            for number, piece in enumerate(_PLACED):
                twins = others["men"][:, side, piece - 1, None]
                for square in chess.scan_forward(men[piece - 1]):
                    gaps[:, side, number] += twins & _on_and_near(piece, square) == 0
        return gaps.reshape(len(others), 2, 2 * len(_PLACED))

    def _gaps_to_table(self, side: int) -> Reals:
        table = self._index.camps[side].table
        misfit = _misfit(table)
        gaps: Reals = np.abs(misfit - misfit[range(8), self._index.sides[side].pawns, None])
        if self._index.chosen:
            defining = [row.importance == DEFINING_IMPORTANCE for row in table.rows]
            gaps[defining] = misfit[defining] * CHOSEN_COST / self._units["pawns"][-1]
            self._file_gaps[side, defining] = 0
        return gaps


@cache
def _misfit(table: FuzzyTable) -> Reals:
    return -np.log([[row.fit(code) for code in range(64)] for row in table.rows])


@cache
def _on_and_near(piece: chess.PieceType, square: chess.Square) -> NDArray[np.uint64]:
    """Near is a knight's move for a knight, and the next square for the rest."""
    steps = chess.BB_KNIGHT_ATTACKS if piece == chess.KNIGHT else chess.BB_KING_ATTACKS
    return np.array([1 << square, 1 << square | steps[square]], np.uint64)


@cache
def _file_gaps(code: int) -> Reals:
    """Pawns are paired off as cheaply as can be, and each one left over costs 1."""

    def gap(other: int) -> float:
        few, many = sorted(([s for s in range(6) if c >> s & 1] for c in (code, other)), key=len)
        paired = min(
            sum(DISPLACED_PAWN[abs(a - b)] for a, b in zip(few, partners, strict=True))
            for partners in combinations(many, len(few))
        )
        return paired + len(many) - len(few)

    return np.array([gap(other) for other in range(64)], dtype=np.float64)
