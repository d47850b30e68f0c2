"""Games, their collections, and the stamps of their index blocks."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "games",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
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
    op.create_table(
        "members",
        sa.Column("collection", sa.Text, primary_key=True),
        sa.Column("game_id", sa.Integer, primary_key=True, autoincrement=False, index=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "blocks",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("stamp", sa.Text, nullable=False),
    )
    counters = op.create_table(
        "counters",
        sa.Column("last_game_id", sa.Integer, nullable=False),
        sa.Column("edition", sa.BigInteger, nullable=False),
    )
    op.bulk_insert(counters, [{"last_game_id": 0, "edition": 0}])
