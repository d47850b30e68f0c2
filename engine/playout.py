"""A short game of the engine against itself."""

from collections.abc import Sequence

import chess

from tabiya.engine.checked import checked_fen
from tabiya.engine.compiled import native

_UNSTEERED = (0,) * (2 * 6 * 64)


def play_out(
    board: chess.Board,
    plies: int,
    nodes: int,
    seed: int,
    spread: int,
    steering: Sequence[int] | None = None,
) -> tuple[chess.Move, ...]:
    """The same arguments always give the same moves. Other Python threads run meanwhile.

    Each move is searched for `nodes`, and ranks higher by up to `spread` centipawns, drawn by lot.
    `steering` adds centipawns by colour (White first), type of piece and square.
    """
    moves = native.play_out(
        checked_fen(board), plies, nodes, seed, spread, list(steering or _UNSTEERED)
    )
    return tuple(map(chess.Move.from_uci, moves))
