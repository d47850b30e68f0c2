"""Reads ``endings.toml``, and finds the entries that fit a position."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

import chess

from tabiya.advisor.endings.conditions import Conditions, Measure, read_conditions, read_measure
from tabiya.advisor.endings.places import OTHER_SIDE, OTHER_WING, Diagram
from tabiya.advisor.endings.wording import checked

WinDrawLoss = Literal["win", "draw", "loss"]

_RULES: dict[str, WinDrawLoss] = {"wins": "win", "draws": "draw", "loses": "loss"}
_RESULTS = ("win", "draw", "loss", "unknown")
#: In moves, unless an entry says otherwise.
_WITHIN = 25

_ENTRY_KEYS = {"name", "men", "when", "examples", "holds", "within", "principles", "stage", *_RULES}
_STAGE_KEYS = {"when", "result", "method", "move", "then", "most", "does"}


@dataclass(frozen=True)
class Stage:
    when: Conditions
    results: frozenset[str]
    method: str
    #: The kinds of man that may make the method's move. Empty if it has none.
    movers: tuple[chess.PieceType, ...]
    then: Conditions
    most: Measure
    does: str


@dataclass(frozen=True)
class Technique:
    """One entry. The first lines of the file describe its fields."""

    name: str
    men: re.Pattern[str]
    when: Conditions
    examples: tuple[str, ...]
    rules: tuple[tuple[WinDrawLoss, Conditions], ...]
    holds: Conditions | None
    within: int
    principles: tuple[str, ...] | None
    stages: tuple[Stage, ...]


def fitting(board: chess.Board) -> Iterator[tuple[Technique, Diagram]]:
    """In the order of the file, each in every way round in which it fits."""
    for entry, flip in with_these_men(board):
        diagram = Diagram(board, flip)
        if entry.when.hold(diagram):
            yield entry, diagram


def with_these_men(board: chess.Board) -> list[tuple[Technique, int]]:
    """Each with a way to turn the board round. The side to move is tried as White first."""
    if board.castling_rights:
        return []
    return _for_men(_men(board, board.turn), _men(board, not board.turn), board.turn)


@cache
def techniques() -> list[Technique]:
    return read_techniques(Path(__file__).with_name("endings.toml").read_text(encoding="utf-8"))


def read_techniques(text: str) -> list[Technique]:
    """Raises `ValueError`, which names the entry that is at fault."""
    found = []
    for entry in tomllib.loads(text)["ending"]:
        try:
            found.append(_technique(entry))
        except (ValueError, KeyError, re.error) as error:
            problem = f"it needs {error}" if isinstance(error, KeyError) else error
            raise ValueError(f'in the ending "{entry.get("name")}": {problem}') from error
    return found


def _men(board: chess.Board, colour: chess.Color) -> str:
    return "".join(
        chess.piece_symbol(piece).upper() * board.pieces_mask(piece, colour).bit_count()
        for piece in reversed(chess.PIECE_TYPES)
    )


@lru_cache(maxsize=256)
def _for_men(ours: str, theirs: str, turn: chess.Color) -> list[tuple[Technique, int]]:
    sides = ((f"{ours} v {theirs}", turn), (f"{theirs} v {ours}", not turn))
    return [
        (entry, wing | (0 if colour else OTHER_SIDE))
        for entry in techniques()
        for men, colour in sides
        if entry.men.fullmatch(men)
        for wing in (0, OTHER_WING)
    ]


def _technique(entry: dict[str, Any]) -> Technique:
    _require_known(set(entry), _ENTRY_KEYS)
    principles = entry.get("principles", [])
    return Technique(
        name=entry["name"],
        men=re.compile(entry["men"]),
        when=read_conditions(entry.get("when", "")),
        examples=tuple(entry["examples"]),
        rules=tuple(
            (result, read_conditions(rule))
            for key, result in _RULES.items()
            for rule in entry.get(key, ())
        ),
        holds=read_conditions(entry["holds"]) if "holds" in entry else None,
        within=entry.get("within", _WITHIN),
        principles=None if principles == "all" else tuple(principles),
        stages=tuple(map(_stage, entry["stage"])),
    )


def _stage(stage: dict[str, str]) -> Stage:
    _require_known(set(stage), _STAGE_KEYS)
    results, movers = stage.get("result", "").split(), stage.get("move", "").split()
    _require_known(set(results), set(_RESULTS))
    _require_known(set(movers), set(map(chess.piece_name, chess.PIECE_TYPES)))
    return Stage(
        when=read_conditions(stage.get("when", "")),
        results=frozenset(results or _RESULTS),
        method=checked(stage["method"]),
        movers=tuple(map(chess.PIECE_NAMES.index, movers)),
        then=read_conditions(stage.get("then", "")),
        most=read_measure(stage.get("most", "0")),
        does=checked(stage["does"]) if movers else "",
    )


def _require_known(words: set[str], known: set[str]) -> None:
    for word in sorted(words - known):
        raise ValueError(f'"{word}" is none of {", ".join(sorted(known))}')
