"""Facts about a position that made an action possible, and that another position must share."""

from enum import Enum
from typing import NamedTuple

import chess


class Need(Enum):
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

    def holds(self, board: chess.Board) -> bool:
        men = board.pieces_mask(self.piece, self.colour)
        here = chess.BB_SQUARES[self.square]
        match self.need:
            case Need.PIECE_FOR:
                if self.piece == chess.BISHOP:
                    light = here & chess.BB_LIGHT_SQUARES
                    men &= chess.BB_LIGHT_SQUARES if light else chess.BB_DARK_SQUARES
                return bool(men & ~here)
            case Need.PIECE_ON:
                return bool(men & here)
            case Need.PAWN_BEHIND:
                return pawn_behind(board, self.colour, self.square) is not None
            case Need.PAWN_ON_OR_BEHIND:
                return bool(men & here) or pawn_behind(board, self.colour, self.square) is not None
            case Need.NO_PAWN_ON:
                return not men & here
            case Need.NO_PAWN_GUARD:
                return not men & chess.BB_PAWN_ATTACKS[not self.colour][self.square]
            case Need.CASTLING:
                if chess.square_file(self.square) == chess.FILE_G:
                    return board.has_kingside_castling_rights(self.colour)
                return board.has_queenside_castling_rights(self.colour)


def pawn_behind(
    board: chess.Board, colour: chess.Color, square: chess.Square
) -> chess.Square | None:
    """Where the pawn stands that would reach a square by pushing, if no other pawn is between."""
    back = -8 if colour == chess.WHITE else 8
    for behind in range(square + back, -1 if back < 0 else 64, back):
        if board.pawns & chess.BB_SQUARES[behind]:
            return behind if board.color_at(behind) == colour else None
    return None
