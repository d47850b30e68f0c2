"""A side's moves one after another, with the other side's left out: what a plan is made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import chess

from tabiya.common.errors import InputError
from tabiya.common.geometry import as_white, seen_by, with_turn
from tabiya.common.notation import in_san, numbered
from tabiya.common.routes import Route, best_placed, route_from, shortest_route
from tabiya.common.typed_moves import IllegalMoveError, read_move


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

    @property
    def castling_rook(self) -> "Hop | None":
        """The rook's part, if this is castling."""
        is_home = self.piece == chess.KING and self.source in (chess.E1, chess.E8)
        if not is_home or abs(self.source - self.target) != 2:
            return None
        corner = self.source + (3 if self.target > self.source else -4)
        return Hop(self.colour, chess.ROOK, corner, (self.source + self.target) // 2)

    def __str__(self) -> str:
        """Without a board, so without the marks of a capture or of which man."""
        if self.castling_rook:
            return "O-O" if self.target > self.source else "O-O-O"
        return _letter(self.piece) + chess.square_name(self.target)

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


class WrittenStep(NamedTuple):
    """Its man may need several moves for it, and may be meant to take what is not there yet."""

    hop: Hop
    takes: bool


def is_capture(board: chess.Board, hop: Hop) -> bool:
    if hop.piece == chess.PAWN:
        return chess.square_file(hop.source) != chess.square_file(hop.target)
    return board.color_at(hop.target) == (not hop.colour)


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


def filled_in(board: chess.Board, steps: Iterable[Hop]) -> tuple[Hop, ...]:
    """Every move that the steps take, as far as they can be played alone."""
    hops: list[Hop] = []
    for step in steps:
        colour, piece, source, target, _ = step
        ends = seen_by(colour, source), seen_by(colour, target)
        route = ends if step.castling_rook else route_from(as_white(board, colour), *ends)
        for hop in hops_along(colour, piece, route):
            hop = step._replace(source=hop.source) if hop.target == target else hop
            if (after := played_alone(board, [hop])) is None:
                return tuple(hops)
            hops.append(hop)
            board = after
        if route[-1] != ends[-1]:
            break
    return tuple(hops)


def played_alone(board: chess.Board, hops: Iterable[Hop]) -> chess.Board | None:
    """The board after them, or None if one has no man or no free way. Checks are overlooked."""
    for hop in hops:
        board = with_turn(board, hop.colour)
        is_man = board.piece_type_at(hop.source) == hop.piece
        if not is_man or board.kings >> hop.target & 1 or not board.is_pseudo_legal(hop.move):
            return None
        board.push(hop.move)
    return board


def placed(board: chess.Board, *hops: Hop | None) -> chess.Board:
    """The board with each man put on its target, whether or not it has a way there."""
    for hop in filter(None, hops):
        if hop.piece == chess.PAWN and (after := played_alone(board, [hop])):  # For en passant.
            board = after
            continue
        board = with_turn(board, not hop.colour)
        board.remove_piece_at(hop.source)
        board.set_piece_at(hop.target, chess.Piece(hop.promotion or hop.piece, hop.colour))
    return board


def spelled(board: chess.Board, hops: Sequence[Hop]) -> str:
    """Rab1, b4-b5, Nd2-f1-g3, Bxf6; or 14.b4 a5 15.b5 if the sides take turns."""
    if len(hops) > 1 and all(one.colour != other.colour for one, other in pairwise(hops)):
        board = with_turn(board, hops[0].colour)
        return numbered(board, in_san(board, (hop.move for hop in hops)))
    return written(board, [WrittenStep(hop, False) for hop in hops])


def written(board: chess.Board, steps: Iterable[WrittenStep]) -> str:
    """One man's steps in a row are joined. A step that meets a man of theirs is a capture."""
    words: list[str] = []
    last, journey = None, ""
    for hop, takes in steps:
        takes = takes or is_capture(board, hop)
        goal = chess.square_name(hop.target) + (
            f"={_letter(hop.promotion)}" if hop.promotion else ""
        )
        onward = f"{'x' if takes else '-'}{goal}"
        if last == (hop.piece, hop.source):
            words[-1] = journey = journey + onward
        else:
            journey = _letter(hop.piece) + chess.square_name(hop.source) + onward
            hint = _hint(board, hop, takes)
            word = f"{_letter(hop.piece)}{hint}{'x' * takes}{goal}"
            is_unclear = hint is None or (words and _reads_as_answer(board, hop, word))
            words.append(str(hop) if hop.castling_rook else journey if is_unclear else word)
            journey = words[-1] if hop.piece == chess.PAWN else journey
        board = placed(board, hop.castling_rook, hop)
        last = None if hop.castling_rook else (hop.piece, hop.target)
    return ", ".join(words)


def _reads_as_answer(board: chess.Board, hop: Hop, word: str) -> bool:
    """A word that fits both sides is theirs if they are in check, or if our man is pinned."""
    ours, theirs = with_turn(board, hop.colour), with_turn(board, not hop.colour)
    try:
        read_move(theirs, word)
    except InputError as error:
        return not isinstance(error, IllegalMoveError) and theirs.is_check()
    return theirs.is_check() or (ours.is_pseudo_legal(hop.move) and not ours.is_legal(hop.move))


def _hint(board: chess.Board, hop: Hop, takes: bool) -> str | None:
    """The file or rank that tells the man from its fellows. None if it takes the whole square."""
    file, rank = chess.square_name(hop.source)[0], chess.square_name(hop.source)[1]
    if hop.piece == chess.PAWN:
        return file * takes
    fellows = board.pieces(hop.piece, hop.colour) - chess.SquareSet([hop.source])
    attackers = board.attackers(hop.colour, hop.target)
    if hop.source not in attackers:
        return "" if best_placed(board, fellows, hop.target, takes) is None else None
    rivals = "".join(map(chess.square_name, fellows & attackers))
    return next((hint for hint in (file, rank) if hint not in rivals), None) if rivals else ""


def _letter(piece: chess.PieceType) -> str:
    return chess.piece_symbol(piece).upper() * (piece != chess.PAWN)
