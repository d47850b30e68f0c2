"""The copies that have been merged into each game."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "copies",
        sa.Column("fingerprint", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("game_id", sa.Integer, primary_key=True, autoincrement=False),
        sqlite_with_rowid=False,
    )
