"""Connections to the SQLite file, and its format version."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from tabiya.casebase import schema
from tabiya.casebase.errors import CaseBaseError

#: How long a writer waits for another to commit.
BUSY_SECONDS = 120

#: Enough page cache for the two key indexes, which an import writes all over.
WRITE_CACHE_KB = 65536


class Database:
    """Hands out transactions, and turns the driver's errors into `CaseBaseError`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(path)),
            # Python's driver would begin transactions late, and not at all for reads.
            connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
        )

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """One consistent view, whatever is written meanwhile."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """All or nothing, one writer at a time."""
        cache = f"PRAGMA cache_size = -{WRITE_CACHE_KB}"
        with self._transaction(cache, "BEGIN IMMEDIATE") as connection:
            yield connection

    def allow_reads_during_writes(self) -> None:
        with self._transaction("PRAGMA journal_mode = WAL"):
            pass

    def require_current_format(self) -> None:
        """Upgrade an older format. Refuse a newer one, or another program's file, untouched."""
        with self.reading() as connection:
            if not sa.inspect(connection).has_table(schema.VERSION_TABLE):
                raise CaseBaseError(f"{self.path} is a database, but not a Tabiya case base")
            version = connection.scalar(sa.text(f"SELECT version_num FROM {schema.VERSION_TABLE}"))
        if version == schema.VERSION:
            return
        from tabiya.casebase import migrations

        if version not in migrations.known_versions():
            raise CaseBaseError(
                f"{self.path} has format {version}, from a newer Tabiya. Upgrade Tabiya to open it"
            )
        with self.writing() as connection:
            migrations.upgrade(connection)

    @contextmanager
    def _transaction(self, *opening: str) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                for statement in opening:
                    connection.exec_driver_sql(statement)
                yield connection
        except (sa.exc.DBAPIError, sqlite3.Error) as error:
            cause = getattr(error, "orig", error)
            raise CaseBaseError(f"cannot use the case base {self.path}: {cause}") from error
