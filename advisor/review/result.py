"""A game's review, as frozen data. Its field names are those of the JSON; see docs/review.md.

A `ply` is the number of moves of the game that come before a position, or before a move.
"""

from dataclasses import dataclass
from typing import Literal

from tabiya.advisor.advice import Ending, Plan, Plans, Precedent, Result, Side, Structure
from tabiya.casebase.index.features import Phase
from tabiya.casebase.openings import Opening

Kind = Literal["tactical mistake", "missed tactic", "positional error", "missed break", "drifting"]


@dataclass(frozen=True)
class Worth:
    """A position's score, from White's side."""

    centipawns: int
    #: In so many moves: negative if Black mates, and 0 if it is mate already.
    mate: int | None = None
    #: With best play, where a table or a theoretical ending makes it certain.
    result: Result | None = None


@dataclass(frozen=True)
class Model:
    """A game to learn a plan or a move from."""

    game: Precedent
    #: What it shows, and the moves that show it, numbered as they were in that game.
    shows: str
    moves: str


@dataclass(frozen=True)
class Moment:
    """A move that mattered, or for drifting several."""

    kind: Kind
    side: Side
    plies: tuple[int, ...]
    #: Those moves, numbered, and "?!", "?" or "??".
    moves: str
    glyph: str
    #: Before the first of them.
    fen: str
    before: Worth
    after: Worth
    text: str
    #: In SAN: from `fen`, and from the position after the move.
    better: tuple[str, ...]
    refutation: tuple[str, ...] = ()
    #: Of a tactic: as a `Threat`'s kind, and the men or the king that it is aimed at.
    theme: str | None = None
    squares: tuple[str, ...] = ()
    #: The plan that was there to be played.
    plan: Plan | None = None
    model: Model | None = None
    #: The plies of the other moves that its text speaks of.
    mentions: tuple[int, ...] = ()


@dataclass(frozen=True)
class PlanPlayed:
    """A plan that a side carried out."""

    side: Side
    name: str
    plies: tuple[int, ...]
    moves: str
    #: The share of the similar games that had it. None if it is not a usual plan there.
    support: float | None
    #: Whether one of its moves is among the mistakes.
    mistimed: bool = False
    #: False if it was only prepared.
    finished: bool = True
    #: Whether a coach wrote the plan.
    curated: bool = False


@dataclass(frozen=True)
class Chapter:
    """The opening, the ending, or a stretch of the middlegame with one structure or with none."""

    phase: Phase
    title: str
    #: Its moves are those from `start` up to `end`, which is the next chapter's `start`.
    start: int
    end: int
    #: The numbers of its first and last move.
    first_move: int
    last_move: int
    text: str
    #: The position that stands for it, and of which `structure` and `plans` speak.
    ply: int
    fen: str
    structure: Structure | None = None
    #: What masters do there, with a game for each side's first plan. Empty without a precedent.
    plans: Plans = Plans()  # noqa: RUF009
    white_model: Model | None = None
    black_model: Model | None = None
    followed: tuple[PlanPlayed, ...] = ()
    #: The theoretical ending that lasted longest in it, as it stood when it arose.
    ending: Ending | None = None


@dataclass(frozen=True)
class Review:
    white: str
    black: str
    result: str
    summary: str
    notices: tuple[str, ...]
    #: The first position, the moves in SAN, and the score of every position.
    fen: str
    moves: tuple[str, ...]
    scores: tuple[Worth, ...]
    chapters: tuple[Chapter, ...]
    moments: tuple[Moment, ...]
    #: The plies of the other moves at which the score fell sharply.
    swings: tuple[int, ...]
    opening: Opening | None = None
