"""Reads the small text files that people edit, and replaces any file whole or not at all."""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tabiya.common.errors import InputError
from tabiya.common.textfiles import open_input, open_text

#: About a hundred thousand cases.
MAX_BYTES = 50_000_000


def read_text(file: Path) -> str:
    """In whatever encoding and line ends it was saved. Raises `InputError`."""
    with open_input(file) as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{file} is over {MAX_BYTES // 10**6} MB long")
    return open_text(io.BytesIO(content)).read()


def replace_text(file: Path, text: str) -> None:
    """Raises `InputError`."""
    try:
        with replacing(file) as stream:
            stream.write(text.encode())
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from error


@contextmanager
def replacing(file: Path) -> Iterator[BinaryIO]:
    """A stream for a file's new content. An error, a full disk or a crash leaves the old."""
    target = file.resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}")
    try:
        with draft.open("wb") as stream:
            yield stream
        put_in_place(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def put_in_place(draft: Path, target: Path) -> None:
    """Rename a finished draft, so that even after a power failure the target is old or new."""
    _sync(draft)
    with suppress(FileNotFoundError):
        shutil.copymode(target, draft)
    draft.replace(target)
    with suppress(OSError):  # Not every file system can sync a folder.
        _sync(target.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
