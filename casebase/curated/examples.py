"""A user's structure, learned from example positions."""

import chess

from tabiya.casebase.curated.entries import SIDES
from tabiya.casebase.index.skeletons import Codes, codes_of
from tabiya.fuzzy_tables.induction import pattern_of

#: The c-, d- and e-files tell which way round an example is, and the wings only break a tie.
_FILE_WEIGHTS = (1, 1, 6, 6, 6, 1, 1, 1)


def patterns_from(fens: list[str]) -> dict[str, str]:
    """The `white pawns` and `black pawns` that all share, in the colours of the first."""
    if not fens:
        return {}
    first, *others = (codes_of(chess.Board(fen)) for fen in fens)
    aligned = [max(c, (c[1], c[0]), key=lambda way: _agreement(way, first)) for c in others]
    return {
        f"{side} pawns": pattern_of(examples, black=side == "black")
        for side, examples in zip(SIDES, zip(first, *aligned, strict=True), strict=True)
    }


def _agreement(one: Codes, other: Codes) -> int:
    return sum(
        weight * ((a == b) + (bool(a) == bool(b)))
        for ours, theirs in zip(one, other, strict=True)
        for weight, a, b in zip(_FILE_WEIGHTS, ours, theirs, strict=True)
    )
