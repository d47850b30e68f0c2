"""The compiled inner loops. Every FEN given to them must be one that `fen.require_legal` passed.

Functions that replay stored moves raise ValueError on an illegal one.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

_Block = tuple[NDArray[np.uint8], ...]

def read_games(
    text: bytes, last: bool, most: int, check_setup: Callable[[str], tuple[str, str]], /
) -> tuple[list[tuple[object, ...]], list[tuple[int, int, str, str | None]], int, int, bool]:
    """The fields of each complete `Game`; remarks on some, as their place in that list, their line,
    why they are refused, and their collections; the bytes and lines used; whether there was prose.
    """

def movetext(
    start_fen: str | None, moves: bytes, notes: Sequence[tuple[int, str]], result: str
) -> str: ...
def standard_notes(
    start_fen: str | None, moves: bytes, notes: Sequence[tuple[int, str]]
) -> list[tuple[int, str]]:
    """Each note as `movetext` writes it, before its lines are wrapped."""

def position_keys(start_fen: str | None, moves: bytes) -> list[int]:
    """A hash of the position before the first move, and after each."""

def san_moves(start_fen: str | None, moves: bytes) -> list[str]: ...
def mine(
    places: Sequence[tuple[str | None, bytes, int]], plies: int, /
) -> tuple[list[str], bytes, bytes, bytes]:
    """The members of `Mined` in native/mining.h, for each start, moves and ply."""

def snapshots(fens: Sequence[str], /) -> bytes: ...
def moves_in_common(one: bytes, other: bytes, /) -> float:
    """The share of the shorter game's moves that the longer has too, in any order."""

def overlap(start_fen: str | None, one: bytes, other: bytes) -> tuple[float, bool]:
    """The share of the shorter game's positions in the longer, and whether its last is there."""

def features(fen: str, /) -> bytes: ...
def phase(fen: str, /) -> int: ...
def has_character(fen: str, /) -> bool: ...

class Workspace:
    """For one thread at a time."""

class NewBlock:
    """See native/new_block.h. Its arrays are given as bytes."""

    @property
    def fronts(self) -> NDArray[np.uint8]: ...
    @property
    def centres(self) -> NDArray[np.uint8]: ...
    @property
    def wings(self) -> NDArray[np.uint8]: ...
    @property
    def opening_moves(self) -> NDArray[np.uint8]: ...
    @property
    def case_count(self) -> int: ...
    @property
    def piece_count(self) -> int: ...
    def piece(self, number: int, /) -> NDArray[np.uint8]: ...

def new_block(
    games: Sequence[tuple[int, str | None, bytes]],
    earlier: _Block | None,
    kept: NDArray[np.uint8],
    workspace: Workspace,
) -> NewBlock: ...
def nearest(
    blocks: Sequence[_Block],
    centre: NDArray[np.int32],
    wings: NDArray[np.int32],
    target: NDArray[np.int16],
    per_unit: NDArray[np.int16],
    count: int,
    allowed: NDArray[np.uint8] | None,
    /,
) -> list[tuple[int, int, int]]:
    """Distance, game and ply of the best case in each of the `count` best games."""
