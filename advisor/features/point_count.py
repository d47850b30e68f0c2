"""Bloom's point count: each side's assets and weaknesses, quoted from the engine's evaluation.

The evaluation has a little to say of every man. Here is only what a coach would point to.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

import chess

from tabiya import engine
from tabiya.advisor.advice import Account, Point, PointCount
from tabiya.advisor.features.squares import is_bad_bishop, king_attackers
from tabiya.common.english import listed
from tabiya.common.geometry import as_white, file_of, seen_by
from tabiya.common.material import asset_words, in_pawns, surplus
from tabiya.common.notation import square_names

#: In centipawns: an attack on the king that is worth this is an asset, if it has a queen and
#: two pieces that reach the squares round the king.
STRONG_ATTACK = 80


_Test = Callable[[chess.Board, chess.Square, engine.Feature], object]


class _Item(NamedTuple):
    is_asset: bool
    #: Filled in: {squares}, {files} and {piece}; and {s}, which is "s" for more than one square.
    text: str
    #: Whether it is worth telling, given the board and the square as White has them.
    counts: _Test = lambda board, square, feature: True
    #: One point is made of all its squares, of those on a file, or of each.
    grouping: Literal["all", "file", "square"] = "square"


def _is_exposed(board: chess.Board, square: chess.Square, _: engine.Feature) -> bool:
    return not board.pieces_mask(chess.PAWN, chess.BLACK) & file_of(square)


def _only_ours(board: chess.Board, *_: object) -> bool:
    return len(board.pieces(chess.BISHOP, chess.BLACK)) < 2


def _is_bare(board: chess.Board, square: chess.Square, _: engine.Feature) -> bool:
    """It cannot castle, the other side has a queen, and no pawn shields it; or one does, and a
    piece already reaches the squares round it."""
    if board.has_castling_rights(chess.WHITE) or not board.pieces_mask(chess.QUEEN, chess.BLACK):
        return False
    near = chess.BB_KING_ATTACKS[square]
    shield = (near | chess.shift_up(near)) & board.pieces_mask(chess.PAWN, chess.WHITE)
    return shield.bit_count() <= bool(king_attackers(board, chess.BLACK))


def _is_attack(board: chess.Board, square: chess.Square, feature: engine.Feature) -> bool:
    is_manned = (
        board.pieces(chess.QUEEN, chess.WHITE)
        and king_attackers(board, chess.WHITE).bit_count() > 1
    )
    return feature.centipawns >= STRONG_ATTACK and bool(is_manned)


def _is_uncontested(board: chess.Board, square: chess.Square, _: engine.Feature) -> bool:
    ours, theirs = (board.pieces_mask(chess.ROOK, c) & file_of(square) for c in chess.COLORS)
    return ours.bit_count() > theirs.bit_count()


def _is_raking(board: chess.Board, square: chess.Square, _: engine.Feature) -> bool:
    """A fianchettoed bishop, with no pawn of its side in the way on the centre squares."""
    centre = {chess.B2: chess.BB_D4 | chess.BB_E5, chess.G2: chess.BB_E4 | chess.BB_D5}.get(square)
    return centre is not None and not centre & board.pieces_mask(chess.PAWN, chess.WHITE)


def _is_cramping(board: chess.Board, square: chess.Square, _: engine.Feature) -> bool:
    return chess.FILE_C <= chess.square_file(square) <= chess.FILE_F


#: By the engine's name for each, in the order in which a coach would mention them.
_ITEMS = {
    "king_attack": _Item(True, "attack on the king on {squares}", _is_attack),
    "passed_pawn": _Item(True, "passed pawn{s} on {squares}", grouping="all"),
    "outpost": _Item(True, "{piece} on the outpost {squares}"),
    "bishop_pair": _Item(True, "bishop pair", _only_ours),
    "seventh_rank": _Item(True, "rook{s} on the seventh rank at {squares}", grouping="all"),
    "open_file": _Item(True, "rook on the open {files}", _is_uncontested, grouping="file"),
    "outpost_in_reach": _Item(True, "outpost on {squares}"),
    "cramping_pawn": _Item(True, "cramping pawn{s} on {squares}", _is_cramping, grouping="all"),
    "half_open_file": _Item(True, "half-open {files}", grouping="all"),
    "long_diagonal": _Item(True, "long diagonal from {squares}", _is_raking),
    "king_shelter": _Item(False, "exposed king on {squares}", _is_bare),
    "isolated_pawn": _Item(False, "isolated pawn{s} on {squares}", grouping="all"),
    "hanging_pawns": _Item(False, "hanging pawns on {squares}", grouping="all"),
    "backward_pawn": _Item(False, "backward pawn{s} on {squares}", _is_exposed, grouping="all"),
    "doubled_pawn": _Item(False, "doubled pawns on the {files}", grouping="all"),
    "bad_bishop": _Item(False, "bad bishop on {squares}", lambda b, s, it: is_bad_bishop(b, s)),
    "trapped_rook": _Item(
        False,
        "rook on {squares} shut in by its king",
        lambda board, square, feature: not board.has_castling_rights(chess.WHITE),
    ),
}


PAWN_POINTS = ("passed_pawn", "isolated_pawn", "hanging_pawns", "backward_pawn", "doubled_pawn")


def with_article(point: Point) -> str:
    """For example "an isolated pawn on d4", or "the bishop pair"."""
    if point.name == "doubled_pawn" or (_ITEMS[point.name].grouping == "all" and point.squares[1:]):
        return point.text
    return (
        f"{'the' if not point.squares else 'an' if point.text[0] in 'aeiou' else 'a'} {point.text}"
    )


def marks_of(point: Point) -> set[str]:
    """What makes it the same point in a later position: a weak pawn that advances is still that
    weak pawn, a rook must keep its file, and an exposed king that moves is still exposed."""
    if point.name in (*PAWN_POINTS, "open_file"):
        return {f"{point.name} {square[0]}" for square in point.squares}
    return {point.name}


def count_points(board: chess.Board) -> PointCount:
    features = [feature for feature in engine.point_count(board) if feature.name in _ITEMS]
    return PointCount(*(_account(board, colour, features) for colour in chess.COLORS))


def _account(
    board: chess.Board, colour: chess.Color, features: Sequence[engine.Feature]
) -> Account:
    seen = as_white(board, colour)
    squares: defaultdict[str, int] = defaultdict(int)
    for feature in features:
        square = seen_by(colour, feature.square or 0)
        if feature.color == colour and _ITEMS[feature.name].counts(seen, square, feature):
            squares[feature.name] |= 0 if feature.square is None else 1 << feature.square
    if board.pieces_mask(chess.ROOK, colour):
        # The evaluation waits for a rook to get there, but the file is this side's already.
        pawns = board.pieces_mask(chess.PAWN, colour)
        files = sum(file for file in chess.BB_FILES if not file & pawns)
        if targets := files & board.pawns:
            squares["half_open_file"] = targets
    assets, weaknesses = (
        [
            point
            for name, item in _ITEMS.items()
            if name in squares and item.is_asset == is_asset
            for point in _points(board, name, squares[name])
        ]
        for is_asset in (True, False)
    )
    if in_pawns(men := surplus(board, colour)) > 0 and not is_about_to_lose(board, colour):
        assets.insert(0, Point("material", (), asset_words(men)))
    return Account(tuple(assets), tuple(weaknesses))


def is_about_to_lose(board: chess.Board, colour: chess.Color) -> bool:
    """In the middle of an exchange, a count of the material says nothing."""
    captures = board.generate_legal_captures() if board.turn != colour else ()
    return any(engine.exchange_gain(board, move) > 0 for move in captures)


def _points(board: chess.Board, name: str, squares: chess.Bitboard) -> Iterator[Point]:
    text, grouping = _ITEMS[name].text, _ITEMS[name].grouping
    if grouping == "all" or not squares:
        groups = [squares]
    elif grouping == "file":
        groups = [squares & file for file in chess.BB_FILES if squares & file]
    else:
        groups = [1 << square for square in chess.scan_forward(squares)]
    for group in groups:
        first = chess.lsb(group or 1)
        files = sorted({f"{square[0]}-" for square in square_names(group)})
        words = text.format(
            squares=listed(square_names(group)),
            s="s" * (group.bit_count() > 1),
            files=f"{listed(files)}file{'s' * (len(files) > 1)}",
            piece=chess.piece_name(board.piece_type_at(first) or chess.PAWN),
        )
        yield Point(name, square_names(group), words)
