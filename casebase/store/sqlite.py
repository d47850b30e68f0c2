"""What is particular to a case base in an SQLite file."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote

import sqlalchemy as sa

MARK = b"SQLite format 3"

#: Of all the files that make up a database.
SUFFIXES = ("-journal", "-wal", "-shm", "")

#: An import writes all over the key indexes. So keep their pages in 64 MB of cache, and let the
#: log grow as large before they are copied from it.
BEGIN_WRITING = (
    "PRAGMA cache_size = -65536",
    "PRAGMA wal_autocheckpoint = 16384",
    "BEGIN IMMEDIATE",
)

#: The second statement opens the log, which is where a read-only or full disk shows.
BEGIN_READING = ("BEGIN", "PRAGMA schema_version")

#: Without shared memory, SQLite reads a log only in its exclusive mode.
BEGIN_READING_ALONE = ("PRAGMA locking_mode = EXCLUSIVE", "PRAGMA temp_store = MEMORY", "BEGIN")

_NO_LOCKS = "win32-none" if sys.platform == "win32" else "unix-none"
_NO_WRITING = ("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_FULL", "SQLITE_IOERR")
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def engine(path: Path, patience: int) -> sa.Engine:
    return sa.create_engine(
        sa.URL.create("sqlite", database=str(path)),
        # Python's driver would begin transactions late, and not at all for reads.
        connect_args={"timeout": patience, "isolation_level": None},
    )


def engine_that_writes_nothing(path: Path) -> sa.Engine:
    """It takes no locks either, so compare the file's `state` before and after a transaction."""

    def connect() -> sqlite3.Connection:
        options = f"mode=ro&vfs={_NO_LOCKS}" if _log_size(path) else "immutable=1"
        # `Path.as_uri` would give a network share's path a host, which SQLite refuses.
        address = f"file:{quote(os.fsencode(path))}?{options}"
        return sqlite3.connect(address, uri=True, isolation_level=None)

    return sa.create_engine("sqlite://", creator=connect, poolclass=sa.NullPool)


def copy_pages(connection: sa.Connection, target: Path) -> None:
    source: Any = connection.connection.driver_connection
    with closing(sqlite3.connect(target)) as copy:
        source.backup(copy)


def state(path: Path) -> tuple[int, int] | None:
    try:
        return path.stat().st_mtime_ns, _log_size(path)
    except OSError:
        return None


def is_refused_write(error: BaseException | None) -> bool:
    return _name(error).startswith(_NO_WRITING)


def is_damage(error: BaseException) -> bool:
    return _name(error).startswith(_DAMAGE) or str(error).startswith("Could not decode")


def _name(error: BaseException | None) -> str:
    return getattr(error, "sqlite_errorname", "")


def _log_size(path: Path) -> int:
    try:
        return Path(f"{path}-wal").stat().st_size
    except FileNotFoundError:
        return 0
