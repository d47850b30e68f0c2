"""A user's structure, learned from example positions."""

import chess
import sqlalchemy as sa

from tabiya.casebase.curated import store
from tabiya.casebase.curated.entries import SIDES, Entry
from tabiya.casebase.errors import InputError
from tabiya.casebase.skeletons import Codes, codes_of
from tabiya.fuzzy_tables.induction import pattern_of
from tabiya.fuzzy_tables.patterns import parse_pattern
from tabiya.fuzzy_tables.structures import best_fit, find_structure, name_key

#: The c-, d- and e-files tell which way round an example is, and the wings only break a tie.
_FILE_WEIGHTS = (1, 1, 6, 6, 6, 1, 1, 1)


def patterns_from(fens: list[str]) -> dict[str, str]:
    """The `white pawns` and `black pawns` that all share, in the colours of the first.

    Raises `InputError` if they share nothing.
    """
    first, *others = (codes_of(chess.Board(fen)) for fen in fens)
    aligned = [max(c, (c[1], c[0]), key=lambda way: _agreement(way, first)) for c in others]
    patterns = {}
    for side, examples in zip(SIDES, zip(first, *aligned, strict=True), strict=True):
        pattern = patterns[f"{side} pawns"] = pattern_of(examples, black=side == "black")
        if not any(term.defining for term in parse_pattern(pattern)):
            raise InputError(
                f"{side.capitalize()}'s pawns have nothing in common in these examples: "
                f"give closer ones, or the pattern with --{side}-pawns"
            )
    return patterns


def unnamed_examples(entry: Entry) -> list[int]:
    """The numbers, from 1, of the examples that are too far from the structure to be named so."""
    fits = (best_fit(*codes_of(chess.Board(fen)), [entry.structure()]) for fen in entry["example"])
    return [number for number, fit in enumerate(fits, 1) if not fit.earns_name]


def own_entry(connection: sa.Connection, name: str) -> Entry:
    """The entry of a user's structure, even a disabled one. Raises `InputError`."""
    own = store.all_entries(connection, "structure")
    try:
        structure = find_structure(name, [entry.structure() for entry in own])
    except LookupError as error:
        raise InputError(str(error)) from None
    for entry in reversed(own):
        if name_key(entry.text("name")) == name_key(structure.name):
            return entry
    raise InputError(
        f"{structure.name} comes with Tabiya and cannot be changed. "
        "A structure that you add names a position before it does"
    )


def _agreement(one: Codes, other: Codes) -> int:
    return sum(
        weight * ((a == b) + (bool(a) == bool(b)))
        for ours, theirs in zip(one, other, strict=True)
        for weight, a, b in zip(_FILE_WEIGHTS, ours, theirs, strict=True)
    )
