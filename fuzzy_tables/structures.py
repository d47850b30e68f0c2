"""The named pawn structures, and which of them a position has."""

import difflib
import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any

from tabiya.fuzzy_tables.patterns import PawnTerm, holds, parse_pattern
from tabiya.fuzzy_tables.sources import knowledge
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
    definition: tuple[PawnTerm, ...]
    table: FuzzyTable
    strong_pieces: str
    objectives: tuple[str, ...]
    weaknesses: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Structure:
    name: str
    white: Camp
    black: Camp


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
        terms = len(self.ours.definition) + len(self.theirs.definition)
        return (self.our_closeness + self.their_closeness) / 2 + SPECIFICITY_BONUS * terms


@cache
def structures() -> tuple[Structure, ...]:
    return tuple(
        Structure(name, _camp(name, entry, "white"), _camp(name, entry, "black"))
        for name, entry in knowledge("structures").items()
    )


def find_structure(name: str) -> Structure:
    """Look a structure up by its name or an unambiguous part of it, in any case and spelling
    of spaces. Raises LookupError, with the likely names."""
    by_key = {_key(structure.name): structure for structure in structures()}
    key = _key(name)
    if key in by_key:
        return by_key[key]
    partial = [known for known in by_key if key and key in known]
    if len(partial) == 1:
        return by_key[partial[0]]
    likely = partial or difflib.get_close_matches(key, by_key) or by_key
    names = "; ".join(by_key[known].name for known in likely)
    problem = "fits several structures" if partial else "is not a known structure"
    raise LookupError(f"{name!r} {problem}. Choose from: {names}")


def fits(
    our_pawns: tuple[int, ...], their_pawns: tuple[int, ...], only: Structure | None = None
) -> list[Fit]:
    """Every structure, both ways round, laid over the pawns (see `file_codes`); the best first."""
    found = [
        Fit(
            ours,
            theirs,
            ours.table.closeness(our_pawns),
            theirs.table.closeness(their_pawns),
            holds(ours.definition, our_pawns) and holds(theirs.definition, their_pawns),
        )
        for structure in ((only,) if only else structures())
        for ours, theirs in ((structure.white, structure.black), (structure.black, structure.white))
    ]
    found.sort(key=lambda fit: (0, -fit.merit) if fit.earns_name else (1, -fit.closeness))
    return found


def _camp(name: str, entry: dict[str, Any], colour: str) -> Camp:
    side = entry[colour]
    terms = parse_pattern(side["pawns"], black=colour == "black")
    return Camp(
        structure=name,
        usually_white=colour == "white",
        definition=tuple(term for term in terms if term.defining),
        table=FuzzyTable.from_pattern(terms),
        strong_pieces=side["pieces"],
        objectives=tuple(side["objectives"]),
        weaknesses=tuple(side["weaknesses"]),
    )


def _key(name: str) -> str:
    spelled_out = name.casefold().replace("ä", "ae").replace("ü", "ue")
    return re.sub(r"[^a-z]", "", unicodedata.normalize("NFKD", spelled_out))
