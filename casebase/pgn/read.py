"""Reads PGN. A game comes out whole, or as a `Skipped` with its line and the reason."""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from typing import BinaryIO

import chess

from tabiya.casebase import _native
from tabiya.casebase.collection import named_in
from tabiya.casebase.game import Game
from tabiya.common.encodings import Decoder
from tabiya.common.errors import InputError, quoted
from tabiya.common.fen import read_fen
from tabiya.common.textfiles import DamagedFileError, text_pieces

MAX_GAME_BYTES = 4_000_000

#: Text is read this much at a time, so that its tokens stay in the processor's cache.
_PIECE_BYTES = 500_000

NOT_PGN = "this is not PGN: it has no tags and no moves"

#: Very short games come in batches of this many, to keep the memory that they take in bounds.
_MAX_BATCH = 20_000

_TAG_LINE = re.compile(rb'\n\[\w{1,40} "')
_LONGEST_TAG_START = 44


class CollectedGame(Game):
    """A game whose file names the collections that it was exported from."""

    collections: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Skipped:
    file: str
    line: int
    reason: str


Batch = list[Game | Skipped]

#: What reads one text, given its pieces and its name.
Reader = Callable[[Iterator[str], str], Iterator[Batch]]


def read_pgn(
    stream: BinaryIO, name: str, reader: Reader | None = None, decoder: Decoder | None = None
) -> Iterator[Batch]:
    """The games of a plain or compressed file, in order, some hundreds at a time."""
    try:
        for member, pieces in text_pieces(stream, _PIECE_BYTES, decoder):
            yield from (reader or read_pieces)(pieces, f"{name}:{member}" if member else name)
    except DamagedFileError as error:
        yield [Skipped(name, 1, str(error))]


def read_pgn_text(text: str, name: str) -> Batch:
    return [entry for batch in read_pieces(iter([text]), name) for entry in batch]


def read_pieces(pieces: Iterator[str], name: str) -> Iterator[Batch]:
    """The same for a text that arrives in pieces, which may end anywhere."""
    pending, line = b"", 1
    found_game = found_prose = oversized = last = False
    while not last:
        try:
            piece = next(pieces, "")
        except DamagedFileError as error:
            yield [Skipped(name, line, str(error))]
            return
        last = not piece
        if line == 1 and not pending and (reason := _other_kind(piece)):
            yield [Skipped(name, 1, reason)]
            return
        pending += piece.encode(errors="replace")
        if oversized:
            # The rest of that game is not read: go on at the next one.
            start = _TAG_LINE.search(pending)
            oversized = start is None
            cut = start.start() if start else max(len(pending) - _LONGEST_TAG_START, 0)
            line, pending = line + pending.count(b"\n", 0, cut), pending[cut:]
            if oversized:
                continue
        while True:
            entries, used, lines, prose = _entries(pending, last, name, line)
            yield entries
            line, pending = line + lines, pending[used:]
            found_game, found_prose = found_game or bool(entries), found_prose or prose
            if len(entries) < _MAX_BATCH:
                break
        if len(pending) > MAX_GAME_BYTES:
            yield [Skipped(name, line, f"the game is over {MAX_GAME_BYTES // 10**6} MB long")]
            found_game = oversized = True
            cut = len(pending) - _LONGEST_TAG_START
            line, pending = line + pending.count(b"\n", 0, cut), pending[cut:]
    if found_prose and not found_game:
        yield [Skipped(name, 1, NOT_PGN)]


def _other_kind(start: str) -> str | None:
    """Why a text that starts so is not worth reading. Chance would find moves in a binary file."""
    if start.startswith("SQLite format 3"):
        return "this is not PGN but a database: for a backup, see `tabiya cases restore`"
    if "\0" in start[:4096].rstrip("\0") and not re.search(r'\[\w{3,40} "[^\0\n]{0,200}"\]', start):
        return "this is not PGN but a binary file: export the games from their program as PGN"
    return None


@lru_cache(maxsize=1024)
def checked_setup(fen: str) -> tuple[str, str]:
    """The FEN tag in normal form, or why it cannot be used."""
    try:
        board, _, rest = read_fen(fen.split() or ["?"])
    except InputError as error:
        return "", f"the FEN tag is unusable: {error}"
    if rest:
        return "", f"the FEN tag is unusable: it goes on with {quoted(rest[0])}"
    return "" if board.fen() == chess.STARTING_FEN else board.fen(), ""


def _entries(text: bytes, last: bool, name: str, line: int) -> tuple[Batch, int, int, bool]:
    """The complete games, the bytes and lines that they took, and whether there was prose."""
    rows, remarks, used, lines, prose = _native.read_games(text, last, _MAX_BATCH, checked_setup)
    # `Game._make` without its call into Python for each game.
    entries: Batch = list(map(tuple.__new__, repeat(Game), rows))
    for number, offset, problem, collections in remarks:
        if problem:
            entries[number] = Skipped(name, line + offset, sys.intern(problem))
        elif collections and (names := named_in(collections)):
            entries[number] = game = CollectedGame._make(rows[number])
            game.collections = names
    return entries, used, lines, prose
