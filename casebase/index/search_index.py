"""The search index: one memory-mapped file for each block of games, derived from SQL.

A file is named after the index version and its block's stamp, and appears by an atomic rename.
One that is missing or damaged is built again, so deleting the folder loses nothing. Where the disk
is read-only or full, the blocks are kept in memory.
"""

import operator
import os
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from tabiya.casebase import _native
from tabiya.casebase.index import block_files
from tabiya.casebase.index.block_files import Block, Games
from tabiya.casebase.index.metric import Metric
from tabiya.casebase.store import records
from tabiya.common.errors import CaseBaseError
from tabiya.common.memory import give_back_memory
from tabiya.common.progress import Progress, exclusive

#: Raise this when the layout of a file, a feature or the choice of positions changes.
INDEX_VERSION = 6

#: The files whose pawns are in each half of a `Pawns` key; see native/features.h.
CENTRE_FILES = [2, 3, 4, 5]
WING_FILES = [0, 1, 6, 7]

#: Each builder holds about 90 MB.
_MAX_BUILDERS = 6

_Build = Callable[[Path, Games, Path | None], None]

__all__ = ["CENTRE_FILES", "WING_FILES", "Block", "SearchIndex", "nearest"]


class SearchIndex:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self.folder = folder
        self._progress = progress
        self._mapped: dict[Path, Block] = {}

    def blocks(self, connection: sa.Connection) -> dict[int, Block]:
        """By number, of the games that this transaction sees. Missing ones are built first."""
        paths = self._paths(connection)
        try:
            self._complete(connection, paths)
        except OSError:
            self._build(connection, self._missing(paths), paths, self._keep_in_memory)
        return {number: self._mapped[path] for number, path in paths.items()}

    def close(self) -> None:
        """Lets go of the files: Windows neither replaces nor deletes one that is mapped."""
        self._mapped = {}

    def store(self, connection: sa.Connection) -> None:
        """Bring the files up to date. Raises `CaseBaseError` if they cannot be written."""
        try:
            self._complete(connection, self._paths(connection))
        except OSError as error:
            raise CaseBaseError(f"cannot write in {self.folder}: {error.strerror}") from error

    def rebuild(self, connection: sa.Connection) -> int | None:
        """Trust no file. Returns how many were not as they should be; None if it cannot write."""
        paths = self._paths(connection)
        self.close()
        with suppress(OSError), self._writing(paths):
            before = list(map(_checksum, paths.values()))
            self._build(connection, dict.fromkeys(paths), paths, self._write)
            return sum(map(operator.ne, before, map(_checksum, paths.values())))
        return None

    @contextmanager
    def keeping_up(self) -> Iterator[Callable[[sa.Connection], None]]:
        """While games are added: a function that starts on the blocks that are now full.

        It only saves time. So it takes no lock, which advice would have to wait for, and it leaves
        any error for `blocks` to meet.
        """
        from concurrent.futures import Future

        from tabiya.common.threads import LATER, background_threads

        begun: dict[int, Future[None]] = {}

        def write(path: Path, games: Games, earlier: Path | None) -> None:
            with suppress(OSError, ValueError, TypeError):
                self.folder.mkdir(parents=True, exist_ok=True)
                block_files.write(path, block_files.build(games, earlier))

        def keep_up(connection: sa.Connection) -> None:
            paths = self._paths(connection)
            due = (n for n in sorted(paths)[:-1] if n not in begun and not paths[n].exists())
            room = _cores() - sum(not future.done() for future in begun.values())
            for n in list(islice(due, room)):
                games = records.block_moves(connection, n)
                begun[n] = pool.submit(write, paths[n], games, self._any_file(n))

        with background_threads(_cores(), LATER) as pool:
            yield keep_up

    def _complete(self, connection: sa.Connection, paths: dict[int, Path]) -> None:
        if self._missing(paths):
            with self._writing(paths):
                # Another process may have built them while this one waited.
                self._build(connection, self._missing(paths), paths, self._write)

    def _build(
        self,
        connection: sa.Connection,
        earlier: dict[int, Path | None],
        paths: dict[int, Path],
        build_one: _Build,
    ) -> None:
        """The blocks in `earlier`, each with the help of that file."""
        if not earlier:
            return
        try:
            with (
                self._progress.task("Indexing positions", len(earlier)) as advance,
                _builders(build_one) as build,
            ):
                # The last has the new games, and takes longest.
                for number in reversed(earlier):
                    build(paths[number], records.block_moves(connection, number), earlier[number])
                    advance(1)
        except (ValueError, TypeError) as error:
            raise CaseBaseError("a stored game is damaged: run `tabiya cases check`") from error
        give_back_memory()

    def _write(self, path: Path, games: Games, earlier: Path | None) -> None:
        block_files.write(path, block_files.build(games, earlier))
        if earlier and earlier != path:  # Its room on the disk and in the cache serves the next.
            with suppress(OSError):  # Windows keeps a file that a process has mapped.
                earlier.unlink()
        # Mapped pages are shared among processes, and the system can drop them.
        if file := block_files.read(path):
            self._mapped[path] = file.block
        else:
            self._keep_in_memory(path, games, None)

    def _keep_in_memory(self, path: Path, games: Games, earlier: Path | None) -> None:
        self._mapped[path] = block_files.in_memory(block_files.build(games, earlier))

    def _paths(self, connection: sa.Connection) -> dict[int, Path]:
        return {
            number: self.folder / f"v{INDEX_VERSION}-{number}-{stamp}.block"
            for number, stamp in records.block_stamps(connection).items()
        }

    def _any_file(self, number: int) -> Path | None:
        return next(self.folder.glob(f"v{INDEX_VERSION}-{number}-*.block"), None)

    def _missing(self, paths: dict[int, Path]) -> dict[int, Path | None]:
        """Maps the sound files. Gives the other blocks, each with any earlier file of it."""
        known, self._mapped = self._mapped, {}
        for path in paths.values():
            if path in known:
                self._mapped[path] = known[path]
            elif file := block_files.read(path):
                self._mapped[path] = file.block
        return {n: self._any_file(n) for n, path in paths.items() if path not in self._mapped}

    @contextmanager
    def _writing(self, paths: dict[int, Path]) -> Iterator[None]:
        """One process at a time. Afterwards it sweeps out old files and abandoned drafts."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with exclusive(self.folder / "lock", self._progress):
            yield
            current = {path.stem for path in paths.values()}
            for file in self.folder.glob("*v*.*"):
                if file.stem not in current:
                    with suppress(OSError):
                        file.unlink()


def nearest(
    blocks: Iterable[Block], metric: Metric, count: int, allowed: NDArray[np.uint8] | None = None
) -> list[tuple[int, int, int]]:
    """Distance, game id and ply of the best case in each of the `count` nearest games.

    `allowed` limits the games; see `block_files.as_bitmap`.
    """
    return _native.nearest(
        [block.tree for block in blocks],
        metric.pawn_costs[:, CENTRE_FILES].ravel(),
        metric.pawn_costs[:, WING_FILES].ravel(),
        metric.target.ravel(),
        metric.unit_costs.ravel(),
        count,
        allowed,
    )


@contextmanager
def _builders(build_one: _Build) -> Iterator[_Build]:
    """A function that has a block built on another core. It waits while all cores are busy."""
    from concurrent.futures import Future, ThreadPoolExecutor

    cores = _cores()
    running: deque[Future[None]] = deque()
    with ThreadPoolExecutor(cores) as pool:

        def build(path: Path, games: Games, earlier: Path | None) -> None:
            running.append(pool.submit(build_one, path, games, earlier))
            if len(running) > cores:
                running.popleft().result()

        yield build
        for future in running:
            future.result()


def _cores() -> int:
    return min(os.cpu_count() or 1, _MAX_BUILDERS)


def _checksum(path: Path) -> int | None:
    return zlib.crc32(path.read_bytes()) if path.is_file() else None
