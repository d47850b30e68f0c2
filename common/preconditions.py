"""Facts about a position that made an action possible, and that another position must share."""

from enum import Enum
from typing import NamedTuple

import chess


class Need(Enum):
    """native/mining.cpp knows these by their order, so new ones go last."""

    #: The side has a piece of this type, elsewhere, that can get to the square some day.
    PIECE_FOR = "a {colour} {piece} that can go to {square}"
    PIECE_ON = "a {colour} {piece} on {square}"
    #: A pawn further back on the file, with no pawn between it and the square.
    PAWN_BEHIND = "a {colour} pawn with a clear file to {square}"
    PAWN_ON_OR_BEHIND = "a {colour} pawn on {square}, or with a clear file to it"
    NO_PAWN_ON = "no {colour} pawn on {square}"
    NO_PAWN_GUARD = "no {colour} pawn guarding {square}"
    CASTLING = "the right for {colour} to castle to {square}"


class Precondition(NamedTuple):
    need: Need
    colour: chess.Color
    square: chess.Square
    piece: chess.PieceType = chess.PAWN

    def __str__(self) -> str:
        return self.need.value.format(
            colour=chess.COLOR_NAMES[self.colour],
            piece=chess.piece_name(self.piece),
            square=chess.square_name(self.square),
        )

    def mirrored(self) -> "Precondition":
        return self._replace(colour=not self.colour, square=chess.square_mirror(self.square))

    def holds(self, board: chess.Board) -> bool:
        return bool(squares_meeting(board, self.need, self.colour, self.piece) >> self.square & 1)


def squares_meeting(
    board: chess.Board, need: Need, colour: chess.Color, piece: chess.PieceType
) -> chess.Bitboard:
    """Every square of which a need is true."""
    men = board.pieces_mask(piece, colour)
    forward = chess.shift_up if colour == chess.WHITE else chess.shift_down
    match need:
        case Need.PIECE_FOR:
            shades = chess.BB_LIGHT_SQUARES, chess.BB_DARK_SQUARES
            return sum(
                area & ~there if there.bit_count() == 1 else area
                for area in (shades if piece == chess.BISHOP else (chess.BB_ALL,))
                if (there := men & area)
            )
        case Need.PIECE_ON:
            return men
        case Need.PAWN_BEHIND | Need.PAWN_ON_OR_BEHIND:
            ahead = forward(men)
            while (further := ahead | forward(ahead & ~board.pawns)) != ahead:
                ahead = further
            return ahead if need == Need.PAWN_BEHIND else ahead | men
        case Need.NO_PAWN_ON:
            return chess.BB_ALL & ~men
        case Need.NO_PAWN_GUARD:
            return chess.BB_ALL & ~forward(chess.shift_left(men) | chess.shift_right(men))
        case Need.CASTLING:
            short = chess.BB_FILE_G * board.has_kingside_castling_rights(colour)
            return short | chess.BB_FILE_C * board.has_queenside_castling_rights(colour)


def pawn_behind(
    board: chess.Board, colour: chess.Color, square: chess.Square
) -> chess.Square | None:
    """Where the pawn stands that would reach a square by pushing, if no other pawn is between."""
    back = -8 if colour == chess.WHITE else 8
    for behind in range(square + back, -1 if back < 0 else 64, back):
        if board.pawns & chess.BB_SQUARES[behind]:
            return behind if board.color_at(behind) == colour else None
    return None
