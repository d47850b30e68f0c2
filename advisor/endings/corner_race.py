"""The wrong bishop: whether Black's king gets to h8 against White's h-pawns and light bishop.

Once the king is on that square or next to it, nothing can drive it away, and it is a draw.
"""

from functools import lru_cache
from typing import NamedTuple

import chess
from chess import BB_KING_ATTACKS, BLACK, H8, WHITE, Bitboard, Square, square_distance

from tabiya.common.geometry import after, ahead, reach

#: So many moves of the king may bring it no nearer, besides those that take a pawn.
DETOURS = 1
#: So many times Black may leave his piece on offer, and bring his king nearer first.
WAITS = 1
#: In steps: a king that is so near the corner, and nearer than White's, holds it with a bishop.
NEAR = 5


def reaches_corner(board: chess.Board) -> bool:
    """By force, and with hardly a detour. Black must have no pawn.

    A piece of Black's only counts as being in the way. Where a pawn might take it, and so leave
    the h-file, nothing is certain.
    """
    ours = board.occupied_co[WHITE]
    king, runner = board.king(WHITE) or 0, board.king(BLACK) or 0
    bishops, barred = board.bishops & ours, board.occupied_co[BLACK] & ~board.kings
    exposed = chess.shift_left(ahead(board.pawns)) | chess.BB_H8
    if board.pawns & ~chess.BB_FILE_H or barred & exposed:
        return False
    race = _white_moves if board.turn == WHITE else _black_moves
    return race(_Race(1 << king, bishops, board.pawns, runner, barred, DETOURS))


def other_pawn_falls(board: chess.Board, waits: int = WAITS) -> bool:
    """With White to move: whatever he plays, Black's piece removes the one pawn that is not on
    the h-file, by taking it or by being taken by it, and Black then holds the corner."""
    moves = sorted(board.legal_moves, key=lambda move: not board.pawns >> move.from_square & 1)
    return all(not move.promotion and _falls(after(board, [move]), waits) for move in moves)


def _falls(board: chess.Board, waits: int) -> bool:
    if not (other := board.pawns & ~chess.BB_FILE_H):
        return reaches_corner(board)
    captures = list(board.generate_legal_captures(to_mask=other))
    for capture in captures:
        then = after(board, [capture])
        # The race takes no account of the capture of Black's piece.
        replies = then.generate_legal_captures() if reaches_corner(then) else then.legal_moves
        if all(_holds(after(then, [reply])) for reply in replies):
            return True
    return bool(captures and waits) and any(
        other_pawn_falls(after(board, [step]), waits - 1)
        for step in board.generate_legal_moves(board.kings)
        if square_distance(step.to_square, H8) < square_distance(step.from_square, H8)
    )


def _holds(board: chess.Board) -> bool:
    """With Black to move: he wins the race, or has a bishop that is sure to stop the pawn."""
    if board.queens | board.rooks:
        return False
    if reaches_corner(board):
        return True
    bishop = board.pieces_mask(chess.BISHOP, BLACK) & chess.BB_LIGHT_SQUARES
    if not bishop or board.is_check() or board.pawns not in (chess.BB_H2, chess.BB_H3, chess.BB_H4):
        return False
    white, black = (square_distance(board.king(colour) or 0, H8) for colour in chess.COLORS)
    is_ahead, is_early = black <= NEAR and black < white, board.pawns != chess.BB_H4
    wins_the_bishop = any(
        not board.is_attacked_by(WHITE, capture.to_square)
        for capture in board.generate_legal_captures(bishop, board.bishops)
    )
    return (is_ahead or is_early) if wins_the_bishop else is_ahead and (is_early or black < NEAR)


class _Race(NamedTuple):
    """White's men, Black's king, the squares that Black's piece takes up, and his detours left."""

    king: Bitboard
    bishops: Bitboard
    pawns: Bitboard
    runner: Square
    barred: Bitboard
    detours: int


@lru_cache(maxsize=1 << 16)
def _black_moves(race: _Race) -> bool:
    king, bishops, pawns, runner, barred, detours = race
    steps = square_distance(runner, H8)
    if pawns & chess.BB_H8:
        return steps == 1 and not king & BB_KING_ATTACKS[H8] and not barred
    if steps <= 1 or not pawns:
        return True
    closed = barred | chess.shift_up_left(pawns) | (king and BB_KING_ATTACKS[chess.lsb(king)])
    for bishop in chess.scan_forward(bishops):
        closed |= reach(chess.BISHOP, bishop, king | pawns)
    for to in chess.scan_reversed(BB_KING_ATTACKS[runner] & ~closed):
        left = detours - (square_distance(to, H8) - steps + 1) + (pawns >> to & 1)
        rest = ~(1 << to)
        if left >= 0 and _white_moves(_Race(king, bishops & rest, pawns & rest, to, barred, left)):
            return True
    return False


@lru_cache(maxsize=1 << 16)
def _white_moves(race: _Race) -> bool:
    king, bishops, pawns, runner, barred, detours = race
    steps = square_distance(runner, H8)
    if steps <= 1 or not pawns:
        return True
    if king and square_distance(chess.lsb(king), H8) > steps + detours + pawns.bit_count() + 1:
        king = 0  # It is too far behind ever to stand in the way.
    men = king | bishops | pawns | 1 << runner

    def holds(king: Bitboard, bishops: Bitboard, pawns: Bitboard) -> bool:
        return _black_moves(_Race(king, bishops, pawns, runner, barred, detours))

    for pawn in chess.scan_reversed(pawns):
        for to in (pawn + 8, pawn + 16)[: 1 + (pawn == chess.H2)]:
            if men >> to & 1:
                break
            if not holds(king, bishops, pawns ^ 1 << pawn | 1 << to):
                return False
    steps_of_king = king and BB_KING_ATTACKS[chess.lsb(king)] & ~men & ~BB_KING_ATTACKS[runner]
    return (
        holds(king, bishops, pawns)
        and all(holds(1 << to, bishops, pawns) for to in chess.scan_reversed(steps_of_king))
        and all(
            holds(king, bishops ^ 1 << bishop | 1 << to, pawns)
            for bishop in chess.scan_forward(bishops)
            for to in chess.scan_reversed(reach(chess.BISHOP, bishop, men) & ~men)
        )
    )
