"""Material, counted as a player counts it."""

from collections.abc import Iterable, Sequence

import chess

from tabiya.common.english import listed, number_word

#: In pawns, by type of piece.
VALUES = (0, 1, 3, 3, 5, 9, 0)


def value_on(board: chess.BaseBoard, square: chess.Square) -> int:
    return VALUES[board.piece_type_at(square) or 0]


def pieces_of(board: chess.BaseBoard, colour: chess.Color) -> chess.Bitboard:
    """A side's men other than its pawns and its king."""
    return board.occupied_co[colour] & ~board.pawns & ~board.kings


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
        return [
            f"{number_word(count) if count > 1 else 'a'} {noun}{'s' * (count > 1)}"
            for count, noun in zip(counts, nouns, strict=True)
            if count > 0
        ][::-1]

    pawns, minors, rooks, queens = men
    more, fewer = named(men), named(-count for count in men)
    if (minors, rooks) == (-1, 1):
        more = [*named((0, 0, 0, queens)), "the exchange", *named((pawns, 0, 0, 0))]
        fewer = named((-pawns, 0, 0, -queens))
    return f"{listed(more)} for {listed(fewer)}" if fewer else listed(more)


def lead_words(men: Sequence[int], is_to_come: bool = False) -> str:
    """Of a `surplus` that is worth something: "is a pawn up", "has a piece for two pawns"."""
    verbs = ("will have", "will be") if is_to_come else ("has", "is")
    return f"{verbs[not _is_bartered(men)]} {asset_words(men)}"


def asset_words(men: Sequence[int]) -> str:
    """The same with no verb: "a pawn up", "a piece for two pawns"."""
    return material_words(men) if _is_bartered(men) else f"{material_words(men)} up"


def _is_bartered(men: Sequence[int]) -> bool:
    pawns, minors, rooks, queens = men
    return min(pawns, queens) < 0 if (minors, rooks) == (-1, 1) else min(men) < 0
