"""How much each factor counts in one comparison: what the fuzzy rules say, or the user."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import chess

from tabiya.casebase.index.costs import FACTORS, PAPER_FACTORS, Costs, costs_of
from tabiya.casebase.index.features import PositionIndex
from tabiya.common.errors import InputError, quoted
from tabiya.fuzzy_tables import weights as rules

MAX_WEIGHT = 10

#: These have a weight for each side. The others have one, for both sides together.
SIDED_FACTORS = ("pawns", "king")

_SIDED_NAMES = ("white_pawns", "black_pawns", "white_king", "black_king")
WEIGHT_NAMES = (*FACTORS, *_SIDED_NAMES)


@dataclass(frozen=True)
class Weights:
    #: For each factor, from 0 to `MAX_WEIGHT`, the side to move first.
    by_side: Mapping[str, tuple[float, float]]
    costs: Costs

    def total(self, factors: Iterable[str]) -> float:
        return sum(sum(self.by_side[f]) / (1 if f in SIDED_FACTORS else 2) for f in factors)


def checked_overrides(overrides: Mapping[str, float]) -> dict[str, float]:
    """The user's weights under their proper names. Raises `InputError`."""
    checked = {}
    for name, value in overrides.items():
        key = name.strip().lower().replace("-", "_")
        if key not in WEIGHT_NAMES:
            raise InputError(
                f"{quoted(name)} is not a weight. Choose from: {', '.join(WEIGHT_NAMES)}"
            )
        if not 0 <= value <= MAX_WEIGHT:
            raise InputError(f"the weight of {key} must be from 0 to {MAX_WEIGHT}, not {value:g}")
        checked[key] = float(value)
    sided = (checked.get(name, checked.get(name.partition("_")[2])) for name in _SIDED_NAMES)
    if {checked.get("material"), checked.get("influence"), *sided} == {0}:
        raise InputError(
            f"every weight of the index ({', '.join(PAPER_FACTORS)}) is 0, "
            "so there is nothing to look positions up by"
        )
    return checked


def weights_for(
    index: PositionIndex, overrides: Mapping[str, float], costs: Costs | None = None
) -> Weights:
    """With the learned costs, unless others are given."""
    costs = costs or costs_of("learned")
    colours = chess.COLOR_NAMES[index.turn], chess.COLOR_NAMES[not index.turn]
    inferred = fuzzy_weights(index)

    def weight(factor: str, side: int) -> float:
        base, slope = costs.weights[factor]
        usual = round(min(base + slope * inferred[factor][side], MAX_WEIGHT), 2)
        return overrides.get(f"{colours[side]}_{factor}", overrides.get(factor, usual))

    return Weights({factor: (weight(factor, 0), weight(factor, 1)) for factor in FACTORS}, costs)


def fuzzy_weights(index: PositionIndex) -> dict[str, tuple[float, ...]]:
    """What the rules say of each factor, by side."""
    sides = ours, theirs = [side.features for side in index.sides]
    # A structure that the user chose is to count in full, however far the pawns are from it.
    closeness = [100 if index.chosen else index.closeness(side) for side in (0, 1)]
    imbalance = ours.value - theirs.value, ours.fast_pieces - theirs.fast_pieces
    return dict.fromkeys(FACTORS, (0.0, 0.0)) | {
        "material": (rules.material_weight(*imbalance),) * 2,
        "pawns": tuple(map(rules.pawn_weight, closeness)),
        "king": tuple(rules.king_weight(s.cover, s.attackers, s.defenders) for s in sides),
        "influence": (rules.influence_weight(*closeness),) * 2,
    }
