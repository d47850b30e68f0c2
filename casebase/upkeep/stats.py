"""What a case base holds, in numbers."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.curated import store, upkeep
from tabiya.casebase.game import UNKNOWN_PLAYER
from tabiya.casebase.index.block_files import count_cases
from tabiya.casebase.store import records, schema
from tabiya.casebase.store.schema import games, members


@dataclass(frozen=True)
class Collection:
    name: str
    games: int
    #: Curated ones.
    cases: int


@dataclass(frozen=True)
class Stats:
    location: str
    format: str
    games: int
    #: The middlegame positions that advice can draw on.
    positions: int
    players: int
    first_year: int | None
    last_year: int | None
    results: dict[str, int]
    games_with_notes: int
    collections: list[Collection]
    curated: dict[str, int]
    database_bytes: int
    index_bytes: int


def collections_of(case_base: CaseBase) -> list[Collection]:
    with case_base.database.reading() as connection:
        return _collections(connection)


def _collections(connection: sa.Connection) -> list[Collection]:
    sizes = sa.select(members.c.collection, sa.func.count()).group_by(members.c.collection)
    game_counts = dict(connection.execute(sizes).all())
    case_counts = Counter(
        records.spelled_as_stored(case.text("collection"), game_counts)
        for case in store.all_entries(connection, "case")
        if case["collection"]
    )
    return [
        Collection(name, game_counts.get(name, 0), case_counts[name])
        for name in sorted(game_counts.keys() | case_counts.keys(), key=str.casefold)
    ]


def stats_of(case_base: CaseBase) -> Stats:
    years = sa.func.min(games.c.year), sa.func.max(games.c.year)
    totals = sa.select(sa.func.count(), sa.func.count(games.c.notes_json), *years)
    results = sa.select(games.c.result, sa.func.count()).group_by(games.c.result)
    names = sa.union(sa.select(games.c.white), sa.select(games.c.black)).subquery()
    players = sa.select(sa.func.count()).where(names.c.white != UNKNOWN_PLAYER)
    with case_base.database.reading() as connection:
        blocks = case_base.index.blocks(connection).values()
        count, with_notes, first_year, last_year = connection.execute(totals).one()
        by_result = dict(connection.execute(results).all())
        return Stats(
            location=str(case_base.location),
            format=schema.VERSION,
            games=count,
            positions=sum(map(count_cases, blocks)),
            players=connection.scalar(players) or 0,
            first_year=first_year,
            last_year=last_year,
            results={each: by_result.get(each, 0) for each in ("1-0", "1/2-1/2", "0-1", "*")},
            games_with_notes=with_notes,
            collections=_collections(connection),
            curated=upkeep.counts(connection),
            database_bytes=_size(connection, case_base.path),
            index_bytes=sum(array.size for block in blocks for array in block),
        )


def _size(connection: sa.Connection, path: Path | None) -> int:
    if path:
        return path.stat().st_size
    return int(connection.scalar(sa.select(sa.func.pg_database_size(sa.func.current_database()))))
