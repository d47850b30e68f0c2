"""The search index: one memory-mapped file for each block of games, derived from SQL.

A file is named after the index version and its block's stamp, and appears by an atomic rename.
So a file that exists is current and complete, and deleting the folder loses nothing.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from tabiya.casebase import _native, records
from tabiya.casebase.errors import CaseBaseError
from tabiya.casebase.metric import Metric
from tabiya.casebase.progress import Progress, exclusive

#: Raise this when the layout of a file, a feature or the choice of positions changes.
INDEX_VERSION = 1

#: The files whose pawns are in each half of a `Pawns` key; see native/features.h.
CENTRE_FILES = [2, 3, 4, 5]
WING_FILES = [0, 1, 6, 7]

#: A file starts with the sizes of its three arrays, as 64-bit numbers.
_HEADER_BYTES = 24

#: Each builder holds about 100 MB.
_MAX_BUILDERS = 16

#: The centres, wings and cases of native/block.h, as bytes.
Block = tuple[NDArray[np.uint8], NDArray[np.uint8], NDArray[np.uint8]]

_Games = list[tuple[int, str | None, bytes]]


class SearchIndex:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self.folder = folder
        self._progress = progress
        self._mapped: dict[Path, Block] = {}

    def blocks(self, connection: sa.Connection) -> list[Block]:
        """The index of the games that this transaction sees, built first where it is missing."""
        paths = self._paths(connection)
        if not self._map(paths):
            with self._writing():
                # Another process may have built them while this one waited.
                self._map(paths)
                missing = {n: path for n, path in paths.items() if path not in self._mapped}
                with (
                    self._progress.task("Indexing positions", len(missing)) as advance,
                    _builders() as build,
                ):
                    for number, path in missing.items():
                        build(path, records.block_moves(connection, number))
                        advance(1)
                if not self._map(paths):
                    raise CaseBaseError(f"cannot read the index in {self.folder}")
                for stale in set(self.folder.glob("v*.*")) - set(paths.values()):
                    with suppress(OSError):
                        stale.unlink()
        return list(self._mapped.values())

    @contextmanager
    def keeping_up(self, connection: sa.Connection) -> Iterator[Callable[[], None]]:
        """While a new case base is filled: a function that starts on the blocks that are full."""
        begun: set[int] = set()
        with self._writing(), _builders() as build:

            def keep_up() -> None:
                paths = self._paths(connection)
                for number in sorted(paths.keys() - begun)[:-1]:
                    begun.add(number)
                    build(paths[number], records.block_moves(connection, number))

            yield keep_up

    def _paths(self, connection: sa.Connection) -> dict[int, Path]:
        return {
            number: self.folder / f"v{INDEX_VERSION}-{number}-{stamp}.block"
            for number, stamp in records.block_stamps(connection).items()
        }

    def _map(self, paths: dict[int, Path]) -> bool:
        """Map the files that are there, and say whether all were."""
        found = ((path, self._mapped.get(path) or _read(path)) for path in paths.values())
        self._mapped = {path: block for path, block in found if block}
        return len(self._mapped) == len(paths)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with exclusive(self.folder / "lock", self._progress):
                yield
        except OSError as error:
            raise CaseBaseError(f"cannot write in {self.folder}: {error.strerror}") from error
        except ValueError as error:
            raise CaseBaseError(f"the case base is damaged: {error}") from error


def nearest(
    blocks: list[Block], metric: Metric, count: int, allowed: NDArray[np.uint8] | None = None
) -> list[tuple[int, int, int]]:
    """Distance, game id and ply of the best case in each of the `count` nearest games.

    `allowed` limits the games; see `selection.bitmap`.
    """
    return _native.nearest(
        blocks,
        metric.pawn_costs[:, CENTRE_FILES].ravel(),
        metric.pawn_costs[:, WING_FILES].ravel(),
        metric.target.ravel(),
        metric.unit_costs.ravel(),
        count,
        allowed,
    )


@contextmanager
def _builders() -> Iterator[Callable[[Path, _Games], None]]:
    """A function that has a block written on another core. It waits while all cores are busy."""
    from concurrent.futures import Future, ThreadPoolExecutor

    cores = min(os.cpu_count() or 1, _MAX_BUILDERS)
    running: deque[Future[None]] = deque()
    with ThreadPoolExecutor(cores) as pool:

        def build(path: Path, games: _Games) -> None:
            running.append(pool.submit(_write, path, games))
            if len(running) > cores:
                running.popleft().result()

        yield build
        for future in running:
            future.result()


def _write(path: Path, games: _Games) -> None:
    arrays = _native.index_block(games)
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        file.write(np.array([array.size for array in arrays], dtype=np.uint64).data)
        for array in arrays:
            file.write(array.data)
    partial.replace(path)


def _read(path: Path) -> Block | None:
    """None if the file is missing, or was cut short or left blank by a power failure."""
    try:
        whole = np.asarray(np.memmap(path, dtype=np.uint8, mode="r"))
        sizes = [int(size) for size in whole[:_HEADER_BYTES].view(np.uint64)]
        centres, wings, _ = sizes
    except (OSError, ValueError):
        return None
    if _HEADER_BYTES + sum(sizes) != whole.size:
        return None
    body = whole[_HEADER_BYTES:]
    return body[:centres], body[centres : centres + wings], body[centres + wings :]
