"""Opens files as people save them: compressed or not, alone or in an archive."""

import io
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, Any, BinaryIO, cast

from tabiya.common.encodings import Decoder
from tabiya.common.errors import InputError

STANDARD_INPUT = Path("-")

_BUFFER_BYTES = 1 << 16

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


class DamagedFileError(Exception):
    """A file that cannot be unpacked or decoded, or not to its end."""


def open_input(file: Path) -> AbstractContextManager[BinaryIO]:
    """A file, or standard input for "-". Raises `InputError`."""
    try:
        return nullcontext(sys.stdin.buffer) if file == STANDARD_INPUT else file.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from error


def is_named_as_ours(name: str) -> bool:
    """For choosing among the files of a folder or an archive. macOS leaves "._" twins of each."""
    return bool(re.search(_OUR_NAMES, name)) and not re.search(r"(?:^|/)\._", name)


def text_pieces(
    stream: BinaryIO, size: int, decoder: Decoder | None = None
) -> Iterator[tuple[str, Iterator[str]]]:
    """Each text in a stream, in pieces of about `size` characters, with its name inside a zip
    archive ("" otherwise). The format is told by content. Raises `DamagedFileError`."""
    buffered, decoder = peekable(stream), decoder or Decoder()
    if not buffered.peek(4).startswith((b"PK\x03\x04", b"PK\x05\x06")):
        yield "", _pieces(lambda: buffered, size, decoder)
    elif buffered.seekable():
        yield from _zipped_texts(buffered, size, decoder)
    else:
        import shutil
        import tempfile

        # An archive's table of contents is at its end.
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(buffered, copy)
            yield from _zipped_texts(copy, size, decoder)


def _zipped_texts(
    stream: IO[bytes], size: int, decoder: Decoder
) -> Iterator[tuple[str, Iterator[str]]]:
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
        yield member.filename, _pieces(partial(opened, member), size, decoder)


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


def _pieces(source: Callable[[], IO[bytes]], size: int, decoder: Decoder) -> Iterator[str]:
    """Damage other than a cut may have garbled the piece in which it shows, which is dropped."""
    try:
        stream = peekable(source())
        unpacked = _unpacked(stream)
        if unpacked:
            stream = io.BufferedReader(unpacked, _BUFFER_BYTES)
        if stream.peek(_BUFFER_BYTES)[_TAR_MARK] == b"ustar":
            raise DamagedFileError("this is a tar archive: unpack it first")
        yield from decoder.pieces(stream, size)
    except DamagedFileError:
        raise
    except InputError as error:
        raise DamagedFileError(str(error)) from error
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


def peekable(stream: IO[bytes]) -> io.BufferedReader:
    if isinstance(stream, io.BufferedReader) and not stream.seekable():
        return stream  # A second buffer would wait for a pipe to fill it.
    return io.BufferedReader(cast(io.RawIOBase, stream), _BUFFER_BYTES)
