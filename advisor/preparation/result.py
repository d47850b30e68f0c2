"""A report on an opponent, as frozen data. Its field names are those of the JSON.

Every record and verdict is the opponent's. See docs/prepare.md.
"""

from dataclasses import dataclass
from typing import Literal

from tabiya.advisor.advice import Plan, Side
from tabiya.advisor.review.result import Habit, Model, Record, StructureRecord, TimeUse, Weakness
from tabiya.casebase.openings import Opening


@dataclass(frozen=True)
class Branch:
    """One or more moves of the tree, which the same games had."""

    #: Numbered; and in SAN, all the moves from the first of the game.
    moves: str
    line: tuple[str, ...]
    #: None if the name is that of the branch that it grows from.
    opening: Opening | None
    record: Record
    #: Against the other games with that colour. None if it may be chance.
    verdict: Literal["better", "worse"] | None
    #: The commonest first.
    branches: tuple["Branch", ...]


@dataclass(frozen=True)
class Pointer:
    """Something to steer for, to expect or to avoid."""

    kind: Literal["opening mistake", "steer for", "expect", "avoid"]
    topic: str
    text: str
    record: Record
    #: True if its score may be chance.
    tentative: bool = False
    #: A position from the opponent's games, with the reader to move, and where it comes from.
    fen: str | None = None
    source: str = ""
    #: The reader's, in that position: a line in SAN, or a plan.
    answer: tuple[str, ...] = ()
    plan: Plan | None = None
    model: Model | None = None


@dataclass(frozen=True)
class Repertoire:
    """The opponent's games with one colour."""

    side: Side
    record: Record
    summary: str
    pointers: tuple[Pointer, ...]
    openings: tuple[Branch, ...]
    #: Those that recur, the commonest first.
    structures: tuple[StructureRecord, ...]


@dataclass(frozen=True)
class Favourite:
    """A plan that the opponent often carries out."""

    plan: str
    games: int
    #: The commonest move of it, if that recurs.
    move: str | None


@dataclass(frozen=True)
class Preparation:
    player: str
    summary: str
    #: If not, the games are only counted.
    enough_games: bool
    record: Record
    as_white: Repertoire
    as_black: Repertoire
    #: How many games were reviewed move by move, for the favourites and the weaknesses.
    reviewed: int
    favourites: tuple[Favourite, ...]
    weaknesses: tuple[Weakness, ...]
    #: How many were looked at for the plans that are made more often than masters make them,
    #: and for those that are missed.
    surveyed: int
    likes: tuple[Habit, ...]
    habits: tuple[Habit, ...]
    time_use: TimeUse | None
