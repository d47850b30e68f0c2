"""Material, counted as a player counts it."""

from collections.abc import Iterable, Sequence

import chess

from tabiya.common.english import listed

#: In pawns, by type of piece.
VALUES = (0, 1, 3, 3, 5, 9, 0)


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
