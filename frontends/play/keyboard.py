"""Reads what the player types, while his clock runs."""

import io
import math
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tabiya.advisor.play.background import BackgroundJob
from tabiya.frontends.console.streams import has_unicode, printable

#: Python acts on a signal only when it breaks into the wait for a key. A Ctrl-C that comes just
#: before that wait, or goes to another thread, would lie unheard, so the wait is broken this often.
_TICK_SECONDS = 0.05


class FlagFallError(Exception):
    """The time ran out first."""


def prepare_keyboard() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        # On Windows a pipe would be read in the locale's code page.
        is_utf8 = sys.platform == "win32" and has_unicode()
        sys.stdin.reconfigure(encoding="utf-8" if is_utf8 else None, errors="replace")
    if sys.stdin and sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (It gives `input` its arrow keys and history.)


def read_line(prompt: str, seconds: float | None) -> str:
    """Raises `EOFError` at the end of the input, and `FlagFallError` after the seconds."""
    if sys.stdin is None:
        raise EOFError
    try:
        if seconds is not None and seconds <= 0:
            raise FlagFallError
        line = _input(prompt, math.inf if seconds is None else seconds)
        line = line.strip("\ufeff\x1a").strip()
    except BaseException:
        print()
        raise
    if not sys.stdin.isatty():  # No terminal has echoed it.
        print(printable(line))
    return line


class LineReader:
    """Waits for a line with no signals. A read that the clock cut short serves the next prompt."""

    def __init__(self) -> None:
        self._reading: BackgroundJob[str] | None = None

    def input(self, prompt: str, seconds: float) -> str:
        print(prompt, end="", flush=True)
        self._reading = self._reading or BackgroundJob(sys.stdin.readline)
        if (line := self._reading.result(seconds)) is None:
            raise FlagFallError
        self._reading = None
        if not line:
            raise EOFError
        return line.removesuffix("\n")


if sys.platform == "win32":  # It has no alarm, and its console edits the line by itself.
    _input = LineReader().input
else:

    def _input(prompt: str, seconds: float) -> str:
        """In this thread, so that readline puts the terminal right when it is interrupted."""
        with _ticking(seconds):
            return input(prompt)

    @contextmanager
    def _ticking(seconds: float) -> Iterator[None]:
        """Only a tick raises. If Ctrl-C did too, a tick that came with it would break Python."""
        deadline = time.monotonic() + seconds
        interrupts: list[int] = []

        def tick(*_: object) -> None:
            if interrupts or time.monotonic() >= deadline:
                signal.setitimer(signal.ITIMER_REAL, 0)
                raise KeyboardInterrupt if interrupts else FlagFallError

        on_alarm = signal.signal(signal.SIGALRM, tick)
        on_interrupt = signal.getsignal(signal.SIGINT)
        try:
            if on_interrupt is signal.default_int_handler:
                signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
            signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, on_alarm)
            signal.signal(signal.SIGINT, on_interrupt)
        if interrupts:
            raise KeyboardInterrupt
