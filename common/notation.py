"""Moves, men and material as a player writes them."""

from collections.abc import Iterable, Sequence

import chess


def numbered(board: chess.Board, moves: Sequence[str]) -> str:
    """14.b4 a5 15.b5, or 14...a5 15.b5."""
    return " ".join(
        san if ply % 2 and ply > board.ply() else with_number(ply, san)
        for ply, san in enumerate(moves, board.ply())
    )


def with_number(ply: int, san: str) -> str:
    return f"{ply // 2 + 1}{'...' if ply % 2 else '.'}{san}"


def in_san(board: chess.Board, moves: Iterable[chess.Move]) -> tuple[str, ...]:
    return tuple(map(board.copy(stack=False).san_and_push, moves))


def man_on(board: chess.BaseBoard, square: chess.Square) -> str:
    """For example "knight on f6"."""
    piece = board.piece_type_at(square) or chess.PAWN
    return f"{chess.piece_name(piece)} on {chess.square_name(square)}"


def square_names(squares: chess.Bitboard) -> tuple[str, ...]:
    return tuple(sorted(map(chess.square_name, chess.scan_forward(squares))))


def read_moves(board: chess.Board, sans: Iterable[str]) -> tuple[chess.Move, ...]:
    return tuple(map(board.copy(stack=False).push_san, sans))
