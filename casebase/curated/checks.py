"""What an entry must be before it is stored."""

import re
from collections.abc import Callable

import chess

from tabiya.casebase.curated.entries import DEFAULT_WEIGHT, FIELDS, Entry, Shape, one_line
from tabiya.casebase.curated.game_references import Source
from tabiya.casebase.curated.plans import read_plan
from tabiya.casebase.index.skeletons import codes_of
from tabiya.common.errors import InputError, quoted
from tabiya.common.fen import read_fen
from tabiya.fuzzy_tables.patterns import parse_pattern
from tabiya.fuzzy_tables.structures import best_fit, name_key

MAX_WEIGHT = 10

#: In characters: a note, and any other fact.
MAX_NOTE = 100_000
MAX_LINE = 2_000
#: Of one name in one entry: plans for a side, tags, examples.
MAX_ITEMS = 200

_REQUIRED = {"case": ["fen"], "game": ["game"], "structure": ["name", "white pawns", "black pawns"]}
_INDEFINITE = "a pattern needs a pawn or a missing pawn that every example has"
_DASHES = str.maketrans("‐‑–—−", "-----")


class FactError(InputError):
    """Says which fact is wrong, so that a reader of text can add its line."""

    def __init__(self, key: str, value: str, problem: str) -> None:
        super().__init__(f"{key}: {problem}")
        self.key, self.value = key, value


def checked(entry: Entry) -> Entry:
    """The entry with its facts in their standard spelling. Raises `FactError`."""
    for key in _REQUIRED[entry.kind]:
        if not entry[key]:
            raise FactError(key, "", _lacking(entry, key))
    for key, values in entry.facts.items():
        _check_size(key, FIELDS[entry.kind][key], values)
    # The position comes before the plans that are checked against it.
    for key in FIELDS[entry.kind]:
        if entry[key] and key in _STANDARD:
            entry = entry.changed({key: [_standard(entry, key, value) for value in entry[key]]})
    return entry.changed({"tag": sorted(tags_in(entry["tag"]))})


def tags_in(texts: tuple[str, ...] | list[str]) -> set[str]:
    """Tags are in lower case, and commas part them."""
    return {one_line(tag.lower()) for text in texts for tag in text.split(",")} - {""}


def doubts(entry: Entry) -> list[str]:
    """What is allowed, but is more often a slip."""
    merging = f"Someone else wrote otherwise: see `tabiya cases show {entry.id}`."
    found = {"case": _unmet_conditions, "structure": _unnamed_examples}.get(entry.kind)
    return [*(found(entry) if found else ()), *[merging] * bool(entry["conflict"])]


def _unnamed_examples(entry: Entry) -> list[str]:
    structure = entry.structure()
    return [
        f"Example {number} is too far from the pattern to be given this name."
        for number, fen in enumerate(entry["example"], 1)
        if not best_fit(*codes_of(chess.Board(fen)), [structure]).earns_name
    ]


def _unmet_conditions(entry: Entry) -> list[str]:
    board = entry.board()
    return [
        f"{chess.COLOR_NAMES[plan.colour].capitalize()}'s plan needs {condition}, which is not so "
        "in the case's own position: it will be given only where it is."
        for plan in entry.plans()
        for condition in plan.conditions
        if not condition.holds(board)
    ]


def _lacking(entry: Entry, key: str) -> str:
    return _INDEFINITE if key.endswith("pawns") else f"a {entry.kind} needs this line"


def _check_size(key: str, shape: Shape, values: tuple[str, ...]) -> None:
    if shape is Shape.LINE and len(values) > 1:
        raise FactError(key, values[1], "there are two of these lines, and only one is allowed")
    if key == "conflict":
        return  # It holds what has passed these checks, and must never be the cause of a refusal.
    if shape is Shape.LIST and len(values) > MAX_ITEMS:
        raise FactError(key, values[-1], f"there are more than {MAX_ITEMS} of these lines")
    texts, limit = (["\n".join(values)], MAX_NOTE) if shape is Shape.TEXT else (values, MAX_LINE)
    if too_long := next((text for text in texts if len(text) > limit), None):
        raise FactError(key, too_long, f"it is over {limit:,} characters long")


def _standard(entry: Entry, key: str, value: str) -> str:
    try:
        return _STANDARD[key](entry, value)
    except ValueError as error:
        raise FactError(key, value, str(error)) from None


def _fen(_: Entry, text: str) -> str:
    board, _notices, rest = read_fen(text.translate(_DASHES).split())
    if rest:
        raise InputError(f"the FEN goes on with {quoted(' '.join(rest))}")
    return board.fen()


def _weight(_: Entry, text: str) -> str:
    number = text.replace(",", ".")
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", number) or float(number) > MAX_WEIGHT:
        raise InputError(f"it must be a number from 0 to {MAX_WEIGHT}, not {quoted(text)}")
    weight = round(float(number), 2)
    return "" if weight == DEFAULT_WEIGHT else f"{weight:g}"


def _disabled(_: Entry, text: str) -> str:
    if text.lower() not in ("yes", "true", "no", "false"):
        raise InputError(f"it must be yes or no, not {quoted(text)}")
    return "yes" if text.lower() in ("yes", "true") else ""


def _name(_: Entry, text: str) -> str:
    if not name_key(text):
        raise InputError("it must have a letter or a digit")
    return text


def _plan(colour: chess.Color) -> Callable[[Entry, str], str]:
    def check(entry: Entry, text: str) -> str:
        read_plan(text, entry.board(), colour)
        return text

    return check


def _pattern(_: Entry, text: str) -> str:
    pattern = text.translate(_DASHES).replace(",", " ").lower()
    terms = parse_pattern(pattern)
    if not any(term.defining for term in terms):
        raise InputError(f"{_INDEFINITE}, but {quoted(pattern)} has none outside brackets")
    for term in terms:
        if not term.advances and any(o.advances for o in terms if o.file == term.file):
            raise InputError(f"it both has and lacks the {chess.FILE_NAMES[term.file]}-pawn")
    return pattern


_STANDARD: dict[str, Callable[[Entry, str], str]] = {
    "fen": _fen,
    "example": _fen,
    "game": lambda _, text: str(Source.read(text)),
    "weight": _weight,
    "disabled": _disabled,
    "name": _name,
    "white": _plan(chess.WHITE),
    "black": _plan(chess.BLACK),
    "white pawns": _pattern,
    "black pawns": _pattern,
}
