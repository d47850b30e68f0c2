"""Files, folders and online sources, read as one stream of games."""

import os
import re
import stat
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeAlias, TypeVar

from tabiya.casebase.game import Game
from tabiya.casebase.online.sources import OnlineSource, online_source
from tabiya.casebase.pgn.read import Batch, Reader, Skipped, read_pgn
from tabiya.common.encodings import Decoder
from tabiya.common.errors import InputError
from tabiya.common.progress import Progress
from tabiya.common.textfiles import STANDARD_INPUT, is_named_as_ours, open_input
from tabiya.common.threads import SOON, background_threads

if TYPE_CHECKING:
    from tabiya.casebase.online.download import Download

#: What lies on this computer, ready to be read.
Readable: TypeAlias = "Path | Download"

#: Each commit rewrites much of the key indexes, so big batches are cheap. But the first are small,
#: for the storing to start early. In bytes of memory, roughly.
_FIRST_BATCH, _LARGEST_BATCH = 2_000_000, 24_000_000
_BYTES_PER_GAME = 1000

_T = TypeVar("_T")
_Name = TypeVar("_Name", bound=str | Path)


def games_in(
    names: Sequence[str | Path], decoder: Decoder | None = None
) -> Iterator[Game | Skipped]:
    """Each game of some files, folders, online sources or "-", as an import reads it.

    Raises `InputError`.
    """
    for name in pgn_files(names):
        source = source_named(name) or Path(name)
        with open_games(source) as stream:
            for batch in read_pgn(stream, _name(str(source)), None, decoder):
                yield from batch


@contextmanager
def open_games(source: Path | OnlineSource, *, patient: bool = True) -> Iterator[BinaryIO]:
    """The bytes of a file, or of an online source. Raises `InputError`.

    A download that ends early gives the games that arrived, with a note that says so.
    """
    if isinstance(source, Path):
        with open_input(source) as stream:
            yield stream
        return
    from tabiya.casebase.online.download import Downloader

    with Downloader(Progress.usual, patient).download(source) as download:
        if download.stop and (isinstance(download.stop, KeyboardInterrupt) or not download.size):
            raise download.stop
        if not download.size:
            raise InputError(f"{source} has no games")
        if download.stop:
            Progress.usual.note(f"Warning: {download.shortfall}.")
        yield download.file


def source_named(name: str | Path) -> OnlineSource | None:
    """None for a file, which wins if one has that very name. Raises `InputError`."""
    # On Windows, an address that went through a `Path` has backslashes.
    text = name.as_posix() if isinstance(name, Path) else name
    return None if os.path.lexists(name) else online_source(text)


def pgn_files(names: Sequence[_Name]) -> list[_Name | Path]:
    """The files to read, with folders opened out, and online sources as they were named.

    Nothing is fetched yet. Raises `InputError` if a file cannot be read.
    """
    if list(map(Path, names)).count(STANDARD_INPUT) > 1:
        raise InputError("standard input can be read only once")
    found: list[_Name | Path] = []
    for name in names:
        found += [name] if source_named(name) else _files_at(Path(name))
    return found


def _files_at(path: Path) -> list[Path]:
    if path == STANDARD_INPUT:
        if sys.stdin is None:
            raise InputError("standard input is closed")
        return [path]
    # Unlike `Path.is_dir`, this takes a name that is too long.
    files = _files_under(path) if os.path.isdir(path) else [path]  # noqa: PTH112
    for file in files:
        if not os.access(file, os.R_OK):
            cause = "no permission" if os.access(file, os.F_OK) else "no such file"
            raise InputError(f"cannot read {file}: {cause}")
    return files


def _files_under(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}")

    found = [
        Path(parent, name)
        for parent, _, names in os.walk(folder, onerror=refuse)
        for name in names
        if is_named_as_ours(re.sub(r"(?i)\.zip$", ".pgn", name)) and Path(parent, name).is_file()
    ]
    if not found:
        raise InputError(f"the folder {folder} holds no PGN files")
    return sorted(found)


def read_batches(
    files: Sequence[Readable],
    label: str,
    progress: Progress,
    reader: Reader | None = None,
    decoder: Decoder | None = None,
    largest: int = _LARGEST_BATCH,
) -> Generator[Batch]:
    """The games in order. The next batch is read on other cores while the caller stores one."""
    sizes = list(map(_size, files))
    total = None if None in sizes else sum(size or 0 for size in sizes)
    batches = _gathered(_parts(files, reader, decoder), largest)
    if total is not None:  # A thread that waited on a pipe could not be interrupted.
        batches = _ahead(batches)
    done = 0
    with progress.task(label, total) as advance:
        for batch, reached in batches:
            yield batch
            advance(reached - done)
            done = reached


def _parts(
    files: Sequence[Readable], reader: Reader | None, decoder: Decoder | None
) -> Iterator[tuple[Batch, int]]:
    """Each with the number of bytes read so far."""
    earlier = 0
    for file in files:
        size = _size(file) or 0
        name = _name(file) if isinstance(file, Path) else file.name
        with open_input(file) if isinstance(file, Path) else nullcontext(file.file) as stream:
            for batch in read_pgn(stream, name, reader, decoder):
                yield batch, earlier + (stream.tell() if size and not stream.closed else size)
        earlier += size


def _gathered(parts: Iterator[tuple[Batch, int]], largest: int) -> Iterator[tuple[Batch, int]]:
    batch: Batch = []
    weight, limit = 0, _FIRST_BATCH
    for part, reached in parts:
        batch += part
        weight += _BYTES_PER_GAME * len(part) + sum(
            len(game.tags_json) + len(game.notes_json or "")
            for game in part
            if isinstance(game, Game)
        )
        if weight >= limit:
            yield batch, reached
            batch, weight, limit = [], 0, min(weight + limit, largest)
    if batch:
        yield batch, reached


def _ahead(items: Iterator[_T]) -> Iterator[_T]:
    with background_threads(1, SOON) as thread:
        coming = thread.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = thread.submit(next, items, None)
            yield item


def _size(file: Readable) -> int | None:
    """None for a pipe or a terminal."""
    if not isinstance(file, Path):
        return file.size
    status = os.fstat(sys.stdin.fileno()) if file == STANDARD_INPUT else file.stat()
    return status.st_size if stat.S_ISREG(status.st_mode) else None


def _name(file: str | Path) -> str:
    return os.fsencode(file).decode(errors="replace")
