"""Moves, men and material as a player writes them."""

from collections.abc import Iterable, Sequence

import chess

from tabiya import engine
from tabiya.advisor.advice import Line

#: In pawns, by type of piece.
VALUES = (0, 1, 3, 3, 5, 9, 0)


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


def written(board: chess.Board, line: engine.Line) -> Line:
    return Line(in_san(board, line.moves), line.score.centipawns, line.score.mate)


def side(colour: chess.Color) -> str:
    return chess.COLOR_NAMES[colour].capitalize()


def man_on(board: chess.BaseBoard, square: chess.Square) -> str:
    """For example "knight on f6"."""
    piece = board.piece_type_at(square) or chess.PAWN
    return f"{chess.piece_name(piece)} on {chess.square_name(square)}"


def square_names(squares: chess.Bitboard) -> tuple[str, ...]:
    return tuple(sorted(map(chess.square_name, chess.scan_forward(squares))))


def listed(words: Iterable[str]) -> str:
    """a, b and c."""
    *first, last = list(words) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def value_on(board: chess.BaseBoard, square: chess.Square) -> int:
    return VALUES[board.piece_type_at(square) or 0]


def surplus(board: chess.BaseBoard, colour: chess.Color) -> tuple[int, int, int, int]:
    """How many more pawns, minor pieces, rooks and queens a side has than the other."""
    pawns, minors, rooks, queens = (
        (men & board.occupied_co[colour]).bit_count()
        - (men & board.occupied_co[not colour]).bit_count()
        for men in (board.pawns, board.knights | board.bishops, board.rooks, board.queens)
    )
    return pawns, minors, rooks, queens


def in_pawns(men: Sequence[int]) -> int:
    """The worth of a `surplus`."""
    return sum(count * value for count, value in zip(men, (1, 3, 5, 9), strict=True))


def material_words(men: Sequence[int]) -> str:
    """A `surplus` that is worth something: "a pawn", "the exchange", "a piece for two pawns"."""

    def named(counts: Iterable[int]) -> list[str]:
        nouns = ("pawn", "piece", "rook", "queen")
        numbers = ("a", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
        return [
            f"{numbers[count - 1]} {noun}{'s' * (count > 1)}"
            for count, noun in zip(counts, nouns, strict=True)
            if count > 0
        ][::-1]

    pawns, minors, rooks, queens = men
    more, fewer = named(men), named(-count for count in men)
    if (minors, rooks) == (-1, 1):
        more = [*named((0, 0, 0, queens)), "the exchange", *named((pawns, 0, 0, 0))]
        fewer = named((-pawns, 0, 0, -queens))
    return f"{listed(more)} for {listed(fewer)}" if fewer else listed(more)
