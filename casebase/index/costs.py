"""What each difference between two positions costs: as set from the paper, or as learned."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from tabiya.data import parameters

METRICS = ("learned", "paper")

PAPER_FACTORS = ("material", "pawns", "king", "influence")
FACTORS = (*PAPER_FACTORS, "placement", "areas")


@dataclass(frozen=True)
class Costs:
    #: By factor and term: the distance that each unit of difference adds, for either side.
    units: Mapping[str, Mapping[str, float]]
    #: By factor: its weight is the first number, plus the second times what the fuzzy rules say.
    weights: Mapping[str, tuple[float, float]]


#: The paper names the factors and their weights. It gives no distances, so these are ours.
PAPER = Costs(
    units={
        "material": {
            "value": 0.02,
            "fast_pieces": 0.03,
            "knights": 0.19,
            "kings_bishops": 0.22,
            "queens_bishops": 0.3,
            "rooks": 0.17,
            "queens": 0.34,
        },
        "pawns": {
            **dict(zip("abcdefgh", (0.1, 0.13, 0.14, 0.2, 0.18, 0.2, 0.15, 0.09), strict=True)),
            # A file fits the canonical table better or worse than the position's does.
            "canonical": 0.05,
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
        # Not the paper's, so they have no weight unless the user gives them one.
        "placement": {
            f"{piece}_{gap}": 0.03
            for piece in ("knight", "bishop", "rook", "queen")
            for gap in ("elsewhere", "far")
        },
        "areas": {"own_half": 0.01, "far_half": 0.01},
    },
    weights={factor: (0, factor in PAPER_FACTORS) for factor in FACTORS},
)


@cache
def costs_of(metric: str) -> Costs:
    return PAPER if metric == "paper" else Costs(**parameters("similarity"))
