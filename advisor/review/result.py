"""A review and a player's report, as frozen data. The field names are those of the JSON.

A `ply` is the number of moves of the game that come before a position, or before a move.
"""

from dataclasses import dataclass
from typing import Literal

from tabiya.advisor.advice import Ending, Plan, Plans, Precedent, Result, Side, Structure
from tabiya.casebase.index.features import Phase
from tabiya.casebase.openings import Opening

Kind = Literal[
    "tactical mistake", "missed tactic", "positional error", "missed break", "drifting", "good move"
]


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
    #: Those moves, numbered, and "?!", "?", "??" or "!".
    moves: str
    glyph: str
    #: Before the first of them.
    fen: str
    before: Worth
    after: Worth
    text: str
    #: In SAN: from `fen`, and from the position after the move. A good move is its own `better`.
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
    #: Whether the better move would have mated, or kept a win that is now gone.
    missed_win: bool = False
    #: In seconds, on the mover's clock after the move, if the game records it.
    clock: float | None = None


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
    #: Apart from `moments`, all of which are faults.
    good_moves: tuple[Moment, ...] = ()
    #: The one side whose moves were judged, if not both.
    player: Side | None = None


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
    """A plan that the player makes far less often than masters do, or far more often."""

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
class TimeUse:
    """Of the games that have clock times."""

    games: int
    #: Those in which the player ran short of time.
    short: int
    losses: int
    lost_on_time: int
    text: str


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
    #: None unless time trouble is a habit.
    time_use: TimeUse | None = None
