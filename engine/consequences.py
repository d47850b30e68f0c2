"""What each move wins, threatens and leaves open to capture, by counting out exchanges."""

from typing import NamedTuple

import chess

from tabiya.engine.checked import checked_fen
from tabiya.engine.compiled import native

_SQUARES = {name: 1 << square for square, name in enumerate(chess.SQUARE_NAMES)}


class Loot(NamedTuple):
    """The men that one side can take at a profit, and the largest profit in centipawns."""

    squares: chess.Bitboard = 0
    most: int = 0


class Consequence(NamedTuple):
    move: chess.Move
    #: As `exchange_gain`.
    gain: int
    check: bool
    replies: int
    #: What the opponent can then take.
    exposed: Loot
    #: What the mover could take with a second move; nothing after a check.
    threatened: Loot


def loot(board: chess.Board, colour: chess.Color) -> Loot:
    """What a side could take if it were to move. Nothing, if it is giving check."""
    fen = checked_fen(board)
    if colour != board.turn:
        if board.is_check():
            return Loot()
        fen = _passed(fen)
    return _loot(fen, native.replay(fen, [])[2], board.occupied_co[not colour])


def consequences(board: chess.Board) -> list[Consequence]:
    """Of every legal move. Raises `ValueError` for an invalid position."""
    fen, board = checked_fen(board), board.copy(stack=False)
    found = []
    for move in list(board.legal_moves):
        board.push(move)
        check = board.is_check()
        theirs, ours = board.occupied_co[board.turn], board.occupied_co[not board.turn]
        board.pop()

        uci = move.uci()
        _, after, replies = native.replay(fen, [uci])
        again = _passed(after)
        threatened = Loot() if check else _loot(again, native.replay(again, [])[2], theirs)
        gain, exposed = native.exchange_gain(fen, uci), _loot(after, replies, ours)
        found.append(Consequence(move, gain, check, len(replies), exposed, threatened))
    return found


def _loot(fen: str, moves: list[str], victims: chess.Bitboard) -> Loot:
    squares = most = 0
    for uci in moves:
        target = _SQUARES[uci[2:4]]
        if target & victims and (gain := native.exchange_gain(fen, uci)) > 0:
            squares, most = squares | target, max(most, gain)
    return Loot(squares, most)


def _passed(fen: str) -> str:
    placement, turn, castling, _ = fen.split(" ", 3)
    return f"{placement} {'b' if turn == 'w' else 'w'} {castling} - 0 1"
