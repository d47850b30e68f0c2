"""The named pawn structures, and which of them a position has."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import starmap
from typing import Any

from tabiya.fuzzy_tables.patterns import Definition, bitboard_of, parse_pattern
from tabiya.fuzzy_tables.sources import structure_entries
from tabiya.fuzzy_tables.table import FuzzyTable

#: A position takes a structure's name when it has every defining pawn and is at least this close.
NAMING_CLOSENESS = 60

#: Closeness credited for each defining term, so that the more specific of two structures wins.
SPECIFICITY_BONUS = 3


@dataclass(frozen=True, eq=False)
class Camp:
    """One side of a structure. Its texts are written for the colour that `usually_white` gives."""

    structure: str
    usually_white: bool
    #: Whether a user added it. Such a structure names a position before any shipped one does.
    own: bool
    pattern: str
    definition: Definition
    table: FuzzyTable
    strong_pieces: str
    objectives: tuple[str, ...]
    weaknesses: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Structure:
    name: str
    white: Camp
    black: Camp

    @classmethod
    def from_entry(cls, name: str, entry: Mapping[str, Any], *, own: bool = False) -> "Structure":
        """From a table of the form in structures.toml."""
        return cls(name, _camp(name, entry, "white", own), _camp(name, entry, "black", own))


@dataclass(frozen=True)
class Fit:
    """A structure laid over a position, with `ours` as the camp of the side to move."""

    ours: Camp
    theirs: Camp
    our_closeness: float
    their_closeness: float
    defined: bool

    @property
    def closeness(self) -> float:
        """A structure is as close as its more distant half."""
        return min(self.our_closeness, self.their_closeness)

    @property
    def earns_name(self) -> bool:
        return self.defined and self.closeness >= NAMING_CLOSENESS

    @property
    def merit(self) -> float:
        terms = self.ours.definition.terms + self.theirs.definition.terms
        return (self.our_closeness + self.their_closeness) / 2 + SPECIFICITY_BONUS * terms


@cache
def structures() -> tuple[Structure, ...]:
    """The shipped ones."""
    return tuple(Structure.from_entry(*item) for item in structure_entries().items())


def find_structure(name: str, own: Sequence[Structure] = ()) -> Structure:
    """Look a structure up by its name or an unambiguous part of it, in any case and spelling
    of spaces. Raises LookupError, with the likely names."""
    by_key = {name_key(structure.name): structure for structure in (*structures(), *own)}
    key = name_key(name)
    key = "isolani" if key not in by_key and re.match("iqp|isolated(queen|pawn|d)", key) else key
    if key in by_key:
        return by_key[key]
    partial = [known for known in by_key if key and key in known]
    # A name with a comma is that of a variant.
    main = [known for known in partial if "," not in by_key[known].name] or partial
    if len(main) == 1:
        return by_key[main[0]]
    import difflib

    likely = partial or difflib.get_close_matches(key[:100], by_key)
    names = "; ".join(by_key[known].name for known in likely) or "`tabiya structures list`"
    problem = "fits several structures" if partial else "is not a known structure"
    raise LookupError(f"{name[:100]!r} {problem}. Choose from: {names}")


def naming_fit(
    our_pawns: tuple[int, ...], their_pawns: tuple[int, ...], own: Sequence[Structure] = ()
) -> Fit | None:
    """The structure that the pawns (see `file_codes`) are named after, either way round."""
    our_board, their_board = bitboard_of(our_pawns), bitboard_of(their_pawns)
    found = (
        _laid(ours, theirs, our_pawns, their_pawns, defined=True)
        for ours, theirs in _both_ways((*structures(), *own))
        if ours.definition.holds(our_board) and theirs.definition.holds(their_board)
    )
    return min((fit for fit in found if fit.earns_name), key=_precedence, default=None)


def best_fit(
    our_pawns: tuple[int, ...], their_pawns: tuple[int, ...], among: Sequence[Structure]
) -> Fit:
    """The same among some structures, or failing that the closest of them."""
    our_board, their_board = bitboard_of(our_pawns), bitboard_of(their_pawns)

    def fit(ours: Camp, theirs: Camp) -> Fit:
        defined = ours.definition.holds(our_board) and theirs.definition.holds(their_board)
        return _laid(ours, theirs, our_pawns, their_pawns, defined=defined)

    return min(starmap(fit, _both_ways(among)), key=_precedence)


@lru_cache(maxsize=4096)
def closest_camp(pawns: tuple[int, ...]) -> Camp:
    """The shipped table that one side's pawns come closest to."""
    camps = (camp for camp, _ in _both_ways(structures()))
    return max(camps, key=lambda camp: camp.table.closeness(pawns))


def _laid(
    ours: Camp,
    theirs: Camp,
    our_pawns: tuple[int, ...],
    their_pawns: tuple[int, ...],
    *,
    defined: bool,
) -> Fit:
    closeness = ours.table.closeness(our_pawns), theirs.table.closeness(their_pawns)
    return Fit(ours, theirs, *closeness, defined)


def _both_ways(some: Sequence[Structure]) -> Iterator[tuple[Camp, Camp]]:
    for structure in some:
        yield structure.white, structure.black
        yield structure.black, structure.white


def _precedence(fit: Fit) -> tuple[int, float]:
    return (0 if fit.ours.own else 1, -fit.merit) if fit.earns_name else (2, -fit.closeness)


def _camp(name: str, entry: Mapping[str, Any], colour: str, own: bool) -> Camp:
    side = entry[colour]
    terms = parse_pattern(side["pawns"], black=colour == "black")
    return Camp(
        structure=name,
        usually_white=colour == "white",
        own=own,
        pattern=side["pawns"],
        definition=Definition.of(terms),
        table=FuzzyTable.from_pattern(terms),
        strong_pieces=side["pieces"],
        objectives=tuple(side["objectives"]),
        weaknesses=tuple(side["weaknesses"]),
    )


def name_key(name: str) -> str:
    """What is left of a name without case, accents, spaces and punctuation."""
    spelled_out = name.casefold().replace("ä", "ae").replace("ü", "ue")
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", spelled_out))
