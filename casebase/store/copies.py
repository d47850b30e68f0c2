"""Remembers the copies that were merged into a game.

A game that takes its moves from one copy and its names from another may end up unlike a third. By
their fingerprints, a file that is imported again still adds nothing.
"""

import zlib
from collections.abc import Sequence

import sqlalchemy as sa

from tabiya.casebase.game import Game
from tabiya.casebase.store import bulk
from tabiya.casebase.store.schema import copies, games


def fingerprint(game: Game) -> int:
    """Part of the stored format."""
    text = game.tags_json + (game.notes_json or "")
    return game.final_key ^ zlib.crc32(text.encode(), zlib.crc32(game.moves))


def any_remembered(connection: sa.Connection) -> bool:
    return connection.scalar(sa.select(copies.c.game_id).limit(1)) is not None


def merged_into(connection: sa.Connection, some: Sequence[Game]) -> list[int | None]:
    """For each, the id of the game that it became part of, if that is still there."""
    prints = list(map(fingerprint, some))
    query = sa.select(copies).join(games, games.c.id == copies.c.game_id)
    known = bulk.among(connection, copies.c.fingerprint, prints)
    return list(map(dict(bulk.tuples(connection, query.where(known))).get, prints))


def remember(connection: sa.Connection, merges: Sequence[tuple[Game, int]]) -> None:
    rows = {(fingerprint(game), game_id) for game, game_id in merges}
    known = bulk.among(connection, copies.c.fingerprint, [each for each, _ in rows])
    rows.difference_update(bulk.tuples(connection, sa.select(copies).where(known)))
    bulk.insert(connection, copies, sorted(rows))
