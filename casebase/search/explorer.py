"""The moves that were played in one very position, by whatever order of moves it arose."""

from collections.abc import Mapping
from typing import NamedTuple

import chess
import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from tabiya.casebase.index.block_files import GAME_BITS, MOVE_BITS, Block
from tabiya.casebase.openings import key_of
from tabiya.casebase.store import bulk
from tabiya.casebase.store.schema import GAMES_PER_BLOCK, games

_RESULTS = ("1-0", "1/2-1/2", "0-1")


class Played(NamedTuple):
    move: chess.Move
    #: Unfinished ones too.
    games: int
    white_wins: int
    draws: int
    black_wins: int


def moves_played(
    connection: sa.Connection,
    blocks: Mapping[int, Block],
    board: chess.Board,
    allowed: NDArray[np.uint8] | None,
) -> list[Played]:
    """The commonest first. `allowed` limits the games; see `block_files.as_bitmap`."""
    ids, squares = _occurrences(blocks, board)
    if allowed is not None:
        is_allowed = np.isin(ids, np.flatnonzero(np.unpackbits(allowed, bitorder="little")))
        ids, squares = ids[is_allowed], squares[is_allowed]
    if not len(ids):
        return []
    outcome = sa.case(
        {result: n for n, result in enumerate(_RESULTS)}, value=games.c.result, else_=len(_RESULTS)
    )
    query = sa.select(games.c.id, outcome).where(bulk.among(connection, games.c.id, ids.tolist()))
    known, outcomes = bulk.numbers(connection, query)
    played = []
    for move in board.legal_moves:
        made = ids[squares == 64 * move.from_square + move.to_square]
        if len(made) and move.promotion in (None, chess.QUEEN):
            counts = np.bincount(outcomes[np.isin(known, made)], minlength=len(_RESULTS))
            played.append(Played(move, len(made), *counts[: len(_RESULTS)].tolist()))
    return sorted(played, key=lambda each: -each.games)


def _occurrences(
    blocks: Mapping[int, Block], board: chess.Board
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The id of each game that has the position, and the squares of its move."""
    below_key = 2 ** (MOVE_BITS + GAME_BITS) - 1
    key = key_of(board) % 2**64
    first, last = np.uint64(key & ~below_key), np.uint64(key | below_key)
    ids, squares = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
    for number, block in blocks.items():
        listed = block.opening_moves.view(np.uint64)
        found = listed[listed.searchsorted(first) : listed.searchsorted(last, "right")]
        moves, places = np.divmod(np.unique(found - first).astype(np.int64), GAMES_PER_BLOCK)
        ids.append(number * GAMES_PER_BLOCK + places)
        squares.append(moves)
    return np.concatenate(ids), np.concatenate(squares)
