"""Board, evaluation and alpha-beta search. The engine knows nothing of cases."""

from tabiya.engine.analysis import Analysis, Line, Score
from tabiya.engine.limits import Limits
from tabiya.engine.search import Engine
from tabiya.engine.static import Feature, evaluate, exchange_gain, kpk_wins, perft, point_count

__all__ = [
    "Analysis",
    "Engine",
    "Feature",
    "Limits",
    "Line",
    "Score",
    "evaluate",
    "exchange_gain",
    "kpk_wins",
    "perft",
    "point_count",
]
