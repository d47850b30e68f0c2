"""How far a win is, by retrograde analysis.

The bitmap says which moves keep a win, and a king can keep one for ever without getting anywhere.
"""

from functools import cache

import chess
import numpy as np

from tabiya.advisor.principles.kpk.space import STEPS, Numbers, Placement, arena, promoted, pushes

NEVER = 1000


def plies_to_promotion(placement: Placement) -> int:
    """With best play, or `NEVER` in a draw."""
    return _look_up(placement, to_promotion=True)


def plies_to_push(placement: Placement) -> int:
    """To the next pawn move that wins, which is what the fifty-move rule counts."""
    return _look_up(placement, to_promotion=False)


def _look_up(placement: Placement, to_promotion: bool) -> int:
    grid = distances(placement.pawn, to_promotion)[placement.white_to_move]
    return int(grid[placement.king, placement.their_king])


@cache
def distances(pawn: chess.Square, to_promotion: bool) -> tuple[Numbers, Numbers]:
    """With Black to move, and with White."""
    by_pushing = np.full((64, 64), NEVER)
    for square, free in pushes(pawn):
        if square >= chess.A8:
            then = np.where(promoted(square), 0, NEVER)
        else:
            then, _ = distances(square, True)
        won = free & (then < NEVER)
        by_pushing = np.minimum(by_pushing, np.where(won, 1 + then * to_promotion, NEVER))

    rules = arena(pawn)
    black = np.full((64, 64), NEVER)
    while True:
        white = np.minimum(by_pushing, black[STEPS].min(axis=1) + 1)
        longest = np.where(rules.legal_for_white, white, 0)[:, STEPS].max(axis=2)
        earlier, black = black, np.where(rules.alive, np.minimum(longest + 1, NEVER), NEVER)
        if np.array_equal(black, earlier):
            return black, np.where(rules.legal_for_white, white, NEVER)
