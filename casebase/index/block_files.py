"""The file of one block of the search index.

It has the sizes of the four arrays of native/block.h as 64-bit numbers, then a checksum of each
game's moves, then the arrays. By the checksums, an out-of-date file still serves for the games that
have not changed, so a few new games cost little more than a copy of the file.
"""

import zlib
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tabiya.casebase import _native
from tabiya.casebase.store.schema import GAMES_PER_BLOCK
from tabiya.common.files import replacing

_SIZES_BYTES = 32
_HEADER_BYTES = _SIZES_BYTES + 4 * GAMES_PER_BLOCK
_CASE_BYTES = 48

#: The fronts, centres, wings and cases, as bytes.
Block = tuple[NDArray[np.uint8], ...]

#: The id, start and moves of each game.
Games = list[tuple[int, str | None, bytes]]


class BlockFile(NamedTuple):
    block: Block
    #: By a game's place in the block; 0 where there is none.
    checksums: NDArray[np.uint32]


def count_cases(block: Block) -> int:
    return block[-1].size // _CASE_BYTES


def read(path: Path) -> BlockFile | None:
    """None if the file is missing, or was cut short or left blank by a power failure."""
    try:
        whole = np.asarray(np.memmap(path, dtype=np.uint8, mode="r"))
        sizes = [int(size) for size in whole[:_SIZES_BYTES].view(np.uint64)]
    except (OSError, ValueError):
        return None
    if _HEADER_BYTES + sum(sizes) != whole.size or not all(sizes[:-1]):
        return None
    ends = accumulate(sizes, initial=_HEADER_BYTES)
    block = tuple(whole[start:end] for start, end in pairwise(ends))
    return BlockFile(block, whole[_SIZES_BYTES:_HEADER_BYTES].view(np.uint32))


def write(path: Path, games: Games, earlier: Path | None = None) -> None:
    """The file appears whole or not at all, and is the same with or without an `earlier` one."""
    ids = np.array([game_id for game_id, _, _ in games], dtype=np.int64)
    places = ids % GAMES_PER_BLOCK
    checksums = np.zeros(GAMES_PER_BLOCK, dtype=np.uint32)
    checksums[places] = [
        zlib.crc32(moves, zlib.crc32(fen.encode()) if fen else 0) or 1 for _, fen, moves in games
    ]
    if games and (old := earlier and read(earlier)):
        same = old.checksums[places] == checksums[places]
        fresh = _native.index_block([games[i] for i in np.flatnonzero(~same)])
        arrays = _native.merge_blocks(old.block, as_bitmap(ids[same]), fresh)
    else:
        arrays = _native.index_block(games)

    with replacing(path) as file:
        file.write(np.array([array.size for array in arrays], dtype=np.uint64).data)
        file.write(checksums.data)
        for array in arrays:
            file.write(array.data)


def as_bitmap(ids: NDArray[np.int64]) -> NDArray[np.uint8]:
    """A `GameSet` of native/block.h: bit `n % 8` of byte `n // 8` stands for game `n`."""
    chosen = np.zeros(ids.max(initial=0) + 1, dtype=bool)
    chosen[ids] = True
    return np.packbits(chosen, bitorder="little")
