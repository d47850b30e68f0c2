"""Turns bytes into text. Files get joined, so each game of a file has an encoding of its own."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator

from tabiya.common.english import counted, listed
from tabiya.common.errors import InputError, quoted

#: The errors handler that keeps each byte that is not UTF-8, as a character that cannot be encoded.
_KEEP = "surrogateescape"

_BEFORE_A_GAME = re.compile(r"(\n(?=\[Event |\n\[))")

#: The detector is shown only words, since it would take a "±" or a "½" for a letter.
_WORD = re.compile(rb"[A-Za-z\x80-\xff]{2,}")
_LETTER = re.compile(rb"[A-Za-z\xc0-\xff]")

#: A game often has just one such word. With fewer bytes than this to go by, the detector takes
#: "Tromsø" for Lithuanian, DOS's "Zürich" for Japanese, and "Сочи" for anything but Russian.
_FEW_BYTES = 16
_MISTAKEN_IN_LATIN = {
    **dict.fromkeys(("windows-1257", "ISO-8859-4", "ISO-8859-13"), "windows-1252"),
    **dict.fromkeys(("Shift_JIS", "Big5"), "cp850"),
}


class Decoder:
    """What is UTF-8, UTF-16 or UTF-32 is read as that, and the rest in `encoding` or by a guess.

    Raises `InputError` for an unknown encoding, and for text that is not in the one that is named.
    """

    def __init__(self, encoding: str | None = None) -> None:
        self._named = encoding
        self._guessed = Counter[str]()
        try:
            self._is_wide = encoding is not None and b"\0" in "[".encode(encoding)
        except (LookupError, ValueError):
            raise InputError(
                f"{quoted(encoding or '')} is not an encoding: give one like windows-1250 or cp850"
            ) from None

    def opened(self, stream: io.BufferedReader) -> io.TextIOWrapper:
        """With "\\n" for every line end. What is read from it must then be `completed`."""
        found = json.detect_encoding(stream.peek(4)[:4])  # By its mark, or by its zeros.
        if not found.startswith("utf-8"):
            return io.TextIOWrapper(stream, found, "replace")
        if self._is_wide:
            return io.TextIOWrapper(stream, self._named, "replace")
        return io.TextIOWrapper(stream, "utf-8-sig", _KEEP)

    def pieces(self, stream: io.BufferedReader, size: int) -> Iterator[str]:
        """The whole text, about so many characters at a time."""
        text, waiting = self.opened(stream), ""
        while piece := text.read(size):
            if not waiting and _is_decoded(piece):
                yield piece
                continue
            *games, waiting = _BEFORE_A_GAME.split(waiting + piece)
            # The last game may go on in the next piece.
            if len(waiting) >= size or _is_decoded(waiting):
                games, waiting = [*games, waiting], ""
            if done := "".join(map(self.completed, games)):
                yield done
        if waiting:
            yield self.completed(waiting)

    def completed(self, game: str) -> str:
        """With those of its lines decoded that are not UTF-8."""
        if _is_decoded(game):
            return game
        lines = game.split("\n")
        raw = {
            n: line.encode(errors=_KEEP) for n, line in enumerate(lines) if not _is_decoded(line)
        }
        encoding = self._named or _guess(b"\n".join(raw.values()))
        self._guessed[encoding] += 1
        for number, line in raw.items():
            try:
                lines[number] = line.decode(encoding, "strict" if self._named else "replace")
            except UnicodeError:
                shown = quoted(line.decode(errors="replace"))
                raise InputError(f"{shown} is not in {encoding}: name another --encoding") from None
        return "\n".join(lines)

    def notices(self) -> list[str]:
        """What has been guessed so far."""
        if self._named or not self._guessed:
            return []
        guesses = [f"{name} in {counted(n, 'game')}" for name, n in self._guessed.most_common()]
        return [
            f"Text that is not UTF-8 was taken for {listed(guesses)}; --encoding overrules that."
        ]


def _is_decoded(text: str) -> bool:
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return False


def _guess(text: bytes) -> str:
    from chardetng_py import detect

    words = b"".join(w + b" " for w in _WORD.findall(text) if not w.isascii() and _LETTER.search(w))
    guess: str = detect(words)
    if words and sum(byte > 127 for byte in words) < _FEW_BYTES:
        if words.lower() != words.upper():
            guess = _MISTAKEN_IN_LATIN.get(guess, guess)
        elif guess.startswith(("windows-", "ISO-")):
            guess = "windows-1251"
    return guess.replace("windows-874", "cp874")  # Python's name for it.
