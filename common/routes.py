"""How a man of this position gets to a square. Pieces may step aside; pawns are taken as fixed."""

from collections.abc import Iterable
from itertools import pairwise

import chess

from tabiya.common.geometry import off_centre, reach
from tabiya.common.preconditions import Need, Precondition, pawn_behind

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
        route = _pawn_route(start, goal)
        return route if len(route) <= LONGEST_ROUTE + 1 else None

    if piece == chess.KING:
        may_castle = Precondition(Need.CASTLING, chess.WHITE, goal).holds(board)
        return (chess.E1, goal) if may_castle else _king_march(board, goal)
    return _piece_route(board, piece, board.pieces(piece, chess.WHITE), goal)


def route_from(board: chess.Board, start: chess.Square, goal: chess.Square) -> Route:
    """For the white man on `start`. It ends short of the goal if no way is found."""
    piece = board.piece_type_at(start)
    if piece == chess.PAWN:
        return _pawn_route(start, goal)
    if piece == chess.KING:
        return _king_route(board, start, goal)
    return (piece and _piece_route(board, piece, [start], goal)) or (start,)


def _pawn_route(start: chess.Square, goal: chess.Square) -> Route:
    """Up its file. If the goal is on the next file, the last move takes there."""
    takes = chess.square_file(start) != chess.square_file(goal)
    pushes = range(start + 8, 8 * (chess.square_rank(goal) + 1 - takes), 8)
    return (start, *pushes[start <= chess.H2 and len(pushes) > 1 :], *[goal] * takes)


def _king_route(board: chess.Board, start: chess.Square, goal: chess.Square) -> Route:
    distance = chess.square_distance(start, goal)
    if distance == 1:
        return start, goal
    free = chess.SquareSet(chess.BB_KING_ATTACKS[start] & ~board.occupied)
    if nearer := [square for square in free if chess.square_distance(square, goal) < distance]:
        best = min(nearer, key=lambda square: chess.square_manhattan_distance(square, goal))
        return start, *_king_route(board, best, goal)
    return (start,)


def _king_march(board: chess.Board, goal: chess.Square) -> Route | None:
    """By squares that no enemy man attacks, and of those the ones nearer the centre."""
    king = board.king(chess.WHITE)
    routes: list[Route] = [] if king is None else [(king,)]
    for _ in range(LONGEST_ROUTE):
        routes = [
            (*route, square)
            for route in routes
            for square in chess.scan_forward(chess.BB_KING_ATTACKS[route[-1]] & ~board.occupied)
            if chess.square_distance(square, goal) <= LONGEST_ROUTE - len(route)
            and not board.is_attacked_by(chess.BLACK, square)
        ]
        if arrived := [route for route in routes if route[-1] == goal]:
            return min(arrived, key=lambda route: sum(map(off_centre, route)))
    return None


def _piece_route(
    board: chess.Board, piece: chess.PieceType, starts: Iterable[chess.Square], goal: chess.Square
) -> Route | None:
    theirs = chess.shift_down(board.pieces_mask(chess.PAWN, chess.BLACK))
    unsafe = board.occupied | chess.shift_left(theirs) | chess.shift_right(theirs)
    routes: list[Route] = [(square,) for square in starts if square != goal]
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


def best_placed(
    board: chess.Board,
    men: Iterable[chess.Square],
    goal: chess.Square,
    takes: bool,
    favoured: chess.Bitboard = 0,
) -> chess.Square | None:
    """Of the men that could ever get there: one that can at once, a favoured one, the nearest."""
    return min(
        (man for man in men if _could_reach(board, man, goal, takes)),
        key=lambda man: (
            not board.attacks_mask(man) >> goal & 1,
            not favoured >> man & 1,
            chess.square_distance(man, goal),
        ),
        default=None,
    )


def _could_reach(board: chess.Board, man: chess.Square, goal: chess.Square, takes: bool) -> bool:
    """Given time and an empty board."""
    ahead = chess.square_rank(goal) - chess.square_rank(man)
    aside = abs(chess.square_file(goal) - chess.square_file(man))
    if board.pawns >> man & 1:
        return aside == takes and (ahead > 0 if board.color_at(man) == chess.WHITE else ahead < 0)
    return man != goal and not (board.bishops >> man & 1 and (ahead + aside) % 2)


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
