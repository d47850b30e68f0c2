"""The pawns of stored games, every other move: where structures are searched for.

Pawns can be followed through a game without the pieces, so thousands of games go at once.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray

from tabiya.casebase.game import Game
from tabiya.fuzzy_tables.patterns import file_codes
from tabiya.fuzzy_tables.structures import Fit, Structure, naming_fit

#: After moves 10, 12 and so on to 30. A game from a set-up position is looked at from its start.
FIRST_PLY, LAST_PLY, PLIES_BETWEEN = 20, 60, 4

#: `pawns` are White's bitboard and Black's, each seen from its own end of the board.
SKELETON = np.dtype([("game", "i4"), ("ply", "i4"), ("pawns", "u8", 2)])
Skeletons = NDArray[np.void]

Codes = tuple[tuple[int, ...], tuple[int, ...]]


class Occurrence(NamedTuple):
    ply: int
    #: With White's camp as `ours`.
    fit: Fit


def codes_of(board: chess.Board) -> Codes:
    """White's `file_codes` and Black's."""
    white, black = (board.pieces_mask(chess.PAWN, colour) for colour in chess.COLORS)
    return file_codes(white), file_codes(chess.flip_vertical(black))


def fit_of(board: chess.Board, own: Sequence[Structure]) -> Fit | None:
    """The structure that names a position, with White's camp as `ours`."""
    return naming_fit(*codes_of(board), own)


def skeletons(games: Sequence[Game]) -> Skeletons:
    """By game, which is a place in `games`, and then by ply.

    A position is passed over if a pawn is about to be taken: that is mostly half an exchange.
    """
    plies = np.arange(0, LAST_PLY + 1, PLIES_BETWEEN)
    history = _pawn_history(games, LAST_PLY + 1)
    now, following = history[plies], history[plies + 1]
    settled = (np.bitwise_count(now) == np.bitwise_count(following)).all(axis=1)
    first = np.array([0 if game.start_fen else FIRST_PLY for game in games])
    last = np.array([game.plies for game in games])
    game, sample = np.nonzero((settled & (first <= plies[:, None]) & (plies[:, None] <= last)).T)
    found = np.empty(len(game), SKELETON)
    found["game"], found["ply"] = game, plies[sample]
    found["pawns"] = np.column_stack([now[sample, 0, game], now[sample, 1, game].byteswap()])
    return found


def defined(structure: Structure, some: Skeletons) -> NDArray[np.bool_]:
    """Which have every defining pawn of a structure, either way round."""
    pawns = some["pawns"]
    white, black = (
        np.logical_and.reduce(
            [pawns & np.uint64(camp.definition.forbidden) == 0]
            + [pawns & np.uint64(squares) != 0 for squares in camp.definition.required]
        )
        for camp in (structure.white, structure.black)
    )
    either_way: NDArray[np.bool_] = (white & black[:, ::-1]).any(axis=1)
    return either_way


def step_table(
    games: Sequence[Game], structure: Structure, own: Sequence[Structure]
) -> Iterator[tuple[int, list[Occurrence]]]:
    """The place of each game in which `advise` would name the structure, and where it would."""
    every = skeletons(games)
    likely = every[defined(structure, every)]
    rows = zip(*(likely[field].tolist() for field in ("game", "ply", "pawns")), strict=True)
    for number, positions in groupby(rows, lambda row: row[0]):
        fits = ((ply, _fit(white, black, tuple(own))) for _, ply, (white, black) in positions)
        seen = [Occurrence(ply, f) for ply, f in fits if f and f.ours.structure == structure.name]
        if seen:
            yield number, seen


@lru_cache(maxsize=50_000)
def _fit(white: int, black: int, own: tuple[Structure, ...]) -> Fit | None:
    return naming_fit(file_codes(white), file_codes(black), own)


def _pawn_history(games: Sequence[Game], plies: int) -> NDArray[np.uint64]:
    """Bitboards by ply, colour (White first) and game. A game that is over stands still."""
    padded = b"".join(game.moves[: 2 * plies].ljust(2 * plies, b"\0") for game in games)
    moves = np.frombuffer(padded, "<u2").reshape(len(games), plies).T
    starts = np.array([_start(game.start_fen) for game in games], np.uint64).reshape(-1, 3).T
    history = np.empty((plies + 1, 2, len(games)), np.uint64)
    history[0], en_passant = starts[:2], starts[2]
    one = np.uint64(1)
    for ply, codes in enumerate(moves):
        source, target = (codes & 63).astype(np.uint64), (codes >> 6 & 63).astype(np.uint64)
        movers = history[ply] >> source & one
        is_pawn, arrival = movers[0] | movers[1], one << target
        passed = (is_pawn * (arrival == en_passant)) << (source & 56 | target & 7)
        staying = history[ply] & ~(one << source | arrival | passed)
        history[ply + 1] = staying | (movers * arrival) & ~np.uint64(chess.BB_BACKRANKS)
        en_passant = (is_pawn * (source ^ target == 16)) << (source + target >> one)
    return history


@lru_cache(maxsize=16)
def _start(fen: str | None) -> tuple[int, int, int]:
    """White's pawns, Black's, and the square on which one may be taken in passing."""
    board = chess.Board(fen or chess.STARTING_FEN)
    white, black = (board.pieces_mask(chess.PAWN, colour) for colour in chess.COLORS)
    return white, black, 0 if board.ep_square is None else chess.BB_SQUARES[board.ep_square]
