"""The tables of the current format. A change here needs a migration and a new `VERSION`."""

import sqlalchemy as sa

#: The newest revision in `migrations/versions`. Comparing with it spares importing Alembic.
VERSION = "0003"
VERSION_TABLE = "tabiya_version"

#: Games are indexed in blocks of this many consecutive ids. It is part of the format.
GAMES_PER_BLOCK = 16384

metadata = sa.MetaData()

games = sa.Table(
    "games",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    # The rest are the fields of `Game`, in its order.
    sa.Column("white", sa.Text, nullable=False),
    sa.Column("black", sa.Text, nullable=False),
    sa.Column("year", sa.Integer),
    sa.Column("result", sa.Text, nullable=False),
    sa.Column("white_elo", sa.Integer),
    sa.Column("black_elo", sa.Integer),
    sa.Column("tags_json", sa.Text, nullable=False),
    sa.Column("start_fen", sa.Text),
    sa.Column("moves", sa.LargeBinary, nullable=False),
    sa.Column("notes_json", sa.Text),
    sa.Column("opening_key", sa.BigInteger, nullable=False, index=True),
    sa.Column("middle_key", sa.BigInteger, nullable=False, index=True),
    sa.Column("final_key", sa.BigInteger, nullable=False, index=True),
)

#: Every game is in one collection or more. A collection exists while it has a member.
members = sa.Table(
    "members",
    metadata,
    sa.Column("collection", sa.Text, primary_key=True),
    sa.Column("game_id", sa.Integer, primary_key=True, autoincrement=False, index=True),
    sqlite_with_rowid=False,
)

#: See copies.py. A row outlives its game, which an undo may bring back.
copies = sa.Table(
    "copies",
    metadata,
    sa.Column("fingerprint", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("game_id", sa.Integer, primary_key=True, autoincrement=False),
    sqlite_with_rowid=False,
)

#: A block's stamp changes, in the same transaction, whenever its games' moves do. The index file
#: of a block is named after its stamp, so a stale one is simply a missing one.
blocks = sa.Table(
    "blocks",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("stamp", sa.Text, nullable=False),
)

#: One row: the highest id that a game has ever had, and a number that grows with each change to
#: the games or their collections.
counters = sa.Table(
    "counters",
    metadata,
    sa.Column("last_game_id", sa.Integer, nullable=False),
    sa.Column("edition", sa.BigInteger, nullable=False),
)
