"""Creates a case base, whole or not at all."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa

from tabiya import data
from tabiya.casebase import collection
from tabiya.casebase.game import Game
from tabiya.casebase.index.search_index import SearchIndex
from tabiya.casebase.pgn.files import read_batches
from tabiya.casebase.store import migrations, records, sqlite
from tabiya.casebase.store.database import Database, stored_version
from tabiya.casebase.store.location import File, Location
from tabiya.common.errors import CaseBaseError
from tabiya.common.files import put_in_place
from tabiya.common.progress import Progress, exclusive

STARTER_FILE = "starter.pgn.zst"

#: In bytes of memory. With one commit for all, large batches would save nothing.
_BATCH = 2_000_000

_Fill = Callable[[sa.Connection], None]


def create(location: Location, *, empty: bool, progress: Progress) -> bool:
    """False if another process made it first."""

    def fill(connection: sa.Connection) -> None:
        if not empty:
            _add_starter_games(connection, SearchIndex(location.index_folder, progress), progress)

    is_new = create_with(location, fill, progress)
    if is_new:  # By this, a file that is later cut to nothing is told from a first use.
        location.index_folder.mkdir(parents=True, exist_ok=True)
    return is_new


def create_with(location: Location, fill: _Fill, progress: Progress) -> bool:
    """Make the tables and fill them, as one step. False if there is a case base already."""
    if isinstance(location, File):
        return _create_file(location, fill, progress)
    with closing(Database(location)) as database, database.writing() as connection:
        if stored_version(connection) is not None:
            return False
        if sa.inspect(connection).get_table_names():
            raise CaseBaseError(f"{location} is a database, but not a Tabiya case base")
        # SQL_ASCII stores whatever it is given.
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise CaseBaseError(
                f"{location} has the encoding {encoding}, which cannot hold every name and note: "
                "make the database with `createdb -E UTF8 -T template0`"
            )
        migrations.upgrade(connection)
        fill(connection)
    return True


def _create_file(file: File, fill: _Fill, progress: Progress) -> bool:
    """It is built under another name and then renamed. So a kill leaves only that draft and its
    lock, which the next file to be made in that folder clears away."""
    if file.has_content():
        return False
    try:
        file.path.parent.mkdir(parents=True, exist_ok=True)
        _clear_abandoned(file.path)
        with exclusive(Path(f"{file}-lock"), progress), _drafting(file.path) as draft:
            if file.has_content():
                return False
            # SQLite would apply the log of a deleted case base to the new one.
            _remove(file.path)
            with closing(Database(File(draft), called=file)) as database:
                with database.writing() as connection:
                    migrations.upgrade(connection)
                    fill(connection)
                database.allow_reads_during_writes()
            put_in_place(draft, file.path)
    except OSError as error:
        raise CaseBaseError(f"cannot create the case base {file}: {error.strerror}") from error
    return True


@contextmanager
def _drafting(path: Path) -> Iterator[Path]:
    """For whoever holds the lock. Neither the draft nor the lock is left behind."""
    draft = Path(f"{path}-draft")
    _remove(draft)
    try:
        yield draft
    finally:
        _remove(draft)
        with suppress(PermissionError):  # Windows deletes no open file: its release does that.
            Path(f"{path}-lock").unlink(missing_ok=True)


def _clear_abandoned(beside: Path) -> None:
    from filelock import FileLock

    for lock in beside.parent.glob("*-lock"):
        path = lock.with_name(lock.name.removesuffix("-lock"))
        with suppress(OSError):  # Also if the lock is held.
            if path != beside and _is_ours(lock, path):
                with FileLock(lock, blocking=False), _drafting(path):
                    pass


def _is_ours(lock: Path, path: Path) -> bool:
    """A user's files may have such names too. SQLite writes a new file's first page last."""
    if not lock.is_file() or lock.stat().st_size:
        return False
    if not (draft := Path(f"{path}-draft")).exists():
        return path.suffix == ".sqlite"
    with draft.open("rb") as stream:
        start = stream.read(len(sqlite.MARK))
    return start == sqlite.MARK or not any(start)


def _add_starter_games(connection: sa.Connection, index: SearchIndex, progress: Progress) -> None:
    """They were cleared of duplicates when they were packed."""
    starter = Path(data.__file__).with_name(STARTER_FILE)
    with index.keeping_up() as keep_up, records.keys_indexed_afterwards(connection):
        for batch in read_batches([starter], "Building the case base", progress, largest=_BATCH):
            games = [game for game in batch if isinstance(game, Game)]
            if len(games) < len(batch):
                raise CaseBaseError(f"{starter} is damaged: install Tabiya again")
            numbered = dict(enumerate(games, records.next_id(connection)))
            records.insert_games(connection, numbered)
            records.file_games(connection, numbered, collection.STARTER)
            keep_up(connection)


def _remove(path: Path) -> None:
    for suffix in sqlite.SUFFIXES:
        Path(f"{path}{suffix}").unlink(missing_ok=True)
