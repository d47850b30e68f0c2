"""The file of one block of the search index.

It has a hash of all the rest, the sizes of the arrays of a `Block` as 64-bit numbers, a checksum of
each game's moves, and the arrays. By the checksums, an out-of-date file still serves for the games
that have not changed, so a few new games cost little more than a copy of the file.

Hashing the whole index would slow every start. So a small seal beside each file records that it was
found sound, and stands for a day, or until the file is changed in any way.
"""

import os
import sys
import threading
import time
import zlib
from collections.abc import Iterable, Iterator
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

_HASH_BYTES = 16
#: Counted from the end of the hash.
_SIZES_END = 40
_CHECKSUMS_END = _SIZES_END + 4 * GAMES_PER_BLOCK
_CASE_BYTES = 48
_SEAL_NANOSECONDS = 86400 * 10**9

#: The first moves of each game can be looked up by their exact position, which has the bits of a
#: 64-bit number that these leave.
MOVE_BITS, GAME_BITS = 12, 14

_of_this_thread = threading.local()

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


class NewFile(NamedTuple):
    """A block's file before it is written."""

    tree: _native.NewBlock
    opening_moves: NDArray[np.uint64]
    checksums: NDArray[np.uint32]

    def parts(self) -> Iterator[memoryview]:
        """All that follows the hash."""
        tree = self.tree
        branches = tree.fronts, tree.centres, tree.wings
        sizes = [level.size for level in branches]
        sizes += [tree.case_count * _CASE_BYTES, self.opening_moves.nbytes]
        yield np.array(sizes, dtype=np.uint64).data
        yield self.checksums.data
        yield from (level.data for level in branches)
        yield from (tree.piece(number).data for number in range(tree.piece_count))
        yield self.opening_moves.data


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
    return _unpacked(whole[_HASH_BYTES:])


def in_memory(built: NewFile) -> Block:
    content = bytearray()
    for part in built.parts():
        content += part
    return _unpacked(np.frombuffer(content, dtype=np.uint8)).block


def _unpacked(content: NDArray[np.uint8]) -> BlockFile:
    sizes = [int(size) for size in content[:_SIZES_END].view(np.uint64)]
    ends = accumulate(sizes, initial=_CHECKSUMS_END)
    block = Block(*(content[start:end] for start, end in pairwise(ends)))
    return BlockFile(block, content[_SIZES_END:_CHECKSUMS_END].view(np.uint32))


def build(games: Games, earlier: Path | None = None) -> NewFile:
    """The same with or without an `earlier` file."""
    ids = np.array([game_id for game_id, _, _ in games], dtype=np.int64)
    places = ids % GAMES_PER_BLOCK
    checksums = np.zeros(GAMES_PER_BLOCK, dtype=np.uint32)
    checksums[places] = [
        zlib.crc32(moves, zlib.crc32(fen.encode()) if fen else 0) or 1 for _, fen, moves in games
    ]
    if games and (old := earlier and read(earlier)):
        same = old.checksums[places] == checksums[places]
        fresh = [games[i] for i in np.flatnonzero(~same)]
        tree = _native.new_block(fresh, old.block.tree, as_bitmap(ids[same]), _workspace())
        listed = old.block.opening_moves.view(np.uint64)
        kept = listed[(old.checksums == checksums)[listed % GAMES_PER_BLOCK]]
        opening_moves = np.concatenate([kept, tree.opening_moves.view(np.uint64)])
    else:
        tree = _native.new_block(games, None, as_bitmap(ids), _workspace())
        opening_moves = tree.opening_moves.view(np.uint64)
    opening_moves.sort()
    return NewFile(tree, opening_moves, checksums)


def _workspace() -> _native.Workspace:
    """A thread keeps it for its next block, and frees it as it ends."""
    workspace: _native.Workspace = vars(_of_this_thread).setdefault("own", _native.Workspace())
    return workspace


def write(path: Path, built: NewFile) -> None:
    """A file that is already right is left: Windows would not replace it while it is mapped."""
    if path.exists() and _has_hash(path, _hash_of(built.parts())):
        return
    with replacing(path) as file:
        file.seek(_HASH_BYTES)
        digest = xxhash.xxh3_128()
        for part in built.parts():
            digest.update(part)
            file.write(part)
        file.seek(0)
        file.write(digest.digest())
    _seal(path, _state(path))


def _hash_of(parts: Iterable[bytes | memoryview]) -> bytes:
    digest = xxhash.xxh3_128()
    for part in parts:
        digest.update(part)
    return digest.digest()


def _has_hash(path: Path, expected: bytes) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(_HASH_BYTES) == expected and _verified(path)
    return False


def _verified(path: Path) -> bool:
    state = _state(path)
    with path.open("rb") as file:
        expected = file.read(_HASH_BYTES)
        is_sound = _hash_of(iter(lambda: file.read(1 << 18), b"")) == expected
    if is_sound:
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
