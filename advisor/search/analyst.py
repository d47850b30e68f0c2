"""The many short searches behind one answer.

Each gets a share of the time, counted in nodes so that the same question gets the same answer. The
clock ends a search only on a machine that is slow or busy.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace

import chess

from tabiya.advisor.search.guard import Decision, choose_move
from tabiya.common.geometry import after
from tabiya.engine import Engine, Limits, Line

#: A modest machine searches this many.
NODES_PER_SECOND = 1_000_000

#: A search may overrun its share of the time by this factor to get its nodes.
SLACK = 1.3

#: The share of a search that asks what one move is worth.
PROBE_SHARE = 0.008
FAR_GREATER = 3
#: In plies.
LONG_ENOUGH = 8


class Analyst:
    def __init__(self, engine: Engine, seconds: float, has_clock: bool = True) -> None:
        engine.clear()
        self._has_clock = has_clock
        self._engine, self.seconds = engine, seconds
        #: Each with the share of the time that it was searched for.
        self._known: dict[tuple[str, chess.Move], tuple[Line, float]] = {}
        self._found: dict[Hashable, tuple[Line, ...]] = {}

    def decide(
        self,
        board: chess.Board,
        candidates: Sequence[chess.Move],
        margin: int,
        share: float,
        allowed: Sequence[chess.Move] | None = None,
    ) -> Decision:
        """What it finds of a move stands for the rest of the answer, so that no part of that
        contradicts another."""
        limits = self._limits(share)
        seconds = limits.seconds or 0
        decision = choose_move(
            self._engine, board, candidates, seconds, margin, limits.nodes, allowed
        )
        for line in filter(None, (decision.best, decision.overruled, decision.line)):
            self._known[board.fen(), line.moves[0]] = line, share
        return decision

    def reconsider(
        self,
        board: chess.Board,
        decision: Decision,
        moves: Sequence[chess.Move],
        margin: int,
        share: float,
    ) -> Decision:
        """The best of some other moves is played in place of the chosen one if it is within the
        margin of the best of all, at the same depth."""
        limits = replace(self._limits(share), depth=max(decision.depth, 1))
        found = self._engine.search(board, limits, root_moves=moves)
        line = found.lines[0]
        line, _ = self._known.setdefault((board.fen(), line.moves[0]), (line, share))
        is_as_good = decision.best.score.centipawns - line.score.centipawns <= margin
        is_sure = found.depth >= decision.depth - 1 and decision.best.score.mate is None
        return Decision(line, found.depth, decision.best) if is_as_good and is_sure else decision

    def line_of(self, board: chess.Board, move: chess.Move, effort: float = 1) -> Line:
        """The best play after a legal move. It is searched again only for a far greater effort."""
        key, share = (board.fen(), move), PROBE_SHARE * effort
        if key not in self._known or self._known[key][1] * FAR_GREATER <= share:
            self._known[key] = self.lines(board, share, among=[move])[0], share
        return self._known[key][0]

    def extended(self, board: chess.Board, line: Line) -> Line:
        """Long enough to count material in: a line may be cut short during an exchange."""
        if line.score.mate is not None or len(line.moves) >= LONG_ENOUGH:
            return line
        return replace(line, moves=line.moves + self.lines(after(board, line.moves))[0].moves)

    def lines(
        self,
        board: chess.Board,
        share: float = PROBE_SHARE,
        count: int = 1,
        among: Sequence[chess.Move] | None = None,
    ) -> tuple[Line, ...]:
        """The best so many. No search is made twice."""
        if (key := (board.fen(), share, count, *(among or ()))) not in self._found:
            found = self._engine.search(board, self._limits(share), root_moves=among, lines=count)
            self._found[key] = found.lines
        return self._found[key]

    def _limits(self, share: float) -> Limits:
        seconds = self.seconds * share
        allowed = seconds * SLACK if self._has_clock else math.inf
        return Limits(nodes=math.ceil(seconds * NODES_PER_SECOND), seconds=allowed)
