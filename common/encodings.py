"""Turns bytes into text. Files get joined, so each game of a file has an encoding of its own."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator

from tabiya.common.errors import InputError, quoted

#: The errors handler that keeps each byte that is not UTF-8, as a character that cannot be encoded.
_KEEP = "surrogateescape"

_WESTERN, _CYRILLIC = "windows-1252", "windows-1251"

_BEFORE_A_GAME = re.compile(r"(\n(?=\[Event |\n\[))")

#: The detector is shown only words, since it would take a "±" or a "½" for a letter. The Russian
#: move "Фe2" is no word either.
_WORD = re.compile(rb"[A-Za-z\x80-\xff]{2,}+(?![1-8])")
_LETTER = re.compile(rb"[A-Za-z\xc0-\xff]")

#: A game often has just a name or two to go by. From those the detector makes "Cirič" of "Ciriè".
#: So Windows-1252 stands, and the detector is not asked, unless that gives a spelling which Western
#: Europe does not have.
_NOT_WESTERN = r"""(?x)
    [^\0-\x7f]{4} | (^|\s)[À-ÿ]{2,}\s | \ufffd                            # Another alphabet.
    | [a-zà-ÿ][³¹¾] | [a-z]{2}º | \w[³¹¾¿º][a-zà-ÿ]{2} | [£¯¼][aeiouó]    # Micha³, £ódŸ
    | (?i: [aeiu]æ\b | aè\b | (\b|[aeiou])è[aeiou] | èk | èni             # Iliæ, Kovaè
      | ì[^aonz\s] | [aeiou]ø | [èìùøý]\w*[áíýšž] | [áíýšž]\w*[èìùø]      # Vìra, Dvoøák
      | ñ[^aeiouà-ü] | ã[b-df-hj-lp-rt-y] | œ[^iun] | [õþ]\b | \b[ðý] )   # Toruñ, Pãtru, Ýzmir
"""
#: The detector does not know DOS's Western letters. Windows-1252 lacks these: ü, Å, É, -ì and Ø-.
_DOS = re.compile(rb"[\x81\x8f\x90]|[a-z]\x8d|(?:^| )\x9d")
#: From fewer bytes than this, the detector would take "Глеб" for Greek and "Ян" for Arabic.
_ONE_WORD = 16

#: What the detector chooses among. The first stands if none fits.
_FOR_LATIN = [_WESTERN, "cp1250", "cp1254", "cp1257", "iso8859-2"]
_FOR_RUSSIAN = [_CYRILLIC, "koi8-u", "cp866"]
_FOR_OTHERS = [
    *_FOR_RUSSIAN,
    *("cp1253", "cp1255", "cp1256", "cp874", "iso8859-5", "iso8859-7"),
    *("big5", "cp932", "cp949", "euc-jp", "gb18030"),
]


class Decoder:
    """What is UTF-8, UTF-16 or UTF-32 is read as that, and the rest in `encoding` or by a guess.

    Raises `InputError` for an unknown encoding, and for text that is not in the one that is named.
    """

    def __init__(self, encoding: str | None = None) -> None:
        self._named = encoding
        self._guessed = Counter[str]()
        self._latest = _WESTERN
        try:
            self._is_wide = encoding is not None and b"\0" in "[".encode(encoding)
        except (LookupError, ValueError):
            raise InputError(
                f"{quoted(encoding or '')} is not an encoding: give one like windows-1250 or cp850"
            ) from None

    def opened(self, stream: io.BufferedReader) -> io.TextIOWrapper:
        """With "\\n" for every line end. What is read from it must then be `completed`."""
        self._latest = _WESTERN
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
        encoding = self._latest = self._named or _guess(b"\n".join(raw.values()), self._latest)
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


def _guess(text: bytes, earlier: str) -> str:
    words = [w for w in dict.fromkeys(_WORD.findall(text)) if not w.isascii() and _LETTER.search(w)]
    sample = b" ".join([*words, b""])
    if not words:  # A lone letter is Russian after a Russian game.
        is_russian = earlier == _CYRILLIC and re.search(rb"[\xb9\xc0-\xff]", text)
        return _CYRILLIC if is_russian else _WESTERN
    in_latin = sum(byte > 127 for byte in sample) <= 3 * len(re.findall(rb"[A-Za-z]", sample))
    if in_latin and _DOS.search(sample):
        return "cp850"
    if not re.search(_NOT_WESTERN, sample.decode(_WESTERN, "replace")):
        return _WESTERN
    if in_latin:
        return _likeliest(sample, _FOR_LATIN)
    return _likeliest(sample, _FOR_RUSSIAN if len(sample) < _ONE_WORD else _FOR_OTHERS)


def _likeliest(sample: bytes, encodings: list[str]) -> str:
    from chardet import detect

    found = detect(sample, include_encodings=encodings, no_match_encoding=encodings[0])
    return (found["encoding"] or encodings[0]).lower()
