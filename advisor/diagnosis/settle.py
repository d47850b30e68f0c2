"""Plays out what is forced. Plans belong to the position in which the main line comes to rest."""

from collections.abc import Sequence

import chess

from tabiya.advisor.features.gains import gain_of
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.common.material import in_pawns, surplus
from tabiya.engine import Line, exchange_gain
from tabiya.engine.consequences import loot, mate_is_threatened

#: A position that is not at rest after this many plies stays sharp.
LONGEST = 6
#: In centipawns: more than a pawn is about to be lost.
IN_DANGER = 150
#: The captures that a move leads to are followed for so many plies. A quiet move counts for more,
#: since it is the search's choice.
FOLLOWED, QUIET_MOVE = 8, 2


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


def captures_end(line: PlayedLine) -> int:
    """After how many plies the captures that a move leads to are over. 0 if there are none, or if
    the material is not then what it stays: a line that is cut short misleads."""
    board = line.boards[0]
    final = in_pawns(surplus(board, line.colour)) + gain_of(board, line.moves, board).pawns
    length = 0
    for ply in range(1, len(line.moves) - 1):
        length += 1 if line.is_forcing(ply) or line.boards[ply].is_check() else QUIET_MOVE
        if length >= FOLLOWED:
            break
        is_pause = line.victims[ply] and not line.victims[ply + 1]
        then = line.boards[ply + 1]
        if (
            is_pause
            and in_pawns(surplus(then, line.colour)) == final
            and loot(then, then.turn).most < IN_DANGER
        ):
            return ply + 1
    return 0


def is_drawn_by_force(board: chess.Board, line: Line) -> bool:
    """Whether the best that either side has is a perpetual check, or to repeat moves at once."""
    played = PlayedLine(board, line.moves)
    is_endless = played.perpetual_checker() is not None or 0 < played.repeats() <= LONGEST
    return is_endless and not line.score.centipawns


def _is_free(board: chess.Board, move: chess.Move) -> bool:
    """Whether nothing presses on the side to move, and it has nothing to take or take back."""
    return not (
        board.is_check()
        or exchange_gain(board, move) > 0
        or move.promotion
        or loot(board, not board.turn).most >= IN_DANGER
        or mate_is_threatened(board)
    )
