"""An entry is a few named facts, with the list of versions that it has been through."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Literal, Self

import chess

from tabiya.casebase.curated.game_references import Source
from tabiya.casebase.curated.plans import CuratedPlan, plan_name, read_plan
from tabiya.common.errors import InputError
from tabiya.fuzzy_tables.structures import Structure

Kind = Literal["case", "game", "structure"]

SIDES = ("white", "black")
DEFAULT_WEIGHT = 1.0

#: An entry remembers this many versions. One older than those merges as a conflict.
MAX_VERSIONS = 500

#: Lower case, without the letters that look like digits.
ID_LETTERS = "abcdefghjkmnpqrstuvwxyz"
_ID_SYMBOLS = ID_LETTERS + "23456789"
_ID_LENGTH = 8
ID = re.compile(r"[a-z][a-z0-9-]{2,39}")


class Shape(Enum):
    #: One line.
    LINE = auto()
    #: Lines that make one text.
    TEXT = auto()
    #: Lines that each stand alone, in the writer's order.
    LIST = auto()


_COMMON = {
    "note": Shape.TEXT,
    "tag": Shape.LIST,
    "disabled": Shape.LINE,
    # What the other of two people wrote, where both changed the same fact.
    "conflict": Shape.LIST,
}
_CAMP = {"pawns": Shape.LINE, "wants": Shape.LIST, "pieces": Shape.LINE, "weakness": Shape.LIST}

#: The facts of each kind of entry, in the order in which they are written.
FIELDS: Mapping[Kind, Mapping[str, Shape]] = {
    "case": {
        **dict.fromkeys(("title", "fen", "game", "author", "collection", "weight"), Shape.LINE),
        **dict.fromkeys(SIDES, Shape.LIST),
        **_COMMON,
    },
    "game": {"game": Shape.LINE, **_COMMON},
    "structure": {
        **dict.fromkeys(("name", "author"), Shape.LINE),
        **{f"{side} {key}": shape for side in SIDES for key, shape in _CAMP.items()},
        "example": Shape.LIST,
        **_COMMON,
    },
}

Facts = Mapping[str, tuple[str, ...]]

_LINE_BREAKS = re.compile("\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Entry:
    kind: Kind
    id: str
    facts: Facts = field(default_factory=dict)
    #: Each is a count and a digest of the facts, like 3-9f2c1ab0; the newest comes last. They tell
    #: an older copy of the entry from a newer one, and both from one that was changed elsewhere.
    versions: tuple[str, ...] = ()

    def __getitem__(self, key: str) -> tuple[str, ...]:
        return self.facts.get(key, ())

    def text(self, key: str) -> str:
        return "\n".join(self[key])

    def changed(self, facts: Mapping[str, str | Iterable[str]]) -> Self:
        """With these facts in place of the old, tidied. An empty one is left out.

        Raises `InputError` if an entry of this kind has no such fact.
        """
        if foreign := next((key for key in facts if key not in FIELDS[self.kind]), None):
            hint = ": give one of its positions, as GAME:PLY" * (self.kind == "game")
            raise InputError(f"a {self.kind} has no {foreign}{' plan' * (foreign in SIDES)}{hint}")
        tidied = {key: _tidy(FIELDS[self.kind][key], value) for key, value in facts.items()}
        both = {**self.facts, **tidied}
        return replace(self, facts={key: both[key] for key in FIELDS[self.kind] if both.get(key)})

    def versioned(self) -> Self:
        """With a version for the facts as they are now, unless the newest is that already."""
        lines = (f"{key}: {line}" for key in sorted(self.facts) for line in self[key])
        digest = _digest("\n".join(lines)).hex()[:8]
        count, _, newest = (self.versions or ("0-",))[-1].partition("-")
        if newest == digest:
            return self
        versions = (*self.versions, f"{int(count) + 1}-{digest}")
        return replace(self, versions=versions[-MAX_VERSIONS:])

    @property
    def enabled(self) -> bool:
        return not self["disabled"]

    @property
    def weight(self) -> float:
        return float(self.text("weight") or DEFAULT_WEIGHT)

    @property
    def source(self) -> Source | None:
        return Source.read(self.text("game")) if self["game"] else None

    @property
    def title(self) -> str:
        """What to call it: failing a title, its game or its first plan."""
        source = self.source
        return (
            self.text("title")
            or self.text("name")
            or (source and f"{source.white} - {source.black}")
            or next((plan_name(plan) or plan for plan in self["white"] + self["black"]), "Untitled")
        )

    def board(self) -> chess.Board:
        return chess.Board(self.text("fen"))

    def plans(self) -> list[CuratedPlan]:
        board = self.board()
        return [
            read_plan(text, board, colour)
            for colour in chess.COLORS
            for text in self[chess.COLOR_NAMES[colour]]
        ]

    def structure(self) -> Structure:
        camps = {
            side: {
                "pawns": self.text(f"{side} pawns"),
                "pieces": self.text(f"{side} pieces"),
                "objectives": self[f"{side} wants"],
                "weaknesses": self[f"{side} weakness"],
            }
            for side in SIDES
        }
        return Structure.from_entry(self.text("name"), camps, own=True)


def id_from(seed: str, group: str | None = None) -> str:
    """The same id for the same seed. Ids made with one `group` begin with the same letter."""
    first = _digest(group or seed)[-1] % len(ID_LETTERS)
    rest = (_ID_SYMBOLS[byte % len(_ID_SYMBOLS)] for byte in _digest(seed)[: _ID_LENGTH - 1])
    return ID_LETTERS[first] + "".join(rest)


def one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub("\ufffd", unicodedata.normalize("NFC", text)).split())


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()


def _tidy(shape: Shape, value: str | Iterable[str]) -> tuple[str, ...]:
    """As it would come back from a file, and unable to steer a terminal."""
    items = [value] if isinstance(value, str) else list(value)
    if shape is not Shape.TEXT:
        return tuple(dict.fromkeys(filter(None, map(one_line, items))))
    lines = _LINE_BREAKS.split(unicodedata.normalize("NFC", "\n".join(items)))
    text = "\n".join(_CONTROLS.sub("\ufffd", line).rstrip() for line in lines).strip("\n")
    return tuple(text.split("\n")) if text else ()
