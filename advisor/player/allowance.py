"""What one move may spend, shared out among the searches that choose it."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

import chess

from tabiya.advisor.guard import Searcher
from tabiya.engine import Analysis, Limits
from tabiya.engine.limits import allowed_seconds, planned_seconds


class _BreakOff(Exception):  # noqa: N818 - It is no error.
    def __init__(self, found: Analysis) -> None:
        self.found = found


class Allowance:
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

    def rest(self) -> "Allowance":
        """What is left, to be shared out anew. What that spends is counted here too."""
        return Allowance(self, self.until(1))

    def has_left(self, share: float) -> bool:
        """Whether less than that share is spent."""
        return self.seconds_until(share) > 0 and self.until(share).nodes != 1

    def first_search(
        self, board: chess.Board, share: float, root_moves: Sequence[chess.Move] | None
    ) -> Analysis:
        """On a clock the engine takes longer over a hard move, and the whole grows to match."""
        given = self.limits
        if given.clock is None:
            return self.search(board, self.until(share), root_moves=root_moves)
        limits = replace(
            self.until(share),
            seconds=share * allowed_seconds(given) - self._elapsed(),
            clock=share * given.clock,
            increment=share * given.increment,
            moves_to_go=given.moves_to_go,
        )
        found = self.search(board, limits, root_moves=root_moves)
        self.seconds = min(max(self.seconds, self._elapsed() / share), allowed_seconds(given))
        return found

    def search_while(
        self,
        board: chess.Board,
        shares: tuple[float, float],
        root_moves: Sequence[chess.Move] | None,
        is_content: Callable[[Analysis], bool],
    ) -> Analysis:
        """Until the first share, and on to the second while each depth gives a welcome answer.

        It is one search, since a second would need half as long again to get back to the same
        depth. Where it breaks off depends on timing, so the engine's later answers may too.
        """

        def look(found: Analysis) -> None:
            is_due = found.nodes >= (early.nodes or math.inf) or self.seconds_until(shares[0]) <= 0
            if is_due and not is_content(found):
                raise _BreakOff(found)

        early, late = map(self.until, shares)
        try:
            return self.search(board, late, root_moves=root_moves, on_iteration=look)
        except _BreakOff as broken:
            self._nodes_spent += broken.found.nodes
            return broken.found

    def search(
        self,
        board: chess.Board,
        limits: Limits,
        *,
        root_moves: Sequence[chess.Move] | None = None,
        lines: int = 1,
        on_iteration: Callable[[Analysis], object] | None = None,
    ) -> Analysis:
        found = self._engine.search(
            board, limits, root_moves=root_moves, lines=lines, on_iteration=on_iteration
        )
        self._nodes_spent += found.nodes
        return found

    def _elapsed(self) -> float:
        return time.monotonic() - self._started
