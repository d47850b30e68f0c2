"""Transactions on SQLite or PostgreSQL, and the format's version."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import sqlalchemy as sa

from tabiya.casebase.store import schema, sqlite
from tabiya.casebase.store.location import File, Location
from tabiya.common.errors import BrokenCaseBaseError, CaseBaseError

#: How long a writer waits for another to commit.
BUSY_SECONDS = 120

#: PostgreSQL's code for a character that the database's encoding lacks.
_NO_SUCH_LETTER = "22P05"


class Database:
    """Hands out transactions, and turns the driver's errors into `CaseBaseError`.

    Both databases keep the same two promises, so code above this need not know which it has.
    """

    _begin_reading: tuple[str, ...]
    _begin_writing: tuple[str, ...]
    _driver_error: type[Exception]

    def __init__(self, location: Location, called: Location | None = None) -> None:
        """A draft is `called` by the name that it is going to have."""
        self.location, self._called = location, called or location
        if isinstance(location, File):
            self._engine = sqlite.engine(location.path, BUSY_SECONDS)
            self._begin_reading = sqlite.BEGIN_READING
            self._begin_writing = sqlite.BEGIN_WRITING
            self._driver_error = sqlite3.Error
        else:
            from tabiya.casebase.store import postgresql

            self._engine = postgresql.engine(location)
            self._begin_reading = postgresql.BEGIN_READING
            self._begin_writing = postgresql.begin_writing(BUSY_SECONDS)
            self._driver_error = postgresql.DriverError
        # A copy has two databases open, and each must answer only for its own errors.
        sa.event.listen(self._engine, "handle_error", self._on_error)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """One consistent view, whatever is written meanwhile. It needs no write itself."""
        with ExitStack() as stack:
            try:
                transaction = self._transaction(self._engine, *self._begin_reading)
                connection = stack.enter_context(transaction)
            except CaseBaseError as error:
                if not (
                    isinstance(self.location, File) and sqlite.is_refused_write(error.__cause__)
                ):
                    raise
                connection = stack.enter_context(self._reading_alone(self.location.path))
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """All or nothing, one writer at a time."""
        with self._transaction(self._engine, *self._begin_writing) as connection:
            yield connection

    def allow_reads_during_writes(self) -> None:
        """For a new SQLite file."""
        with self._transaction(self._engine, "PRAGMA journal_mode = WAL"):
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
            if isinstance(self.location, File) and self.location.was_in_use() and self._is_blank():
                raise self.location.damaged("it has no tables")
            raise CaseBaseError(f"{self._called} is a database, but not a Tabiya case base")
        from tabiya.casebase.store import migrations

        if version not in migrations.known_versions():
            raise CaseBaseError(
                f"{self._called} has format {version}, from a newer Tabiya. "
                "Upgrade Tabiya to open it"
            )
        with self.writing() as connection:
            migrations.upgrade(connection)

    def _is_blank(self) -> bool:
        with self.reading() as connection:
            return not sa.inspect(connection).get_table_names()

    @contextmanager
    def _reading_alone(self, path: Path) -> Iterator[sa.Connection]:
        """On a read-only or full disk, where SQLite cannot make the files that readers share."""
        before, engine = sqlite.state(path), sqlite.engine_that_writes_nothing(path)
        sa.event.listen(engine, "handle_error", self._on_error)
        try:
            with self._transaction(engine, *sqlite.BEGIN_READING_ALONE) as connection:
                yield connection
        finally:
            if sqlite.state(path) != before:
                raise CaseBaseError(f"{self._called} was changed while it was read: try again")

    @contextmanager
    def _transaction(self, engine: sa.Engine, *opening: str) -> Iterator[sa.Connection]:
        try:
            with engine.begin() as connection:
                for statement in opening:
                    connection.exec_driver_sql(statement).close()
                yield connection
        except self._driver_error as error:
            raise self._explained(error) from error

    def _on_error(self, context: sa.engine.ExceptionContext) -> None:
        error = context.original_exception
        if isinstance(error, self._driver_error) and not context.is_pre_ping:
            raise self._explained(error) from error

    def _explained(self, error: Exception) -> CaseBaseError:
        where, cause = self._called, str(error).strip().partition("\n")[0]
        if isinstance(where, File) and sqlite.is_damage(error):
            if cause == "file is not a database" and not where.was_in_use():
                return CaseBaseError(
                    f"{where} is not a Tabiya case base, or is damaged at its start"
                )
            return where.damaged("part of the file is missing or overwritten")
        if getattr(error, "sqlstate", None) == _NO_SUCH_LETTER:
            return BrokenCaseBaseError(
                f"the encoding of {where} lacks some of these letters: make a database with "
                "`createdb -E UTF8 -T template0`, and move there with `tabiya cases backup`",
                where,
            )
        if cause == "disk I/O error":
            cause += ". Is the disk full?"
        return CaseBaseError(f"cannot use the case base {where}: {cause}")


def stored_version(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(schema.VERSION_TABLE):
        return None
    version = connection.scalar(sa.text(f"SELECT version_num FROM {schema.VERSION_TABLE}"))
    return None if version is None else str(version)
