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
from typing import IO, Any, BinaryIO, TextIO, cast

from tabiya.common.errors import InputError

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

_OUR_NAMES = r"(?i)\.(?:pgn|tabiya)$|(?:\.pgn|\.tabiya|(?:^|/)[^./]+)\.(?:gz|bz2|xz|zst|zstd)$"
_ZIP_ENCRYPTED = 1
_TAR_MARK = slice(257, 262)

#: Western text has an accented letter here and there; Cyrillic has whole words of high bytes.
_CYRILLIC_WORD = re.compile(rb"[\xc0-\xff][\xe0-\xff]{3}")
_NEARBY_BYTES = 40


class DamagedFileError(Exception):
    """A compressed file that cannot be unpacked, or not to its end."""


def _western_fallback(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 are Windows-1252, or DOS's where that has no such letter.

    But files get joined, so Windows-1251 may first show long after the sample.
    """
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start : error.start + 1]
    if byte >= b"\xc0" and _CYRILLIC_WORD.search(
        error.object, max(error.start - _NEARBY_BYTES, 0), error.start + _NEARBY_BYTES
    ):
        return byte.decode("cp1251"), error.start + 1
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


def is_named_as_ours(name: str) -> bool:
    """For choosing among the files of a folder or an archive. macOS leaves "._" twins of each."""
    return bool(re.search(_OUR_NAMES, name)) and not re.search(r"(?:^|/)\._", name)


def text_pieces(stream: BinaryIO, size: int) -> Iterator[tuple[str, Iterator[str]]]:
    """Each text in a stream, in pieces of `size` characters, with its name inside a zip archive
    ("" otherwise). The format is told by content, not by name. Raises `DamagedFileError`."""
    buffered = _peekable(stream)
    if not buffered.peek(4).startswith((b"PK\x03\x04", b"PK\x05\x06")):
        yield "", _pieces(lambda: buffered, size)
    elif buffered.seekable():
        yield from _zipped_texts(buffered, size)
    else:
        import shutil
        import tempfile

        # An archive's table of contents is at its end.
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(buffered, copy)
            yield from _zipped_texts(copy, size)


def _zipped_texts(stream: IO[bytes], size: int) -> Iterator[tuple[str, Iterator[str]]]:
    import zipfile

    try:
        archive = zipfile.ZipFile(stream)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise DamagedFileError(f"the zip archive is damaged or cut short ({error})") from error

    def opened(member: zipfile.ZipInfo) -> IO[bytes]:
        if member.flag_bits & _ZIP_ENCRYPTED:
            raise DamagedFileError("it is locked with a password: unpack it first")
        return archive.open(member)

    members = [member for member in archive.infolist() if is_named_as_ours(member.filename)]
    if not members:
        raise DamagedFileError("the zip archive holds no .pgn file")
    for member in members:
        yield member.filename, _pieces(partial(opened, member), size)


class _UpToTheCut(io.RawIOBase):
    """Ends where a compressed stream was cut, so that what came before can be used."""

    def __init__(self, unpacked: io.BufferedIOBase) -> None:
        self._unpacked = unpacked
        self.was_cut = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return 0 if self.was_cut else self._unpacked.readinto1(buffer)
        except EOFError:
            self.was_cut = True
            return 0


def _pieces(source: Callable[[], IO[bytes]], size: int) -> Iterator[str]:
    """Damage other than a cut may have garbled the piece in which it shows, which is dropped."""
    try:
        stream = _peekable(source())
        unpacked = _unpacked(stream)
        if unpacked:
            stream = io.BufferedReader(unpacked, _SAMPLE_BYTES)
        if stream.peek(_SAMPLE_BYTES)[_TAR_MARK] == b"ustar":
            raise DamagedFileError("this is a tar archive: unpack it first")
        text = open_text(stream)
        while piece := text.read(size):
            yield piece
    except DamagedFileError:
        raise
    except Exception as error:  # Each decompressor has errors of its own, with no common base.
        raise DamagedFileError(f"the file is damaged or cut short ({error})") from error
    if unpacked and unpacked.was_cut:
        raise DamagedFileError(
            "the compressed file is cut short: the rest of its games are missing"
        )


def _unpacked(stream: io.BufferedReader) -> _UpToTheCut | None:
    start = stream.peek(_LONGEST_MAGIC)
    for magic, module in _COMPRESSIONS.items():
        if start.startswith(magic):
            return _UpToTheCut(import_module(module).open(stream))
    return None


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
