"""The tables of curated entries and of their history. A change here needs a migration."""

import sqlalchemy as sa

from tabiya.casebase.store.schema import metadata

entries = sa.Table(
    "curated",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    # The rest repeat what `text` says, so that advice need read only the entries that it uses.
    sa.Column("enabled", sa.Boolean, nullable=False),
    sa.Column("weight", sa.Float),
    sa.Column("fen", sa.Text),
)

#: One row for each command that changed anything. Rows are never deleted.
changes = sa.Table(
    "changes",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("author", sa.Text, nullable=False),
    # ISO 8601, in UTC.
    sa.Column("time", sa.Text, nullable=False),
    sa.Column("summary", sa.Text, nullable=False),
    sa.Column("undoes", sa.Integer),
)

#: What a change did to each entry, or to a game. NULL stands for not being there.
revisions = sa.Table(
    "revisions",
    metadata,
    sa.Column("change", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("subject", sa.Text, primary_key=True, index=True),
    sa.Column("before", sa.Text),
    sa.Column("after", sa.Text),
)
