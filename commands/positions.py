"""The POSITION that a command is given: as text, in a file, or on standard input."""

import os
import sys
from pathlib import Path

from tabiya.casebase.pgn.positions import Position, WhichMove, read_position, read_position_file
from tabiya.common.errors import InputError
from tabiya.common.textfiles import open_input

_SUFFIXES = (".pgn", ".fen", ".epd", ".txt", ".gz", ".zip", ".zst", ".xz", ".bz2")


def position_from(words: list[str] | None, place: WhichMove) -> Position:
    if words is None and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("give a position: a FEN, an analysis link, a list of moves or a PGN file")
    # A FEN pasted without quotes arrives as several words.
    text = "-" if words is None else " ".join(words)
    # Unlike `Path.exists`, this takes text that is too long to be a file's name.
    if text == "-" or os.path.lexists(text) or _is_named_like_a_file(text):
        with open_input(Path(text)) as stream:
            return read_position_file(stream, place)
    return read_position(text, place)


def _is_named_like_a_file(text: str) -> bool:
    return text.lower().endswith(_SUFFIXES) and "://" not in text
