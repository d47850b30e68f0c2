"""The player, made ready at arm's length from a running clock.

Loading the advisor takes a second and building the case base many, so both go on beside the
conversation with the GUI. Until they are done, the search plays alone.
"""

import os
import random
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import chess

from tabiya.advisor.play.background import BackgroundJob
from tabiya.advisor.play.levels import FULL_STRENGTH, LEVELS
from tabiya.advisor.principles.tablebases import MOST_MEN, open_tables
from tabiya.advisor.search.guard import Searcher
from tabiya.casebase.store.location import File, locate
from tabiya.common.errors import TabiyaError
from tabiya.engine import Limits

if TYPE_CHECKING:
    from tabiya.advisor.play.intentions import Intention
    from tabiya.advisor.play.move_choice import Choice
    from tabiya.advisor.play.player import Player
    from tabiya.frontends.uci.protocol import Go
    from tabiya.frontends.uci.tables import TableResults

# So that a first build, on all cores, gives way to the search.
_NICENESS = 5
if sys.platform == "win32":
    _BACKGROUND_FLAGS = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
else:
    _BACKGROUND_FLAGS = 0
# `isready` waits until the advisor has been loading for this many seconds.
_LOADING_SECONDS = 4.0


def checked_tables(folders: str) -> str:
    """Raises `InputError` unless it is empty or has Syzygy tables."""
    if folders:
        open_tables(folders)
    return folders


class GamePlayer:
    """Never keeps a clock waiting. `tell` gets its notices, from any thread."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._level, self._seed, self._syzygy = FULL_STRENGTH, 0, ""
        self._has_apologised = False
        self._builder = _start_building()
        self._ready_by = time.monotonic() + (0 if self._builder else _LOADING_SECONDS)
        self._closing = False
        self.start_game()
        self._loading = BackgroundJob(self._load)

    def configure(self, level: int, seed: int, syzygy: str) -> None:
        """With a seed of 0, each game has its own."""
        self._level, self._seed, self._syzygy = LEVELS[level - 1], seed, syzygy

    def start_game(self) -> None:
        self._own_seed = random.getrandbits(31)
        #: By the position after the move that left it.
        self._intentions: dict[str, Intention | None] = {}

    def get_ready(self) -> None:
        """Waits a little for a case base that exists, and not at all for one being built."""
        self._loading.result(self._ready_by - time.monotonic())

    def choose(
        self, engine: Searcher, board: chess.Board, limits: Limits, stop: threading.Event
    ) -> "Choice | None":
        """None if the player is not there, or fails."""
        if (player := self._player()) is None:
            return None
        player.level, player.seed = self._level, self._seed or self._own_seed
        other = board.copy(stack=1)
        if other.move_stack:
            other.pop()
        try:
            turn = player.choose(engine, board, limits, self._intentions.get(other.fen()), stop)
        except Exception as error:  # Whatever went wrong, it should not forfeit the game.
            self._tell(f"The advisor failed ({error!r}): the search plays this move")
            return None
        other = board.copy(stack=False)
        other.push(turn.decision.line.moves[0])
        self._intentions[other.fen()] = turn.intention
        return turn

    def table_results(
        self, board: chess.Board, go: "Go", seconds: float, stop: threading.Event
    ) -> "TableResults | None":
        """None if no table is near, or their word comes too late. It needs no case base."""
        if board.occupied.bit_count() > MOST_MEN + 2:  # A move and its answer may be captures.
            return None
        board = board.copy()

        def probe() -> "TableResults":
            from tabiya.frontends.uci.tables import TableResults

            return TableResults(board, self._syzygy or None, go.root_moves)

        try:
            return BackgroundJob(probe).result(seconds, stop)
        except TabiyaError as error:
            self._tell(str(error))
            return None

    def remarks(self, board: chess.Board, seconds: float, stop: threading.Event) -> tuple[str, ...]:
        player = self._player()
        return player.remarks(board, seconds, stop) if player else ()

    def close(self) -> None:
        """A case base that was still being built is left unbuilt, not broken."""
        self._closing = True
        if self._builder:
            self._builder.kill()
            self._builder.wait()

    def _player(self) -> "Player | None":
        if not self._loading.is_done and not self._has_apologised:
            self._has_apologised = True
            self._tell("The case base is not ready yet: the search plays until it is")
        return self._loading.result(0)

    def _load(self) -> "Player | None":
        from tabiya.advisor.advisor import Advisor
        from tabiya.advisor.play.player import Player
        from tabiya.advisor.settings import Settings

        if self._builder:
            self._builder.wait()  # If it failed, opening the case base fails too, and says why.
        if self._closing:
            return None
        advisor = Advisor()
        player = Player(lambda board: advisor.consult(board, Settings(syzygy=self._syzygy or None)))
        try:
            player.warm_up()
        except Exception as error:
            self._tell(f"The advisor cannot be used ({error}): the search plays alone")
            return None
        return player


def _start_building() -> "subprocess.Popen[bytes] | None":
    """In a process of its own, which cannot hold up this one's threads and can be ended."""
    with suppress(TabiyaError, OSError):
        location = locate(None)
        if isinstance(location, File) and not location.has_content():
            return _in_background([sys.executable, "-P", "-m", "tabiya", "cases", "init"])
    return None


def _in_background(command: list[str]) -> "subprocess.Popen[bytes]":
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, creationflags=_BACKGROUND_FLAGS
    )
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, _NICENESS)
    return process
