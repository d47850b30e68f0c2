"""Plays out what is forced. Plans belong to the position in which the main line comes to rest."""

from collections.abc import Sequence

import chess

from tabiya.advisor.features.gains import gain_of
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.engine import exchange_gain
from tabiya.engine.consequences import loot, mate_is_threatened

#: A position that is not at rest after this many plies stays sharp.
LONGEST = 6
#: In centipawns: more than a pawn is about to be lost.
IN_DANGER = 150


def forced_plies(board: chess.Board, line: Sequence[chess.Move]) -> int | None:
    """How much of the main line comes before any plan, or None if the position stays sharp.

    The number is even, so the same side is then to move.
    """
    gain = gain_of(board, line, board)
    is_combination = gain.pawns > 1 and gain.is_plain
    plies = PlayedLine(board, line[: gain.plies]).last_change()
    board = board.copy(stack=False)
    for ply, move in enumerate(line[: LONGEST + 1]):
        is_due = (is_combination and ply < plies) or (not ply and board.is_capture(move))
        if ply % 2 == 0 and not is_due and _is_free(board, move):
            return ply
        board.push(move)
    return None


def _is_free(board: chess.Board, move: chess.Move) -> bool:
    """Whether nothing presses on the side to move, and it has nothing to take or take back."""
    return not (
        board.is_check()
        or exchange_gain(board, move) > 0
        or move.promotion
        or loot(board, not board.turn).most >= IN_DANGER
        or mate_is_threatened(board)
    )
