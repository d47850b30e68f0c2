"""The answer to one `go`: think, report, and send exactly one `bestmove`."""

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import chess

from tabiya.engine import Analysis, Engine, Limits
from tabiya.engine.limits import allowed_seconds, planned_seconds
from tabiya.engine.search import Bonuses
from tabiya.frontends.uci import protocol
from tabiya.frontends.uci.advisor import GamePlayer

if TYPE_CHECKING:
    from tabiya.frontends.uci.tables import TableResults

SOURCES = {
    "cases": "the cases",
    "principles": "the principles",
    "bitbase": "the tables",
    "search": "the search",
}

# When the GUI only analyses, the plan may take this share of the time, and at most these seconds.
# So may the tables.
_REMARKS_SHARE = 0.4
_LONGEST_WAIT = 2.0


class Thinking:
    """Starts thinking at once, in a thread of its own. `started` is when the clock began to run."""

    def __init__(
        self,
        engine: Engine,
        game_player: GamePlayer | None,
        board: chess.Board,
        go: protocol.Go,
        lines: int,
        shows_chances: bool,
        started: float,
        send: Callable[[str], None],
    ) -> None:
        self._engine = engine
        self._game_player = game_player
        self._board = board
        self._go = go
        self._lines = lines
        self._shows_chances = shows_chances
        self._started = started
        self._send = send

        self.is_answered = False
        self._latest: Analysis | None = None
        self._tables: TableResults | None = None
        self._nodes_before = self._deepest = 0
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
            analysis = self._by_the_tables(self._think())
            self._report(analysis)
            answer = protocol.best_move(analysis.lines[0])
        finally:
            self.is_answered = True
            self._send(answer)

    def _think(self) -> Analysis:
        if self._game_player:
            self._tables = self._game_player.table_results(
                self._board, self._go, self._patience(), self._stopped
            )
        if self._go.ponder:
            # Pondering only fills the table, from which the real search gets back its depth.
            pondered = self._search_until_interrupted()
            with self._signalling:
                if self._stopped.is_set():
                    return pondered
                self._interrupted.clear()
                self._latest, self._deepest = None, 0

        go = self._go
        is_free_choice = not (go.infinite or go.root_moves or go.mate or self._lines > 1)
        if self._game_player and any(self._board.legal_moves):
            if is_free_choice and (advised := self._advised(self._game_player)):
                return advised
            if not is_free_choice:
                self._tell(self._game_player.remarks(self._board, self._patience(), self._stopped))
        if go.infinite:
            return self._search_until_interrupted()
        return self._bare_search(self._limits_now())

    def _limits_now(self) -> Limits:
        """The GUI's limits, less the time that has gone."""
        limits, gone = self._go.limits, time.monotonic() - self._started
        return replace(
            limits,
            seconds=None if limits.seconds is None else limits.seconds - gone,
            clock=None if limits.clock is None else limits.clock - gone,
        )

    def _patience(self) -> float:
        limits = self._limits_now()
        seconds = min(planned_seconds(limits), allowed_seconds(limits))
        return min(_REMARKS_SHARE * seconds, _LONGEST_WAIT)

    def _by_the_tables(self, analysis: Analysis) -> Analysis:
        return self._tables.applied_to(analysis) if self._tables else analysis

    def _advised(self, game_player: GamePlayer) -> Analysis | None:
        turn = game_player.choose(self, self._board, self._limits_now(), self._stopped)
        if turn is None:
            return None
        assert self._latest is not None
        move = turn.move
        self._tell(
            [*turn.remarks, f"{move.san} comes from {SOURCES[move.source]}. {move.reason}".strip()]
        )
        return replace(self._latest, lines=(turn.decision.line,), depth=turn.decision.depth)

    def _tell(self, remarks: Iterable[str]) -> None:
        for remark in remarks:
            self._send(protocol.info_string(remark))

    def _bare_search(self, limits: Limits) -> Analysis:
        moves: Sequence[chess.Move] | None = self._go.root_moves
        if self._tables:
            moves = self._tables.root_moves(self._lines, seeks_mate=bool(self._go.mate))
        return self.search(self._board, limits, root_moves=moves, lines=self._lines)

    def _search_until_interrupted(self) -> Analysis:
        analysis = self._bare_search(Limits())
        self._interrupted.wait()  # Even a search that has found mate must wait to be asked.
        return analysis

    def search(
        self,
        board: chess.Board,
        limits: Limits,
        *,
        root_moves: Sequence[chess.Move] | None = None,
        lines: int = 1,
        bonuses: Bonuses | None = None,
    ) -> Analysis:
        """One search, reported as it goes. Its nodes and time count from the start of the move."""
        if self._stopped.is_set():
            limits = Limits(depth=1)

        def listener(analysis: Analysis) -> None:
            self._latest = self._cumulative(analysis)
            if board is self._board:
                self._on_iteration(self._latest)
            if self._interrupted.is_set():
                self._engine.stop()

        self._nodes_before = self._latest.nodes if self._latest else 0
        found = self._engine.search(
            board,
            limits,
            root_moves=root_moves,
            lines=lines,
            on_iteration=listener,
            bonuses=bonuses,
        )
        self._latest = self._cumulative(found)
        return self._latest

    def _on_iteration(self, analysis: Analysis) -> None:
        # The player searches several times, and only what goes deeper is news.
        if analysis.depth > self._deepest:
            self._deepest = analysis.depth
            self._report(self._by_the_tables(analysis))
        if 0 < (analysis.lines[0].score.mate or 0) <= (self._go.mate or 0):
            self._engine.stop()

    def _cumulative(self, analysis: Analysis) -> Analysis:
        seconds = time.monotonic() - self._started
        return replace(analysis, nodes=self._nodes_before + analysis.nodes, seconds=seconds)

    def _report(self, analysis: Analysis) -> None:
        self._send("\n".join(protocol.info_lines(analysis, self._board, self._shows_chances)))
