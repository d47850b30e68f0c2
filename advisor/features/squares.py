"""What the pawns make of squares and pieces. Each term has its one definition here."""

import chess

_CENTRE_FILES = chess.BB_FILE_C | chess.BB_FILE_D | chess.BB_FILE_E | chess.BB_FILE_F


def is_bad_bishop(board: chess.Board, square: chess.Square) -> bool:
    """Of a white bishop that stays behind two central pawns, fixed on its colour."""
    light = chess.BB_LIGHT_SQUARES >> square & 1
    shade = chess.BB_LIGHT_SQUARES if light else chess.BB_DARK_SQUARES
    fixed = chess.shift_down(board.pieces_mask(chess.PAWN, chess.BLACK))
    pawns = board.pieces_mask(chess.PAWN, chess.WHITE) & shade & _CENTRE_FILES
    centre = pawns & fixed & (chess.BB_FILE_D | chess.BB_FILE_E)
    return square < chess.A4 and bool(centre) and (pawns & fixed).bit_count() >= 2
