"""Moves that may spoil one of the other side's, picked by eye for a search to confirm."""

import chess

from tabiya import engine
from tabiya.common.geometry import after, with_turn
from tabiya.common.material import value_on


def counters(
    board: chess.Board, move: chess.Move, guarding: chess.Square | None = None
) -> list[chess.Move]:
    """The legal moves that might spoil a move of the other side: they take or attack its man,
    block it, cover its square, or get out of its way. Or they guard another square."""
    path = chess.between(move.from_square, move.to_square)
    hit = path | chess.BB_SQUARES[move.from_square] | chess.BB_SQUARES[move.to_square]
    watched = [move.to_square, *([] if guarding is None else [guarding])]
    board = board.copy(stack=False)
    colour = board.turn

    def guards() -> int:
        return sum(board.attackers_mask(colour, square).bit_count() for square in watched)

    found, guards_before = [], guards()
    for own in list(board.legal_moves):
        is_cheaper = value_on(board, own.from_square) < value_on(board, move.from_square)
        board.push(own)
        if (
            hit >> own.to_square & 1
            or own.from_square == move.to_square
            or guards() > guards_before
            or (is_cheaper and board.attacks_mask(own.to_square) >> move.from_square & 1)
        ):
            found.append(own)
        board.pop()
    return found


def makes_safe(board: chess.Board, remedy: chess.Move, move: chess.Move) -> bool:
    """Whether a move loses nothing on its square once another has been made."""
    board = after(board, [remedy])
    if board.is_check():
        return False
    board = with_turn(board, not board.turn)
    return board.is_legal(move) and engine.exchange_gain(board, move) >= 0
