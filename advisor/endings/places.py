"""A board turned round to fit an entry of ``endings.toml``, and the squares that an entry names."""

from collections.abc import Callable

import chess
from chess import BLACK, WHITE, Bitboard, Square

from tabiya.advisor.endings.pawn_race import breakthrough, runner
from tabiya.advisor.features.squares import passed_pawns, pawn_cover
from tabiya.common.geometry import ahead, shade_of
from tabiya.common.material import pieces_of

#: Exclusive-or with these changes a square's wing, and its side of the board.
OTHER_WING, OTHER_SIDE = 7, 56

#: A passed pawn is an outside one from so many files away from the pawns that face each other.
OUTSIDE = 3


class Diagram:
    """The position as an entry sees it: the side that the entry is about has White."""

    def __init__(self, real: chess.Board, flip: int) -> None:
        #: Exclusive-or with this turns a square of the real board into ours, and back.
        self.flip = flip
        board = real.copy(stack=False)
        if flip & OTHER_SIDE:
            board.apply_mirror()
        if flip & OTHER_WING:
            board.apply_transform(chess.flip_horizontal)
        self.board = board
        self.white = not flip & OTHER_SIDE
        self._places: dict[str, Square | None] = {}

    def place(self, name: str) -> Square | None:
        """None if this position has no such square."""
        if name not in self._places:
            self._places[name] = PLACES[name](self)
        return self._places[name]

    def men(self, piece: chess.PieceType, colour: chess.Color = WHITE) -> Bitboard:
        return self.board.pieces_mask(piece, colour)


_Place = Callable[[Diagram], Square | None]


def _foremost(men: Bitboard, colour: chess.Color = WHITE) -> Square | None:
    return (chess.msb(men) if colour else chess.lsb(men)) if men else None


def _man(piece: chess.PieceType, colour: chess.Color) -> _Place:
    return lambda d: _foremost(d.men(piece, colour), colour)


def _fixed(square: Square) -> _Place:
    return lambda _: square


def _on_rank(name: str, rank: int) -> _Place:
    return lambda d: None if (at := d.place(name)) is None else at % 8 + 8 * (rank - 1)


def _in_front(name: str, step: int) -> _Place:
    return lambda d: None if (at := d.place(name)) is None else at + step


def _outside_pawn(diagram: Diagram) -> Square | None:
    """On the queenside, and farther out than any pawn of Black's."""
    board = diagram.board
    ours, theirs = passed_pawns(board, WHITE), passed_pawns(board, BLACK)
    rest = [pawn % 8 for pawn in chess.scan_forward(board.pawns & ~ours & ~theirs)]
    pawn = min(chess.scan_reversed(ours), key=lambda each: each % 8, default=None)
    if pawn is None or not diagram.men(chess.PAWN, BLACK) & ~theirs:
        return None
    is_outermost = all(pawn % 8 < each % 8 <= max(rest) for each in chess.scan_forward(theirs))
    return pawn if is_outermost and min(rest) - pawn % 8 >= OUTSIDE else None


def _protected_pawn(diagram: Diagram) -> Square | None:
    """Its protector is one that no pawn can ever attack."""
    board = diagram.board
    theirs = diagram.men(chess.PAWN, BLACK)
    for pawn in chess.scan_reversed(passed_pawns(board, WHITE) & pawn_cover(board, WHITE)):
        guards = chess.BB_PAWN_ATTACKS[BLACK][pawn] & diagram.men(chess.PAWN)
        for guard in chess.scan_forward(guards):
            attacked = chess.BB_PAWN_ATTACKS[WHITE][guard]
            if not theirs & (attacked | ahead(attacked)):
                return pawn
    return None


def _protector(diagram: Diagram) -> Square | None:
    pawn = diagram.place("protected pawn")
    if pawn is None:
        return None
    return _foremost(chess.BB_PAWN_ATTACKS[BLACK][pawn] & diagram.men(chess.PAWN))


def _target(diagram: Diagram) -> Square | None:
    """The black pawn that White's king goes for: the nearest that no pawn guards, and that is
    not passed."""
    board, king = diagram.board, diagram.place("king") or 0
    pawns = diagram.men(chess.PAWN, BLACK) & ~passed_pawns(board, BLACK)
    loose = chess.scan_forward(pawns & ~pawn_cover(board, BLACK))
    return min(loose, key=lambda pawn: chess.square_distance(king, pawn), default=None)


def _blockade(diagram: Diagram) -> Square | None:
    """The first square in the passed pawn's way that White's bishop cannot attack."""
    pawn, bishop = diagram.place("passed pawn"), diagram.place("bishop")
    if pawn is None or bishop is None:
        return None
    return _foremost(ahead(1 << pawn) & ~shade_of(bishop), BLACK)


def _other_pawn(diagram: Diagram) -> Square | None:
    others = diagram.men(chess.PAWN) & ~chess.BB_FILE_H
    return _foremost(others) if others.bit_count() == 1 else None


def _sacrifice(diagram: Diagram) -> Square | None:
    move = breakthrough(diagram.board)
    return move.to_square if move else None


PLACES: dict[str, _Place] = {
    # Of several men of a kind, the one that is farthest advanced.
    **{chess.piece_name(piece): _man(piece, WHITE) for piece in chess.PIECE_TYPES},
    **{f"their {chess.piece_name(piece)}": _man(piece, BLACK) for piece in chess.PIECE_TYPES},
    "their piece": lambda d: _foremost(pieces_of(d.board, BLACK)),
    "queening square": _on_rank("pawn", 8),
    "their queening square": _on_rank("their pawn", 1),
    "stop square": _in_front("pawn", 8),
    "their stop square": _in_front("their pawn", -8),
    "bridge": _on_rank("rook", 4),
    "passed pawn": lambda d: _foremost(passed_pawns(d.board, WHITE)),
    "outside pawn": _outside_pawn,
    "protected pawn": _protected_pawn,
    "protector": _protector,
    "target": _target,
    "blockade": _blockade,
    "other pawn": _other_pawn,
    "runner": lambda d: runner(d.board),
    "sacrifice": _sacrifice,
    **{name: _fixed(square) for square, name in enumerate(chess.SQUARE_NAMES)},
}
