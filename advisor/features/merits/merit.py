"""A merit of a move, and the two boards from which it is read."""

from typing import NamedTuple

import chess

from tabiya.common.geometry import rank_for

#: A step is worth playing for, or preventing, if it has a merit of this weight.
WORTHWHILE = 38


class Merit(NamedTuple):
    #: As in a `Purpose`.
    kind: str
    #: Roughly: from 60 it is tactics or need, from 30 a reason to play a move, and below a detail.
    weight: int
    squares: chess.Bitboard
    #: To follow "It": "takes the open c-file".
    does: str
    #: A sentence for a plan whose name already says what the move is: what comes of it.
    gain: str = ""


class MoveMade:
    """One move. It need only be pseudo-legal."""

    def __init__(self, board: chess.Board, move: chess.Move, is_worse: bool = False) -> None:
        #: Whatever the material says.
        self.is_worse = is_worse
        self.before, self.after = board, board.copy(stack=False)
        self.after.push(move)
        self.move, self.colour = move, board.turn
        self.source, self.target = move.from_square, move.to_square
        self.piece = board.piece_type_at(self.source) or chess.PAWN
        self.name, self.square = chess.piece_name(self.piece), chess.square_name(self.target)
        self.here = chess.BB_SQUARES[self.target]
        self.rank = rank_for(self.colour, self.target)
        self.ours, self.theirs = (self.after.occupied_co[c] for c in (self.colour, not self.colour))
        self.king, self.their_king = (
            self.after.king(c) or 0 for c in (self.colour, not self.colour)
        )
        self.attacks = self.after.attacks_mask(self.target)
        self.new_attacks = self.attacks & ~board.attacks_mask(self.source) & ~(1 << self.source)

    def forward(self, squares: chess.Bitboard) -> chess.Bitboard:
        return chess.shift_up(squares) if self.colour else chess.shift_down(squares)

    def back(self, squares: chess.Bitboard) -> chess.Bitboard:
        return chess.shift_down(squares) if self.colour else chess.shift_up(squares)

    def ranks(self, first: int, last: int) -> chess.Bitboard:
        """As the mover counts them."""
        ranks = chess.BB_RANKS if self.colour else chess.BB_RANKS[::-1]
        return sum(ranks[first - 1 : last])
