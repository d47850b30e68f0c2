"""Opens files as people save them: compressed or not, in any usual encoding and line end."""

import codecs
import io
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, BinaryIO, TextIO, cast

from tabiya.casebase.errors import InputError

STANDARD_INPUT = Path("-")

#: How much of a file is looked at to guess its encoding.
_SAMPLE_BYTES = 1 << 16

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"

#: The module that unpacks a file, by how the file starts. Zstandard has two beginnings.
_COMPRESSIONS = {
    b"\x1f\x8b": "gzip",
    b"BZh": "bz2",
    b"\xfd7zXZ": "lzma",
    b"\x28\xb5\x2f\xfd": _ZSTD,
    b"\x50\x2a\x4d\x18": _ZSTD,
}
_LONGEST_MAGIC = max(map(len, _COMPRESSIONS))

#: Western text has an accented letter here and there; Cyrillic has whole words of high bytes.
_CYRILLIC_WORD = re.compile(rb"[\xc0-\xff][\xe0-\xff]{3}")


class DamagedFileError(Exception):
    """A compressed file that cannot be unpacked, or not to its end."""


def _western_fallback(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 are Windows-1252, or DOS's where that has no such letter."""
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start : error.start + 1]
    return byte.decode("cp1252", "ignore") or byte.decode("cp850"), error.start + 1


codecs.register_error("tabiya-western", _western_fallback)


def open_input(file: Path) -> AbstractContextManager[BinaryIO]:
    """A file, or standard input for "-". Raises `InputError`."""
    try:
        return nullcontext(sys.stdin.buffer) if file == STANDARD_INPUT else file.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from error


def open_text(stream: IO[bytes]) -> TextIO:
    """Decode a stream, with "\\n" for every line end. Closing the result closes the stream."""
    buffered = _peekable(stream)
    encoding = _guess_encoding(buffered.peek(_SAMPLE_BYTES))
    errors = "tabiya-western" if encoding == "utf-8-sig" else "replace"
    return io.TextIOWrapper(buffered, encoding=encoding, errors=errors)


def text_pieces(stream: BinaryIO, size: int) -> Iterator[tuple[str, Iterator[str]]]:
    """Each text in a stream, in pieces of `size` characters, with its name inside a zip archive
    ("" otherwise). The format is told by content, not by name. Raises `DamagedFileError`."""
    buffered = _peekable(stream)
    if not buffered.peek(4).startswith((b"PK\x03\x04", b"PK\x05\x06")):
        yield "", _pieces(lambda: _unpacked(buffered), size)
        return

    import zipfile

    try:
        archive = zipfile.ZipFile(buffered if buffered.seekable() else io.BytesIO(buffered.read()))
    except zipfile.BadZipFile as error:
        raise DamagedFileError(f"the zip archive is damaged or cut short ({error})") from error
    names = [
        name
        for name in archive.namelist()
        if name.lower().endswith(".pgn") and not name.startswith("__MACOSX/")
    ]
    if not names:
        raise DamagedFileError("the zip archive holds no .pgn file")
    for name in names:
        yield name, _pieces(partial(archive.open, name), size)


def _pieces(unpack: Callable[[], IO[bytes]], size: int) -> Iterator[str]:
    try:
        text = open_text(unpack())
        while piece := text.read(size):
            yield piece
    except Exception as error:  # Each decompressor has errors of its own, with no common base.
        raise DamagedFileError(f"the file is damaged or cut short ({error})") from error


def _unpacked(stream: io.BufferedReader) -> IO[bytes]:
    start = stream.peek(_LONGEST_MAGIC)
    for magic, module in _COMPRESSIONS.items():
        if start.startswith(magic):
            return cast(IO[bytes], import_module(module).open(stream))
    return stream


def _peekable(stream: IO[bytes]) -> io.BufferedReader:
    if isinstance(stream, io.BufferedReader) and not stream.seekable():
        return stream  # A second buffer would wait for a pipe to fill it.
    return io.BufferedReader(cast(io.RawIOBase, stream), _SAMPLE_BYTES)


def _guess_encoding(sample: bytes) -> str:
    for mark, encoding in _BOMS:
        if sample.startswith(mark):
            return encoding
    # UTF-16 without a mark shows as a zero beside every letter.
    if sample[1:8:2] == bytes(4) and 0 not in sample[0:8:2]:
        return "utf-16-le"
    if sample[0:8:2] == bytes(4) and 0 not in sample[1:8:2]:
        return "utf-16-be"
    return "cp1251" if _CYRILLIC_WORD.search(sample) else "utf-8-sig"
