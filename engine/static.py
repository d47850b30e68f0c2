"""What the engine can say about a position without searching it.

Every function raises `ValueError` for an invalid position, Chess960 or another variant.
"""

from collections import defaultdict
from dataclasses import dataclass

import chess

from tabiya.engine.checked import checked_fen, checked_uci
from tabiya.engine.compiled import native

# Perft is counted in compiled pieces of this depth, so that Ctrl-C is heard between them.
_PERFT_PIECE_DEPTH = 5


@dataclass(frozen=True, slots=True)
class Feature:
    """One item of the point count, such as White's outpost on d5."""

    name: str
    """One of the names listed in docs/engine.md. Later versions may add more."""
    color: chess.Color
    """The side in whose account it stands."""
    square: chess.Square | None
    """Where it is, unless it belongs to the whole board."""
    centipawns: int
    """Its worth to that side in this position: negative for a weakness."""


def evaluate(board: chess.Board) -> int:
    """The sum of the point count in centipawns, for the side to move. It sees no tactics."""
    return native.evaluate(checked_fen(board))


def network_score(board: chess.Board) -> int:
    """`evaluate` as the network corrects it. The search judges a quiet position by this."""
    return native.network_score(checked_fen(board))


def point_count(board: chess.Board) -> tuple[Feature, ...]:
    """The evaluation item by item, the weightiest first.

    The items of the side to move, less the other side's, come to `evaluate(board)` but for
    rounding.
    """
    worth: defaultdict[tuple[str, chess.Color, chess.Square | None], float] = defaultdict(float)
    for name, color, square, centipawns in native.features(checked_fen(board)):
        worth[name, color, square] += centipawns
    features = (Feature(*item, round(centipawns)) for item, centipawns in worth.items())
    return tuple(sorted(features, key=lambda feature: -abs(feature.centipawns)))


def exchange_gain(board: chess.Board, move: chess.Move) -> int:
    """What a move wins in centipawns, once all worthwhile captures on its square are made.

    A pawn is 100, a knight or bishop 325, a rook 500 and a queen 975. A quiet move gains 0, or
    less if the piece can be won where it lands. Raises `ValueError` if the move is illegal.
    """
    return native.exchange_gain(checked_fen(board), checked_uci(board, move))


def exchange_gains(board: chess.Board) -> dict[chess.Move, int]:
    """`exchange_gain` for every legal move."""
    fen = checked_fen(board)
    return {move: native.exchange_gain(fen, move.uci()) for move in board.legal_moves}


def kpk_wins(board: chess.Board) -> bool:
    """Whether king and pawn win against the bare king, with best play.

    Raises `ValueError` for any other material.
    """
    return native.kpk_wins(checked_fen(board))


def perft(board: chess.Board, depth: int) -> int:
    """The number of sequences of `depth` legal moves. Raises `ValueError` if that is negative."""
    if not 0 <= depth <= native.MAX_DEPTH:
        raise ValueError(f"depth must be from 0 to {native.MAX_DEPTH}, not {depth}")
    if depth and board.status() == chess.STATUS_IMPOSSIBLE_CHECK:
        # The published suites have a check that no move could have given. It stays on this side
        # of the gate: every position after it is valid.
        return sum(perft(_after(board, move), depth - 1) for move in board.legal_moves)
    return _perft(checked_fen(board), depth)


def _after(board: chess.Board, move: chess.Move) -> chess.Board:
    board = board.copy(stack=False)
    board.push(move)
    return board


def _perft(fen: str, depth: int) -> int:
    if depth <= _PERFT_PIECE_DEPTH:
        return native.perft(fen, depth)
    _, _, moves = native.replay(fen, [])
    return sum(_perft(native.replay(fen, [move])[1], depth - 1) for move in moves)
