"""What one move may spend, shared out among the searches that choose it."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace

import chess

from tabiya.advisor.search.guard import Searcher
from tabiya.engine import Analysis, Limits
from tabiya.engine.limits import allowed_seconds, planned_seconds
from tabiya.engine.search import Bonuses


class TimeBudget:
    """A `Searcher` that keeps count. A share is of the whole move's time and nodes, from now."""

    def __init__(self, engine: Searcher, limits: Limits) -> None:
        self._engine, self.limits = engine, limits
        self._started = time.monotonic()
        self._nodes_spent = 0
        #: Infinite if no clock is running.
        self.seconds = min(planned_seconds(limits), allowed_seconds(limits))

    def seconds_until(self, share: float) -> float:
        return share * self.seconds - self._elapsed()

    def until(self, share: float) -> Limits:
        """The limits of a search that ends when that share is spent."""
        nodes = self.limits.nodes
        return Limits(
            depth=self.limits.depth,
            nodes=nodes and max(math.ceil(share * nodes) - self._nodes_spent, 1),
            seconds=self.seconds_until(share),
        )

    def rest(self) -> "TimeBudget":
        """What is left, to be shared out anew. What that spends is counted here too."""
        return TimeBudget(self, self.until(1))

    def has_left(self, share: float) -> bool:
        """Whether less than that share is spent."""
        return self.seconds_until(share) > 0 and self.until(share).nodes != 1

    def first_search(
        self,
        board: chess.Board,
        share: float,
        root_moves: Sequence[chess.Move] | None,
        bonuses: Bonuses | None = None,
    ) -> Analysis:
        """On a clock the engine takes longer over a hard move, and the whole grows to match."""
        given = self.limits
        if given.clock is None:
            return self.search(board, self.until(share), root_moves=root_moves, bonuses=bonuses)
        limits = replace(
            self.until(share),
            seconds=share * allowed_seconds(given) - self._elapsed(),
            clock=share * given.clock,
            increment=share * given.increment,
            moves_to_go=given.moves_to_go,
        )
        found = self.search(board, limits, root_moves=root_moves, bonuses=bonuses)
        self.seconds = min(max(self.seconds, self._elapsed() / share), allowed_seconds(given))
        return found

    def search(
        self,
        board: chess.Board,
        limits: Limits,
        *,
        root_moves: Sequence[chess.Move] | None = None,
        lines: int = 1,
        bonuses: Bonuses | None = None,
    ) -> Analysis:
        found = self._engine.search(
            board, limits, root_moves=root_moves, lines=lines, bonuses=bonuses
        )
        self._nodes_spent += found.nodes
        return found

    def _elapsed(self) -> float:
        return time.monotonic() - self._started
