"""What is known for certain about each move of an ending, and the constraint that follows."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import chess

from tabiya.advisor.principles.kpk.distance import plies_to_promotion, plies_to_push
from tabiya.advisor.principles.kpk.space import Placement, is_kpk
from tabiya.advisor.principles.tablebases import MOST_MEN, Tables
from tabiya.engine.static import kpk_wins

BITMAP, SYZYGY = "the KPK bitmap", "the Syzygy tables"

_FIFTY_MOVES = 100
_KPK_MEN = 3


class Value(IntEnum):
    """Numbered as in Syzygy."""

    LOSS = -2
    #: Drawn only by the fifty-move rule.
    SAVED_LOSS = -1
    DRAW = 0
    SPOILT_WIN = 1
    WIN = 2


class Outcome(NamedTuple):
    """Of a move, for the side that makes it."""

    value: Value
    #: Who says so. None where the rules of chess or an elementary mate do.
    table: str | None = None
    #: How far the winner then is from his next goal, where that is known. Only compare these.
    plies: int | None = None
    #: With king and pawn against king, in moves against the best defence.
    promotes_in: int | None = None
    #: The position has been seen twice before, so the opponent could claim a draw.
    repeats: bool = False


@dataclass(frozen=True)
class Certainty:
    outcomes: dict[chess.Move, Outcome]
    #: The most that each legal move can be worth.
    ceilings: dict[chess.Move, Value]

    @property
    def floor(self) -> Value:
        """What the side to move is sure of."""
        return max((outcome.value for outcome in self.outcomes.values()), default=Value.LOSS)

    @property
    def value(self) -> Value | None:
        """Of the position, if it is known."""
        return self.floor if self.outcomes and self.floor >= max(self.ceilings.values()) else None

    @property
    def securing(self) -> list[chess.Move]:
        return [move for move, outcome in self.outcomes.items() if outcome.value == self.floor]

    @property
    def table(self) -> str | None:
        """The table that settles the position, if one does."""
        if self.value is None:
            return None
        # A draw or a loss rests on what is known of all the moves.
        moves = self.securing if self.value == Value.WIN else self.outcomes
        return next(filter(None, (self.outcomes[move].table for move in moves)), None)

    def best_moves(self) -> list[chess.Move]:
        """Of a position whose value is known: the shortest ways to win, else all that keep it."""
        if self.floor <= Value.DRAW:
            return self.securing
        moves = [move for move in self.securing if not self.outcomes[move].repeats] or self.securing
        plies = {m: n for m in moves if (n := self.outcomes[m].plies) is not None}
        return [move for move in plies if plies[move] == min(plies.values())] or moves

    def open_moves(self) -> list[chess.Move]:
        """Otherwise: the moves that are not known to be worse than another may be."""
        least = max(self.floor, min(max(self.ceilings.values()), Value.DRAW))
        return [move for move, ceiling in self.ceilings.items() if ceiling >= least]


def is_beyond_tables(board: chess.Board, most_men: int = MOST_MEN) -> bool:
    """Whether no move, and no capture in reply, can reach a table of so many men."""
    return board.occupied.bit_count() > most_men + 2


def certainty(board: chess.Board, tables: Tables | None) -> Certainty | None:
    """None if the position is beyond the tables."""
    if is_beyond_tables(board, max(_KPK_MEN, tables.most_men if tables else 0)):
        return None
    oracle = _Oracle(board, tables)
    outcomes, ceilings = {}, {}
    for move in board.legal_moves:
        outcome, ceilings[move] = oracle.judge(move)
        if outcome:
            outcomes[move] = outcome
    return Certainty(outcomes, ceilings) if ceilings else None


class _Oracle:
    def __init__(self, board: chess.Board, tables: Tables | None) -> None:
        self._board = board.copy(stack=board.halfmove_clock)
        self._tables = tables
        self._in_kpk = is_kpk(board)
        # Short of time, the next pawn move comes before the quickest queen.
        self._hurried = self._in_kpk and (
            board.halfmove_clock + plies_to_promotion(Placement.of(board)) > _FIFTY_MOVES
        )

    def judge(self, move: chess.Move) -> tuple[Outcome | None, Value]:
        board = self._board
        board.push(move)
        try:
            outcome = self._outcome()
            if outcome and outcome.value > Value.DRAW and board.is_repetition():
                outcome = outcome._replace(repeats=True)
            return outcome, outcome.value if outcome else self._ceiling()
        finally:
            board.pop()

    def _outcome(self) -> Outcome | None:
        """Of the move just made."""
        board = self._board
        if board.is_checkmate():
            return Outcome(Value.WIN, BITMAP if self._in_kpk else self._covered_by(), plies=-1)
        value, table = self._value()
        if value is None:
            return None
        table = BITMAP if self._in_kpk else table
        if value == Value.DRAW:
            return Outcome(value, table)

        to_zeroing: int | None = 0
        if board.halfmove_clock and is_kpk(board):
            to_zeroing = plies_to_push(Placement.of(board))
        elif board.halfmove_clock:
            to_zeroing = self._tables.plies_to_zeroing(board) if self._tables else None
        if to_zeroing and board.halfmove_clock + to_zeroing > _FIFTY_MOVES:
            value = Value.SPOILT_WIN if value > 0 else Value.SAVED_LOSS
        if self._in_kpk and is_kpk(board) and not self._hurried:
            plies = plies_to_promotion(Placement.of(board))
            return Outcome(value, table, plies, promotes_in=plies // 2)
        return Outcome(value, table, to_zeroing)

    def _covered_by(self) -> str | None:
        return SYZYGY if self._tables and self._tables.value(self._board) is not None else None

    def _value(self) -> tuple[Value | None, str | None]:
        """For the side that has just moved, as if the fifty moves began now."""
        board = self._board
        mover = not board.turn
        if is_kpk(board):
            if not kpk_wins(board):
                return Value.DRAW, BITMAP
            return Value.WIN if board.pawns & board.occupied_co[mover] else Value.LOSS, BITMAP
        if self._tables and (value := self._tables.value(board)) is not None:
            return Value(-value), SYZYGY
        if board.is_insufficient_material() or board.is_stalemate():
            return Value.DRAW, None
        if board.occupied.bit_count() == _KPK_MEN:
            # A queen or a rook mates, unless it is taken at once.
            if not (board.queens | board.rooks) & board.occupied_co[mover]:
                return Value.LOSS, None
            return Value.DRAW if any(board.generate_legal_captures()) else Value.WIN, None
        return None, None

    def _ceiling(self) -> Value:
        """Of the move just made, given the captures that can answer it."""
        board = self._board
        ceiling = Value.DRAW if board.has_insufficient_material(not board.turn) else Value.WIN
        for capture in list(board.generate_legal_captures()):
            board.push(capture)
            value, _ = self._value()
            board.pop()
            if value is not None:
                ceiling = min(ceiling, Value(-value))
        return ceiling
