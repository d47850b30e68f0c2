"""The SQL statements that read and write games."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from tabiya.casebase.game import Game
from tabiya.casebase.store import bulk
from tabiya.casebase.store.schema import GAMES_PER_BLOCK, blocks, counters, games, members

_FIELDS = [games.c[name] for name in Game._fields]
_MAX_ID = 2**31 - 1


class FiledGame(NamedTuple):
    """All that the case base knows of a game."""

    id: int
    game: Game
    collections: tuple[str, ...]


def count_games(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.count()).select_from(games)) or 0


def games_by_id(connection: sa.Connection, ids: Collection[int]) -> dict[int, Game]:
    possible = [game_id for game_id in ids if 0 <= game_id <= _MAX_ID]
    return games_where(connection, bulk.among(connection, games.c.id, possible))


def games_where(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> dict[int, Game]:
    rows = bulk.tuples(connection, sa.select(games.c.id, *_FIELDS).where(*conditions))
    return {row[0]: Game._make(row[1:]) for row in rows}


def games_sharing_a_key(
    connection: sa.Connection,
    keys: Mapping[str, NDArray[np.int64]],
    years: NDArray[np.int64],
    crowd: int,
) -> dict[int, Game]:
    """The stored games that might be copies of some others, given those games' `KEYS` and years.

    See `duplicates.CROWD`.
    """
    found, crowded = [], {}
    for name, values in keys.items():
        # With a second result, `np.unique` sorts. Without, it hashes, which takes far longer.
        distinct, _ = np.unique(values, return_counts=True)
        wanted = bulk.listed(connection, games.c[name], distinct.tolist())
        query = sa.select(games.c.id, games.c[name], sa.func.coalesce(games.c.year, 0))
        ids, present, dates = bulk.numbers(connection, query.where(games.c[name] == wanted))
        dated = with_years(np.concatenate([present, values]), np.concatenate([dates, years]))
        _, ranks = np.unique(dated, return_inverse=True)
        is_of_that_year = np.isin(ranks[: len(ids)], ranks[len(ids) :])
        _, which, times = np.unique(present, return_inverse=True, return_counts=True)
        found.append(ids[(times[which] <= crowd) & is_of_that_year])
        crowded[name] = ids[times[which] > crowd]
    # An exact copy must be found even in a crowd.
    found.append(np.intersect1d(crowded["opening_key"], crowded["final_key"]))
    return games_by_id(connection, set(np.concatenate(found).tolist()))


def with_years(keys: NDArray[np.int64], years: NDArray[np.int64]) -> NDArray[np.int64]:
    """Keys that part games of different years, unless one that shares the key has the year 0."""
    return keys + np.where(np.isin(keys, keys[years == 0]), 0, years)


def filed_games(
    connection: sa.Connection, *conditions: sa.ColumnElement[bool]
) -> Iterator[FiledGame]:
    """In the order of their ids, and in little memory however many there are."""
    query = sa.select(games.c.id, *_FIELDS).where(*conditions).order_by(games.c.id)
    for rows in connection.execute(query.execution_options(yield_per=2000)).partitions():
        filed = collections_of(connection, [row[0] for row in rows])
        yield from (FiledGame(row[0], Game._make(row[1:]), filed.get(row[0], ())) for row in rows)


def block_stamps(connection: sa.Connection) -> dict[int, str]:
    query = sa.select(blocks.c.number, blocks.c.stamp).order_by(blocks.c.number)
    return {row.number: row.stamp for row in connection.execute(query)}


def block_moves(connection: sa.Connection, number: int) -> list[tuple[int, str | None, bytes]]:
    """The id, start and moves of each game in a block."""
    first = number * GAMES_PER_BLOCK
    query = sa.select(games.c.id, games.c.start_fen, games.c.moves).where(
        games.c.id.between(first, first + GAMES_PER_BLOCK - 1)
    )
    return bulk.tuples(connection, query.order_by(games.c.id))


def next_id(connection: sa.Connection) -> int:
    """One that no game has ever had, so that a precedent's id never comes to mean another."""
    return (connection.scalar(sa.select(counters.c.last_game_id)) or 0) + 1


def edition(connection: sa.Connection) -> int:
    """What was worked out from the games holds while this stays the same."""
    return connection.scalar(sa.select(counters.c.edition)) or 0


def set_counters(connection: sa.Connection, last_game_id: int, edition: int) -> None:
    connection.execute(counters.delete())
    connection.execute(counters.insert().values(last_game_id=last_game_id, edition=edition))


def insert_games(connection: sa.Connection, new: Mapping[int, Game]) -> None:
    """The caller must also `file_games` them."""
    bulk.insert(connection, games, ((game_id, *game) for game_id, game in new.items()))
    restamp(connection, new)
    last = max(new, default=0)
    raised = counters.update().where(counters.c.last_game_id < last).values(last_game_id=last)
    connection.execute(raised)


def replace_games(connection: sa.Connection, better: Mapping[int, Game]) -> None:
    """The caller must `restamp` those whose moves have changed."""
    if better:
        connection.execute(games.delete().where(bulk.among(connection, games.c.id, better)))
        bulk.insert(connection, games, [(game_id, *game) for game_id, game in better.items()])
        _new_edition(connection)


def delete_game(connection: sa.Connection, game_id: int) -> FiledGame | None:
    """What `restore_game` needs to put it back, or None if there is no such game."""
    game = games_by_id(connection, [game_id]).get(game_id)
    if game is None:
        return None
    filed = FiledGame(game_id, game, collections_of(connection, [game_id]).get(game_id, ()))
    connection.execute(members.delete().where(members.c.game_id == game_id))
    connection.execute(games.delete().where(games.c.id == game_id))
    restamp(connection, [game_id])
    _new_edition(connection)
    return filed


def restore_game(connection: sa.Connection, filed: FiledGame) -> None:
    insert_games(connection, {filed.id: filed.game})
    for collection in filed.collections:
        file_games(connection, [filed.id], collection)


def restamp(connection: sa.Connection, changed_ids: Iterable[int]) -> None:
    """Mark the index of these games as out of date."""
    for number in {game_id // GAMES_PER_BLOCK for game_id in changed_ids}:
        connection.execute(blocks.delete().where(blocks.c.number == number))
        connection.execute(blocks.insert().values(number=number, stamp=os.urandom(8).hex()))


def file_games(connection: sa.Connection, ids: Collection[int], collection: str) -> None:
    """Put games into a collection, unless they are there. They stay in their others."""
    listed = bulk.listed(connection, members.c.game_id, ids)
    bulk.insert_missing(connection, members, sa.select(sa.literal(collection, sa.Text), listed))
    _new_edition(connection)


def collections_of(connection: sa.Connection, ids: Collection[int]) -> dict[int, tuple[str, ...]]:
    found = defaultdict(list)
    query = sa.select(members.c.game_id, members.c.collection)
    for game_id, name in connection.execute(
        query.where(bulk.among(connection, members.c.game_id, ids))
    ):
        found[game_id].append(name)
    return {game_id: tuple(sorted(names)) for game_id, names in found.items()}


def collection_names(connection: sa.Connection) -> list[str]:
    """One step down the index for each name: DISTINCT would read every member."""
    names: list[str] = []
    first = sa.select(sa.func.min(members.c.collection))
    name = connection.scalar(first)
    while name is not None:
        names.append(name)
        name = connection.scalar(first.where(members.c.collection > name))
    return names


def spelled_as_stored(typed: str, known: Iterable[str]) -> str:
    """A collection's name in the case in which it was first given."""
    typed = unicodedata.normalize("NFC", " ".join(typed.split()))
    return next((name for name in known if name.casefold() == typed.casefold()), typed)


@contextmanager
def keys_indexed_afterwards(connection: sa.Connection) -> Iterator[None]:
    """For filling an empty table: sorting the keys once beats filing each as it comes."""
    if bulk.is_sqlite(connection):  # No page is then written twice, so a small cache serves.
        connection.exec_driver_sql("PRAGMA cache_size = -8192")
    for index in games.indexes:
        index.drop(connection)
    yield
    for index in games.indexes:
        index.create(connection)


def _new_edition(connection: sa.Connection) -> None:
    connection.execute(counters.update().values(edition=counters.c.edition + 1))
