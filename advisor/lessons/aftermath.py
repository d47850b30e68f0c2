"""What a break has done to the pawns for good, in favour of the side that made it."""

from functools import lru_cache
from itertools import groupby

import chess

from tabiya.advisor.features.point_count import PAWN_POINTS, count_points, with_article
from tabiya.advisor.lessons.lesson import Annotation
from tabiya.advisor.lessons.survey import QuietMove
from tabiya.common.english import listed, side
from tabiya.common.geometry import beside, file_of

#: The change must come within so many plies, and last for so many.
SOON, LASTING = 12, 6


@lru_cache(maxsize=256)
def aftermath_of(move: QuietMove) -> Annotation | None:
    """On the position after the exchange. Only the files of the break and beside it count."""
    line, colour, file = move.game.line, move.board.turn, file_of(move.move.to_square)
    near = file | beside(file) | beside(beside(file))
    for ply in range(move.ply + 2, min(move.ply + SOON, len(line.boards) - LASTING)):
        is_over = line.victims[ply - 1] and not (
            line.takes_back(ply) or line.boards[ply].is_check()
        )
        if is_over and (move.board.pawns ^ line.boards[ply].pawns) & file:
            old, now, later = (
                _gains(line.boards[at], colour, near) for at in (move.ply, ply, ply + LASTING)
            )
            new = [gain for key, gain in now.items() if key in later and key not in old][:2]
            facts = [
                f"{side(owner)} has {listed(text for _, text in some)}"
                for owner, some in groupby(new, lambda gain: gain[0])
            ]
            if facts:
                return Annotation(ply, f"Now {', and '.join(facts)}.")
    return None


def _gains(
    board: chess.Board, colour: chess.Color, near: chess.Bitboard
) -> dict[str, tuple[chess.Color, str]]:
    """A side's assets and the other's weaknesses, each by its name and its files."""
    count = count_points(board)
    owned = (colour, count.of(colour).assets), (not colour, count.of(not colour).weaknesses)
    return {
        f"{point.name} {[square[0] for square in point.squares]}": (owner, with_article(point))
        for owner, points in owned
        for point in points
        if point.name in PAWN_POINTS
        and any(near >> chess.parse_square(square) & 1 for square in point.squares)
    }
