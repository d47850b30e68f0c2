"""The answer, as frozen data. Its field names are those of the JSON; docs/api.md lists them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal

from tabiya.casebase.indexer import Phase

Source = Literal["cases", "principles", "bitbase", "search"]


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


@dataclass(frozen=True)
class PlanStep:
    piece: str
    to: str


@dataclass(frozen=True)
class Plan:
    name: str
    #: The steps as a player writes them, and what they are for if the name does not say.
    moves: str
    idea: str
    steps: tuple[PlanStep, ...]
    #: The share of the similar games, nearer ones counting more, in which the plan was played.
    support: float
    precedents: tuple[str, ...]
    preconditions: tuple[str, ...]


@dataclass(frozen=True)
class Plans:
    white: tuple[Plan, ...] = ()
    black: tuple[Plan, ...] = ()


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
class Line:
    """A searched line in SAN, scored for the side to move."""

    moves: tuple[str, ...]
    centipawns: int
    mate: int | None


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

    def to_dict(self) -> dict[str, Any]:
        """What `tabiya advise --json` prints."""
        plain: dict[str, Any] = _plain(self)
        return plain


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, tuple | list) else value
