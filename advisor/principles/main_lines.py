"""The established main lines, which no principle may filter out or fault.

A name does not make a line sound: 1.g4 has one. These are the lines that masters keep playing.
"""

from functools import cache

import chess

from tabiya.data import parameters


def main_line_moves(board: chess.Board) -> list[chess.Move]:
    """Found by the position, and so through transpositions."""
    moves = _main_lines().get(board.epd(), "")
    return [chess.Move.from_uci(move) for move in moves.split()]


@cache
def _main_lines() -> dict[str, str]:
    return dict(parameters("main_lines"))
