"""Board, evaluation and alpha-beta search. The engine knows nothing of cases."""

from tabiya.engine.analysis import Analysis, Line, Score
from tabiya.engine.chances import Chances, chances
from tabiya.engine.limits import Limits
from tabiya.engine.search import Engine
from tabiya.engine.static import (
    Feature,
    evaluate,
    exchange_gain,
    kpk_wins,
    network_score,
    perft,
    point_count,
)

__all__ = [
    "Analysis",
    "Chances",
    "Engine",
    "Feature",
    "Limits",
    "Line",
    "Score",
    "chances",
    "evaluate",
    "exchange_gain",
    "kpk_wins",
    "network_score",
    "perft",
    "point_count",
]
