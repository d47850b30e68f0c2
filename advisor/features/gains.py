"""What a line wins or loses, counted as a player counts it."""

from collections.abc import Sequence
from operator import sub
from typing import NamedTuple

import chess

from tabiya.common.material import in_pawns, material_words, surplus
from tabiya.engine.consequences import loot

#: What changes hands after more plies than this is not put down to the first move. Nor is a single
#: pawn, after so many.
HORIZON, PAWN_HORIZON = 8, 6

#: A line is not at rest while this many centipawns hang: the capture may only be put off.
A_ROOK = 450


class Gain(NamedTuple):
    #: A `surplus`, for the side that is to move at the start.
    men: tuple[int, ...]
    #: How much of the line shows it.
    plies: int

    @property
    def pawns(self) -> int:
        return in_pawns(self.men)

    @property
    def is_plain(self) -> bool:
        """Whether it is won soon enough, for its size, to be the point of the line."""
        return abs(self.pawns) > 1 or self.plies <= PAWN_HORIZON

    @property
    def is_simple(self) -> bool:
        """Whether it is one kind of man, for nothing or for one other kind."""
        men = self._bill()
        if (men[1], men[2], men[3]) == (-1, 1, 0):  # The exchange is one thing to a player.
            return self.plies <= HORIZON
        return (
            max(sum(count > 0 for count in men), sum(count < 0 for count in men)) == 1
            and self.plies <= HORIZON
        )

    def __str__(self) -> str:
        """What the side that comes out ahead has won. A long bill is only "material"."""
        return material_words(self._bill()) if self.is_simple or not self.pawns else "material"

    def _bill(self) -> list[int]:
        """Beside a piece or more, a pawn or two are left out where they would lengthen it."""
        pawns, *pieces = (count if self.pawns > 0 else -count for count in self.men)
        is_extra = pawns > 0 or (min(pieces) < 0 and in_pawns([0, *pieces]) > 2 >= -pawns)
        return [0 if is_extra and in_pawns([0, *pieces]) >= 2 else pawns, *pieces]


def gain_of(board: chess.Board, moves: Sequence[chess.Move], since: chess.Board) -> Gain:
    """Against the material of an earlier position, or of the same one.

    Men are counted only where the line is at rest. The count is the first that is about the same
    as the last: the end of a line is the least sure part of it.
    """
    colour, start = board.turn, surplus(since, board.turn)
    board = board.copy(stack=False)
    counts, running = [], []
    for ply, move in enumerate(moves, 1):
        board.push(move)
        following = moves[ply] if ply < len(moves) else None
        men = tuple(map(sub, surplus(board, colour), start))
        running.append((men, bool(following and not board.is_capture(following))))
        goes_on = following and (
            board.is_check()
            or board.is_capture(following)
            or board.gives_check(following)
            or following.promotion
            or max(loot(board, each).most for each in chess.COLORS) >= A_ROOK
        )
        if not goes_on and (ply > 1 or not following):
            counts.append(Gain(men, ply))
            if ply >= HORIZON:
                break
    last = counts[-1].pawns
    gain = next(count for count in counts if abs(count.pawns - last) <= abs(last) // 3)
    # An exchange that follows the winning of a man is no part of the winning.
    for ply, (early, is_kept) in enumerate(running[: gain.plies], 1):
        if is_kept and gain.pawns and in_pawns(early) == gain.pawns:
            return Gain(early, min(ply + 1, gain.plies))
    return gain


def before_the_exchange(board: chess.Board, moves: Sequence[chess.Move]) -> chess.Board:
    """If one of the moves takes back, the position before the captures on that square began."""
    if not board.move_stack or (square := board.peek().to_square) not in (
        move.to_square for move in moves
    ):
        return board
    board = board.copy()
    while board.move_stack and board.peek().to_square == square:
        move = board.pop()
        if not board.is_capture(move):
            board.push(move)
            break
    return board
