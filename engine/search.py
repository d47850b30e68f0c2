"""The search, as an object that remembers what it has seen."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

import chess

from tabiya.engine.analysis import Analysis, Line, Score
from tabiya.engine.checked import checked_fen, checked_uci, repeatable_history
from tabiya.engine.compiled import native
from tabiya.engine.limits import Limits, allowed_seconds, planned_seconds

if TYPE_CHECKING:
    from tabiya.engine._portable import _Report

MAX_HASH_MB = 65_536
MAX_THREADS = 256
MAX_BONUS = 1000

#: Gives the centipawns that some root moves are to rank higher by, or None while it cannot say.
Bonuses: TypeAlias = Callable[[], Mapping[chess.Move, int] | None]

_MAX_NODES = 2**63
# Python runs signal handlers only between waits, so this is how late Ctrl-C can be.
_WAIT_SECONDS = 0.02
_WAIT_SECONDS_FOR_BONUSES = 0.002


class Engine:
    """An alpha-beta search with its own transposition table of `hash_mb` megabytes.

    Later searches gain from earlier ones until `clear` is called. An engine runs one search at a
    time: a second caller waits. From a new or cleared engine with one thread, a search limited by
    depth or nodes always gives the same answer.
    """

    def __init__(self, hash_mb: int = 16, threads: int = 1) -> None:
        if not 1 <= hash_mb <= MAX_HASH_MB:
            raise ValueError(f"hash_mb must be from 1 to {MAX_HASH_MB}, not {hash_mb}")
        if not 1 <= threads <= MAX_THREADS:
            raise ValueError(f"threads must be from 1 to {MAX_THREADS}, not {threads}")
        self._searcher = native.Searcher(hash_mb, threads)
        self._busy = threading.Lock()

    def search(
        self,
        board: chess.Board,
        limits: Limits,
        *,
        root_moves: Sequence[chess.Move] | None = None,
        lines: int = 1,
        on_iteration: Callable[[Analysis], object] | None = None,
        bonuses: Bonuses | None = None,
    ) -> Analysis:
        """Finds the best `lines` moves among `root_moves`, or among all legal moves.

        The board's move stack counts toward repetitions. A draw that could be claimed now still
        gets a move. Other Python threads run meanwhile, and Ctrl-C interrupts. `on_iteration` is
        called in this thread as each depth is finished; of this engine it may call only `stop`.

        `bonuses` is called likewise: before the search, and again and again until it has an
        answer. From the next depth on, a move with a bonus is preferred unless another is better
        by more than that. Scores are reported without it, and it never outweighs a mate.

        Raises `ValueError` for an invalid position, Chess960 or another variant, an empty list of
        root moves, an illegal move, and a bonus that is not from 0 to `MAX_BONUS`.
        """
        fen = checked_fen(board)
        if lines < 1:
            raise ValueError(f"lines must be at least 1, not {lines}")
        if root_moves is None:
            moves = [move.uci() for move in board.legal_moves]
        elif not (moves := [checked_uci(board, move) for move in root_moves]):
            raise ValueError("the list of root moves is empty; pass None to search every move")
        if not moves:
            score = Score(-native.MATE, 0) if board.is_check() else Score(0)
            return Analysis((Line((), score),), depth=0, nodes=0, seconds=0.0)

        with self._busy:
            try:
                known = bonuses() if bonuses else {}
                self._searcher.start(
                    fen,
                    *repeatable_history(board),
                    moves,
                    min(lines, len(moves)),
                    min(limits.depth or native.MAX_DEPTH, native.MAX_DEPTH),
                    min(limits.nodes or _MAX_NODES, _MAX_NODES),
                    allowed_seconds(limits),
                    planned_seconds(limits),
                    on_iteration is not None,
                    _checked_bonuses(board, known or {}),
                )
                return self._follow(board, on_iteration, bonuses if known is None else None)
            finally:
                self._searcher.finish()

    def stop(self) -> None:
        """Makes the running search return its best so far. Does nothing if there is none."""
        self._searcher.stop()

    def clear(self) -> None:
        """Forgets every earlier search, as for a new game."""
        with self._busy:
            self._searcher.clear()

    def _follow(
        self,
        board: chess.Board,
        on_iteration: Callable[[Analysis], object] | None,
        awaited: Bonuses | None,
    ) -> Analysis:
        while True:
            patience = _WAIT_SECONDS_FOR_BONUSES if awaited else _WAIT_SECONDS
            iterations, result = self._searcher.news(patience)
            if on_iteration is not None:
                for report in iterations:
                    on_iteration(_analysis(report))
            if result is not None:
                return _analysis(result)
            if awaited and (known := awaited()) is not None:
                awaited = None
                if known:
                    self._searcher.favour(checked_fen(board), _checked_bonuses(board, known))


def _checked_bonuses(
    board: chess.Board, bonuses: Mapping[chess.Move, int]
) -> list[tuple[str, int]]:
    for bonus in bonuses.values():
        if not (isinstance(bonus, int) and 0 <= bonus <= MAX_BONUS):
            raise ValueError(f"a bonus must be a whole number from 0 to {MAX_BONUS}, not {bonus!r}")
    return [(checked_uci(board, move), bonus) for move, bonus in bonuses.items()]


def _analysis(report: _Report) -> Analysis:
    lines, depth, nodes, seconds, selective_depth, permille_full, counts_bonuses = report
    found = tuple(
        Line(tuple(map(chess.Move.from_uci, moves)), Score(centipawns, mate))
        for moves, centipawns, mate in lines
    )
    full = permille_full / 1000
    return Analysis(found, depth, nodes, seconds, selective_depth, full, counts_bonuses)
