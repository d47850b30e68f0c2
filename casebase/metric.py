"""The similarity of a case to a position.

Each factor has a distance, and scores exp(-distance). Similarity is the weighted geometric mean of
the scores. So the whole is one sum of costs, which the compiled scan can add up and bound, and no
factor can be wholly wrong for free.
"""

import math
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from tabiya.casebase.indexer import PositionIndex, Side, SideFeatures
from tabiya.casebase.weights import Weights
from tabiya.fuzzy_tables.table import DEFINING_IMPORTANCE

#: The distance added for each unit by which a feature of either side differs.
UNIT_COSTS = {
    "material": {
        "value": 0.02,
        "fast_pieces": 0.03,
        "knights": 0.19,
        "kings_bishops": 0.22,
        "queens_bishops": 0.3,
        "rooks": 0.17,
        "queens": 0.34,
    },
    "king": {
        "king_file": 0.13,
        "king_rank": 0.19,
        "cover": 0.003,
        "attackers": 0.03,
        "defenders": 0.035,
    },
    "influence": {
        "own_queenside": 0.025,
        "own_centre": 0.018,
        "own_kingside": 0.025,
        "far_queenside": 0.025,
        "far_centre": 0.045,
        "far_kingside": 0.04,
        "round_own_king": 0.016,
        "round_other_king": 0.06,
    },
}

#: The distance between a pawn and none, from the a-file to the h-file.
MISSING_PAWN = (0.1, 0.13, 0.14, 0.2, 0.18, 0.2, 0.15, 0.09)

#: That distance is multiplied by this for a pawn which stands 0, 1, 2 or more ranks from the other.
DISPLACED_PAWN = (0, 1, 1.6, 2, 2, 2)

#: How much it counts that a file fits the canonical table better or worse than the position's.
CANONICAL_SHARE = 0.05

#: The same on the files that define a structure which the user chose.
CHOSEN_SHARE = 1.0

#: Costs are whole numbers of this part of a distance, so every scan agrees to the last digit.
SCALE = 30_000

_FIELDS = SideFeatures._fields
_UNIT_COSTS = np.array(
    [cost[name] for name in _FIELDS for cost in UNIT_COSTS.values() if name in cost]
)
_MASKS = {factor: np.isin(_FIELDS, list(costs)) for factor, costs in UNIT_COSTS.items()}


class Metric:
    """The distance from one position, under one set of weights."""

    def __init__(self, index: PositionIndex, weights: Weights) -> None:
        self._weights = weights
        #: By side and feature: what a case should have.
        self.target = np.array([side.features for side in index.sides], dtype=np.int16)
        self._pawn_distances = np.array([_pawn_distances(index, side) for side in (0, 1)])

        feature_weights = (
            weights.material * _MASKS["material"]
            + weights.influence * _MASKS["influence"]
            + np.outer(weights.king, _MASKS["king"])
        )
        scale = SCALE / weights.total
        #: By side and feature: the cost of each unit that a case is off the target.
        self.unit_costs = np.rint(scale * feature_weights * _UNIT_COSTS).astype(np.int16)
        #: By side, file and file code.
        self.pawn_costs = np.rint(
            scale * np.reshape(weights.pawns, (2, 1, 1)) * self._pawn_distances
        ).astype(np.int32)

    @staticmethod
    def similarity(distance: int) -> float:
        return math.exp(-distance / SCALE)

    def parts(self, sides: tuple[Side, Side]) -> dict[str, float]:
        """Each factor's score for a case, from 0 to 1."""
        gaps = np.abs(np.array([side.features for side in sides]) - self.target) * _UNIT_COSTS
        pawns = [
            self._pawn_distances[i, range(8), side.pawns].sum() for i, side in enumerate(sides)
        ]
        distances = {
            "material": gaps[:, _MASKS["material"]].sum(),
            "pawns": _mean(pawns, self._weights.pawns),
            "king": _mean(gaps[:, _MASKS["king"]].sum(axis=1).tolist(), self._weights.king),
            "influence": gaps[:, _MASKS["influence"]].sum(),
        }
        return {factor: math.exp(-distance) for factor, distance in distances.items()}


def _mean(distances: list[float], weights: tuple[float, float]) -> float:
    return float(np.average(distances, weights=weights if any(weights) else None))


def _pawn_distances(index: PositionIndex, side: int) -> NDArray[np.float64]:
    """For each file, the distance to every way in which a case may have its pawns there."""
    distances = np.empty((8, 64))
    rows = index.camps[side].table.rows
    for file, (code, row) in enumerate(zip(index.sides[side].pawns, rows, strict=True)):
        misfit = -np.log([row.fit(other) for other in range(64)])
        if index.chosen and row.importance == DEFINING_IMPORTANCE:
            distances[file] = CHOSEN_SHARE * misfit
        else:
            canonical = CANONICAL_SHARE * np.abs(misfit - misfit[code])
            distances[file] = MISSING_PAWN[file] * _file_distances(code) + canonical
    return distances


@cache
def _file_distances(code: int) -> NDArray[np.float64]:
    """Pawns are paired off as cheaply as can be, and each one left over costs 1."""

    def distance(other: int) -> float:
        few, many = sorted(([s for s in range(6) if c >> s & 1] for c in (code, other)), key=len)
        paired = min(
            sum(DISPLACED_PAWN[abs(a - b)] for a, b in zip(few, partners, strict=True))
            for partners in combinations(many, len(few))
        )
        return paired + len(many) - len(few)

    return np.array([distance(other) for other in range(64)], dtype=np.float64)
