"""The small notation in which the data files describe pawns, and the translation of their texts."""

import re
from dataclasses import dataclass

FILES = "abcdefgh"

#: A pawn has made 0, 1, 2, 3 or more steps: the five columns of a fuzzy table.
ADVANCES = 5

_TERM = re.compile(r"([-+])([a-h])|([a-h])[2-7](?:/\3[2-7])*")
_COLOURED = re.compile(r"(?<=[a-h])[1-8]\b|\b(?:White|Black|light|dark)\b")
_OPPOSITE = {"White": "Black", "Black": "White", "light": "dark", "dark": "light"} | {
    str(rank): str(9 - rank) for rank in range(1, 9)
}


@dataclass(frozen=True)
class PawnTerm:
    """One word of a pattern: a pawn with one of these advances, or no pawn if there are none."""

    file: int
    advances: frozenset[int]
    defining: bool = True


def parse_pattern(pattern: str, *, black: bool = False) -> tuple[PawnTerm, ...]:
    """Read a pattern such as ``d4 c2/c3 -e (f4)``. Raises ValueError on a word that is none."""
    terms = []
    for word in pattern.split():
        match = _TERM.fullmatch(word.strip("()"))
        if match is None:
            raise ValueError(f"{word!r} in the pawn pattern {pattern!r} is not a square or a file")
        if match[1]:
            advances = frozenset(range(ADVANCES) if match[1] == "+" else ())
        else:
            ranks = (int(square[1]) for square in match[0].split("/"))
            advances = frozenset(min(7 - r if black else r - 2, ADVANCES - 1) for r in ranks)
        terms.append(PawnTerm(FILES.index(match[2] or match[3]), advances, word[0] != "("))
    return tuple(terms)


def file_codes(pawns: int) -> tuple[int, ...]:
    """A pawn bitboard as eight numbers, one a file: bit n is a pawn that has made n steps."""
    return tuple(
        sum(1 << step for step in range(6) if pawns >> (8 * step + 8 + file) & 1)
        for file in range(8)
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
