"""The position predicates that the rules are stated in. Each is a small whole number.

They are worked out for one position or, with the kings as arrays, for all that share a pawn.
"""

from collections.abc import Mapping
from functools import cache

import chess
import numpy as np
from numpy.typing import ArrayLike

from tabiya.advisor.principles.kpk.space import DISTANCE, STEPS, Numbers, arena

Values = Mapping[str, Numbers]

#: A race that is won by more is as good as won by this much.
_CLEAR_LEAD = 4
_UNREACHABLE = 12


def key_squares(pawn: chess.Square) -> list[chess.Square]:
    """Where the king must stand for the pawn to queen, whoever is to move."""
    rank, file = divmod(pawn, 8)
    if file == 0:
        return [chess.B7, chess.B8]
    ranks = [rank + 2] if rank < 4 else [rank + 1, rank + 2] if rank < 6 else [6, 7]
    block = (8 * each + beside for each in ranks for beside in (file - 1, file, file + 1))
    return [square for square in block if square != pawn]


def front_squares(pawn: chess.Square) -> list[chess.Square]:
    """Where the defender draws: Negri's squares 1 and 2, or his critical squares."""
    if pawn % 8 == 0:
        # From the bishop's file he guards the key squares, and is in time for the corner.
        return [*range(pawn + 8, 64, 8), *([chess.C7, chess.C8] if pawn < chess.A6 else [])]
    return [square for square in (pawn + 8, pawn + 16) if square < chess.A8]


def predicates(pawn: chess.Square, king: ArrayLike, their_king: ArrayLike) -> Values:
    white, black = np.broadcast_arrays(king, their_king)
    rank, file = divmod(pawn, 8)
    (white_rank, white_file), (black_rank, black_file) = np.divmod(white, 8), np.divmod(black, 8)
    queening, path = chess.A8 + file, list(range(pawn + 8, 64, 8))
    white_walk, black_walk = _walks(pawn)
    keys, fronts = key_squares(pawn), front_squares(pawn) or [queening]

    def lead(square: chess.Square) -> Numbers:
        moves: Numbers = black_walk[black, square] - white_walk[white, square]
        return moves.clip(-_CLEAR_LEAD, _CLEAR_LEAD)

    def nearest(walk: Numbers, start: Numbers, squares: list[chess.Square]) -> Numbers:
        moves: Numbers = walk[:, squares].min(axis=1)[start]
        return moves

    to_key, to_front = nearest(white_walk, white, keys), nearest(black_walk, black, fronts)
    values = {
        "pawn_rank": rank + 1,
        "pawn_from_edge": file,
        "outside_square": (DISTANCE[black, queening] - min(7 - rank, 5)).clip(-3, 3),
        "king_in_the_way": (white_file == file) & (white_rank > rank),
        "path_unguarded": (DISTANCE[:, path] > 1).sum(axis=1)[white],
        "hanging": arena(pawn).hanging[white, black],
        "stalemate": arena(pawn).stalemate[white, black],
        "white_to_pawn": DISTANCE[white, pawn],
        "black_to_pawn": black_walk[black, pawn],
        "white_to_key": to_key,
        "black_to_front": to_front,
        "white_to_queening": DISTANCE[white, queening],
        "black_to_queening": black_walk[black, queening],
        "lead_to_pawn": lead(pawn),
        "lead_to_next": lead(path[0]),
        "lead_to_second": lead(path[:2][-1]),
        "lead_to_queening": lead(queening),
        "lead_to_key": np.max([lead(square) for square in keys], axis=0),
        "key_before_front": (to_front - to_key).clip(-_CLEAR_LEAD, _CLEAR_LEAD),
        "white_ahead": white_rank - rank,
        "black_ahead": black_rank - rank,
        "white_aside": abs(white_file - file),
        "black_aside": abs(black_file - file),
        "lead_to_file": abs(black_file - file) - abs(white_file - file),
        "white_on_short_side": white_file < file,
        "same_side": np.sign(white_file - file) * np.sign(black_file - file),
        "files_apart": abs(white_file - black_file),
        "ranks_apart": black_rank - white_rank,
        "opposition": opposed(white, black),
    }
    return {name: np.broadcast_to(value, white.shape).astype(int) for name, value in values.items()}


def opposed(king: ArrayLike, their_king: ArrayLike) -> Numbers:
    """2 if the kings face each other over one square, 1 over three or five or on a diagonal."""
    ranks, files = abs(np.subtract(np.divmod(king, 8), np.divmod(their_king, 8)))
    in_line = (ranks == 0) | (files == 0)
    facing = (in_line | (ranks == files)) & (ranks % 2 == 0) & (files % 2 == 0)
    kind: Numbers = facing.astype(int) + (in_line & (ranks + files == 2))
    return kind


@cache
def _walks(pawn: chess.Square) -> tuple[Numbers, Numbers]:
    """Each king's moves from square to square, round the pawn and, for Black, what it attacks."""

    def avoiding(barred: chess.Bitboard) -> Numbers:
        closed = np.array([barred >> square & 1 for square in chess.SQUARES], bool)
        walk = np.where(DISTANCE <= 1, DISTANCE, _UNREACHABLE)
        for _ in range(8):
            onward = np.where(closed[:, None], _UNREACHABLE, walk)
            walk = np.minimum(walk, onward[STEPS].min(axis=1) + 1)
        return walk

    return avoiding(1 << pawn), avoiding(chess.BB_PAWN_ATTACKS[chess.WHITE][pawn])
