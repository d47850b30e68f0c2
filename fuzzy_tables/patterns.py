"""The small notation in which the data files describe pawns, and the translation of their texts."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

FILES = "abcdefgh"

#: A pawn has made 0, 1, 2, 3 or more steps: the five columns of a fuzzy table.
ADVANCES = 5

#: The a-file's squares in each column.
_RANKS = (1 << 8, 1 << 16, 1 << 24, 1 << 32, 1 << 40 | 1 << 48)

_TERM = re.compile(r"([-+])([a-h])|([a-h])[2-7](?:/\3[2-7])*")
_COLOURED = re.compile(r"(?<=[a-h])[1-8]\b|\b(?:White|Black|light|dark)\b")
_OPPOSITE = {"White": "Black", "Black": "White", "light": "dark", "dark": "light"} | {
    str(rank): str(9 - rank) for rank in range(1, 9)
}


class PawnTerm(NamedTuple):
    """One word of a pattern: a pawn with one of these advances, or no pawn if there are none."""

    file: int
    advances: frozenset[int]
    defining: bool = True


class Definition(NamedTuple):
    """The defining terms of a pattern as bitboards, for asking of many positions."""

    #: A pawn must be on each of these sets of squares ...
    required: tuple[int, ...]
    #: ... and none on this.
    forbidden: int
    terms: int

    @classmethod
    def of(cls, pattern: tuple[PawnTerm, ...]) -> "Definition":
        terms = [term for term in pattern if term.defining]
        required = (sum(_RANKS[n] for n in t.advances) << t.file for t in terms if t.advances)
        forbidden = {sum(_RANKS) << term.file for term in terms if not term.advances}
        return cls(tuple(required), sum(forbidden), len(terms))

    def holds(self, pawns: int) -> bool:
        """`holds`, for a bitboard seen from the pawns' own end."""
        return not pawns & self.forbidden and all(map(pawns.__and__, self.required))


def parse_pattern(pattern: str, *, black: bool = False) -> tuple[PawnTerm, ...]:
    """Read a pattern such as ``d4 c2/c3 -e (f4)``. Raises ValueError on a word that is none."""
    return tuple(_term(word, black) for word in pattern.split())


@cache
def _term(word: str, black: bool) -> PawnTerm:
    match = _TERM.fullmatch(word.strip("()"))
    if match is None:
        raise ValueError(f"{word[:40]!r} is no part of a pawn pattern, like d4 c2/c3 -e +f (g3)")
    if match[1]:
        advances = frozenset(range(ADVANCES) if match[1] == "+" else ())
    else:
        ranks = (int(square[1]) for square in match[0].split("/"))
        advances = frozenset(min(7 - r if black else r - 2, ADVANCES - 1) for r in ranks)
    return PawnTerm(FILES.index(match[2] or match[3]), advances, word[0] != "(")


@lru_cache(maxsize=4096)
def file_codes(pawns: int) -> tuple[int, ...]:
    """A pawn bitboard as eight numbers, one a file: bit n is a pawn that has made n steps."""
    return tuple(
        sum(1 << step for step in range(6) if pawns >> (8 * step + 8 + file) & 1)
        for file in range(8)
    )


@lru_cache(maxsize=4096)
def bitboard_of(codes: tuple[int, ...]) -> int:
    """The reverse of `file_codes`."""
    return sum(
        1 << (8 * step + 8 + file)
        for file, code in enumerate(codes)
        for step in range(6)
        if code >> step & 1
    )


def advances_in(code: int) -> list[int]:
    """The table column of each pawn on a file."""
    return [min(step, ADVANCES - 1) for step in range(6) if code >> step & 1]


def holds(terms: tuple[PawnTerm, ...], codes: tuple[int, ...]) -> bool:
    """Whether the pawns fit the pattern exactly, with no fuzziness."""
    return all(
        not term.advances.isdisjoint(advances_in(codes[term.file]))
        if term.advances
        else not codes[term.file]
        for term in terms
    )


def swap_colours(text: str) -> str:
    """The same sentence about the other side: b4 becomes b5, White Black, and light dark."""
    return _COLOURED.sub(lambda match: _OPPOSITE[match[0]], text)
