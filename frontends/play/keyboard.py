"""Reads what the player types, while his clock runs."""

import io
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tabiya.frontends.streams import printable


class FlagFallError(Exception):
    """The time ran out first."""


def prepare_keyboard() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin and sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (It gives `input` its arrow keys and history.)


def read_line(prompt: str, seconds: float | None) -> str:
    """Raises `EOFError` at the end of the input, and `FlagFallError` after the seconds."""
    if sys.stdin is None:
        raise EOFError
    try:
        with _alarm(seconds):
            line = input(prompt).strip("\ufeff\x1a").strip()
    except BaseException:
        print()
        raise
    if not sys.stdin.isatty():  # No terminal has echoed it.
        print(printable(line))
    return line


@contextmanager
def _alarm(seconds: float | None) -> Iterator[None]:
    if seconds is None:
        yield
        return
    if seconds <= 0:
        raise FlagFallError

    def ring(*_: object) -> None:
        raise FlagFallError

    before = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
