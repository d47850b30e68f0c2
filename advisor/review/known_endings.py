"""The results of a game's endings that tables or theory make certain. They outrank a search."""

from collections.abc import Sequence

import chess

from tabiya import engine
from tabiya.advisor.diagnosis.assessment import WINNING
from tabiya.advisor.endings.catalogue import WinDrawLoss
from tabiya.advisor.principles.known_results import known_result
from tabiya.advisor.principles.tablebases import Tables
from tabiya.common.rules import drawn_by

POINTS: dict[WinDrawLoss, float] = {"win": 1, "draw": 0.5, "loss": 0}

_UNBOUNDED = 10**6
#: In centipawns: the least score that goes with a result, and the greatest.
_SCORES: dict[WinDrawLoss, tuple[int, int]] = {
    "win": (WINNING, _UNBOUNDED),
    "draw": (0, 0),
    "loss": (-_UNBOUNDED, -WINNING),
}


def results_of(boards: Sequence[chess.Board], tables: Tables | None) -> list[WinDrawLoss | None]:
    """Of each position of a game, for the side to move.

    A game that the rules end has that result, but only as the end of an ending that was known.
    """
    results = [known_result(board, tables) for board in boards]
    last = boards[-1]
    if any(results[-2:]) and (last.is_checkmate() or drawn_by(last)):
        results[-1] = "loss" if last.is_checkmate() else "draw"
    return results


def as_known(
    score: engine.Score,
    result: WinDrawLoss | None,
    at_least: WinDrawLoss | None = None,
    at_most: WinDrawLoss | None = None,
) -> engine.Score:
    """The nearest score that agrees with a result, or else with the bounds on it."""
    floor, ceiling = result or at_least or "loss", result or at_most or "win"
    centipawns = min(max(score.centipawns, _SCORES[floor][0]), _SCORES[ceiling][1])
    return score if centipawns == score.centipawns else engine.Score(centipawns)
