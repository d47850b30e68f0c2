"""What advice reads of the curated entries.

Most case bases have none, and then each function here is one small query: the modules that read
an entry's text are imported only when there is one to read.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import sqlalchemy as sa

from tabiya.casebase.store import records
from tabiya.casebase.store.curated_tables import changes, entries
from tabiya.casebase.store.database import Database
from tabiya.fuzzy_tables.structures import Structure

if TYPE_CHECKING:
    from tabiya.casebase.curated.entries import Entry
    from tabiya.casebase.curated.game_references import Source

_LAST_CHANGE = sa.select(sa.func.max(changes.c.number))


@dataclass(frozen=True, eq=False)
class CuratedLookup:
    """All that bears on advice, as of one change. The enabled cases are kept column by column."""

    change: int | None = None
    texts: Sequence[str] = ()
    fens: Sequence[str] = ()
    weights: Sequence[float] = ()
    structures: tuple[Structure, ...] = ()
    disabled: Sequence["Source"] = ()
    #: The ids of those games, by the `records.edition` in which they were looked up.
    disabled_ids: dict[int, frozenset[int]] = field(default_factory=dict)

    def entry(self, number: int) -> "Entry":
        from tabiya.casebase.curated.store import loaded

        return loaded(self.texts[number])


_EMPTY = CuratedLookup()
_shelves: WeakKeyDictionary[Database, CuratedLookup] = WeakKeyDictionary()


def lookup_of(database: Database) -> CuratedLookup:
    """Read again only when someone has changed something."""
    lookup = _shelves.get(database, _EMPTY)
    with database.reading() as connection:
        change = connection.scalar(_LAST_CHANGE)
        if change != lookup.change:
            lookup = _shelves[database] = _read_shelf(connection, change)
    return lookup


def disabled_games(database: Database) -> frozenset[int]:
    """The ids of the games that advice must leave out."""
    lookup = lookup_of(database)
    if not lookup.disabled:
        return frozenset()
    from tabiya.casebase.curated.game_references import find_games

    with database.reading() as connection:
        edition = records.edition(connection)
        if (ids := lookup.disabled_ids.get(edition)) is None:
            ids = frozenset(find_games(connection, lookup.disabled).values())
            lookup.disabled_ids.clear()
            lookup.disabled_ids[edition] = ids
    return ids


def case_collections(connection: sa.Connection) -> list[str]:
    """The collections that curated cases are in. They need hold no game."""
    texts = connection.scalars(sa.select(entries.c.text).where(entries.c.kind == "case"))
    lines = (text.partition("\ncollection: ")[2].partition("\n")[0] for text in texts)
    return sorted(set(filter(None, lines)))


def _read_shelf(connection: sa.Connection, change: int | None) -> CuratedLookup:
    from tabiya.casebase.curated.store import loaded

    # A case or a structure matters when it is enabled, and a game's entry when it is not.
    wanted = sa.select(entries).where(entries.c.enabled != (entries.c.kind == "game"))
    rows = sorted(connection.execute(wanted), key=lambda row: row.id)
    cases = [row for row in rows if row.kind == "case"]
    others = [loaded(row.text) for row in rows if row.kind != "case"]
    return CuratedLookup(
        change,
        texts=[row.text for row in cases],
        fens=[row.fen for row in cases],
        weights=[row.weight for row in cases],
        structures=tuple(entry.structure() for entry in others if entry.kind == "structure"),
        disabled=[source for entry in others if (source := entry.source)],
    )
