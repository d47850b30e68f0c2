"""Reads and writes the small text files that people edit."""

import io
import os
import shutil
from pathlib import Path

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
    """A full disk or a crash leaves the file as it was. Raises `InputError`."""
    target = file.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        try:
            with draft.open("wb") as stream:
                stream.write(text.encode())
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from error
