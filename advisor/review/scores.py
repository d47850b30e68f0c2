"""What a score means for the result. A pawn matters in a level game, and hardly at a rook down."""

import math

import chess

from tabiya import engine
from tabiya.advisor.diagnosis.assessment import WINNING, standing_of
from tabiya.advisor.endings.catalogue import WinDrawLoss
from tabiya.advisor.principles.known_results import as_result
from tabiya.advisor.review.result import Worth
from tabiya.advisor.search.lines import for_the_other

#: A lead of this many centipawns makes a win e times as likely as a loss.
SCALE = 270

#: In centipawns: so far ahead that plans are moot.
DECIDED = 420
#: The share of a point that an inaccuracy throws away, a mistake, and a blunder.
INACCURACY, MISTAKE, BLUNDER = 0.055, 0.09, 0.22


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
