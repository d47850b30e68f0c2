"""What a score means for the result of a game between masters."""

import math
from dataclasses import dataclass

import chess

from tabiya.engine.analysis import Score

# In centipawns, with two men on the board and with thirty-two; tools/engine/fit_chances.py fits
# them. The first is the lead that wins half the games, and each further spread multiplies the odds
# of a win by e.
_EVEN_CHANCE = 176, 71
_SPREAD = 77, 123


@dataclass(frozen=True, slots=True)
class Chances:
    """For the side to move. They add up to 1."""

    win: float
    draw: float
    loss: float


def chances(board: chess.Board, score: Score) -> Chances:
    """Of a score for the side to move. The fewer the men, the more a win takes."""
    if score.mate is not None:
        return Chances(float(score.mate > 0), 0, float(score.mate <= 0))
    if board.is_insufficient_material() or board.is_stalemate():
        return Chances(0, 1, 0)
    fullness = (board.occupied.bit_count() - 2) / 30
    even, spread = (bare + fullness * (full - bare) for bare, full in (_EVEN_CHANCE, _SPREAD))
    win, loss = (
        (1 + math.tanh((lead - even) / spread / 2)) / 2
        for lead in (score.centipawns, -score.centipawns)
    )
    return Chances(win, 1 - win - loss, loss)
