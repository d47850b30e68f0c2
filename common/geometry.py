"""Squares, lines and points of view. Chess knowledge is written once, for White."""

from collections.abc import Iterable

import chess
from chess import BB_SQUARES, Bitboard, Square

QUEENSIDE = chess.BB_FILE_A | chess.BB_FILE_B | chess.BB_FILE_C
KINGSIDE = chess.BB_FILE_F | chess.BB_FILE_G | chess.BB_FILE_H
CENTRE_FILES = chess.BB_FILE_C | chess.BB_FILE_D | chess.BB_FILE_E | chess.BB_FILE_F


def squares(names: str) -> Bitboard:
    return sum(BB_SQUARES[chess.parse_square(name)] for name in names.split())


def ahead(men: Bitboard) -> Bitboard:
    """The squares up the board from them."""
    men |= men << 8
    men |= men << 16
    return (men | men << 32) << 8 & chess.BB_ALL


def behind(men: Bitboard) -> Bitboard:
    men |= men >> 8
    men |= men >> 16
    return (men | men >> 32) >> 8


def beside(men: Bitboard) -> Bitboard:
    return chess.shift_left(men) | chess.shift_right(men)


def nearest(square: Square, targets: Bitboard) -> int:
    """In king's moves; 8 if there is no target."""
    return min((chess.square_distance(square, t) for t in chess.scan_forward(targets)), default=8)


def off_centre(square: Square) -> int:
    """Files and ranks away from the four centre squares, added up."""
    rank, file = divmod(square, 8)
    return max(3 - rank, rank - 4) + max(3 - file, file - 4)


def reach(piece: chess.PieceType, square: chess.Square, blockers: chess.Bitboard) -> chess.Bitboard:
    """The squares that a white man would attack from a square."""
    if piece == chess.PAWN:
        return chess.BB_PAWN_ATTACKS[chess.WHITE][square]
    if piece in (chess.KNIGHT, chess.KING):
        return (chess.BB_KING_ATTACKS if piece == chess.KING else chess.BB_KNIGHT_ATTACKS)[square]
    squares = 0
    if piece != chess.ROOK:
        squares |= chess.BB_DIAG_ATTACKS[square][chess.BB_DIAG_MASKS[square] & blockers]
    if piece != chess.BISHOP:
        squares |= chess.BB_RANK_ATTACKS[square][chess.BB_RANK_MASKS[square] & blockers]
        squares |= chess.BB_FILE_ATTACKS[square][chess.BB_FILE_MASKS[square] & blockers]
    return squares


def as_white(board: chess.Board, colour: chess.Color) -> chess.Board:
    """The board with `colour` playing White. Chess knowledge is written once, for White."""
    return board if colour == chess.WHITE else board.mirror()


def seen_by(colour: chess.Color, square: chess.Square) -> chess.Square:
    """A square on `as_white`'s board, or back again."""
    return square if colour == chess.WHITE else chess.square_mirror(square)


def after(board: chess.Board, moves: Iterable[chess.Move]) -> chess.Board:
    """A copy, with the moves played."""
    board = board.copy()
    for move in moves:
        board.push(move)
    return board


def with_turn(board: chess.Board, colour: chess.Color) -> chess.Board:
    """A copy, in which the other side has passed if it was to move."""
    board = board.copy(stack=False)
    if board.turn != colour:
        board.push(chess.Move.null())
        board.clear_stack()
    return board


def file_of(square: Square) -> Bitboard:
    return chess.BB_FILES[chess.square_file(square)]


def half_of(square: Square) -> Bitboard:
    """The files a to d, or e to h."""
    return QUEENSIDE | chess.BB_FILE_D if square % 8 < 4 else KINGSIDE | chess.BB_FILE_E


def shade_of(square: Square) -> Bitboard:
    """The squares of its colour."""
    return chess.BB_LIGHT_SQUARES if chess.BB_LIGHT_SQUARES >> square & 1 else chess.BB_DARK_SQUARES


def rank_for(colour: chess.Color, square: Square) -> int:
    """From 1 to 8, as that side counts."""
    return chess.square_rank(seen_by(colour, square)) + 1
