"""Transactions on SQLite or PostgreSQL, and the format's version."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from tabiya.casebase.store import schema
from tabiya.casebase.store.location import File, Location
from tabiya.common.errors import CaseBaseError

#: How long a writer waits for another to commit.
BUSY_SECONDS = 120

#: An import writes all over the key indexes. So keep their pages in 64 MB of cache, and let the
#: log grow as large before they are copied from it.
_WRITE_SETTINGS = ("PRAGMA cache_size = -65536", "PRAGMA wal_autocheckpoint = 16384")


class Database:
    """Hands out transactions, and turns the driver's errors into `CaseBaseError`.

    Both databases keep the same two promises, so code above this need not know which it has.
    """

    _begin_reading: tuple[str, ...]
    _begin_writing: tuple[str, ...]
    _driver_error: type[Exception]

    def __init__(self, location: Location) -> None:
        self.location = location
        if isinstance(location, File):
            self._engine = _sqlite_engine(location.path)
            self._begin_reading = ("BEGIN",)
            self._begin_writing = (*_WRITE_SETTINGS, "BEGIN IMMEDIATE")
            self._driver_error = sqlite3.Error
        else:
            from tabiya.casebase.store import postgresql

            self._engine = postgresql.engine(location)
            self._begin_reading = postgresql.BEGIN_READING
            self._begin_writing = postgresql.begin_writing(BUSY_SECONDS)
            self._driver_error = postgresql.DriverError

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """One consistent view, whatever is written meanwhile."""
        with self._transaction(*self._begin_reading) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """All or nothing, one writer at a time."""
        with self._transaction(*self._begin_writing) as connection:
            yield connection

    def allow_reads_during_writes(self) -> None:
        """For a new SQLite file."""
        with self._transaction("PRAGMA journal_mode = WAL"):
            pass

    def exists(self) -> bool:
        """Whether there is anything here yet, that could be a case base."""
        if isinstance(self.location, File):
            return self.location.has_content()
        with self.reading() as connection:
            return stored_version(connection) is not None

    def require_current_format(self) -> None:
        """Upgrade an older format. Refuse a newer one, or another program's file, untouched."""
        with self.reading() as connection:
            version = stored_version(connection)
        if version == schema.VERSION:
            return
        if version is None:
            raise CaseBaseError(f"{self.location} is a database, but not a Tabiya case base")
        from tabiya.casebase.store import migrations

        if version not in migrations.known_versions():
            raise CaseBaseError(
                f"{self.location} has format {version}, from a newer Tabiya. "
                "Upgrade Tabiya to open it"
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
        except (sa.exc.DBAPIError, self._driver_error) as error:
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            if cause == "disk I/O error":
                cause += ". Is the disk full?"
            raise CaseBaseError(f"cannot use the case base {self.location}: {cause}") from error


def stored_version(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(schema.VERSION_TABLE):
        return None
    version = connection.scalar(sa.text(f"SELECT version_num FROM {schema.VERSION_TABLE}"))
    return None if version is None else str(version)


def _sqlite_engine(path: Path) -> sa.Engine:
    return sa.create_engine(
        sa.URL.create("sqlite", database=str(path)),
        # Python's driver would begin transactions late, and not at all for reads.
        connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
    )
