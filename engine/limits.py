"""When a search must end, and how a clock is shared out over a game."""

import math
from dataclasses import dataclass
from operator import index
from typing import SupportsIndex

# With no time control ahead, plan as if this many moves remained.
_MOVES_AHEAD = 24
# The share of each increment that is spent on the move that earns it.
_INCREMENT_SHARE = 0.75
# A hard move may take this many times its plan, but never more than this share of the clock.
_MAX_STRETCH = 4.0
_MAX_CLOCK_SHARE = 0.6


@dataclass(frozen=True, slots=True)
class Limits:
    """A search ends at the first limit that it reaches. With none, it runs until it is stopped.

    However small the limits, a search still gives a legal move. Time is in seconds; none left, or
    less than none, means "move now". Raises `ValueError` for a limit that makes no sense.
    """

    depth: int | None = None
    """In plies."""
    nodes: int | None = None
    seconds: float | None = None
    clock: float | None = None
    """The time left to the side to move, of which the engine takes a share."""
    increment: float = 0.0
    """Added to the clock after each move."""
    moves_to_go: int | None = None
    """Until the next time control, if there is one."""

    def __post_init__(self) -> None:
        for name in ("depth", "nodes", "moves_to_go"):
            count = getattr(self, name)
            if count is not None and not (isinstance(count, SupportsIndex) and index(count) >= 1):
                raise ValueError(f"{name} must be a whole number of at least 1, not {count!r}")
        for name in ("seconds", "clock", "increment"):
            if (time := getattr(self, name)) is not None and math.isnan(time):
                raise ValueError(f"{name} must be a number, not {time}")


def planned_seconds(limits: Limits) -> float:
    """The share of the clock that an ordinary move deserves; infinite without a clock."""
    if limits.clock is None:
        return math.inf
    clock = max(limits.clock, 0.0)
    moves = min(limits.moves_to_go or _MOVES_AHEAD, _MOVES_AHEAD)
    share = clock / moves + _INCREMENT_SHARE * max(limits.increment, 0.0)
    return min(share, _MAX_CLOCK_SHARE * clock)  # The increment is not ours until we have moved.


def allowed_seconds(limits: Limits) -> float:
    """The time at which a search is cut off; infinite if there is none."""
    allowed = math.inf if limits.seconds is None else limits.seconds
    if limits.clock is not None:
        stretched = _MAX_STRETCH * planned_seconds(limits)
        allowed = min(allowed, stretched, _MAX_CLOCK_SHARE * limits.clock)
    return max(allowed, 0.0)
