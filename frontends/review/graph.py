"""The geometry of the evaluation graph, in percent of its width and height."""

from typing import NamedTuple

import chess

from tabiya.advisor.review.result import Review, Worth
from tabiya.advisor.review.scores import expected
from tabiya.frontends.review.phrases import all_moments

#: So many move numbers at most stand below it, at one of these intervals.
_TICKS, _INTERVALS = 9, (1, 2, 5, 10, 20, 50, 100)

#: Lines are drawn at these scores, in pawns.
_LEVELS = (3, 1, 0, -1, -3)

#: The curve is this much steeper than the share of the point, so that a small lead shows.
_STEEPNESS = 1.6

#: The curve keeps this far from the top and the bottom.
_INSET = 5


class Mark(NamedTuple):
    x: float
    y: float
    label: str


class Graph(NamedTuple):
    #: The curve, as an SVG list of points.
    points: str
    moments: list[Mark]
    ticks: list[Mark]
    levels: list[Mark]
    #: Where each chapter begins, and its width.
    bands: list[tuple[float, float]]


def graph_of(review: Review) -> Graph:
    """Large scores are squeezed, so that a decided game does not dwarf the rest."""
    plies, first = len(review.moves), chess.Board(review.fen).ply()

    def x(ply: int) -> float:
        return round(100 * ply / plies, 2)

    interval = next((each for each in _INTERVALS if plies / 2 / each <= _TICKS), _INTERVALS[-1])
    numbers = {ply: (first + ply + 1) // 2 for ply in range(1, plies + 1) if (first + ply) % 2}
    return Graph(
        points=" ".join(f"{x(ply)},{_y(score)}" for ply, score in enumerate(review.scores)),
        moments=[
            Mark(x(moment.plies[-1] + 1), _y(moment.after), str(count))
            for count, moment in enumerate(all_moments(review), 1)
        ],
        ticks=[Mark(x(ply), 100, str(n)) for ply, n in numbers.items() if n % interval == 0],
        levels=[Mark(0, _y(Worth(100 * n)), f"{n:+}" if n else "0") for n in _LEVELS],
        bands=[(x(chapter.start), x(chapter.end - chapter.start)) for chapter in review.chapters],
    )


def _y(score: Worth) -> float:
    return round(_INSET + (100 - 2 * _INSET) * (1 - expected(_STEEPNESS * score.centipawns)), 2)
