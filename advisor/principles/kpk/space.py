"""The positions of king and pawn against king, seen with a white pawn on files a to d.

For one square of the pawn, a set of positions is a grid: a row for each square of the white king
and a column for each square of the black king.
"""

from functools import cache
from typing import NamedTuple, Self

import chess
import numpy as np
from numpy.typing import NDArray

from tabiya.common.geometry import reach

Grid = NDArray[np.bool_]
Numbers = NDArray[np.int_]

PAWN_SQUARES = tuple(square for square in range(chess.A2, chess.A8) if square % 8 < 4)

_SQUARES = np.arange(64)
_RANKS, _FILES = np.divmod(_SQUARES, 8)
#: In king's moves.
DISTANCE: Numbers = np.maximum(abs(_RANKS - _RANKS[:, None]), abs(_FILES - _FILES[:, None]))
#: Eight neighbours for each square. At the edge some are repeated.
STEPS: Numbers = np.array([np.resize(np.flatnonzero(row == 1), 8) for row in DISTANCE])
WHITE_KING, BLACK_KING = _SQUARES[:, None], _SQUARES[None, :]


def is_kpk(board: chess.BaseBoard) -> bool:
    return bool(board.pawns) and board.occupied.bit_count() == 3


class Placement(NamedTuple):
    """One position, turned round to be seen in that way."""

    pawn: chess.Square
    king: chess.Square
    their_king: chess.Square
    white_to_move: bool
    #: Exclusive-or with this turns a square of the real board into ours, and back.
    flip: int = 0

    @classmethod
    def of(cls, board: chess.Board) -> Self:
        pawn = chess.lsb(board.pawns)
        strong = bool(board.occupied_co[chess.WHITE] & board.pawns)
        flip = (0 if strong else 56) | (0 if pawn % 8 < 4 else 7)
        king, theirs = (chess.lsb(board.kings & board.occupied_co[c]) for c in (strong, not strong))
        return cls(pawn ^ flip, king ^ flip, theirs ^ flip, board.turn == strong, flip)


class Arena:
    """The rules of chess while White's third man stands on one square."""

    def __init__(self, square: chess.Square, piece: chess.PieceType) -> None:
        attacks = np.array([reach(piece, square, 1 << king) for king in range(64)], np.uint64)
        self.check: Grid = attacks[:, None] >> _SQUARES.astype(np.uint64) & 1 == 1
        self.legal_for_black: Grid = (
            (DISTANCE > 1) & (square != WHITE_KING) & (square != BLACK_KING)
        )
        self.legal_for_white: Grid = self.legal_for_black & ~self.check
        #: The black king, to move, can take the man.
        self.hanging: Grid = (DISTANCE[square][BLACK_KING] == 1) & (
            DISTANCE[square][WHITE_KING] > 1
        )
        mobile = self.legal_for_white[:, STEPS].any(axis=2) | self.hanging
        self.stalemate: Grid = self.legal_for_white & ~mobile
        #: With Black to move, the game goes on and the man stays on the board.
        self.alive: Grid = self.legal_for_black & ~self.hanging & ~self.stalemate


@cache
def arena(square: chess.Square, piece: chess.PieceType = chess.PAWN) -> Arena:
    return Arena(square, piece)


def pushes(pawn: chess.Square) -> list[tuple[chess.Square, Grid]]:
    """Where the pawn may go, each with the positions in which no king is in its way."""
    found, free = [], np.ones((64, 64), bool)
    for square in (pawn + 8, pawn + 16)[: 2 if pawn < chess.A3 else 1]:
        free = free & (square != WHITE_KING) & (square != BLACK_KING)
        found.append((square, free))
    return found


def promoted(square: chess.Square) -> Grid:
    """With Black to move: a new queen or rook is neither taken nor stalemates, and so wins."""
    return arena(square, chess.QUEEN).alive | arena(square, chess.ROOK).alive
