"""The many short searches behind one answer.

Each gets a share of the time, counted in nodes so that the same question gets the same answer. The
clock ends a search only on a machine that is slow or busy.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import chess

from tabiya.advisor.search.guard import Decision, choose_move
from tabiya.engine import Engine, Limits, Line

#: A modest machine searches this many.
NODES_PER_SECOND = 1_000_000

#: A search may overrun its share of the time by this factor to get its nodes.
SLACK = 1.3

#: The share of a search that asks what one move is worth.
PROBE_SHARE = 0.008


class Analyst:
    def __init__(self, engine: Engine, seconds: float) -> None:
        engine.clear()
        self._engine, self._seconds = engine, seconds
        self._known: dict[tuple[str, chess.Move], Line] = {}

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
            self._known[board.fen(), line.moves[0]] = line
        return decision

    def reconsider(
        self, board: chess.Board, decision: Decision, move: chess.Move, margin: int, share: float
    ) -> Decision:
        """Another candidate is played in place of the chosen one if it is within the margin of
        the best, at the same depth."""
        limits = replace(self._limits(share), depth=max(decision.depth, 1))
        found = self._engine.search(board, limits, root_moves=[move])
        line = self._known.setdefault((board.fen(), move), found.lines[0])
        is_as_good = decision.best.score.centipawns - line.score.centipawns <= margin
        is_sure = found.depth >= decision.depth - 1 and decision.best.score.mate is None
        return Decision(line, found.depth, decision.best) if is_as_good and is_sure else decision

    def line_of(self, board: chess.Board, move: chess.Move, effort: float = 1) -> Line:
        """The best play after a legal move."""
        key = board.fen(), move
        if key not in self._known:
            self._known[key] = self.lines(board, PROBE_SHARE * effort, among=[move])[0]
        return self._known[key]

    def lines(
        self,
        board: chess.Board,
        share: float = PROBE_SHARE,
        count: int = 1,
        among: Sequence[chess.Move] | None = None,
    ) -> tuple[Line, ...]:
        """The best so many."""
        return self._engine.search(board, self._limits(share), root_moves=among, lines=count).lines

    def _limits(self, share: float) -> Limits:
        seconds = self._seconds * share
        return Limits(nodes=math.ceil(seconds * NODES_PER_SECOND), seconds=seconds * SLACK)
