"""The positions of a game that belong to one phase, each with the move that was played."""

from collections.abc import Iterator
from typing import NamedTuple

import chess

from tabiya.casebase.game import Game
from tabiya.casebase.indexer import Phase, phase_of

#: No position with more pieces than this, besides kings and pawns, is an ending.
_MOST_ENDING_PIECES = 6
#: In plies.
_LONGEST_OPENING = 22


class Lesson(NamedTuple):
    #: With its last two moves.
    board: chess.Board
    move: chess.Move


def lessons_in(game: Game, phase: Phase) -> Iterator[Lesson]:
    """A move that was forced teaches nothing, and is left out."""
    board = game.board(0)
    for move in game.board(_LONGEST_OPENING if phase == "opening" else game.plies).move_stack:
        pieces = (board.occupied & ~board.pawns & ~board.kings).bit_count()
        now = phase_of(board) if phase != "endgame" or pieces <= _MOST_ENDING_PIECES else None
        if phase == "opening" and now != phase:
            return
        if now == phase and (not board.is_check() or board.legal_moves.count() > 1):
            yield Lesson(board.copy(stack=2), move)
        board.push(move)
