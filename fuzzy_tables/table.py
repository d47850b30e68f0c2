"""One side's fuzzy table, and how close a set of pawns comes to it."""

from dataclasses import dataclass
from functools import cache
from math import prod

from tabiya.fuzzy_tables.patterns import ADVANCES, PawnTerm, advances_in
from tabiya.fuzzy_tables.sources import compiled

#: The share of closeness lost when a file that defines the structure is wholly wrong.
DEFINING_IMPORTANCE = 0.62

#: The same for a file that is only typical, from a to h: the centre says more than the wings.
TYPICAL_IMPORTANCE = (0.04, 0.06, 0.12, 0.2, 0.2, 0.08, 0.06, 0.04)

#: What is left of a file's grade for each pawn on it that the table has no place for.
EXTRA_PAWN = 0.7

_NEAR_HOME = frozenset({0, 1})


@dataclass(frozen=True, eq=False)
class FileRow:
    """One row of a table: the weight of a pawn at each advance, and how many pawns belong here."""

    weights: tuple[float, ...]
    pawns: int
    importance: float

    def fit(self, code: int) -> float:
        """How well the pawns on this file (see `file_codes`) fit, from 1 - importance up to 1."""
        return _fit(self, code)


@dataclass(frozen=True)
class FuzzyTable:
    """Eight files by five advances, as in ICONCHESS."""

    rows: tuple[FileRow, ...]

    @classmethod
    def from_pattern(cls, terms: tuple[PawnTerm, ...]) -> "FuzzyTable":
        by_file: list[tuple[PawnTerm, ...]] = [()] * 8
        for term in terms:
            by_file[term.file] += (term,)
        return cls(tuple(map(_row, range(8), by_file)))

    def closeness(self, codes: tuple[int, ...]) -> float:
        """0-100. The files are joined by the product form of fuzzy "and"."""
        return 100 * prod(map(_fit, self.rows, codes))


@cache
def _row(file: int, terms: tuple[PawnTerm, ...]) -> FileRow:
    terms = terms or (PawnTerm(file, _NEAR_HOME, defining=False),)
    defining = any(term.defining for term in terms)
    membership = compiled()["defining" if defining else "typical"]
    ideals = [ideal for term in terms for ideal in term.advances]
    return FileRow(
        weights=tuple(
            max((membership[ideal][advance] for ideal in ideals), default=0.0)
            for advance in range(ADVANCES)
        ),
        pawns=sum(bool(term.advances) for term in terms),
        importance=DEFINING_IMPORTANCE if defining else TYPICAL_IMPORTANCE[file],
    )


@cache
def _fit(row: FileRow, code: int) -> float:
    present = sorted((row.weights[advance] for advance in advances_in(code)), reverse=True)
    if row.pawns == 0:
        grade = float(not present)
    else:
        extra = max(len(present) - row.pawns, 0)
        grade = sum(present[: row.pawns]) / row.pawns * EXTRA_PAWN**extra
    return 1 - row.importance * (1 - grade)
