"""A side's moves one after another, with the other side's left out: what a plan is made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import chess

from tabiya.common.geometry import as_white, seen_by, with_turn
from tabiya.common.routes import Route, shortest_route


@dataclass(frozen=True)
class PlanStep:
    piece: str
    to: str


class Hop(NamedTuple):
    """A move that is meant for now or later. By then, another such man may have to make it."""

    colour: chess.Color
    piece: chess.PieceType
    source: chess.Square
    target: chess.Square
    promotion: chess.PieceType | None = None

    @classmethod
    def of(cls, board: chess.Board, move: chess.Move) -> "Hop":
        piece = board.piece_type_at(move.from_square) or chess.PAWN
        return cls(board.turn, piece, move.from_square, move.to_square, move.promotion)

    @property
    def move(self) -> chess.Move:
        return chess.Move(self.source, self.target, self.promotion)

    @property
    def step(self) -> PlanStep:
        return PlanStep(chess.piece_name(self.piece), chess.square_name(self.target))

    def __str__(self) -> str:
        """Without a board, so without the marks of a capture or of which man."""
        if self.piece == chess.KING and abs(self.source - self.target) == 2:
            return "O-O" if self.target > self.source else "O-O-O"
        letter = chess.piece_symbol(self.piece).upper() * (self.piece != chess.PAWN)
        return letter + chess.square_name(self.target)

    def legal_on(self, board: chess.Board) -> chess.Move | None:
        if board.is_legal(self.move) and board.piece_type_at(self.source) == self.piece:
            return self.move
        if self.piece == chess.PAWN:  # A push is not replaced by a capture, nor the reverse.
            men = chess.BB_FILES[chess.square_file(self.source)]
        else:
            men = chess.BB_ALL * (self.piece != chess.KING)
        men &= board.pieces_mask(self.piece, self.colour)
        moves = board.generate_legal_moves(men, chess.BB_SQUARES[self.target])
        return next((move for move in moves if move.promotion == self.promotion), None)


def hops_along(colour: chess.Color, piece: chess.PieceType, route: Route) -> tuple[Hop, ...]:
    """From a route on the board that has `colour` playing White."""
    squares = [seen_by(colour, square) for square in route]
    return tuple(Hop(colour, piece, *pair) for pair in pairwise(squares))


def hops_to(
    board: chess.Board, colour: chess.Color, piece: chess.PieceType, square: chess.Square
) -> tuple[Hop, ...]:
    """The shortest way for such a man to a square, or none."""
    route = shortest_route(as_white(board, colour), piece, seen_by(colour, square))
    return hops_along(colour, piece, route or ())


def played_alone(board: chess.Board, hops: Iterable[Hop]) -> chess.Board | None:
    """The board after them, or None if one has no man or no free way. Checks are overlooked."""
    for hop in hops:
        board = with_turn(board, hop.colour)
        is_man = board.piece_type_at(hop.source) == hop.piece
        if not is_man or board.kings >> hop.target & 1 or not board.is_pseudo_legal(hop.move):
            return None
        board.push(hop.move)
    return board


def spelled(board: chess.Board, hops: Sequence[Hop]) -> str:
    """Rab1, b4-b5, Nd2-f1-g3, Bxf6. They must be playable alone."""
    journeys: list[list[tuple[Hop, str]]] = []
    for hop in hops:
        board = with_turn(board, hop.colour)
        san = board.san_and_push(hop.move).rstrip("+#")
        last = journeys[-1][-1][0] if journeys else None
        if last is None or last.target != hop.source or hop.piece == chess.KING:
            journeys.append([])
        journeys[-1].append((hop, san))
    return ", ".join(map(_journey, journeys))


def _journey(stages: list[tuple[Hop, str]]) -> str:
    first, san = stages[0]
    if len(stages) == 1:
        return san
    if first.piece == chess.PAWN:
        start, rest = san, stages[1:]
    else:
        start, rest = san[0] + chess.square_name(first.source), stages
    return start + "".join(
        ("x" if "x" in san else "-") + chess.square_name(hop.target) for hop, san in rest
    )
