"""The Elo difference that a match shows."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, pvariance

CONFIDENCE = 0.95


def elo(score: float) -> float:
    """The rating difference at which `score`, from 0 to 1, is expected."""
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def elo_interval(pair_scores: Sequence[float]) -> tuple[float, float, float]:
    """The low end, the estimate and the high end, from the mean score of each pair of games.

    The two games of an opening are not independent, so the pair is the unit. The interval is
    Wilson's, for as many coin flips as would have the variance that was seen: unlike the plain
    normal one it stays within bounds in a lopsided match.
    """
    score, variance = fmean(pair_scores), pvariance(pair_scores)
    flips = len(pair_scores) * (score * (1 - score) / variance if variance else 1)
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    centre = (score + z**2 / (2 * flips)) / (1 + z**2 / flips)
    spread = z * math.sqrt(score * (1 - score) / flips + z**2 / (4 * flips**2)) / (1 + z**2 / flips)
    return elo(centre - spread), elo(score), elo(centre + spread)
