"""The moves of a plan: its manoeuvre, and before it those that clear the way or prepare it."""

from collections.abc import Iterator
from typing import NamedTuple

import chess

from tabiya.advisor.planning.manoeuvres import LEAST_GAMES, Manoeuvre, is_free, route_to
from tabiya.advisor.precedents.step_table import NEVER, Aim, StepTable
from tabiya.common.geometry import KINGSIDE, reach
from tabiya.common.hops import Hop, hops_along, played_alone
from tabiya.common.routes import squares_of

MAX_STEPS = 5
MOST_PREPARATIONS = 2
#: No piece is asked to make way for a manoeuvre of less interest.
WORTH_CLEARING = 1.2
#: Of the games that had a plan, this share must have had a preparing step before it; and that
#: must be this much more common among them than among the rest.
COMPANY, COMPANY_LIFT = 0.4, 1.35


class _Move(NamedTuple):
    """One move by another man."""

    aim: Aim
    source: chess.Square


def steps_of(table: StepTable, lead: Manoeuvre) -> tuple[tuple[Hop, ...], tuple[Hop, ...]] | None:
    """The preparations and the manoeuvre, or None if they cannot be played one after another."""
    journey = hops_along(table.colour, lead.aim.piece, lead.route)

    def played(moves: list[_Move]) -> tuple[Hop, ...] | None:
        hops = tuple(
            hop
            for (piece, to), source in moves
            for hop in hops_along(table.colour, piece, (source, to))
        )
        is_playable = played_alone(table.evidence.board, hops + journey) is not None
        return hops if is_playable and len(hops + journey) <= MAX_STEPS else None

    is_worth_it = lead.kind.interest >= WORTH_CLEARING
    before = _clearances(table, lead.aim, squares_of(lead.route)) if is_worth_it else []
    if (first := played(before)) is None:
        return None
    if (castling := _castling_first(table, lead)) and (longer := played(before + castling)):
        before, first = before + castling, longer
    for move in _preparations(table, lead) if lead.aim.piece == chess.PAWN else ():
        is_new = move.source not in (lead.route[0], *(each.source for each in before))
        if len(before) < MOST_PREPARATIONS and is_new and (longer := played([*before, move])):
            before, first = [*before, move], longer
    return first, journey


def _castling_first(table: StepTable, lead: Manoeuvre) -> list[_Move]:
    """Before pawns go forward on the kingside, the king may be due to leave for the other."""
    if not (lead.aim.piece == chess.PAWN and KINGSIDE >> lead.aim.square & 1):
        return []
    if not table.castlings & chess.BB_C1:
        return []
    castling = Aim(chess.KING, chess.C1)
    clearances = _clearances(table, castling, chess.between(chess.A1, chess.E1))
    return [*clearances, _Move(castling, chess.E1)] if len(clearances) < MOST_PREPARATIONS else []


def _clearances(step_table: StepTable, step: Aim, way: chess.Bitboard) -> list[_Move]:
    """For each of our pieces in the way of a step, where it most often went first."""
    board = step_table.board
    in_the_way = way & board.occupied_co[chess.WHITE] & ~board.pawns
    games = step_table.games(step)
    earlier = step_table.when[games] < step_table.when[games, step.number, None]
    votes = step_table.shares[games] @ earlier
    moves = []
    for square in chess.scan_forward(in_the_way):
        piece = board.piece_type_at(square) or chess.PAWN
        exits = board.attacks_mask(square) & ~board.occupied & ~way
        aims = [Aim(piece, to) for to in chess.scan_forward(exits) if is_free(board, to)]
        best = max(aims, key=lambda aim: votes[aim.number], default=None)
        if best and votes[best.number] >= COMPANY * step_table.support[step.number] > 0:
            moves.append(_Move(best, square))
    return moves


def _preparations(table: StepTable, lead: Manoeuvre) -> Iterator[_Move]:
    """Moves that came before a pawn's advance, and have to do with it."""
    games, support = table.games(lead.aim), max(table.support[lead.aim.number], 1e-9)
    when = table.when[games]
    earlier = when < when[:, lead.aim.number, None]
    together = table.shares[games] @ (when < NEVER)
    apart = (table.support - together) / max(1 - support, 1e-9)
    is_sure = (earlier.sum(axis=0) >= LEAST_GAMES) & (together / support >= COMPANY_LIFT * apart)
    for aim in table.aims(table.shares[games] @ earlier / support * is_sure, COMPANY):
        if aim.piece != chess.KING and _supports(table.board, aim, lead):
            route = route_to(table, aim)
            if route and len(route) == 2:
                yield _Move(aim, route[0])


def _supports(board: chess.Board, aim: Aim, lead: Manoeuvre) -> bool:
    """Whether a man there stands behind the pawn, or guards its way."""
    if board.occupied >> aim.square & 1 or not (
        aim.piece == chess.PAWN or is_free(board, aim.square)
    ):
        return False
    if aim.piece == chess.ROOK:
        return chess.square_file(aim.square) == chess.square_file(lead.route[-1])
    stops = int(chess.SquareSet(lead.route[1:]))
    return aim.piece != chess.QUEEN and bool(
        stops & reach(aim.piece, aim.square, board.pawns & ~(1 << lead.route[0]))
    )
