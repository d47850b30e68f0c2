"""The SQL statements that read and write games."""

import json
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from tabiya.casebase.game import Game
from tabiya.casebase.schema import GAMES_PER_BLOCK, blocks, games

#: Values in one IN list: well inside every database's limit on parameters.
_IN_LIST = 5000

_FIELDS = [games.c[name] for name in Game._fields]
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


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
    return {number: stamp for number, stamp in connection.execute(sa.select(blocks))}  # noqa: C416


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
    if not new:
        return
    # Rows go to the driver as tuples: naming each value would double the time of an import.
    statement = str(games.insert().compile(connection))
    connection.exec_driver_sql(
        statement, [(game_id, collection, *_row(game)) for game_id, game in new.items()]
    )
    _restamp(connection, new)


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
    notes_json = _to_json(notes) if notes else None
    return (*players, _to_json(tags), start_fen, moves, notes_json, middle_key, final_key)


def _game(row: Sequence[Any]) -> Game:
    *players, tags, start_fen, moves, notes_json, middle_key, final_key = row
    notes = [(ply, text) for ply, text in json.loads(notes_json)] if notes_json else None
    return Game._make((*players, json.loads(tags), start_fen, moves, notes, middle_key, final_key))
