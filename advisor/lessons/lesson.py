"""A lesson, as frozen data. The terminal, the PGN and the worksheet all show this one value.

Moves are in SAN and routes in UCI. A text whose `author` is not None is a user's, and not Tabiya's.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from tabiya.advisor.advice import Side

Task = Literal["find the plan", "is it ready", "find the move"]


@dataclass(frozen=True)
class Citation:
    """A game that a lesson draws on."""

    #: A position in it, as `cases show` takes it. Empty if the game is not in the case base.
    id: str
    white: str
    black: str
    year: int | None
    result: str
    tags: Mapping[str, str]


@dataclass(frozen=True)
class Way:
    """The moves of one side that a diagram shows as arrows."""

    side: Side
    route: tuple[str, ...]


@dataclass(frozen=True)
class TaughtPlan:
    name: str
    #: As a player writes them.
    moves: str
    route: tuple[str, ...]
    reason: str
    author: str | None = None


@dataclass(frozen=True)
class SidePlans:
    """One diagram of the idea."""

    side: Side
    fen: str
    plans: tuple[TaughtPlan, ...]
    strong_pieces: str = ""
    weaknesses: tuple[str, ...] = ()


@dataclass(frozen=True)
class Idea:
    title: str
    text: str
    sides: tuple[SidePlans, ...] = ()
    author: str | None = None


@dataclass(frozen=True)
class Annotation:
    """A note on the position after so many plies."""

    ply: int
    text: str
    ways: tuple[Way, ...] = ()
    #: Whether the position deserves a diagram.
    is_key: bool = False
    author: str | None = None


@dataclass(frozen=True)
class AnnotatedGame:
    """A model game. It begins in the usual starting position."""

    game: Citation
    #: From whose side it is shown, and what it shows.
    side: Side
    shows: str
    moves: tuple[str, ...]
    #: In the order of play.
    notes: tuple[Annotation, ...]


@dataclass(frozen=True)
class Exercise:
    task: Task
    fen: str
    question: str
    #: Its first move is the answer, and the rest is best play.
    solution: tuple[str, ...]
    #: "Yes." or "Not yet." if the question asks for that.
    answer: str
    reason: str
    #: The plan that the solution belongs to, or else its first move.
    route: tuple[str, ...]
    #: It rises with the depth that a search needs to find the solution.
    difficulty: int
    #: After the solution, such as "White is slightly better".
    standing: str
    #: The move that fails here, with its refutation.
    mistake: tuple[str, ...] = ()
    source: Citation | None = None
    #: What a coach wrote of the position.
    note: str = ""
    author: str | None = None
    #: Another first move that is as good, if the search found one.
    equal: str | None = None


@dataclass(frozen=True)
class Lesson:
    title: str
    #: The first is the lesson's own.
    ideas: tuple[Idea, ...]
    models: tuple[AnnotatedGame, ...]
    #: The easiest first.
    exercises: tuple[Exercise, ...]
    #: For the coach: what was left out, and why.
    notices: tuple[str, ...] = ()
    #: Whether its plans are told in a coach's words, so that no part of it is Tabiya's alone.
    has_coachs_plans: bool = False
