"""What a move gives up that lasts, in the words of the point count."""

from collections.abc import Sequence

import chess

from tabiya.advisor.advice import Point
from tabiya.advisor.features.point_count import count_points, marks_of, with_article
from tabiya.common.english import listed, side

_LASTING = (
    "isolated_pawn",
    "backward_pawn",
    "doubled_pawn",
    "king_shelter",
    "king_attack",
    "passed_pawn",
    "outpost",
    "bishop_pair",
    "seventh_rank",
)


def concessions(
    board: chess.Board, played: Sequence[chess.Move], better: Sequence[chess.Move]
) -> str:
    """Such as "gives Black the bishop pair": what comes of the one line, and not of the other."""
    colour = board.turn
    after, *others = (_held_against(_at_rest(board, line), colour) for line in (played, better, ()))
    parts = []
    for number, words in enumerate((f"leaves {side(colour)} with", f"gives {side(not colour)}")):
        known = {mark for other in others for point in other[number] for mark in marks_of(point)}
        if new := [point for point in after[number] if marks_of(point) - known]:
            parts.append(f"{words} {listed(with_article(point) for point in new[:2])}")
    return " and ".join(parts)


def _held_against(board: chess.Board, colour: chess.Color) -> list[list[Point]]:
    """A side's weaknesses, and the other side's assets."""
    count = count_points(board)
    ours, theirs = count.of(colour), count.of(not colour)
    return [
        [p for p in points if p.name in _LASTING] for points in (ours.weaknesses, theirs.assets)
    ]


def _at_rest(board: chess.Board, moves: Sequence[chess.Move]) -> chess.Board:
    """After a move, the answer, and any captures that follow."""
    board = board.copy(stack=False)
    for ply, move in enumerate(moves):
        if ply >= 2 and not board.is_capture(move):
            break
        board.push(move)
    return board
