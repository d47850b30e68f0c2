"""Looks a king's location, cover and attackers up in the table of named weaknesses."""

from dataclasses import dataclass
from functools import cache

from tabiya.fuzzy_tables.patterns import PawnTerm, holds, parse_pattern
from tabiya.fuzzy_tables.sources import knowledge


@dataclass(frozen=True)
class KingFacts:
    """A king seen from its own end of the board, as though it were White's."""

    file: int
    rank: int
    pawns: tuple[int, ...]
    bishops: frozenset[str]
    cover: int
    attackers: int
    defenders: int

    @property
    def location(self) -> str:
        if self.rank > 1:
            return "advanced"
        return "long" if self.file <= 2 else "short" if self.file >= 6 else "centre"


@dataclass(frozen=True)
class KingWeakness:
    """An entry of ``king_cover.toml``, which explains the conditions."""

    name: str
    text: str
    pawns: tuple[PawnTerm, ...]
    location: str | None = None
    no_bishop: str | None = None
    cover_below: int | None = None
    outnumbered: bool = False
    first_rank: bool = False

    def applies_to(self, king: KingFacts) -> bool:
        return (
            self.location in (None, king.location)
            and holds(self.pawns, king.pawns)
            and self.no_bishop not in king.bishops
            and (self.cover_below is None or king.cover < self.cover_below)
            and (not self.outnumbered or king.attackers > king.defenders)
            and (not self.first_rank or king.rank == 0)
        )


def king_weaknesses(king: KingFacts) -> list[KingWeakness]:
    return [weakness for weakness in _table() if weakness.applies_to(king)]


@cache
def _table() -> list[KingWeakness]:
    return [
        KingWeakness(name=name, **{**entry, "pawns": parse_pattern(entry.get("pawns", ""))})
        for name, entry in knowledge("king_cover").items()
    ]
