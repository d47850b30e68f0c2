"""Follows a man through the games: where it went, by which way, and what that is called.

All is seen as White sees it.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import chess

from tabiya.advisor.features.squares import outposts_for
from tabiya.advisor.planning.kind_facts import Destination
from tabiya.advisor.planning.kinds import PlanKind, kind_of
from tabiya.advisor.precedents.step_table import Aim, StepTable
from tabiya.casebase.index.metric import Reals
from tabiya.common.geometry import reach
from tabiya.common.material import in_pawns, surplus
from tabiya.common.routes import LONGEST_ROUTE, Route, is_passable, route_from, shortest_route

#: Of the games that made a step, this share must have gone on with the same man to the next.
FOLLOW_UP = 0.33

#: And a master must have this chance of getting there, or half of it if the square is wanted.
LEAST_ONWARD = 0.18
#: Fewer games than this in agreement may be chance, unless there are hardly any games.
LEAST_GAMES = 3


@dataclass(frozen=True)
class Manoeuvre:
    #: The step by which it is counted. The route may go on beyond it.
    aim: Aim
    route: Route
    kind: PlanKind
    goal: Destination
    #: Where several pieces work together: each with its route, in order, and the men they aim at.
    team: tuple[tuple[chess.PieceType, Route], ...] = ()
    targets: chess.Bitboard = 0

    @property
    def aims(self) -> list[Aim]:
        return [Aim(self.aim.piece, square) for square in self.route[1:]]


def route_to(step_table: StepTable, aim: Aim) -> Route | None:
    """The way that the games took if it is open here, or else the shortest."""
    board = step_table.board
    taken = step_table.routes(aim)
    if aim.piece not in (chess.PAWN, chess.KING):
        for route, _ in taken.most_common():
            # The long pieces go to and fro, which is no part of a plan.
            if reach(aim.piece, route[0], board.pawns) >> aim.square & 1:
                return (route[0], aim.square)
            stops = route[1:-1]
            is_brief = aim.piece == chess.KNIGHT or len(stops) == 1
            if is_brief and is_passable(board, route) and all(is_free(board, s) for s in stops):
                return route
    return shortest_route(board, aim.piece, aim.square)


def is_free(board: chess.Board, square: chess.Square) -> bool:
    """Whether a white piece can stand there, once any other white piece has made room."""
    pawns = board.pieces_mask(chess.PAWN, chess.BLACK)
    taken = board.pawns | board.occupied_co[chess.BLACK]
    return not taken >> square & 1 and not chess.BB_PAWN_ATTACKS[chess.WHITE][square] & pawns


def manoeuvre_to(
    step_table: StepTable, aim: Aim, wanted: Collection[Aim], chances: Reals
) -> Manoeuvre | None:
    """It goes on to the most telling square that the games reached, or that is `wanted`."""
    board = step_table.board
    if not _makes_sense(board, aim) or not (route := route_to(step_table, aim)):
        return None
    ways = [route]
    is_marching = aim.piece == chess.PAWN and (aim.square >= chess.A4 or aim in wanted)
    is_stepper = aim.piece in (chess.KNIGHT, chess.KING)
    if (is_marching or is_stepper) and board.color_at(aim.square) != chess.BLACK:
        ways += _onward(step_table, aim, route, wanted)
    if aim.piece == chess.KNIGHT and not board.occupied >> aim.square & 1:
        ways += _to_outposts(step_table, route, wanted)
    ends = ((way, Aim(aim.piece, way[-1])) for way in ways[1:])
    ways[1:] = [
        way
        for way, end in ends
        if chances[end.number] >= LEAST_ONWARD / (1 + (end in wanted))
        or (is_marching and end in wanted)
    ]
    goals = (
        (way, Destination(board, aim.piece, way[0], way[-1], step_table.castlings))
        for way in reversed(ways)
    )
    named = (Manoeuvre(aim, way, kind, goal) for way, goal in goals if (kind := kind_of(goal)))
    return max(named, key=lambda each: each.kind.interest, default=None)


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


def _onward(
    step_table: StepTable, aim: Aim, route: Route, wanted: Collection[Aim]
) -> Iterator[Route]:
    """Each longer route that the man often went on by."""
    board = step_table.board
    while len(route) <= LONGEST_ROUTE:
        votes, games = step_table.next_squares(aim)
        onward = Aim(aim.piece, int(votes.argmax()))
        is_usual = (
            games[onward.square] >= LEAST_GAMES
            and votes[onward.square] >= FOLLOW_UP * step_table.support[aim.number]
        )
        route = (*route, onward.square)
        if (
            not (is_usual or (onward in wanted and games[onward.square]))
            or (aim.piece == chess.KNIGHT and aim.square >= chess.A6)
            or (aim.piece == chess.KING and len(route) > len(route_to(step_table, onward) or ()))
            or not is_passable(board, route)
            or board.occupied >> onward.square & 1
            or not _makes_sense(board, onward)
        ):
            return
        yield route
        aim = onward


def _to_outposts(step_table: StepTable, route: Route, wanted: Collection[Aim]) -> Iterator[Route]:
    """A knight's way on to a wanted outpost, if some games got there and it is no detour."""
    board, start = step_table.board, route[0]
    there = board.copy(stack=False)
    there.set_piece_at(route[-1], there.remove_piece_at(start))
    for goal in wanted:
        is_outpost = (
            goal.piece == chess.KNIGHT and outposts_for(board, chess.WHITE) >> goal.square & 1
        )
        if (
            is_outpost
            and step_table.games(goal).sum() >= LEAST_GAMES
            and not board.occupied >> goal.square & 1
        ):
            way, direct = (
                (*route[:-1], *route_from(there, route[-1], goal.square)),
                route_from(board, start, goal.square),
            )
            is_shortest = len(way) <= (len(direct) if direct[1:] else LONGEST_ROUTE + 2)
            if (
                way[-1] == goal.square
                and is_shortest
                and len(set(way)) == len(way)
                and max(way[:-1]) < chess.A5
            ):
                yield way
