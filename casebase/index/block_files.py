"""The file of one block of the search index.

It has a hash of all the rest, the sizes of the arrays of a `Block` as 64-bit numbers, a checksum of
each game's moves, and the arrays. By the checksums, an out-of-date file still serves for the games
that have not changed, so a few new games cost little more than a copy of the file.

Hashing the whole index would slow every start. So a small seal beside each file records that it was
found sound, and stands for a day, or until the file is changed in any way.
"""

import os
import sys
import time
import zlib
from contextlib import suppress
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from tabiya.casebase import _native
from tabiya.casebase.store.schema import GAMES_PER_BLOCK
from tabiya.common.files import replacing

_HASH_END, _SIZES_END = 16, 56
_HEADER_BYTES = _SIZES_END + 4 * GAMES_PER_BLOCK
_CASE_BYTES = 48
_SEAL_NANOSECONDS = 86400 * 10**9

#: So many moves of each game can be looked up by their exact position, which has the bits of a
#: 64-bit number that these leave.
OPENING_PLIES = 30
MOVE_BITS, GAME_BITS = 12, 14

#: The id, start and moves of each game.
Games = list[tuple[int, str | None, bytes]]


class Block(NamedTuple):
    """The arrays of native/block.h, as bytes."""

    fronts: NDArray[np.uint8]
    centres: NDArray[np.uint8]
    wings: NDArray[np.uint8]
    cases: NDArray[np.uint8]
    #: In order, and so by position.
    opening_moves: NDArray[np.uint8]

    @property
    def tree(self) -> tuple[NDArray[np.uint8], ...]:
        return self.fronts, self.centres, self.wings, self.cases


class BlockFile(NamedTuple):
    block: Block
    #: By a game's place in the block; 0 where there is none.
    checksums: NDArray[np.uint32]


def count_cases(block: Block) -> int:
    return block.cases.size // _CASE_BYTES


def read(path: Path) -> BlockFile | None:
    """None if the file is missing, or is not as it was written."""
    try:
        if not (_is_sealed(path) or _verified(path)):
            return None
        whole = np.asarray(np.memmap(path, dtype=np.uint8, mode="r"))
    except (OSError, ValueError):
        return None
    sizes = [int(size) for size in whole[_HASH_END:_SIZES_END].view(np.uint64)]
    ends = accumulate(sizes, initial=_HEADER_BYTES)
    block = Block(*(whole[start:end] for start, end in pairwise(ends)))
    return BlockFile(block, whole[_SIZES_END:_HEADER_BYTES].view(np.uint32))


def build(games: Games, earlier: Path | None = None) -> BlockFile:
    """The same with or without an `earlier` file."""
    ids = np.array([game_id for game_id, _, _ in games], dtype=np.int64)
    places = ids % GAMES_PER_BLOCK
    checksums = np.zeros(GAMES_PER_BLOCK, dtype=np.uint32)
    checksums[places] = [
        zlib.crc32(moves, zlib.crc32(fen.encode()) if fen else 0) or 1 for _, fen, moves in games
    ]
    if games and (old := earlier and read(earlier)):
        same = old.checksums[places] == checksums[places]
        fresh = _native.index_block([games[i] for i in np.flatnonzero(~same)])
        tree = _native.merge_blocks(old.block.tree, as_bitmap(ids[same]), fresh)
    else:
        tree = _native.index_block(games)
    opening_moves = _native.opening_moves(games, OPENING_PLIES)
    opening_moves.view(np.uint64).sort()
    return BlockFile(Block._make((*tree, opening_moves)), checksums)


def write(path: Path, built: BlockFile) -> None:
    """A file that is already right is left: Windows would not replace it while it is mapped."""
    sizes = np.array([array.size for array in built.block], dtype=np.uint64)
    parts, digest = (
        [sizes.data, built.checksums.data, *(a.data for a in built.block)],
        xxhash.xxh3_128(),
    )
    for part in parts:
        digest.update(part)
    if _has_hash(path, digest.digest()):
        return
    with replacing(path) as file:
        file.writelines([digest.digest(), *parts])
    _seal(path, _state(path))


def _has_hash(path: Path, expected: bytes) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(_HASH_END) == expected and _verified(path)
    return False


def _verified(path: Path) -> bool:
    state = _state(path)
    with path.open("rb") as file:
        expected = file.read(_HASH_END)
        digest = xxhash.xxh3_128()
        while part := file.read(1 << 18):
            digest.update(part)
    if is_sound := digest.digest() == expected:
        _seal(path, state)
    return is_sound


def _state(path: Path) -> bytes:
    status = path.stat()
    return b"%d %d %d" % (status.st_ino, status.st_size, _last_change(status))


def _last_change(status: os.stat_result) -> int:
    """On Windows, `st_ctime` is when the file was made."""
    return status.st_mtime_ns if sys.platform == "win32" else status.st_ctime_ns


def _seal(path: Path, state: bytes) -> None:
    with suppress(OSError):
        path.with_suffix(".seal").write_bytes(state)


def _is_sealed(path: Path) -> bool:
    """A seal of the same tick of the clock as the file could miss a change within that tick."""
    with suppress(OSError):
        seal = path.with_suffix(".seal")
        sealed = seal.stat().st_mtime_ns
        is_fresh = max(_last_change(path.stat()), time.time_ns() - _SEAL_NANOSECONDS) < sealed
        return is_fresh and seal.read_bytes() == _state(path)
    return False


def as_bitmap(ids: NDArray[np.int64]) -> NDArray[np.uint8]:
    """A `GameSet` of native/block.h: bit `n % 8` of byte `n // 8` stands for game `n`."""
    chosen = np.zeros(ids.max(initial=0) + 1, dtype=bool)
    chosen[ids] = True
    return np.packbits(chosen, bitorder="little")
