"""The POSITION that a command is given: as text, in a file, online, or on standard input."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from tabiya.casebase.pgn.positions import (
    Position,
    WhichMove,
    fetch_position,
    read_position,
    read_position_file,
    source_in,
)
from tabiya.common.encodings import Decoder
from tabiya.common.errors import InputError
from tabiya.common.files import read_text
from tabiya.common.textfiles import open_input
from tabiya.frontends.console.streams import notify

if TYPE_CHECKING:
    from tabiya.casebase.casebase import CaseBase
    from tabiya.casebase.origins import Origin

_SUFFIXES = (".pgn", ".fen", ".epd", ".txt", ".gz", ".zip", ".zst", ".xz", ".bz2")


def position_from(words: list[str] | None, place: WhichMove, encoding: str | None) -> Position:
    given = _text_or_file(words, place, encoding)
    return read_position(given, place) if isinstance(given, str) else given


def origin_from(
    case_base: "CaseBase", words: list[str] | None, place: WhichMove, encoding: str | None
) -> "Origin":
    """The same, or an id. Raises `InputError`."""
    from tabiya.casebase.origins import origin_of

    origin = origin_of(case_base, _text_or_file(words, place, encoding), place)
    if origin.is_whole_game:
        raise InputError(
            f"{origin.id} is a whole game: give --move, or a position like {origin.id}:30"
        )
    for notice in origin.notices:
        notify(notice)
    return origin


def example_fens(case_base: "CaseBase", text: str, encoding: str | None) -> list[str]:
    """One position, or those of a file that has one a line."""
    from tabiya.casebase.curated.checks import MAX_ITEMS
    from tabiya.casebase.origins import origin_of

    if not os.path.isfile(text) or ".pgn" in text.lower():  # noqa: PTH113
        return [origin_from(case_base, [text], WhichMove(), encoding).board.fen()]
    fens = []
    for number, line in enumerate(read_text(Path(text), Decoder(encoding)).split("\n"), 1):
        try:
            if line.strip() and not line.startswith("#"):
                fens.append(origin_of(case_base, line).board.fen())
        except InputError as error:
            raise InputError(f"{text}, line {number}: {error}") from None
        if len(fens) > MAX_ITEMS:
            raise InputError(f"{text} has more than {MAX_ITEMS} examples")
    return fens


def _text_or_file(
    words: list[str] | None, place: WhichMove, encoding: str | None
) -> str | Position:
    """The text as it was typed, or the position in the file or the online source that it names."""
    decoder = Decoder(encoding)
    if words is None and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("give a position: a FEN, a link, a list of moves or a PGN file")
    # A FEN pasted without quotes arrives as several words.
    text = "-" if words is None else " ".join(words)
    # Unlike `Path.exists`, this takes text that is too long to be a file's name.
    is_file = text == "-" or os.path.lexists(text)
    if not is_file and (source := source_in(text)):
        return fetch_position(source, place, decoder, patient=True)
    if is_file or _is_named_like_a_file(text):
        with open_input(Path(text)) as stream:
            return read_position_file(stream, place, decoder)
    return text


def _is_named_like_a_file(text: str) -> bool:
    return text.lower().endswith(_SUFFIXES) and "://" not in text
