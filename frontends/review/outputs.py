"""Where a review goes. No file that was read is ever written."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tabiya.common.errors import InputError
from tabiya.common.files import is_stream, require_kind, write_output
from tabiya.common.textfiles import STANDARD_INPUT
from tabiya.frontends.console.streams import notify

STANDARD_OUTPUT = Path("-")


@dataclass(frozen=True)
class Outputs:
    pgn: Path | None
    html: Path | None
    as_json: bool

    @property
    def prints(self) -> bool:
        """Whether standard output is free for the summary."""
        return STANDARD_OUTPUT not in (self.pgn, self.html)

    def check(self, sources: Sequence[Path], case_base: Path | None) -> None:
        """Before any work is done. Raises `InputError`."""
        if self.as_json and not self.prints:
            raise InputError("--json needs standard output for itself")
        if self.pgn and self.html and _identity(self.pgn) == _identity(self.html):
            raise InputError("--pgn and --html need a file each")
        read = set(map(_identity, sources))
        for out, kind in ((self.pgn, "PGN"), (self.html, "HTML")):
            if out is None or out == STANDARD_OUTPUT:
                continue
            if _identity(out) in read:
                raise InputError(
                    f"{out} is the input, which is never overwritten: name another file"
                )
            if case_base and _identity(out) == _identity(case_base):
                raise InputError(f"{out} is the case base: name another file")
            if cause := _obstacle(out):
                raise InputError(f"cannot write {out}: {cause}")
            require_kind(out, kind)
        if self.html and self.html.suffix.lower() == ".pgn":
            raise InputError(f"--html writes a page, and {self.html} is named as a PGN file")


def write(out: Path, text: str, kind: str) -> None:
    """A file is replaced whole or not at all. Raises `InputError`."""
    if out == STANDARD_OUTPUT:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
    else:
        write_output(out, text, kind)


def write_and_say(out: Path, text: str, kind: str) -> None:
    write(out, text, kind)
    if out.is_file():
        notify(f"Wrote {out}.")


def _identity(file: Path) -> object:
    """The same for two names of one file, whether it exists or not."""
    try:
        status = os.fstat(0) if file == STANDARD_INPUT else file.stat()
    except OSError:
        return os.path.realpath(file)
    return status.st_dev, status.st_ino


def _obstacle(out: Path) -> str | None:
    try:
        if is_stream(out):
            return None
        folder = out.resolve().parent
        if out.is_dir():
            return "it is a folder"
        if not folder.is_dir():
            return "no such folder"
        is_allowed = os.access(folder, os.W_OK) and (not out.exists() or os.access(out, os.W_OK))
    except OSError as error:
        return error.strerror
    except RuntimeError:
        return "its links go round in a circle"
    return None if is_allowed else "no permission"
