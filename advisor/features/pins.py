"""Two men in line with a bishop, a rook or a queen."""

from collections.abc import Iterator
from typing import NamedTuple

import chess

from tabiya.common.geometry import reach
from tabiya.common.material import value_on


class Alignment(NamedTuple):
    attacker: chess.Square
    front: chess.Square
    behind: chess.Square


def alignments(board: chess.BaseBoard, attacker: chess.Square) -> Iterator[Alignment]:
    """Each enemy man that a piece attacks, with the enemy man that stands behind it."""
    piece = board.piece_type_at(attacker)
    if piece in (chess.BISHOP, chess.ROOK, chess.QUEEN):
        theirs = board.occupied_co[not board.color_at(attacker)]
        attacks = board.attacks_mask(attacker)
        for front in chess.scan_forward(attacks & theirs):
            if hidden := reach(piece, attacker, board.occupied ^ 1 << front) & ~attacks & theirs:
                yield Alignment(attacker, front, chess.lsb(hidden))


def is_pin(board: chess.BaseBoard, line: Alignment) -> bool:
    """The man in front shields the king, or a dearer man that would be lost."""
    attacker, front, behind = (value_on(board, square) for square in line)
    if board.kings >> line.behind & 1:
        return True
    is_loose = not board.is_attacked_by(bool(board.color_at(line.behind)), line.behind)
    return 0 < front < behind and (attacker < behind or is_loose)


def pins_by(board: chess.BaseBoard, colour: chess.Color) -> list[Alignment]:
    pieces = chess.scan_forward(board.occupied_co[colour] & ~board.pawns)
    return [line for piece in pieces for line in alignments(board, piece) if is_pin(board, line)]
