"""Copies a whole case base, between SQLite files and servers in any direction."""

import itertools
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.importing.first_use import create_with
from tabiya.casebase.store import bulk, records, schema, sqlite
from tabiya.casebase.store.database import Database, stored_version
from tabiya.casebase.store.location import File, Location
from tabiya.common.errors import BrokenCaseBaseError, CaseBaseError, InputError
from tabiya.common.progress import Progress

_ROWS_AT_ONCE = 5000


def dated_file(folder: Path, name: str = "cases") -> File:
    """A name that is free."""
    stem = f"{name}-{datetime.now():%Y%m%d-%H%M%S}"
    paths = (folder / f"{stem}{f'-{n}' if n > 1 else ''}.sqlite" for n in itertools.count(1))
    return File(next(path for path in paths if not path.exists()))


def back_up(case_base: CaseBase, target: Location) -> int:
    with case_base.database.reading() as connection:
        return copy_into(connection, target, case_base.progress)


def copy_into(source: sa.Connection, target: Location, progress: Progress) -> int:
    """Make a new case base of all that this transaction sees, and return its number of games.

    Raises `InputError` if the target is taken.
    """
    if not create_with(target, lambda copy: _copy(source, copy, progress, "Backing up"), progress):
        raise InputError(f"{target} exists, and a backup never replaces anything")
    return records.count_games(source)


def restore(backup: Location, target: Location, progress: Progress) -> tuple[int, File | None]:
    """Give the target the contents of the backup, as one step.

    Returns their number of games, and where the target's own contents were saved first.
    """
    if backup == target:
        raise InputError(f"{backup} is the case base itself, not a backup of it")
    with _opened(backup) as source, closing(Database(target)) as database:
        games, saved = records.count_games(source), None
        try:
            if create_with(target, lambda new: _copy(source, new, progress, "Restoring"), progress):
                return games, None
            database.require_current_format()
            with database.writing() as connection:
                saved = dated_file(target.backup_folder)
                copy_into(connection, saved, progress)
                # Ids and editions that have been used must not come to mean something else.
                last_id = max(map(records.next_id, (source, connection))) - 1
                edition = max(map(records.edition, (source, connection))) + 1
                _copy(source, connection, progress, "Restoring")
                records.set_counters(connection, last_id, edition)
        except BrokenCaseBaseError as error:
            if not isinstance(target, File) or error.location != target:
                raise
            database.close()
            saved = _set_aside(target)
            create_with(target, lambda new: _copy(source, new, progress, "Restoring"), progress)
    return games, saved


@contextmanager
def _opened(backup: Location) -> Iterator[sa.Connection]:
    """A file of an older format is upgraded in a copy, since it may be read-only."""
    try:
        with ExitStack() as stack:
            stored = stack.enter_context(closing(Database(backup)))
            if not stored.exists():
                raise InputError(f"there is no case base in {backup}")
            with stored.reading() as connection:
                if isinstance(backup, File) and stored_version(connection) != schema.VERSION:
                    copy = Path(stack.enter_context(TemporaryDirectory()), "backup")
                    sqlite.copy_pages(connection, copy)
                    stored = stack.enter_context(closing(Database(File(copy), called=backup)))
            stored.require_current_format()
            yield stack.enter_context(stored.reading())
    except BrokenCaseBaseError as error:
        if error.location != backup:
            raise
        raise CaseBaseError(f"the backup {backup} is damaged: restore an earlier one") from error


def _set_aside(damaged: File) -> File:
    """As it is, since part of it may yet be saved."""
    damaged.backup_folder.mkdir(exist_ok=True)
    aside = dated_file(damaged.backup_folder, "damaged")
    for suffix in sqlite.SUFFIXES:
        with suppress(FileNotFoundError):
            shutil.move(f"{damaged}{suffix}", f"{aside}{suffix}")
    return aside


def _copy(source: sa.Connection, target: sa.Connection, progress: Progress, label: str) -> None:
    with (
        progress.task(label, records.count_games(source)) as advance,
        records.keys_indexed_afterwards(target) if bulk.is_sqlite(target) else nullcontext(),
    ):
        for table in schema.metadata.sorted_tables:
            target.execute(table.delete())
            everything = table.select().execution_options(yield_per=_ROWS_AT_ONCE)
            for rows in source.execute(everything).partitions():
                bulk.insert(target, table, rows)
                advance(len(rows) if table is schema.games else 0)
