"""Moves, men and material as a player writes them."""

from collections.abc import Iterable, Sequence

import chess

from tabiya.common.english import listed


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
    return f"{name_on(board, square)} on {chess.square_name(square)}"


def victim_of(board: chess.Board, capture: chess.Move) -> str:
    """For example "knight on f6", or "pawn en passant"."""
    return "pawn en passant" if board.is_en_passant(capture) else man_on(board, capture.to_square)


def square_names(squares: chess.Bitboard) -> tuple[str, ...]:
    return tuple(sorted(map(chess.square_name, chess.scan_forward(squares))))


def read_moves(board: chess.Board, sans: Iterable[str]) -> tuple[chess.Move, ...]:
    return tuple(map(board.copy(stack=False).push_san, sans))


def name_on(board: chess.BaseBoard, square: chess.Square) -> str:
    """For example "knight"."""
    return chess.piece_name(board.piece_type_at(square) or chess.PAWN)


def men_on(board: chess.BaseBoard, squares: chess.Bitboard) -> str:
    """For example "the king and the rook on a8", or "the pawns on a6 and b7"."""
    men = sorted(
        chess.scan_forward(squares), key=lambda square: -(board.piece_type_at(square) or 0)
    )
    if len(men) > 1 and len({name_on(board, square) for square in men}) == 1:
        return f"the {name_on(board, men[0])}s on {listed(square_names(squares))}"
    return listed(f"the {'king' if board.kings >> s & 1 else man_on(board, s)}" for s in men)


def file_name(square: chess.Square) -> str:
    return f"{chess.FILE_NAMES[chess.square_file(square)]}-file"


def wing_name(square: chess.Square) -> str:
    return "queenside" if chess.square_file(square) < chess.FILE_E else "kingside"
