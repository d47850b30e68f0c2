"""Follows each man through the precedents: where it went, by which way, and what that is called.

All is seen as White sees it.
"""

from dataclasses import dataclass

import chess

from tabiya.advisor.planning.kind_facts import Destination
from tabiya.advisor.planning.kinds import PlanKind, kind_of
from tabiya.advisor.precedents.step_table import Aim, StepTable
from tabiya.common.geometry import reach
from tabiya.common.material import in_pawns, surplus
from tabiya.common.routes import LONGEST_ROUTE, Route, is_passable, shortest_route, squares_of

#: An aim that had less of the vote than this is no plan.
LEAST_SUPPORT = 0.06

#: Of the games that made a step, this share must have gone on with the same man to the next.
FOLLOW_UP = 0.27

#: Fewer games than this in agreement may be chance, unless there are hardly any games.
LEAST_GAMES = 3

#: Each move after the first makes a manoeuvre this much less of a plan for the near future.
DETOUR = 0.9

#: And so does each piece that must first make way for another.
CLEARANCE = 0.65


@dataclass(frozen=True)
class Manoeuvre:
    #: The step by which it is counted. The route may go on beyond it.
    aim: Aim
    route: Route
    kind: PlanKind
    goal: Destination
    #: Manoeuvres are ranked by this.
    worth: float

    @property
    def aims(self) -> list[Aim]:
        return [Aim(self.aim.piece, square) for square in self.route[1:]]


def manoeuvres_in(step_table: StepTable) -> list[Manoeuvre]:
    """Best first."""
    found = (
        _manoeuvre(step_table, aim) for aim in step_table.aims(step_table.support, LEAST_SUPPORT)
    )
    return sorted(filter(None, found), key=lambda manoeuvre: -manoeuvre.worth)


def enough_games(step_table: StepTable) -> int:
    return min(LEAST_GAMES, 1 + len(step_table.shares) // 10)


def route_to(step_table: StepTable, aim: Aim) -> tuple[Route | None, float]:
    """The masters' way if it is open here, or else the shortest; and the vote of the games in
    which the man started from where one of ours stands."""
    board = step_table.board
    taken = step_table.routes(aim)
    vote = sum(taken.values())
    if aim.piece not in (chess.PAWN, chess.KING):
        for route, _ in taken.most_common():
            # The long pieces go to and fro, which is no part of a plan.
            if reach(aim.piece, route[0], board.pawns) >> aim.square & 1:
                return (route[0], aim.square), vote
            stops = route[1:-1]
            is_brief = aim.piece == chess.KNIGHT or len(stops) == 1
            if is_brief and is_passable(board, route) and all(is_free(board, s) for s in stops):
                return route, vote
    return shortest_route(board, aim.piece, aim.square), vote


def is_free(board: chess.Board, square: chess.Square) -> bool:
    """Whether a white piece can stand there, once any other white piece has made room."""
    pawns = board.pieces_mask(chess.PAWN, chess.BLACK)
    taken = board.pawns | board.occupied_co[chess.BLACK]
    return not taken >> square & 1 and not chess.BB_PAWN_ATTACKS[chess.WHITE][square] & pawns


def _manoeuvre(step_table: StepTable, aim: Aim) -> Manoeuvre | None:
    board = step_table.board
    if step_table.games(aim).sum() < enough_games(step_table) or not _makes_sense(board, aim):
        return None
    route, same_man = route_to(step_table, aim)
    if route is None:
        return None
    support = float(step_table.support[aim.number])
    goals = [(route, support)]
    if aim.piece in (chess.PAWN, chess.KNIGHT) and board.color_at(aim.square) != chess.BLACK:
        goals += _onward(step_table, aim, route)

    best = None
    for way, reached in goals:
        goal = Destination(board, aim.piece, way[0], way[-1])
        if kind := kind_of(goal):
            # A fine square is worth going to from anywhere. An ordinary move, made by a man that
            # stood elsewhere, may be only the development that ours has behind it.
            evidence = (support + same_man) / 2 if kind.interest >= 1 else same_man
            if aim.piece == chess.PAWN:
                evidence = support
            worth = kind.interest * evidence * DETOUR ** (len(route) - 2)
            if aim.piece != chess.PAWN:
                worth *= CLEARANCE ** (squares_of(way) & board.occupied_co[chess.WHITE]).bit_count()
            # It is named for the most telling square on the way, the further of two equals.
            if best is None or kind.interest >= best.kind.interest:
                is_apart = best is not None and kind.interest > best.kind.interest
                worth *= (reached / support) ** 0.5 if is_apart else 1
                best = Manoeuvre(aim, way, kind, goal, max(worth, best.worth if best else 0))
    return best


def _makes_sense(board: chess.Board, aim: Aim) -> bool:
    if board.pieces_mask(aim.piece, chess.WHITE) >> aim.square & 1:
        return False
    if aim.piece == chess.PAWN:
        return board.color_at(aim.square) != chess.BLACK and aim.square < chess.A8
    if board.color_at(aim.square) == chess.BLACK:
        # To take what is loose, or to take back in the middle of an exchange, is tactics.
        is_behind = in_pawns(surplus(board, chess.WHITE)) < -2
        return board.is_attacked_by(chess.BLACK, aim.square) and not is_behind
    return is_free(board, aim.square)


def _onward(step_table: StepTable, aim: Aim, route: Route) -> list[tuple[Route, float]]:
    """Each longer route that the man often went on by, with the vote for its last square."""
    board, longer = step_table.board, []
    while len(route) <= LONGEST_ROUTE:
        votes, games = step_table.next_squares(aim)
        onward = Aim(aim.piece, int(votes.argmax()))
        route = (*route, onward.square)
        if (
            games[onward.square] < LEAST_GAMES
            or votes[onward.square] < FOLLOW_UP * step_table.support[aim.number]
            or not is_passable(board, route)
            or board.occupied >> onward.square & 1
            or not _makes_sense(board, onward)
        ):
            break
        longer.append((route, float(votes[onward.square])))
        aim = onward
    return longer
