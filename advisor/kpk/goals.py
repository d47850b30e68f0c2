"""The explanation of a position with king and pawn against king, as frozen data."""

from dataclasses import dataclass
from typing import Literal

#: Negri's three values of a goal.
Status = Literal["achieved", "achievable", "unachievable"]


@dataclass(frozen=True)
class Goal:
    name: str
    #: Whose goal it is: "white" or "black".
    side: str
    status: Status
    #: One sentence.
    text: str
    #: The facts of the position that the induced rule for this goal rests on.
    because: tuple[str, ...] = ()
    subgoals: tuple["Goal", ...] = ()


@dataclass(frozen=True)
class Explanation:
    #: For the side with the pawn, and always the bitmap's.
    result: Literal["win", "draw"]
    summary: str
    key_squares: tuple[str, ...]
    #: The primary goal of the side to move.
    goal: Goal
    #: The summary and the subgoals that matter, a sentence each.
    lines: tuple[str, ...]
