"""The answer, as frozen data. Its field names are those of the JSON; docs/api.md lists them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, Literal

from tabiya.casebase.index.features import Phase
from tabiya.casebase.openings import Opening
from tabiya.common.hops import PlanStep

Source = Literal["cases", "principles", "bitbase", "search"]
Side = Literal["white", "black"]
Size = Literal["level", "slight", "clear", "winning"]
Result = Literal["white wins", "black wins", "draw"]
PlanSource = Literal["curated", "precedents", "playouts", "structure"]
Status = Literal["playable", "prepare", "refuted"]
#: Negri's three values of a goal.
GoalStatus = Literal["achieved", "achievable", "unachievable"]
ThreatKind = Literal["mate", "fork", "pin", "loose piece", "combination"]

#: In centipawns. A greater score or cost is that of a mate.
DECISIVE = 10_000


@dataclass(frozen=True)
class Line:
    """A searched line in SAN, scored for the side to move."""

    moves: tuple[str, ...]
    centipawns: int
    mate: int | None


@dataclass(frozen=True)
class Outcomes:
    """How games between masters end from such a score. The three shares add up to 1."""

    white_wins: float
    draws: float
    black_wins: float


@dataclass(frozen=True)
class Assessment:
    """Who stands better, by how much, and why."""

    leader: Side | None
    size: Size
    character: Literal["quiet", "tactical", "decided"]
    text: str
    chances: Outcomes


@dataclass(frozen=True)
class Purpose:
    """One thing that a move does."""

    kind: str
    #: The men and squares that take part.
    squares: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Outlook:
    """What a pawn structure means for one side."""

    strong_pieces: str
    objectives: tuple[str, ...]
    weaknesses: tuple[str, ...]


@dataclass(frozen=True)
class Structure:
    name: str
    closeness: int
    reversed: bool
    white: Outlook
    black: Outlook


@dataclass(frozen=True)
class Prospect:
    """A structure that an opening leads to."""

    structure: Structure
    #: Of the similar games, nearer ones counting more, those that had it six moves later.
    share: float


@dataclass(frozen=True)
class PlayedMove:
    """A move of the games that had this very position."""

    uci: str
    san: str
    #: Unfinished ones too.
    games: int
    white_wins: int
    draws: int
    black_wins: int


@dataclass(frozen=True)
class Precedent:
    id: str
    white: str
    black: str
    year: int | None
    site: str | None
    result: str
    #: The position and the moves that followed, as they were in the game even if `reversed`.
    fen: str
    continuation: tuple[str, ...]
    reversed: bool
    similarity: float
    parts: Mapping[str, float]
    #: What an annotator or a coach wrote of this position.
    comment: str | None = None
    #: Only a curated case has one.
    title: str | None = None
    curated: bool = False


@dataclass(frozen=True)
class Score:
    """How a side fared in the finished games that had a plan. Each figure is a share of 1."""

    games: int
    #: How many of them have both ratings.
    rated: int
    points: float
    #: In the other similar games. With too few on either side, these three are None.
    others: float | None
    #: By how much it beat its expected score more than the others did, and the 95% interval.
    edge: float | None
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class ModelGame:
    #: A precedent's id.
    id: str
    #: The moves of that game that show the plan, numbered.
    moves: str


@dataclass(frozen=True)
class Verdict:
    """What the search makes of a plan or an idea."""

    status: Status
    text: str
    #: From this position, through the preparation and the steps that were tried.
    line: Line
    #: In centipawns against the recommended move, with no preparation. None if a step could not
    #: be played at all.
    cost: int | None
    #: In SAN: the best answer to the step that fails with no preparation, or else to the first.
    answer: str | None
    #: What has to come first, and what goes wrong without it.
    preparation: tuple[str, ...] = ()
    unprepared: Line | None = None
    #: In two or three words.
    label: str = ""


@dataclass(frozen=True)
class Plan:
    name: str
    #: The steps as a player writes them, and what they are for if the name does not say.
    moves: str
    idea: str
    steps: tuple[PlanStep, ...]
    #: The same steps in UCI, so with the squares that they start from.
    route: tuple[str, ...]
    #: The step by which the plan is counted.
    main_step: PlanStep
    #: The share of the similar games, nearer ones counting more, that had it; and their number.
    support: float
    games: int
    score: Score | None
    precedents: tuple[str, ...]
    models: tuple[ModelGame, ...]
    preconditions: tuple[str, ...]
    #: What this position has in common with those games, and the difference that matters most.
    shared: tuple[str, ...] = ()
    difference: str | None = None
    verdict: Verdict | None = None
    curated: bool = False
    #: That a master makes its main step within ten moves.
    chance: float = 0.0
    sources: tuple[PlanSource, ...] = ()
    #: Why it fits this board, in a sentence or two.
    reason: str = ""
    #: In SAN: the moves of the main line that are played before it begins.
    after: tuple[str, ...] = ()


@dataclass(frozen=True)
class Plans:
    white: tuple[Plan, ...] = ()
    black: tuple[Plan, ...] = ()

    def of(self, colour: bool) -> tuple[Plan, ...]:
        """By a colour of python-chess."""
        return self.white if colour else self.black


@dataclass(frozen=True)
class Point:
    """One item of the point count."""

    name: str
    squares: tuple[str, ...]
    text: str
    #: For a doubtful item that a search settled: whether it stands, and why.
    holds: bool | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Account:
    assets: tuple[Point, ...] = ()
    weaknesses: tuple[Point, ...] = ()


@dataclass(frozen=True)
class PointCount:
    white: Account = field(default_factory=Account)
    black: Account = field(default_factory=Account)

    def of(self, colour: bool) -> Account:
        """By a colour of python-chess."""
        return self.white if colour else self.black


@dataclass(frozen=True)
class Threat:
    kind: ThreatKind
    #: In SAN, as if it were the other side's move.
    moves: tuple[str, ...]
    #: The men or the square in danger.
    squares: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Priority:
    """What is most urgent."""

    choice: Literal["tactics", "go ahead", "prevent"]
    text: str


@dataclass(frozen=True)
class Remark:
    #: For example "development".
    principle: str
    #: The principle as a coach says it.
    maxim: str
    #: What the move does, to follow "It": "brings out the knight".
    fact: str
    #: Of the men that it names.
    squares: tuple[str, ...] = ()


@dataclass(frozen=True)
class Remarks:
    """What the principles say of a move. The weightiest remarks come first, one for a principle."""

    follows: tuple[Remark, ...]
    breaks: tuple[Remark, ...]
    #: Whole sentences.
    reason: str


@dataclass(frozen=True)
class Goal:
    """A goal of king and pawn against king."""

    name: str
    #: Whose goal it is: "white" or "black".
    side: str
    status: GoalStatus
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


@dataclass(frozen=True)
class Ending:
    """A theoretical ending."""

    name: str
    #: None where it is not certain.
    result: Result | None
    method: str


@dataclass(frozen=True)
class Aftermath:
    """The pawns once an idea has been played."""

    fen: str
    structure: str | None
    changes: tuple[str, ...]


@dataclass(frozen=True)
class Trial:
    """The answer to "test my idea"."""

    moves: str
    steps: tuple[PlanStep, ...]
    route: tuple[str, ...]
    verdict: Verdict | None
    #: As in a `Plan`, of the similar games that had every step, in order.
    support: float
    games: int
    score: Score | None
    models: tuple[ModelGame, ...]
    becomes: Aftermath
    #: Of its first move, in an opening or an ending.
    principles: Remarks | None = None
    #: Of its first move.
    purposes: tuple[Purpose, ...] = ()


@dataclass(frozen=True)
class Step:
    piece: str
    to: str
    probability: float


@dataclass(frozen=True)
class Candidate:
    uci: str
    san: str


@dataclass(frozen=True)
class Move:
    uci: str
    san: str
    source: Source
    reason: str
    #: False if no search ran; then there is no depth and no line.
    checked: bool
    depth: int | None = None
    line: Line | None = None
    #: When the guard overruled the cases: their best move, and the line that refutes it.
    overruled: Line | None = None
    #: The weightiest first.
    purposes: tuple[Purpose, ...] = ()
    #: Why the move that a player would think of first is worse, if it is.
    alternative: str | None = None


@dataclass(frozen=True)
class Advice:
    fen: str
    phase: Phase
    notices: tuple[str, ...]
    structure: Structure | None
    index: Mapping[str, Any]
    confidence: float
    precedents: tuple[Precedent, ...]
    plans: Plans
    steps: tuple[Step, ...]
    candidates: tuple[Candidate, ...]
    move: Move | None
    #: False if even the nearest games are too far off to go by.
    has_precedent: bool = False
    point_count: PointCount = field(default_factory=PointCount)
    threats: tuple[Threat, ...] = ()
    priority: Priority | None = None
    trial: Trial | None = None
    #: Of the recommended move, in an opening or an ending.
    principles: Remarks | None = None
    kpk: Explanation | None = None
    assessment: Assessment | None = None
    #: Plans that are usual in such positions, and fail in this one.
    warnings: Plans = field(default_factory=Plans)
    #: In SAN: the forced moves after which the plans begin.
    forced: tuple[str, ...] = ()
    opening: Opening | None = None
    #: The commonest first.
    played: tuple[PlayedMove, ...] = ()
    #: The likeliest first. Only an opening has any.
    prospects: tuple[Prospect, ...] = ()
    ending: Ending | None = None

    def to_dict(self) -> dict[str, Any]:
        """What `tabiya advise --json` prints."""
        plain: dict[str, Any] = _plain(self)
        return plain


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value]


def side_named(colour: bool) -> Side:
    """By a colour of python-chess."""
    return "white" if colour else "black"
