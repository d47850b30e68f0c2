"""Keeping to a plan from one move to the next.

The precedents change with every move, and so does the plan that they like best. A player who
followed that would begin many plans and finish none.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import chess

from tabiya.advisor.advice import Plan
from tabiya.advisor.planning.drafts import service
from tabiya.common.hops import Hop, played_alone, spelled

#: A plan is given up once it has had to wait this many moves in a row.
PATIENCE = 3


@dataclass(frozen=True)
class Intention:
    """A plan, as far as it is still to be played."""

    name: str
    hops: tuple[Hop, ...]
    #: The moves in a row that went to something else.
    waited: int = 0

    @classmethod
    def along(
        cls,
        board: chess.Board,
        colour: chess.Color,
        name: str,
        route: Iterable[str],
        waited: int = 0,
    ) -> "Intention | None":
        """From moves in UCI. None unless that side could make them all if the other passed."""
        hops: list[Hop] = []
        for uci in route:
            source, target = chess.parse_square(uci[:2]), chess.parse_square(uci[2:4])
            piece = board.piece_at(source)
            if piece is None or piece.color != colour:
                return None
            promotion = chess.PIECE_SYMBOLS.index(uci[4]) if uci[4:] else None
            hops.append(Hop(colour, piece.piece_type, source, target, promotion))
            if (after := played_alone(board, hops[-1:])) is None:
                return None
            board = after
        return cls(name, tuple(hops), waited) if hops else None

    @classmethod
    def of(cls, board: chess.Board, plan: Plan) -> "Intention | None":
        return cls.along(board, board.turn, plan.name, plan.route)

    @property
    def route(self) -> tuple[str, ...]:
        return tuple(hop.move.uci() for hop in self.hops)

    def is_possible(self, board: chess.Board) -> bool:
        """Its men are where it needs them, and their way is free."""
        return played_alone(board, self.hops) is not None

    def moves(self, board: chess.Board) -> str:
        """As a player writes them. It must be possible."""
        return spelled(board, self.hops)

    def next_move(self, board: chess.Board) -> chess.Move | None:
        """None if it is not legal now, as when the king is in check."""
        move = self.hops[0].move
        return move if board.is_legal(move) else None

    def after(self, board: chess.Board, move: chess.Move) -> "Intention | None":
        """None once it is carried out, or given up. Steps that a later one overtook are dropped."""
        left = replace(self, waited=self.waited + 1)
        if service(self.route, move):
            left = Intention(self.name, self.hops[self.route.index(move.uci()) + 1 :])
        board = board.copy(stack=False)
        board.push(move)
        return left if left.hops and left.waited < PATIENCE and left.is_possible(board) else None
