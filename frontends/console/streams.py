"""Standard output and standard error, whatever is at the other end of them."""

import errno
import io
import locale
import os
import re
import sys
import unicodedata

from tabiya.common.errors import without_passwords

#: Control characters, and the marks that reorder a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def prepare_streams() -> None:
    """Make printing safe in any locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=_encoding(), errors="replace")


def _encoding() -> str | None:
    """None keeps Python's choice."""
    if "PYTHONIOENCODING" in os.environ:
        return None
    if sys.platform == "win32":  # Its console shows Unicode whatever the locale's code page is.
        return "utf-8"
    # Python writes UTF-8 even where the locale says ASCII.
    return None if "utf" in locale.getencoding().lower() else "ascii"


def is_closed_pipe(error: OSError) -> bool:
    """As Windows says it, when the reader has seen enough. Typer knows the usual way."""
    return sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None


def discard_output() -> None:
    """Python would try to write the rest as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def has_unicode() -> bool:
    return "utf" in (sys.stdout.encoding or "").lower()


def printable(text: str) -> str:
    """A user's text, unable to steer the terminal, and without accents where they cannot show."""
    text = _UNSAFE.sub("?", text)
    if has_unicode():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def notify(*messages: str) -> None:
    for message in messages:
        print(printable(without_passwords(message)), file=sys.stderr)
