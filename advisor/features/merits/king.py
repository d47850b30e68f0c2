"""The merits of a king's move."""

from collections.abc import Iterator

import chess

from tabiya.advisor.features.merits.merit import Merit, MoveMade
from tabiya.common.geometry import file_of, nearest, off_centre, rank_for, reach
from tabiya.common.material import value_on
from tabiya.common.notation import man_on

#: In pawns: against pieces that are worth no more than this, the king is a fighting piece.
#: Against half of that, he may also advance from a check or against a queen, or hunt pawns.
FEW_PIECES = 19


def king_merits(m: MoveMade) -> Iterator[Merit]:
    board = m.after
    if m.before.is_castling(m.move):
        yield Merit(
            "king_safety",
            44,
            m.here,
            "takes the king out of the centre and brings a rook into play",
        )
        return
    pieces = sum(value_on(board, square) for square in chess.scan_forward(m.theirs & ~board.pawns))
    is_hunted = m.before.is_check() or board.queens
    if pieces <= (FEW_PIECES // 2 if is_hunted else FEW_PIECES):
        pawns = 0 if board.queens & m.ours or m.before.is_check() else board.pawns & m.theirs
        if off_centre(m.target) < off_centre(m.source):
            yield Merit("king_activity", 44, m.here, "brings the king toward the centre")
        elif pieces <= FEW_PIECES // 2 and nearest(m.target, pawns) < nearest(m.source, pawns):
            yield Merit("king_activity", 44, m.here, "brings the king nearer to the enemy pawns")
        elif m.rank > rank_for(m.colour, m.source):
            yield Merit("king_activity", 36, m.here, "brings the king up the board")
    facing = _in_line(m.before, m.source, m.colour)
    if facing and not _in_line(board, m.target, m.colour) and not m.before.is_check():
        does = f"takes the king off the line of the {man_on(board, chess.lsb(facing))}"
        yield Merit("king_safety", 35, m.here | facing, does)
    elif rooks := _behind_a_pawn(m):
        does = f"takes the king off the file of the {man_on(board, chess.lsb(rooks))}"
        yield Merit("king_safety", 27, m.here | rooks, does)
    elif board.queens & m.theirs and off_centre(m.target) > off_centre(m.source) and m.rank <= 2:
        yield Merit("king_safety", 21, m.here, "tucks the king further away from the centre")


def _behind_a_pawn(m: MoveMade) -> chess.Bitboard:
    """Their rooks that only a pawn kept from the king, on the file that he leaves."""
    file = file_of(m.source) * (not file_of(m.source) & m.here and not m.before.is_check())
    rooks = chess.scan_forward(file & m.theirs & m.after.rooks)
    return sum(
        1 << s for s in rooks if (chess.between(s, m.source) & m.after.occupied).bit_count() == 1
    )


def _in_line(board: chess.Board, king: chess.Square, colour: chess.Color) -> chess.Bitboard:
    """The enemy pieces that have at most one man between them and the king, and that no pawn."""
    straight = reach(chess.ROOK, king, board.pawns) & (board.rooks | board.queens)
    diagonal = reach(chess.BISHOP, king, board.pawns) & (board.bishops | board.queens)
    pieces = chess.scan_forward((straight | diagonal) & board.occupied_co[not colour])
    return sum(1 << s for s in pieces if (chess.between(king, s) & board.occupied).bit_count() <= 1)
