"""A game as the case base keeps it."""

import struct
from typing import NamedTuple

import chess

UNKNOWN_PLAYER = "?"
UNKNOWN_RESULT = "*"


class Game(NamedTuple):
    """One row of the `games` table, less its id and collection.

    A tuple rather than a dataclass, since an import makes hundreds of thousands of them.
    """

    white: str
    black: str
    year: int | None
    result: str
    white_elo: int | None
    black_elo: int | None
    #: Every tag, as it was imported.
    tags: dict[str, str]
    #: None for the usual starting position.
    start_fen: str | None
    #: Two bytes a ply, little-endian: from + 64 * to + 4096 * promotion, in python-chess's numbers.
    moves: bytes
    #: Comments, variations and glyphs as PGN text, each with the number of plies before it.
    notes: list[tuple[int, str]] | None
    #: Hashes of the positions after move 15 and at the end, by which copies of a game are found.
    middle_key: int
    final_key: int

    @property
    def plies(self) -> int:
        return len(self.moves) // 2

    def board(self, ply: int) -> chess.Board:
        """The position after so many plies, with those moves on its stack."""
        board = chess.Board(self.start_fen or chess.STARTING_FEN)
        for (code,) in struct.iter_unpack("<H", self.moves[: 2 * ply]):
            board.push(chess.Move(code & 63, code >> 6 & 63, code >> 12 or None))
        return board
