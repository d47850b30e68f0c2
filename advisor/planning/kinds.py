"""Names a plan by looking its goal up in ``kinds.toml``."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import chess

from tabiya.advisor.planning.kind_facts import BLANKS, FACTS, Destination
from tabiya.fuzzy_tables.patterns import Definition, parse_pattern


@dataclass(frozen=True)
class PlanKind:
    name: str
    interest: float
    idea: str
    why: str

    def words_for(self, goal: Destination) -> tuple[str, str]:
        """Its `idea` and its `why`, filled in."""
        idea, why = (
            re.sub(r"\{(\w+)\}", lambda blank: BLANKS[blank[1]](goal), text)
            for text in (self.idea, self.why)
        )
        return idea, why


@dataclass(frozen=True)
class _Entry(PlanKind):
    """With the steps that it names."""

    pieces: tuple[chess.PieceType, ...]
    victims: tuple[chess.PieceType | None, ...]
    squares: chess.Bitboard
    ours: Definition
    theirs: Definition
    facts: tuple[Callable[[Destination], object], ...]

    def fits(self, goal: Destination) -> bool:
        """Given that its piece and its square do."""
        return (
            goal.victim in self.victims
            and self.ours.holds(goal.ours(chess.PAWN))
            and self.theirs.holds(chess.flip_vertical(goal.theirs(chess.PAWN)))
            and all(fact(goal) for fact in self.facts)
        )


def kind_of(goal: Destination) -> PlanKind | None:
    """None for a step that is no plan at all, such as a king's shuffle."""
    return next((kind for kind in _kinds_for(goal.piece, goal.square) if kind.fits(goal)), None)


@cache
def _kinds_for(piece: chess.PieceType, square: chess.Square) -> list[_Entry]:
    return [kind for kind in kinds() if piece in kind.pieces and kind.squares >> square & 1]


@cache
def kinds() -> list[_Entry]:
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    return [_kind(entry) for entry in tomllib.loads(text)["kind"]]


def _kind(entry: dict[str, Any]) -> _Entry:
    squares = chess.SquareSet(map(chess.parse_square, entry.get("to", "").split()))
    return _Entry(
        name=entry["name"],
        interest=entry["interest"],
        idea=entry.get("idea", ""),
        why=entry.get("why", ""),
        pieces=_piece_types(entry["piece"]),
        victims=_piece_types(entry.get("takes", "")) or (None,),
        squares=int(squares) or chess.BB_ALL,
        ours=Definition.of(parse_pattern(entry.get("ours", ""))),
        theirs=Definition.of(parse_pattern(entry.get("theirs", ""), black=True)),
        facts=tuple(FACTS[fact] for fact in entry.get("when", "").split()),
    )


def _piece_types(names: str) -> tuple[chess.PieceType, ...]:
    return tuple(map(chess.PIECE_NAMES.index, names.split()))
