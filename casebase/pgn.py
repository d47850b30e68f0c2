"""Reads PGN. A game comes out whole, or as a `Skipped` with its line and the reason."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import BinaryIO

import chess
import orjson

from tabiya.casebase import _native
from tabiya.casebase.errors import InputError
from tabiya.casebase.fen import quoted, read_fen
from tabiya.casebase.game import UNKNOWN_PLAYER, UNKNOWN_RESULT, Game
from tabiya.casebase.textfiles import DamagedFileError, text_pieces

#: Text is read this much at a time, and no game may be longer.
MAX_GAME_BYTES = 4_000_000

NOT_PGN = "this is not PGN: it has no tags and no moves"

_STANDARD_VARIANTS = {
    "",
    "?",
    "standard",
    "chess",
    "normal",
    "regular",
    "classical",
    "from position",
}
_RESULTS = {"1-0": "1-0", "0-1": "0-1", "1/2-1/2": "1/2-1/2", "1/2": "1/2-1/2"}
_RESULT_SIGNS = str.maketrans({"½": "1/2", "–": "-", "—": "-", ":": "-", " ": None})
_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|2[01])\d\d(?=\d{4}$|\D|$)")
_RATING = re.compile(r"\s*([1-9]\d{2,3})(?!\d)")


@dataclass(frozen=True)
class Skipped:
    file: str
    line: int
    reason: str


def read_pgn(stream: BinaryIO, name: str) -> Iterator[list[Game | Skipped]]:
    """The games of a plain or compressed file, in order, a few thousand at a time."""
    try:
        for member, pieces in text_pieces(stream, MAX_GAME_BYTES):
            yield from read_pieces(pieces, f"{name}:{member}" if member else name)
    except DamagedFileError as error:
        yield [Skipped(name, 1, str(error))]


def read_pgn_text(text: str, name: str) -> list[Game | Skipped]:
    return [entry for batch in read_pieces(iter([text]), name) for entry in batch]


def read_pieces(pieces: Iterator[str], name: str) -> Iterator[list[Game | Skipped]]:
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
        pending += piece.encode(errors="replace")
        if oversized:
            # The rest of that game is not read: go on at the next one.
            start = pending.find(b"\n[Event ")
            oversized = start < 0
            cut = max(pending.rfind(b"\n"), len(pending) - 8, 0) if oversized else start
            line, pending = line + pending.count(b"\n", 0, cut), pending[cut:]
            if oversized:
                continue
        games, used, lines, prose = _native.read_games(pending, last, _checked_setup)
        yield [_entry(name, line, *game) for game in games]
        line, pending = line + lines, pending[used:]
        found_game, found_prose = found_game or bool(games), found_prose or prose
        if len(pending) > MAX_GAME_BYTES:
            yield [Skipped(name, line, f"the game is over {MAX_GAME_BYTES // 10**6} MB long")]
            found_game = oversized = True
    if found_prose and not found_game:
        yield [Skipped(name, 1, NOT_PGN)]


def _checked_setup(fen: str) -> tuple[str, str]:
    """The FEN tag in normal form, or why it cannot be used."""
    try:
        board, _, rest = read_fen(fen.split() or ["?"])
    except InputError as error:
        return "", f"the FEN tag is unusable: {error}"
    if rest:
        return "", f"the FEN tag is unusable: it goes on with {quoted(rest[0])}"
    return "" if board.fen() == chess.STARTING_FEN else board.fen(), ""


def _entry(
    name: str,
    first_line: int,
    line: int,
    tags: dict[str, str],
    problem: str,
    marker: str,
    ends_the_text: bool,
    start_fen: str,
    moves: bytes,
    notes: list[tuple[int, str]],
    middle_key: int,
    final_key: int,
) -> Game | Skipped:
    result = _result(tags.get("Result", ""))
    if "Variant" in tags and tags["Variant"].strip().lower() not in _STANDARD_VARIANTS:
        problem = f"the variant {quoted(tags['Variant'])} is not standard chess"
    elif ends_the_text and moves and result != UNKNOWN_RESULT:
        problem = f"the file ends before the game does ({problem or 'no result follows the moves'})"
    elif not problem and not moves:
        problem = "the game has no moves"
    elif not problem and result != marker and UNKNOWN_RESULT not in (result, marker) and marker:
        problem = f"the Result tag says {result}, but the moves end with {marker}"
    if problem:
        return Skipped(name, first_line + line, problem)
    return Game(
        _player(tags.get("White", "")),
        _player(tags.get("Black", "")),
        _year(tags.get("Date", "")) or _year(tags.get("UTCDate") or tags.get("EventDate", "")),
        (marker or result) if result == UNKNOWN_RESULT else result,
        _rating(tags.get("WhiteElo", "")),
        _rating(tags.get("BlackElo", "")),
        orjson.dumps(tags).decode(),
        start_fen or None,
        moves,
        orjson.dumps(notes).decode() if notes else None,
        middle_key,
        middle_key,
        final_key,
    )


@lru_cache(maxsize=64)
def _result(tag: str) -> str:
    return _RESULTS.get(tag.translate(_RESULT_SIGNS), UNKNOWN_RESULT)


def _player(tag: str) -> str:
    return " ".join(tag.split()) or UNKNOWN_PLAYER


@lru_cache(maxsize=4096)
def _year(tag: str) -> int | None:
    match = _YEAR.search(tag)
    return int(match[0]) if match else None


@lru_cache(maxsize=4096)
def _rating(tag: str) -> int | None:
    match = _RATING.match(tag)
    return int(match[1]) if match else None
