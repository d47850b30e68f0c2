"""Time controls, and times as a chess clock shows them."""

import math
import re
from dataclasses import dataclass

from tabiya.common.errors import InputError, quoted

_CONTROL = re.compile(r"\s*(\d{1,6}(?:\.\d+)?)\s*(?:[+|]\s*(\d{1,4}(?:\.\d+)?)\s*)?", re.ASCII)

#: With less than these seconds left, a clock shows tenths.
_SCRAMBLE = 20


@dataclass(frozen=True)
class TimeControl:
    """In seconds."""

    base: float
    increment: float = 0

    @classmethod
    def read(cls, text: str, unit: float = 60) -> "TimeControl":
        """From "5+3", where the base is in units of so many seconds. Raises `InputError`."""
        match = _CONTROL.fullmatch(text)
        if match is None or (base := round(float(match[1]) * unit, 3)) <= 0:
            raise InputError(
                f"a clock is minutes and any increment in seconds, like 5+3, not {quoted(text)}"
            )
        return cls(base, round(float(match[2] or 0), 3))

    def __str__(self) -> str:
        """As in PGN."""
        return f"{self.base:.10g}+{self.increment:.10g}"


def clock_face(seconds: float) -> str:
    if seconds < _SCRAMBLE:
        return f"0:{max(math.floor(10 * seconds), 0) / 10:04.1f}"
    minutes, rest = divmod(int(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )
