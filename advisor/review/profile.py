"""A player's report, as frozen data. Its field names are those of the JSON; see docs/review.md."""

from dataclasses import dataclass
from typing import Literal

from tabiya.advisor.advice import Plan, Side
from tabiya.advisor.review.result import Model


@dataclass(frozen=True)
class Record:
    #: Unfinished games count here, and nowhere else.
    games: int
    wins: int
    draws: int
    losses: int
    #: As a share of 1. None if no game was finished.
    points: float | None


@dataclass(frozen=True)
class StructureRecord:
    name: str
    #: Whose pawns the player had, in the structure as it usually stands. None if both are alike.
    camp: Side | None
    record: Record
    #: Against the player's other games, allowing for ratings and colour. None if it may be chance.
    verdict: Literal["better", "worse"] | None


@dataclass(frozen=True)
class Example:
    """A position from one of the player's games, which `advise` has confirmed."""

    #: The game's place in the file, from 1.
    game: int
    opponent: str
    side: Side
    fen: str
    #: The move that was played, numbered; and in SAN, from `fen`, the better line.
    played: str
    better: tuple[str, ...]
    #: From the position after the move.
    refutation: tuple[str, ...]
    text: str
    plan: Plan | None
    model: Model | None


@dataclass(frozen=True)
class Habit:
    """A plan that the player keeps missing."""

    plan: str
    #: The games in which it was usual and sound, and those in which the player went on to play it.
    offered: int
    played: int
    #: The mean share of the similar games that had it.
    support: float
    example: Example | None


@dataclass(frozen=True)
class Weakness:
    """A kind of mistake, and the number of games in which it was among the moments."""

    name: str
    games: int


@dataclass(frozen=True)
class Assignment:
    """Something to study."""

    topic: str
    text: str
    example: Example | None = None
    model: Model | None = None


@dataclass(frozen=True)
class Profile:
    player: str
    summary: str
    #: If not, there are no verdicts, habits, weaknesses or assignments.
    enough_games: bool
    record: Record
    as_white: Record
    as_black: Record
    #: The commonest first.
    structures: tuple[StructureRecord, ...]
    #: How many games were looked at for the habits.
    surveyed: int
    habits: tuple[Habit, ...]
    #: How many were reviewed move by move, for the weaknesses.
    reviewed: int
    weaknesses: tuple[Weakness, ...]
    study: tuple[Assignment, ...]
