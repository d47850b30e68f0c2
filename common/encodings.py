"""Turns bytes into text. Files get joined, so each game of a file has an encoding of its own."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator

from tabiya.common.errors import InputError, quoted

#: The errors handler that keeps each byte that is not UTF-8, as a character that cannot be encoded.
_KEEP = "surrogateescape"

_BEFORE_A_GAME = re.compile(r"(\n(?=\[Event |\n\[))")

#: What chess programs have written. A game often has just a name to go by, and the fewer encodings
#: there are to choose among, the surer the guess.
_ENCODINGS = "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp850", "koi8-r"
#: Most such files are Western, so that encoding's likelihood counts this many times.
_ODDS = {"Windows-1252": 1.75}
#: A letter by itself is no clue: the byte of the French "à" is a Russian word too.
_LONE_LETTER = re.compile(rb"(?<![\w\x80-\xff])[\xc0-\xff](?![\w\x80-\xff])")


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
        # To the end of the line, since half a name is a poor clue.
        while piece := text.read(size) + text.readline(size):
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
        from tabiya.common.english import counted, listed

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
    from chardet import detect_all

    found = detect_all(
        _LONE_LETTER.sub(b" ", text), ignore_threshold=True, include_encodings=_ENCODINGS
    )
    best = max(found, key=lambda each: each["confidence"] * _ODDS.get(each["encoding"] or "", 1))
    return (best["encoding"] or _ENCODINGS[0]).lower()
