"""What a score means for the result. A pawn matters in a level game, and hardly at a rook down.

The result of an ending that tables or theory make certain outranks a search.
"""

import math
from collections.abc import Sequence

import chess

from tabiya import engine
from tabiya.advisor.diagnosis.assessment import WINNING, standing_of
from tabiya.advisor.endings.catalogue import WinDrawLoss
from tabiya.advisor.principles.known_results import as_result, known_result
from tabiya.advisor.principles.tablebases import Tables
from tabiya.advisor.review.result import Worth
from tabiya.advisor.search.lines import for_the_other
from tabiya.common.rules import drawn_by

#: A lead of this many centipawns makes a win e times as likely as a loss.
SCALE = 270

#: In centipawns: so far ahead that plans are moot.
DECIDED = 420
#: The share of a point that an inaccuracy throws away, a mistake, and a blunder.
INACCURACY, MISTAKE, BLUNDER = 0.055, 0.09, 0.22

POINTS: dict[WinDrawLoss, float] = {"win": 1, "draw": 0.5, "loss": 0}

_UNBOUNDED = 10**6
#: In centipawns: the least score that goes with a result, and the greatest.
_SCORES: dict[WinDrawLoss, tuple[int, int]] = {
    "win": (WINNING, _UNBOUNDED),
    "draw": (0, 0),
    "loss": (-_UNBOUNDED, -WINNING),
}


def expected(centipawns: float) -> float:
    """The share of the point."""
    return (1 + math.tanh(centipawns / SCALE / 2)) / 2


def thrown_away(better: engine.Score, played: engine.Score) -> float:
    """Nothing, if one side is winning either way."""
    if better.centipawns <= -WINNING or played.centipawns >= WINNING:
        return 0
    return expected(better.centipawns) - expected(played.centipawns)


def worth_of(score: engine.Score, colour: chess.Color, known: WinDrawLoss | None = None) -> Worth:
    """Of a score, and of a known result, from that colour's side."""
    whites = score if colour == chess.WHITE else for_the_other(score)
    return Worth(whites.centipawns, whites.mate, as_result(known, colour))


def lead(worth: Worth, colour: chess.Color) -> int:
    return worth.centipawns if colour == chess.WHITE else -worth.centipawns


def standing(worth: Worth, verb: str = "is") -> str:
    """For example "White is clearly better"."""
    if worth.result == "draw":
        return f"the position {verb} a draw"
    return standing_of(worth.centipawns, verb)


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
