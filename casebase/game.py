"""A game as the case base keeps it."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

import chess
import orjson

UNKNOWN_PLAYER = "?"
UNKNOWN_RESULT = "*"

#: The fields by which copies of a game are found.
KEYS = ("opening_key", "middle_key", "final_key")

#: A comment, variation or glyph as PGN text, after the number of plies that come before it.
Note = tuple[int, str]


class Game(NamedTuple):
    """One row of the `games` table, less its id.

    A tuple rather than a dataclass, since an import makes hundreds of thousands of them.
    """

    white: str
    black: str
    year: int | None
    result: str
    white_elo: int | None
    black_elo: int | None
    #: `tags`, which most readers of a game do not need unpacked.
    tags_json: str
    #: None for the usual starting position.
    start_fen: str | None
    #: Two bytes a ply, little-endian: from + 64 * to + 4096 * promotion, in python-chess's numbers.
    moves: bytes
    #: `notes` likewise.
    notes_json: str | None
    #: Hashes of the position after move 4 with the players and the year; of the position after
    #: move 15; and of the last one. They are stored, and curated entries name games by them.
    opening_key: int
    middle_key: int
    final_key: int

    @property
    def tags(self) -> dict[str, str]:
        """Every tag, as it was imported."""
        tags: dict[str, str] = orjson.loads(self.tags_json)
        return tags

    @property
    def notes(self) -> list[Note] | None:
        return list(map(tuple, orjson.loads(self.notes_json))) if self.notes_json else None

    def with_tags(self, tags: dict[str, str]) -> "Game":
        return self._replace(tags_json=orjson.dumps(tags).decode())

    def with_notes(self, notes: list[Note] | None) -> "Game":
        return self._replace(notes_json=orjson.dumps(notes).decode() if notes else None)

    @property
    def names_a_player(self) -> bool:
        return {self.white, self.black} != {UNKNOWN_PLAYER}

    @property
    def plies(self) -> int:
        return len(self.moves) // 2

    def board(self, ply: int) -> chess.Board:
        """The position after so many plies, with those moves on its stack."""
        board = chess.Board(self.start_fen or chess.STARTING_FEN)
        for (code,) in struct.iter_unpack("<H", self.moves[: 2 * ply]):
            board.push(chess.Move(code & 63, code >> 6 & 63, code >> 12 or None))
        return board


def stored_moves(moves: Sequence[chess.Move]) -> bytes:
    """In the form of `Game.moves`."""
    codes = [m.from_square + 64 * m.to_square + 4096 * (m.promotion or 0) for m in moves]
    return struct.pack(f"<{len(codes)}H", *codes)
