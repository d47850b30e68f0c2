"""The result of an ending with best play, from whichever source is sure of it."""

import chess

from tabiya.advisor.advice import Result
from tabiya.advisor.endings.catalogue import WinDrawLoss
from tabiya.advisor.endings.theory import Theory
from tabiya.advisor.principles.certainty import Certainty, Value, certainty
from tabiya.advisor.principles.tablebases import Tables
from tabiya.casebase.index.features import phase_of

#: After so many plies without a capture or a pawn move, an elementary mate may come too late.
_LATE = 60


def known_result(board: chess.Board, tables: Tables | None) -> WinDrawLoss | None:
    """For the side to move. It is what `Guidance` finds, without the work on each move."""
    if phase_of(board) != "endgame" or board.is_game_over():
        return None
    value = tables.value(board) if tables else None
    if value == Value.DRAW or (value is not None and not board.halfmove_clock):
        return _named(Value(value))
    return best_known(board, certainty(board, tables), Theory(board))


def best_known(
    board: chess.Board, known: Certainty | None, theory: Theory | None
) -> WinDrawLoss | None:
    """For the side to move. A table outranks theory."""
    result = result_of(known)
    if known and result and (known.table or result == "draw" or board.halfmove_clock <= _LATE):
        return result
    return theory.result if theory else None


def result_of(known: Certainty | None) -> WinDrawLoss | None:
    return None if known is None or known.value is None else _named(known.value)


def as_result(result: WinDrawLoss | None, colour: chess.Color) -> Result | None:
    """Of a result for that colour."""
    if result is None or result == "draw":
        return result
    return "white wins" if (result == "win") == colour else "black wins"


def _named(value: Value) -> WinDrawLoss:
    return "win" if value == Value.WIN else "loss" if value == Value.LOSS else "draw"
