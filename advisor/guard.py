"""Chooses the move. The cases constrain the root moves, and a full-width search guards them.

Cases are tactically blind: a move that was right in a hundred similar positions may drop a piece
in this one. So their best move stands only if no other is better by more than a margin.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

import chess

from tabiya.engine import Engine, Limits, Line

#: The share of the time that the full-width search gets. It has the larger tree.
GUARD_SHARE = 0.7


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
    engine: Engine,
    board: chess.Board,
    candidates: Sequence[chess.Move],
    seconds: float,
    margin: int,
    nodes: int | None = None,
) -> Decision:
    """Within the seconds, and within the nodes if they are given. There must be a legal move."""

    def nodes_for(share: float) -> int | None:
        return nodes and math.ceil(nodes * share)

    deadline = time.monotonic() + seconds
    share = GUARD_SHARE if candidates else 1
    full = engine.search(board, Limits(nodes=nodes_for(share), seconds=seconds * share))
    best = full.lines[0]
    if not candidates or best.moves[0] in candidates:
        return Decision(best, full.depth, best)

    # To the same depth if time allows, so that the two scores compare.
    left = max(deadline - time.monotonic(), seconds * (1 - GUARD_SHARE) / 2)
    limits = Limits(depth=max(full.depth, 1), nodes=nodes_for(1 - share), seconds=left)
    constrained = engine.search(board, limits, root_moves=candidates)
    planned = constrained.lines[0]
    slower_mate = best.score.mate is not None and planned.score.centipawns < best.score.centipawns
    if best.score.centipawns - planned.score.centipawns > margin or slower_mate:
        return Decision(best, full.depth, best, overruled=planned)
    return Decision(planned, constrained.depth, best)
