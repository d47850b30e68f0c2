"""Tabiya as a UCI engine: the loop that takes a GUI's commands.

This thread only reads and dispatches. Each `go` is answered by a thread of its own, so that
`isready`, `stop` and `quit` are always heard.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

import chess

from tabiya.engine import Engine
from tabiya.frontends.uci import protocol
from tabiya.frontends.uci.advisor import GamePlayer, checked_tables
from tabiya.frontends.uci.go import Thinking


class Session:
    """The state of one conversation with a GUI. `send` may be called from any thread."""

    def __init__(self, send: Callable[[str], None]) -> None:
        self._send = send
        self._options = {option: option.default for option in protocol.OPTIONS}
        # None after a bad `position`: no move is better than a move for some other position.
        self._board: chess.Board | None = chess.Board()
        self._engine_size = (protocol.HASH.default, protocol.THREADS.default)
        self._engine = Engine(*self._engine_size)
        self._new_game = False
        self._syzygy = ""
        self._line = ""
        self._game_player: GamePlayer | None = None
        self._thought: Thinking | None = None
        self._commands: dict[str, Callable[[Sequence[str]], None]] = {
            "uci": self._introduce,
            "isready": self._get_ready,
            "setoption": self._set_option,
            "ucinewgame": self._start_game,
            "position": self._set_position,
            "go": self._go,
            "stop": self._stop,
            "ponderhit": self._ponder_hit,
        }

    def run(self, lines: Iterable[str]) -> None:
        """Obeys commands until `quit` or the end of the input."""
        try:
            for line in lines:
                # UCI asks that unknown words before a command be passed over.
                self._line, words = line, line.split()
                while words and words[0] not in self._commands and words[0] != "quit":
                    del words[0]
                if words[:1] == ["quit"]:
                    break
                if words:
                    self._obey(words[0], words[1:])
        finally:
            self._stop(())
            if self._game_player:
                self._game_player.close()

    def _obey(self, command: str, words: Sequence[str]) -> None:
        try:
            self._commands[command](words)
        except ValueError as error:
            self._tell(str(error))
            if command == "go":  # Every `go` gets its one answer.
                self._send(protocol.NO_MOVE)

    def _tell(self, text: str) -> None:
        self._send(protocol.info_string(text))

    def _introduce(self, _: Sequence[str]) -> None:
        self._send(f"id name Tabiya {version('tabiya')}")
        self._send("id author the Tabiya project")
        for option in protocol.OPTIONS:
            self._send(option.declaration())
        self._send(protocol.SYZYGY_PATH.declaration())
        self._send("uciok")

    def _get_ready(self, _: Sequence[str]) -> None:
        if self._thought is None or self._thought.is_answered:
            self._catch_up()
            if self._game_player:
                self._game_player.get_ready()
        self._send("readyok")

    def _set_option(self, _: Sequence[str]) -> None:
        option, text = protocol.read_option(self._line)
        if isinstance(option, protocol.Option):
            self._options[option] = option.read(text)
        else:
            self._syzygy = checked_tables(option.read(text))

    def _start_game(self, _: Sequence[str]) -> None:
        self._new_game = True

    def _set_position(self, words: Sequence[str]) -> None:
        self._board = None
        self._board = protocol.read_position(words)

    def _go(self, words: Sequence[str]) -> None:
        started = time.monotonic()
        self._stop(())
        self._catch_up()
        if self._board is None:
            raise ValueError("there is no valid position to search")
        go = protocol.read_go(words, self._board, self._options[protocol.MOVE_OVERHEAD])
        shown = self._options[protocol.MULTI_PV], bool(self._options[protocol.SHOW_WDL])
        self._thought = Thinking(
            self._engine, self._game_player, self._board.copy(), go, *shown, started, self._send
        )

    def _stop(self, _: Sequence[str]) -> None:
        if self._thought:
            self._thought.stop()
            self._thought = None

    def _ponder_hit(self, _: Sequence[str]) -> None:
        if self._thought:
            self._thought.ponder_hit()

    def _catch_up(self) -> None:
        """Puts options and `ucinewgame` into effect, which waits until no search is running."""
        size = (self._options[protocol.HASH], self._options[protocol.THREADS])
        if size != self._engine_size:
            self._resize(size)
        elif self._new_game:
            self._engine.clear()
        if self._game_player and self._new_game:
            self._game_player.start_game()
        self._new_game = False

        if self._options[protocol.USE_ADVISOR]:
            self._game_player = self._game_player or GamePlayer(self._tell)
            level, seed = self._options[protocol.LEVEL], self._options[protocol.SEED]
            self._game_player.configure(level, seed, self._syzygy)
        elif self._game_player:
            self._game_player.close()
            self._game_player = None

    def _resize(self, size: tuple[int, int]) -> None:
        self._stop(())
        self._engine = Engine(hash_mb=1)  # Frees the old table before the new one is taken.
        try:
            self._engine = Engine(*size)
            self._engine_size = size
        except MemoryError:
            self._tell(f"there is not enough memory for Hash {size[0]} and Threads {size[1]}")
            self._options[protocol.HASH], self._options[protocol.THREADS] = self._engine_size
            self._engine = Engine(*self._engine_size)


def _take_input() -> BinaryIO:
    """Standard input, for this reader alone. On Windows, a library that looks at it while it loads
    would wait for a read of the pipe to end, and so the advisor would wait for the next command."""
    standard = sys.stdin.fileno()
    private = os.fdopen(os.dup(standard), "rb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), standard)
    return private


def main() -> int:
    """Speaks UCI on standard input and output, and returns the exit status."""
    lock = threading.Lock()

    def send(line: str) -> None:
        # Unbuffered. If the GUI has gone, the end of the input will say so.
        with lock, suppress(OSError):
            unsent = f"{line}\n".encode()
            while unsent:
                unsent = unsent[os.write(sys.stdout.fileno(), unsent) :]

    with suppress(KeyboardInterrupt):
        Session(send).run(line.decode("utf-8-sig", "replace") for line in _take_input())
    if threading.active_count() > 1:
        os._exit(0)  # The advisor is still at work, perhaps in compiled code. It only reads.
    return 0
