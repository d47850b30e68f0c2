"""The answer to one `go`: think, report, and send exactly one `bestmove`."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

import chess

from tabiya.advisor.defaults import DEFAULT_MARGIN
from tabiya.advisor.guard import choose_move
from tabiya.engine import Analysis, Engine, Limits
from tabiya.engine.limits import allowed_seconds, planned_seconds
from tabiya.frontends import uci_protocol as protocol
from tabiya.frontends.uci_counsel import Counsel, Counsellor

# Retrieval may take this share of a move's time, and never more than these seconds.
_COUNSEL_SHARE = 0.4
_LONGEST_COUNSEL = 2.0


class Thought:
    """Starts thinking at once, in a thread of its own. `started` is when the clock began to run."""

    def __init__(
        self,
        engine: Engine,
        counsellor: Counsellor | None,
        board: chess.Board,
        go: protocol.Go,
        lines: int,
        started: float,
        send: Callable[[str], None],
    ) -> None:
        self._engine = engine
        self._counsellor = counsellor
        self._board = board
        self._go = go
        self._lines = lines
        self._started = started
        self._send = send

        self.is_answered = False
        self._latest: Analysis | None = None
        self._nodes_before = 0
        self._pondering = go.ponder
        self._stopped = threading.Event()
        # Set by `stop` and `ponder_hit`, to end the present search or wait.
        self._interrupted = threading.Event()
        self._signalling = threading.Lock()
        self._thread = threading.Thread(target=self._answer, name="thought")
        self._thread.start()

    def stop(self) -> None:
        """Returns once the move is sent."""
        with self._signalling:
            self._stopped.set()
            self._interrupt()
        self._thread.join()

    def ponder_hit(self) -> None:
        """The opponent made the expected move: our clock starts now."""
        with self._signalling:
            if self._pondering:
                self._pondering = False
                self._started = time.monotonic()
                self._interrupt()

    def _interrupt(self) -> None:
        # A search that has yet to start misses this `stop`, but sees the flag after one iteration.
        self._interrupted.set()
        self._engine.stop()

    def _answer(self) -> None:
        answer = protocol.NO_MOVE
        try:
            analysis = self._think()
            self._report(analysis)
            answer = protocol.best_move(analysis.lines[0])
        finally:
            self.is_answered = True
            self._send(answer)

    def _think(self) -> Analysis:
        if self._go.ponder:
            # Pondering only fills the table, from which the real search gets back its depth.
            pondered = self._search_until_interrupted()
            with self._signalling:
                if self._stopped.is_set():
                    return pondered
                self._interrupted.clear()
                self._nodes_before = 0

        counsel = self._consult()
        if self._go.infinite:
            return self._search_until_interrupted()
        is_free_choice = self._go.root_moves is None and self._go.mate is None and self._lines == 1
        if counsel and counsel.candidates and is_free_choice:
            return self._search_under_guard(counsel.candidates)
        return self.search(self._board, self._limits_now(), root_moves=self._go.root_moves)

    def _limits_now(self) -> Limits:
        """The GUI's limits, less the time that has gone."""
        limits, gone = self._go.limits, time.monotonic() - self._started
        return replace(
            limits,
            seconds=None if limits.seconds is None else limits.seconds - gone,
            clock=None if limits.clock is None else limits.clock - gone,
        )

    def _seconds_to_spend(self) -> float:
        limits = self._limits_now()
        return min(planned_seconds(limits), allowed_seconds(limits))

    def _consult(self) -> Counsel | None:
        if self._counsellor is None or self._board.legal_moves.count() < 2:
            return None
        patience = min(_COUNSEL_SHARE * self._seconds_to_spend(), _LONGEST_COUNSEL)
        counsel = self._counsellor.consult(self._board, patience, self._stopped)
        for remark in counsel.remarks if counsel else ():
            self._send(protocol.info_string(remark))
        return counsel

    def _search_until_interrupted(self) -> Analysis:
        analysis = self.search(self._board, Limits(), root_moves=self._go.root_moves)
        self._interrupted.wait()  # Even a search that has found mate must wait to be asked.
        return analysis

    def _search_under_guard(self, candidates: Sequence[chess.Move]) -> Analysis:
        seconds = self._seconds_to_spend()
        engine = _WithinLimits(self, self._go.limits, time.monotonic() + seconds)
        verdict = choose_move(engine, self._board, candidates, seconds, DEFAULT_MARGIN)
        assert self._latest is not None
        if self._stopped.is_set():  # The candidates had no fair trial, so none may stand.
            return replace(self._latest, lines=(verdict.best,))

        played = self._board.san(verdict.line.moves[0])
        if verdict.overruled:
            refutation = self._board.variation_san(verdict.overruled.moves)
            remark = f"The search prefers {played} to the cases' choice, which meets {refutation}"
        else:
            remark = f"{played} comes from the cases, and the search finds it sound"
        self._send(protocol.info_string(remark))
        return replace(self._latest, lines=(verdict.line,), depth=verdict.depth)

    def search(
        self, board: chess.Board, limits: Limits, *, root_moves: Sequence[chess.Move] | None
    ) -> Analysis:
        """One search, reported as it goes. Its nodes and time count from the start of the move."""
        if self._stopped.is_set():
            limits = Limits(depth=1)
        found = self._engine.search(
            board, limits, root_moves=root_moves, lines=self._lines, on_iteration=self._on_iteration
        )
        self._latest = self._cumulative(found)
        self._nodes_before = self._latest.nodes
        return self._latest

    def _on_iteration(self, analysis: Analysis) -> None:
        self._report(self._cumulative(analysis))
        mate = analysis.lines[0].score.mate or 0
        if self._interrupted.is_set() or 0 < mate <= (self._go.mate or 0):
            self._engine.stop()

    def _cumulative(self, analysis: Analysis) -> Analysis:
        seconds = time.monotonic() - self._started
        return replace(analysis, nodes=self._nodes_before + analysis.nodes, seconds=seconds)

    def _report(self, analysis: Analysis) -> None:
        self._send("\n".join(protocol.info_lines(analysis)))


class _WithinLimits(Engine):
    """What the guard is given for an engine: its searches obey the GUI's limits and `stop` too."""

    def __init__(self, thought: Thought, outer: Limits, deadline: float) -> None:
        self._thought = thought
        self._outer = outer
        self._deadline = deadline

    def search(
        self,
        board: chess.Board,
        limits: Limits,
        *,
        root_moves: Sequence[chess.Move] | None = None,
        lines: int = 1,
        on_iteration: Callable[[Analysis], object] | None = None,
    ) -> Analysis:
        depths = [depth for depth in (limits.depth, self._outer.depth) if depth is not None]
        seconds = math.inf if limits.seconds is None else limits.seconds
        within = Limits(
            depth=min(depths, default=None),
            nodes=self._outer.nodes and (self._outer.nodes + 1) // 2,  # It searches twice.
            seconds=min(seconds, self._deadline - time.monotonic()),
        )
        return self._thought.search(board, within, root_moves=root_moves)
