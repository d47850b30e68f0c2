"""The SQL statements that read and write games."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

import orjson
import sqlalchemy as sa

from tabiya.casebase.game import Game
from tabiya.casebase.schema import GAMES_PER_BLOCK, blocks, games

#: Both are well inside SQLite's limit of 32,766 parameters to a statement.
_IN_LIST = 5000
_ROWS_PER_INSERT = 500

_FIELDS = [games.c[name] for name in Game._fields]


def count_games(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.count()).select_from(games)) or 0


def games_by_id(connection: sa.Connection, ids: Collection[int]) -> dict[int, Game]:
    return dict(_where_in(connection, games.c.id, ids))


def games_sharing_a_key(connection: sa.Connection, others: Sequence[Game]) -> dict[int, Game]:
    """The stored games that might be copies of these."""
    return {
        **dict(_where_in(connection, games.c.middle_key, {game.middle_key for game in others})),
        **dict(_where_in(connection, games.c.final_key, {game.final_key for game in others})),
    }


def all_games(connection: sa.Connection) -> Iterator[Game]:
    query = sa.select(*_FIELDS).order_by(games.c.id).execution_options(yield_per=1000)
    return map(_game, connection.execute(query))


def block_stamps(connection: sa.Connection) -> dict[int, str]:
    return {row.number: row.stamp for row in connection.execute(sa.select(blocks))}


def block_moves(connection: sa.Connection, number: int) -> list[tuple[int, str | None, bytes]]:
    """The id, start and moves of each game in a block."""
    first = number * GAMES_PER_BLOCK
    query = sa.select(games.c.id, games.c.start_fen, games.c.moves).where(
        games.c.id.between(first, first + GAMES_PER_BLOCK - 1)
    )
    return [tuple(row) for row in connection.execute(query.order_by(games.c.id)).all()]


def next_id(connection: sa.Connection) -> int:
    return (connection.scalar(sa.select(sa.func.max(games.c.id))) or 0) + 1


def insert_games(connection: sa.Connection, new: Mapping[int, Game], collection: str) -> None:
    # Plain tuples, many to a statement: SQLAlchemy's named values, and the driver's letting go of
    # the GIL at each statement, would otherwise be most of an import's time.
    head, _, one_row = str(games.insert().compile(connection)).partition("VALUES")
    rows = [(game_id, collection, *_row(game)) for game_id, game in new.items()]
    for start in range(0, len(rows), _ROWS_PER_INSERT):
        some = rows[start : start + _ROWS_PER_INSERT]
        values = ",".join([one_row] * len(some))
        connection.exec_driver_sql(f"{head}VALUES{values}", tuple(chain.from_iterable(some)))
    _restamp(connection, new)


@contextmanager
def keys_indexed_afterwards(connection: sa.Connection) -> Iterator[None]:
    """For filling an empty table: sorting the keys once beats filing each as it comes."""
    for index in games.indexes:
        index.drop(connection)
    yield
    for index in games.indexes:
        index.create(connection)


def replace_games(connection: sa.Connection, better: Mapping[int, Game]) -> None:
    for game_id, game in better.items():
        values = dict(zip(Game._fields, _row(game), strict=True))
        connection.execute(games.update().where(games.c.id == game_id).values(values))
    _restamp(connection, better)


def _restamp(connection: sa.Connection, changed_ids: Iterable[int]) -> None:
    for number in {game_id // GAMES_PER_BLOCK for game_id in changed_ids}:
        connection.execute(blocks.delete().where(blocks.c.number == number))
        connection.execute(blocks.insert().values(number=number, stamp=os.urandom(8).hex()))


def _where_in(
    connection: sa.Connection, column: sa.Column[int], values: Collection[int]
) -> Iterator[tuple[int, Game]]:
    ordered = sorted(values)
    for start in range(0, len(ordered), _IN_LIST):
        query = sa.select(games.c.id, *_FIELDS).where(column.in_(ordered[start : start + _IN_LIST]))
        for game_id, *row in connection.execute(query):
            yield game_id, _game(row)


def _row(game: Game) -> tuple[Any, ...]:
    *players, tags, start_fen, moves, notes, middle_key, final_key = game
    notes_json = orjson.dumps(notes).decode() if notes else None
    tags_json = orjson.dumps(tags).decode()
    return (*players, tags_json, start_fen, moves, notes_json, middle_key, final_key)


def _game(row: Sequence[Any]) -> Game:
    *players, tags, start_fen, moves, notes_json, middle_key, final_key = row
    notes = [(ply, text) for ply, text in orjson.loads(notes_json)] if notes_json else None
    return Game._make(
        (*players, orjson.loads(tags), start_fen, moves, notes, middle_key, final_key)
    )
