"""How much each factor counts in one comparison: what the fuzzy rules say, or the user."""

from collections.abc import Mapping
from dataclasses import dataclass

import chess

from tabiya.casebase.errors import InputError
from tabiya.casebase.fen import quoted
from tabiya.casebase.indexer import PositionIndex
from tabiya.fuzzy_tables import weights as rules

MAX_WEIGHT = 10

FACTORS = ("material", "pawns", "king", "influence")
WEIGHT_NAMES = (*FACTORS, "white_pawns", "black_pawns", "white_king", "black_king")


@dataclass(frozen=True)
class Weights:
    """From 0 to `MAX_WEIGHT`. Pawns and king have one for each side, the side to move first."""

    material: float
    pawns: tuple[float, float]
    king: tuple[float, float]
    influence: float

    @property
    def total(self) -> float:
        return self.material + sum(self.pawns) + sum(self.king) + self.influence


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
    sided = (checked.get(name, checked.get(name.partition("_")[2])) for name in WEIGHT_NAMES[4:])
    if {checked.get("material"), checked.get("influence"), *sided} == {0}:
        raise InputError("every weight is 0, so there is nothing to compare positions by")
    return checked


def weights_for(index: PositionIndex, overrides: Mapping[str, float]) -> Weights:
    ours, theirs = (side.features for side in index.sides)
    # A structure that the user chose is to count in full, however far the pawns are from it.
    closeness = [100 if index.chosen else index.closeness(side) for side in (0, 1)]
    colours = chess.COLOR_NAMES[index.turn], chess.COLOR_NAMES[not index.turn]

    def per_side(factor: str, *inferred: float) -> tuple[float, float]:
        first, second = (
            overrides.get(f"{colour}_{factor}", overrides.get(factor, weight))
            for colour, weight in zip(colours, inferred, strict=True)
        )
        return first, second

    material = rules.material_weight(
        ours.value - theirs.value, ours.fast_pieces - theirs.fast_pieces
    )
    kings = (rules.king_weight(s.cover, s.attackers, s.defenders) for s in (ours, theirs))
    return Weights(
        material=overrides.get("material", material),
        pawns=per_side("pawns", *map(rules.pawn_weight, closeness)),
        king=per_side("king", *kings),
        influence=overrides.get("influence", rules.influence_weight(*closeness)),
    )
