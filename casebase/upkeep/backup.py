"""Copies a whole case base, between SQLite files and servers in any direction."""

import itertools
from contextlib import closing, nullcontext
from datetime import datetime
from pathlib import Path

import sqlalchemy as sa

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.importing.first_use import create_with
from tabiya.casebase.store import bulk, records, schema
from tabiya.casebase.store.database import Database
from tabiya.casebase.store.location import File, Location
from tabiya.common.errors import InputError
from tabiya.common.progress import Progress

_ROWS_AT_ONCE = 5000


def dated_file(folder: Path) -> File:
    """A name that is free."""
    stem = f"cases-{datetime.now():%Y%m%d-%H%M%S}"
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
    with closing(Database(backup)) as stored, closing(Database(target)) as database:
        if not stored.exists():
            raise InputError(f"there is no case base in {backup}")
        stored.require_current_format()
        with stored.reading() as source:
            games = records.count_games(source)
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
    return games, saved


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
