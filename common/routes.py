"""How a man of this position gets to a square. Pieces may step aside; pawns are taken as fixed."""

from itertools import pairwise

import chess

from tabiya.common.geometry import reach
from tabiya.common.preconditions import pawn_behind

#: A longer way round is no longer one idea.
LONGEST_ROUTE = 3

#: The square that a man stands on, and then each square that it goes to.
Route = tuple[chess.Square, ...]


def shortest_route(board: chess.Board, piece: chess.PieceType, goal: chess.Square) -> Route | None:
    """For White. No square on the way is one where a pawn could take the piece."""
    if piece == chess.PAWN:
        start = pawn_behind(board, chess.WHITE, goal)
        if start is None or board.pawns >> goal & 1:
            return None
        squares = range(start + 8, goal + 1, 8)
        route = (start, *squares[start <= chess.H2 and len(squares) > 1 :])
        return route if len(route) <= LONGEST_ROUTE + 1 else None

    if piece == chess.KING:
        # In a middlegame the king's only journey is to castle, and that is one move.
        return next(((king, goal) for king in board.pieces(piece, chess.WHITE)), None)

    theirs = chess.shift_down(board.pieces_mask(chess.PAWN, chess.BLACK))
    unsafe = board.occupied | chess.shift_left(theirs) | chess.shift_right(theirs)
    routes: list[Route] = [
        (square,) for square in board.pieces(piece, chess.WHITE) if square != goal
    ]
    for _ in range(LONGEST_ROUTE if piece == chess.KNIGHT else LONGEST_ROUTE - 1):
        # Of two pieces that can go there, the one with nothing in its way.
        for blockers in (board.occupied, board.pawns):
            for route in routes:
                if reach(piece, route[-1], blockers) >> goal & 1:
                    return (*route, goal)
        routes = [
            (*route, square)
            for route in routes
            for square in chess.scan_forward(reach(piece, route[-1], board.occupied) & ~unsafe)
        ]
    return None


def is_passable(board: chess.Board, route: Route) -> bool:
    """Whether a route that was taken in another game crosses no pawn and meets none here."""
    is_short = len(set(route)) == len(route) <= LONGEST_ROUTE + 1
    return is_short and not squares_of(route) & board.pawns


def squares_of(route: Route) -> chess.Bitboard:
    """Those that a man crosses or lands on."""
    squares = 0
    for source, target in pairwise(route):
        squares |= chess.between(source, target) | chess.BB_SQUARES[target]
    return squares & ~chess.BB_SQUARES[route[0]]
