"""What several principles of this phase speak of."""

import chess
from chess import BB_SQUARES, Bitboard

from tabiya.advisor.principles.move_facts import MoveFacts
from tabiya.common.geometry import nearest, off_centre

EDGE = chess.BB_FILE_A | chess.BB_FILE_H | chess.BB_BACKRANKS


def centralises(m: MoveFacts) -> int:
    """By how much; a move along the edge, or onto it, gains nothing."""
    gain = 0 if m.taken else off_centre(m.start) - off_centre(m.end)
    return min(gain, 0) if m.target & EDGE else gain


def approached(m: MoveFacts, targets: Bitboard) -> Bitboard:
    """The nearest of them, if the king has come nearer to it than it was to any."""
    now = nearest(m.end, targets)
    if m.taken or now >= nearest(m.start, targets):
        return 0
    return next(
        BB_SQUARES[square]
        for square in chess.scan_forward(targets)
        if chess.square_distance(m.end, square) == now
    )


def weak_pawns(m: MoveFacts) -> Bitboard:
    return m.their_pawns & ~m.scene.their_pawn_attacks
