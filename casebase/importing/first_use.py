"""Creates a case base, whole or not at all."""

import ctypes
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from tabiya import data
from tabiya.casebase import collection
from tabiya.casebase.game import Game
from tabiya.casebase.index.search_index import SearchIndex
from tabiya.casebase.pgn.files import read_batches
from tabiya.casebase.store import migrations, records
from tabiya.casebase.store.database import Database, stored_version
from tabiya.casebase.store.location import File, Location
from tabiya.common.errors import CaseBaseError
from tabiya.common.files import put_in_place
from tabiya.common.progress import Progress, exclusive

STARTER_FILE = "starter.pgn.zst"

_Fill = Callable[[sa.Connection], None]


def create(location: Location, *, empty: bool, progress: Progress) -> bool:
    """False if another process made it first."""

    def fill(connection: sa.Connection) -> None:
        if not empty:
            _add_starter_games(connection, SearchIndex(location.index_folder, progress), progress)

    is_new = create_with(location, fill, progress)
    _give_back_memory()
    return is_new


def _give_back_memory() -> None:
    """glibc keeps what the build has freed, and the first answer would map the index on top."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def create_with(location: Location, fill: _Fill, progress: Progress) -> bool:
    """Make the tables and fill them, as one step. False if there is a case base already."""
    if isinstance(location, File):
        return _create_file(location, fill, progress)
    with closing(Database(location)) as database, database.writing() as connection:
        if stored_version(connection) is not None:
            return False
        if sa.inspect(connection).get_table_names():
            raise CaseBaseError(f"{location} is a database, but not a Tabiya case base")
        migrations.upgrade(connection)
        fill(connection)
    return True


def _create_file(file: File, fill: _Fill, progress: Progress) -> bool:
    """It is built under another name and then renamed, so an interruption leaves only that draft,
    which the next attempt throws away."""
    draft = Path(f"{file}-draft")
    if file.has_content():
        return False
    try:
        file.path.parent.mkdir(parents=True, exist_ok=True)
        with exclusive(Path(f"{file}-lock"), progress):
            if file.has_content():
                return False
            _remove(draft)
            try:
                with closing(Database(File(draft))) as database:
                    with database.writing() as connection:
                        migrations.upgrade(connection)
                        fill(connection)
                    database.allow_reads_during_writes()
                # SQLite would apply the log of a deleted case base to the new one.
                _remove(file.path)
                put_in_place(draft, file.path)
            finally:
                _remove(draft)
        # Whoever still waits for it will find the file, and so will whoever comes later.
        Path(f"{file}-lock").unlink(missing_ok=True)
    except OSError as error:
        raise CaseBaseError(f"cannot create the case base {file}: {error.strerror}") from error
    return True


def _add_starter_games(connection: sa.Connection, index: SearchIndex, progress: Progress) -> None:
    """They were cleared of duplicates when they were packed."""
    starter = Path(data.__file__).with_name(STARTER_FILE)
    with index.keeping_up() as keep_up, records.keys_indexed_afterwards(connection):
        for batch in read_batches([starter], "Building the case base", progress):
            games = [game for game in batch if isinstance(game, Game)]
            if len(games) < len(batch):
                raise CaseBaseError(f"{starter} is damaged: install Tabiya again")
            numbered = dict(enumerate(games, records.next_id(connection)))
            records.insert_games(connection, numbered)
            records.file_games(connection, numbered, collection.STARTER)
            keep_up(connection)


def _remove(path: Path) -> None:
    for suffix in ("-journal", "-wal", "-shm", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
