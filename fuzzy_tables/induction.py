"""Writes the pattern that describes some examples of one side's pawns."""

from collections import Counter
from collections.abc import Sequence

from tabiya.fuzzy_tables.patterns import FILES, advances_in

#: A pawn on a wing helps to define a structure only when it is missing or doubled, or is the
#: f-pawn in the fight for the centre. Elsewhere it is at most typical.
CENTRE = "cde"

#: A square is typical of a file if this share of the examples has a pawn there.
TYPICAL_SHARE = 0.25

#: A square on which fewer examples than this have a pawn is never part of a definition.
RARE_SHARE = 0.15

_HOME = {0, 1}


def pattern_of(examples: Sequence[tuple[int, ...]], *, black: bool, agreement: float = 1) -> str:
    """The examples are `file_codes`. Each defining term holds in the share `agreement` of them."""
    defining, typical = [], []
    for file, name in enumerate(FILES):
        seen = Counter(tuple(advances_in(codes[file])) for codes in examples)
        terms = _defining(name, seen, agreement * len(examples), black)
        defining += terms
        if not terms:
            typical += _typical(name, seen, black)
    return " ".join([*sorted(defining, key=lambda term: term[0] in "+-"), *typical])


def _defining(name: str, seen: Counter[tuple[int, ...]], enough: float, black: bool) -> list[str]:
    usual, count = seen.most_common(1)[0]
    if count >= enough and len(usual) != 1:
        return [_squares(name, [advance], black) for advance in usual] or [f"-{name}"]

    def examples_with(advances: Sequence[int]) -> int:
        return sum(count for pawns, count in seen.items() if set(pawns) & set(advances))

    ranked = [advance for advance, _ in _by_advance(seen).most_common()]
    usual_squares = [a for a in ranked if examples_with([a]) >= RARE_SHARE * seen.total()]
    for advances in (usual_squares[:1], usual_squares[:2]):
        central = name in CENTRE or (name == "f" and _HOME.isdisjoint(advances))
        adjacent = bool(advances) and max(advances) - min(advances) <= 1
        if central and adjacent and examples_with(advances) >= enough:
            return [_squares(name, advances, black)]
    return [f"+{name}"] if name in CENTRE and examples_with(ranked) >= enough else []


def _typical(name: str, seen: Counter[tuple[int, ...]], black: bool) -> list[str]:
    if seen[()] > seen.total() / 2:
        return [f"(-{name})"]
    common = [a for a, count in _by_advance(seen).items() if count >= TYPICAL_SHARE * seen.total()]
    # A file that is not mentioned is taken to have its pawn at or near home.
    return [] if _HOME.issuperset(common) else [f"({_squares(name, common, black)})"]


def _by_advance(seen: Counter[tuple[int, ...]]) -> Counter[int]:
    return Counter(advance for pawns in seen.elements() for advance in pawns)


def _squares(name: str, advances: Sequence[int], black: bool) -> str:
    return "/".join(
        f"{name}{7 - advance if black else 2 + advance}" for advance in sorted(advances)
    )
