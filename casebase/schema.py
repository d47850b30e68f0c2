"""The tables of the current format. A change here needs a migration and a new `VERSION`."""

import sqlalchemy as sa

#: The newest revision in `migrations/versions`. Comparing with it spares importing Alembic.
VERSION = "0002"
VERSION_TABLE = "tabiya_version"

#: Games are indexed in blocks of this many consecutive ids. It is part of the format.
GAMES_PER_BLOCK = 16384

metadata = sa.MetaData()

games = sa.Table(
    "games",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("collection", sa.Text, nullable=False),
    # The rest are the fields of `Game`, in its order.
    sa.Column("white", sa.Text, nullable=False),
    sa.Column("black", sa.Text, nullable=False),
    sa.Column("year", sa.Integer),
    sa.Column("result", sa.Text, nullable=False),
    sa.Column("white_elo", sa.Integer),
    sa.Column("black_elo", sa.Integer),
    sa.Column("tags", sa.Text, nullable=False),
    sa.Column("start_fen", sa.Text),
    sa.Column("moves", sa.LargeBinary, nullable=False),
    sa.Column("notes", sa.Text),
    sa.Column("middle_key", sa.BigInteger, nullable=False, index=True),
    sa.Column("final_key", sa.BigInteger, nullable=False, index=True),
)

#: A block's stamp changes, in the same transaction, whenever one of its games does. The index file
#: of a block is named after its stamp, so a stale one is simply a missing one.
blocks = sa.Table(
    "blocks",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("stamp", sa.Text, nullable=False),
)
