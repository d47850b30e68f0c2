"""Weights that follow the position, read off the curves of the fuzzy rules in `compiler`."""

from tabiya.fuzzy_tables.sources import compiled

#: Danger added, on the scale of 0-100, for each point by which attackers exceed defenders.
DANGER_PER_ATTACKER = 8

#: Imbalance, on the same scale, for each pawn's worth of material and each piece of difference.
IMBALANCE_PER_UNIT = 15


def pawn_weight(closeness: float) -> float:
    return _infer("pawns", closeness)


def influence_weight(our_closeness: float, their_closeness: float) -> float:
    return _infer("influence", (our_closeness + their_closeness) / 2)


def king_weight(cover: int, attackers: int, defenders: int) -> float:
    return _infer("king", 100 - cover + DANGER_PER_ATTACKER * max(attackers - defenders, 0))


def material_weight(value_gap: int, fast_piece_gap: int) -> float:
    return _infer("material", IMBALANCE_PER_UNIT * (abs(value_gap) + abs(fast_piece_gap)))


def _infer(factor: str, reading: float) -> float:
    weight: float = compiled()[factor][min(round(reading), 100)]
    return weight
