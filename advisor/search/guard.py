"""Chooses the move. Cases or principles constrain the root, and a full-width search guards them.

Cases are tactically blind: a move that was right in a hundred similar positions may drop a piece
in this one. So their best move stands only if no other is better by more than a margin.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import chess

from tabiya.engine import Analysis, Limits, Line
from tabiya.engine.search import Bonuses

#: The share of the time that the full-width search gets. It has the larger tree.
GUARD_SHARE = 0.7


class Searcher(Protocol):
    """An engine, or something that stands before one to count or report its searches."""

    def search(
        self,
        board: chess.Board,
        limits: Limits,
        *,
        root_moves: Sequence[chess.Move] | None = None,
        lines: int = 1,
        bonuses: Bonuses | None = None,
    ) -> Analysis: ...


@dataclass(frozen=True)
class Decision:
    #: The line of the move to play.
    line: Line
    depth: int
    #: What the full-width search likes best.
    best: Line
    #: The best candidate's line, if the guard overruled it.
    overruled: Line | None = None


def choose_move(
    engine: Searcher,
    board: chess.Board,
    candidates: Sequence[chess.Move],
    seconds: float,
    margin: int,
    nodes: int | None = None,
    allowed: Sequence[chess.Move] | None = None,
) -> Decision:
    """Within the seconds, and within the nodes if they are given. There must be a legal move.

    Not even the guard looks beyond the `allowed` moves, where a table has ruled out the rest.
    """

    def nodes_for(share: float) -> int | None:
        return nodes and math.ceil(nodes * share)

    deadline = time.monotonic() + seconds
    share = GUARD_SHARE if candidates else 1
    limits = Limits(nodes=nodes_for(share), seconds=seconds * share)
    full = engine.search(board, limits, root_moves=allowed)
    left = max(deadline - time.monotonic(), seconds * (1 - GUARD_SHARE) / 2)
    limits = Limits(nodes=nodes_for(1 - GUARD_SHARE), seconds=left)
    return weigh(engine, board, full, candidates, margin, limits)


def weigh(
    engine: Searcher,
    board: chess.Board,
    full: Analysis,
    candidates: Sequence[chess.Move],
    margin: int,
    limits: Limits,
) -> Decision:
    """The best of the candidates against the move of a `full` search that is already made."""
    best = full.lines[0]
    if not candidates or best.moves[0] in candidates:
        return Decision(best, full.depth, best)

    # To the same depth if the limits allow, so that the two scores compare.
    limits = replace(limits, depth=max(full.depth, 1))
    constrained = engine.search(board, limits, root_moves=candidates)
    planned = constrained.lines[0]
    slower_mate = best.score.mate is not None and planned.score.centipawns < best.score.centipawns
    if best.score.centipawns - planned.score.centipawns > margin or slower_mate:
        return Decision(best, full.depth, best, overruled=planned)
    return Decision(planned, constrained.depth, best)
