"""Brings PGN files into the case base, a few thousand games to a transaction.

An import that is interrupted has stored whole batches, and running it again finds those as
duplicates and goes on.
"""

import os
import stat
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import sqlalchemy as sa

from tabiya.casebase import bulk, records, schema
from tabiya.casebase.database import Database
from tabiya.casebase.duplicates import Shelf, better_copy
from tabiya.casebase.errors import InputError
from tabiya.casebase.game import Game
from tabiya.casebase.pgn import Skipped, read_pgn
from tabiya.casebase.progress import Progress
from tabiya.casebase.textfiles import STANDARD_INPUT, open_input

IMPORTED_COLLECTION = "imported"

_PGN_NAMES = (".pgn", ".pgn.gz", ".pgn.bz2", ".pgn.xz", ".pgn.zst", ".zip")


@dataclass
class ImportReport:
    imported: int = 0
    duplicates: int = 0
    skipped: list[Skipped] = field(default_factory=list)


def pgn_files(paths: Sequence[Path]) -> list[Path]:
    """The files to read, with folders opened out. Raises `InputError` if one cannot be read."""
    files = []
    for path in paths:
        if path != STANDARD_INPUT and path.is_dir():
            inside = [
                p for p in path.rglob("*") if p.name.lower().endswith(_PGN_NAMES) and p.is_file()
            ]
            if not inside:
                raise InputError(f"the folder {path} holds no PGN files")
            files += sorted(inside)
        else:
            files.append(path)
    for file in files:
        if file != STANDARD_INPUT and not os.access(file, os.R_OK):
            raise InputError(
                f"cannot read {file}: {'no permission' if file.exists() else 'no such file'}"
            )
    return files


def import_files(database: Database, files: Sequence[Path], progress: Progress) -> ImportReport:
    report = ImportReport()
    for file in files:
        for batch in read_batches(file, f"Importing {file.name}", progress):
            report.skipped += (entry for entry in batch if isinstance(entry, Skipped))
            with database.writing() as connection:
                _store(connection, [entry for entry in batch if isinstance(entry, Game)], report)
    return report


def read_batches(file: Path, label: str, progress: Progress) -> Iterator[list[Game | Skipped]]:
    """A file's games. The next batch is read on other cores while the caller stores this one."""
    with open_input(file) as stream, ThreadPoolExecutor(1) as reader:
        status = os.fstat(stream.fileno())
        size = status.st_size if stat.S_ISREG(status.st_mode) else None
        batches = read_pgn(stream, str(file))
        with progress.task(label, size) as advance:
            done = 0
            ahead = reader.submit(next, batches, None)
            while (batch := ahead.result()) is not None:
                reached = stream.tell() if size and not stream.closed else done
                ahead = reader.submit(next, batches, None)
                yield batch
                advance(reached - done)
                done = reached


def _store(connection: sa.Connection, games: list[Game], report: ImportReport) -> None:
    shelf = Shelf()
    for name in ("middle_key", "final_key"):
        sharing = bulk.among(connection, schema.games.c[name], {getattr(g, name) for g in games})
        for game_id, stored in records.games_where(connection, sharing).items():
            shelf.put(game_id, stored)
    first_id = records.next_id(connection)
    new: dict[int, Game] = {}
    improved: dict[int, Game] = {}
    for game in games:
        for game_id in shelf.copies_of(game):
            if better := better_copy(shelf.games[game_id], game):
                if better is not shelf.games[game_id]:
                    shelf.put(game_id, better)
                    (new if game_id in new else improved)[game_id] = better
                report.duplicates += 1
                break
        else:
            game_id = first_id + len(new)
            new[game_id] = game
            shelf.put(game_id, game)
    records.insert_games(connection, new)
    records.file_games(connection, new, IMPORTED_COLLECTION)
    records.replace_games(connection, improved)
    records.restamp(connection, improved)
    report.imported += len(new)
