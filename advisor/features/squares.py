"""What the pawns make of squares, files and pieces. Each term has its one definition here.

Where the engine's point count has the same term, a test holds the two equal.
"""

import chess
from chess import BLACK, WHITE, BaseBoard, Bitboard, Color, Square

from tabiya.common.geometry import CENTRE_FILES, ahead, behind, beside, file_of, half_of, shade_of
from tabiya.common.material import pieces_of

#: After this move, a piece on its first square has probably come back there.
DEVELOPING = 20

_OUTPOST_RANKS = chess.BB_RANK_4 | chess.BB_RANK_5 | chess.BB_RANK_6


def passed(pawns: Bitboard, their_pawns: Bitboard) -> Bitboard:
    """White's pawns that no pawn can block or take on their way."""
    return pawns & ~behind(their_pawns | beside(their_pawns) | pawns)


def their_passed(pawns: Bitboard, their_pawns: Bitboard) -> Bitboard:
    """The same for Black."""
    flip = chess.flip_vertical
    return flip(passed(flip(their_pawns), flip(pawns)))


def holes(pawns: Bitboard, their_pawns: Bitboard) -> Bitboard:
    """The squares from White's fourth rank to his sixth that no black pawn can ever attack."""
    return _OUTPOST_RANKS & ~behind(beside(their_pawns))


def outposts(pawns: Bitboard, their_pawns: Bitboard) -> Bitboard:
    """The holes that a white pawn guards."""
    return holes(pawns, their_pawns) & beside(pawns << 8)


def passed_pawns(board: BaseBoard, colour: Color) -> Bitboard:
    return _seen_by(colour, passed(*_pawns(board, colour)))


def holes_for(board: BaseBoard, colour: Color) -> Bitboard:
    return _seen_by(colour, holes(*_pawns(board, colour)))


def outposts_for(board: BaseBoard, colour: Color) -> Bitboard:
    return _seen_by(colour, outposts(*_pawns(board, colour)))


def isolated_pawns(board: BaseBoard, colour: Color) -> Bitboard:
    pawns = board.pieces_mask(chess.PAWN, colour)
    return pawns & ~beside(pawns | ahead(pawns) | behind(pawns))


def backward_pawns(board: BaseBoard, colour: Color) -> Bitboard:
    """Their neighbours have all gone on, and a pawn guards the square in front of them."""
    pawns, theirs = _pawns(board, colour)
    unsupported = pawns & ~beside(pawns | ahead(pawns))
    return _seen_by(colour, unsupported & beside(theirs >> 16)) & ~isolated_pawns(board, colour)


def weak_pawns(board: BaseBoard, colour: Color) -> Bitboard:
    return isolated_pawns(board, colour) | backward_pawns(board, colour)


def pawn_cover(board: BaseBoard, colour: Color) -> Bitboard:
    """The squares that a side's pawns attack."""
    return _seen_by(colour, beside(_pawns(board, colour)[0] << 8))


def is_open(board: BaseBoard, square: Square) -> bool:
    """Of its file."""
    return not board.pawns & file_of(square)


def is_open_to(board: BaseBoard, colour: Color, square: Square) -> bool:
    """Whether its file is open or half-open for a side."""
    return not board.pieces_mask(chess.PAWN, colour) & file_of(square)


def wing_pawns(board: BaseBoard, colour: Color, square: Square) -> tuple[int, int]:
    """The number of a side's pawns, and of the other's, on a square's half of the board."""
    ours, theirs = (pawns & half_of(square) for pawns in _pawns(board, colour))
    return ours.bit_count(), theirs.bit_count()


def is_bad_bishop(board: BaseBoard, square: Square) -> bool:
    """Of a bishop that stays behind two central pawns, fixed on its colour."""
    colour = bool(board.color_at(square))
    pawns, theirs = _pawns(board, colour)
    fixed = pawns & theirs >> 8 & CENTRE_FILES & _seen_by(colour, shade_of(square))
    is_behind = _seen_by(colour, 1 << square) < chess.BB_A4
    return (
        is_behind and fixed.bit_count() >= 2 and bool(fixed & (chess.BB_FILE_D | chess.BB_FILE_E))
    )


def scope(board: BaseBoard, square: Square) -> int:
    """The number of squares that a piece can go to without a pawn taking it."""
    colour = bool(board.color_at(square))
    barred = board.occupied_co[colour] | pawn_cover(board, not colour)
    return (board.attacks_mask(square) & ~barred).bit_count()


def king_attackers(board: BaseBoard, colour: Color) -> Bitboard:
    """A side's pieces that reach the squares round the other king."""
    zone = chess.BB_KING_ATTACKS[board.king(not colour) or 0]
    pieces = chess.scan_forward(pieces_of(board, colour))
    return sum(1 << piece for piece in pieces if board.attacks_mask(piece) & zone)


def undeveloped(board: BaseBoard, colour: Color) -> Bitboard:
    """Knights and bishops that stand where they began."""
    knights, bishops = chess.BB_B1 | chess.BB_G1, chess.BB_C1 | chess.BB_F1
    home = board.knights & _seen_by(colour, knights) | board.bishops & _seen_by(colour, bishops)
    return home & board.occupied_co[colour]


def yet_to_develop(board: chess.Board, colour: Color) -> Bitboard:
    """The `undeveloped` pieces, less those that must have come back or probably have."""
    has_castled = board.kings & _seen_by(colour, chess.BB_G1 | chess.BB_H1)
    returned = _seen_by(colour, chess.BB_F1) if has_castled else 0
    return undeveloped(board, colour) & ~returned if board.fullmove_number <= DEVELOPING else 0


def _pawns(board: BaseBoard, colour: Color) -> tuple[Bitboard, Bitboard]:
    """A side's and the other's, as if it were White."""
    white, black = board.pieces_mask(chess.PAWN, WHITE), board.pieces_mask(chess.PAWN, BLACK)
    return (white, black) if colour else (chess.flip_vertical(black), chess.flip_vertical(white))


def _seen_by(colour: Color, squares: Bitboard) -> Bitboard:
    return squares if colour else chess.flip_vertical(squares)
