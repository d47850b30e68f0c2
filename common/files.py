"""Reads the small text files that people edit, and replaces any file whole or not at all."""

import io
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tabiya.common.encodings import Decoder
from tabiya.common.errors import InputError
from tabiya.common.textfiles import open_input, peekable

#: About a hundred thousand cases.
MAX_BYTES = 50_000_000

#: How each kind of file begins. The first that fits counts.
_KINDS = {
    "binary": r"[^\0]*\0",
    "HTML": r"(?i)\s*<(?:!doctype html|html)",
    "SVG": r"(?s)\s*(?:<[?!][^>]*>\s*)*<svg",
    "curated": r"(?im)# Tabiya curated|(?:.*\n)*?\[(?:case|game|structure)\b[^\"\n]*$",
    "PGN": r'\s*(?:[%;].*\n\s*)*(?:\[\w+\s+"|1\.\s*[a-hN][a-h1-8])',
}
_SUFFIXES = {"HTML": (".html", ".htm"), "PGN": (".pgn",), "curated": (".tabiya",)}
_GLANCE = 4096


def read_text(file: Path, decoder: Decoder | None = None) -> str:
    """In whatever encoding and line ends it was saved. Raises `InputError`."""
    with open_input(file) as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{file} is over {MAX_BYTES // 10**6} MB long")
    return "".join((decoder or Decoder()).pieces(peekable(io.BytesIO(content)), MAX_BYTES))


def is_stream(file: Path) -> bool:
    return file.is_char_device() or file.is_fifo() or file == Path("/dev/stdout")


def require_kind(file: Path, kind: str) -> None:
    """Raises `InputError` if writing this kind of file there would replace one of another kind."""
    if is_stream(file) or not file.is_file():
        return
    with open_input(file) as stream:
        start = Decoder().opened(peekable(stream)).read(_GLANCE)
    found = next((name for name, form in _KINDS.items() if re.match(form, start)), None)
    is_named_so = found is None and file.suffix.lower() in _SUFFIXES.get(kind, ())
    if start and found != kind and not is_named_so:
        article = "an" if kind in ("HTML", "SVG") else "a"
        raise InputError(f"{file} is not {article} {kind} file, so it is left as it is")


def write_output(file: Path, text: str, kind: str) -> None:
    """To a device, a pipe, a new file, or one of the same kind. Raises `InputError`."""
    try:
        require_kind(file, kind)
        if not is_stream(file):
            replace_text(file, text)
            return
        sys.stdout.flush()
        with file.open("a", encoding="utf-8") as stream:
            stream.write(text)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from error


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
    _sync(draft, os.O_RDWR)  # Windows syncs only what is open for writing.
    if sys.platform != "win32":  # Its one mode is read-only, and that draft could not be deleted.
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
    draft.replace(target)
    with suppress(OSError):  # Not every system can sync a folder.
        _sync(target.parent, os.O_RDONLY)


def _sync(path: Path, access: int) -> None:
    descriptor = os.open(path, access)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
