"""Creates a case base, whole or not at all."""

from pathlib import Path

import sqlalchemy as sa

from tabiya import data
from tabiya.casebase import migrations, records
from tabiya.casebase.database import Database
from tabiya.casebase.errors import CaseBaseError
from tabiya.casebase.game import Game
from tabiya.casebase.importer import read_batches
from tabiya.casebase.location import has_content
from tabiya.casebase.progress import Progress, exclusive
from tabiya.casebase.search_index import SearchIndex

STARTER_COLLECTION = "starter"
STARTER_FILE = "starter.pgn.zst"


def create(path: Path, *, empty: bool, progress: Progress) -> bool:
    """False if another process made it first.

    It is built under another name and then renamed, so an interruption leaves only that draft,
    which the next attempt throws away.
    """
    draft = Path(f"{path}-draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with exclusive(Path(f"{path}-lock"), progress):
            if has_content(path):
                return False
            _remove(draft)
            try:
                _fill(draft, None if empty else SearchIndex(path, progress), progress)
                # SQLite would apply the log of a deleted case base to the new one.
                _remove(path)
                draft.replace(path)
            finally:
                _remove(draft)
    except OSError as error:
        raise CaseBaseError(f"cannot create the case base {path}: {error.strerror}") from error
    return True


def _fill(draft: Path, index: SearchIndex | None, progress: Progress) -> None:
    """With no index to keep up, it stays empty."""
    database = Database(draft)
    try:
        with database.writing() as connection:
            migrations.upgrade(connection)
            if index:
                _add_starter_games(connection, index, progress)
        database.allow_reads_during_writes()
    finally:
        database.close()


def _add_starter_games(connection: sa.Connection, index: SearchIndex, progress: Progress) -> None:
    """They were cleared of duplicates when they were packed."""
    starter = Path(data.__file__).with_name(STARTER_FILE)
    with index.keeping_up(connection) as keep_up, records.keys_indexed_afterwards(connection):
        for batch in read_batches(starter, "Building the case base", progress):
            games = [game for game in batch if isinstance(game, Game)]
            if len(games) < len(batch):
                raise CaseBaseError(f"{starter} is damaged: install Tabiya again")
            numbered = dict(enumerate(games, records.next_id(connection)))
            records.insert_games(connection, numbered, STARTER_COLLECTION)
            keep_up()


def _remove(path: Path) -> None:
    for suffix in ("-journal", "-wal", "-shm", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
