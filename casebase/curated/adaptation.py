"""Carries a coach's plan from the position that it was written for to a similar one."""

from collections import defaultdict

import chess

from tabiya.casebase.curated.plans import CuratedPlan
from tabiya.common.hops import Hop, WrittenStep
from tabiya.common.routes import best_placed


def steps_left(plan: CuratedPlan, home: chess.Board, board: chess.Board) -> tuple[WrittenStep, ...]:
    """The steps still to be made on `board`, each by a man that is there.

    There are none if a precondition fails, a step cannot be made, or the plan has been carried out.
    """
    if not all(condition.holds(board) for condition in plan.conditions):
        return ()
    journeys = _journeys(plan)
    left: dict[int, WrittenStep] = {}
    # A man that is where the coach saw it keeps its own part in the plan.
    busy = chess.SquareSet(o for o in journeys if board.piece_at(o) == home.piece_at(o))
    for origin, journey in journeys.items():
        made = [n for n, (_, step) in enumerate(journey, 1) if _made(step.hop, home, board)]
        first, takes = journey[0][1]
        source: chess.Square | None
        if made:
            source, journey = journey[made[-1] - 1][1].hop.target, journey[made[-1] :]
        elif origin in busy:
            source = first.source
        else:
            free = board.pieces(first.piece, plan.colour) - busy
            source = best_placed(board, free, first.target, takes)
        if source is None:
            return ()
        busy.add(source)
        for number, step in journey:
            if _barred(step, source, home, board):
                return ()
            left[number] = step._replace(hop=step.hop._replace(source=source))
            source = step.hop.target

    # Once the pawns have got there, it is too late for the moves that were to prepare them.
    ends_with_pawn = plan.steps[-1].hop.piece == chess.PAWN
    if ends_with_pawn and all(step.hop.piece != chess.PAWN for step in left.values()):
        return ()
    return tuple(left[number] for number in sorted(left))


def _journeys(plan: CuratedPlan) -> dict[chess.Square, list[tuple[int, WrittenStep]]]:
    """Each man's steps with their numbers, by the square where the coach saw it."""
    journeys = defaultdict(list)
    origins: dict[chess.Square, chess.Square] = {}
    for number, step in enumerate(plan.steps):
        if rook := step.hop.castling_rook:
            origins[rook.target] = rook.source
        origins[step.hop.target] = origins.pop(step.hop.source, step.hop.source)
        journeys[origins[step.hop.target]].append((number, step))
    return journeys


def _made(hop: Hop, home: chess.Board, board: chess.Board) -> bool:
    man = chess.Piece(hop.piece, hop.colour)
    return board.piece_at(hop.target) == man != home.piece_at(hop.target)


def _barred(step: WrittenStep, source: chess.Square, home: chess.Board, board: chess.Board) -> bool:
    """Whether something is against the step here that the coach did not have to reckon with."""
    hop = step.hop
    if rook := hop.castling_rook:
        return not board.clean_castling_rights() >> rook.source & 1
    if step.takes:
        was_there, is_there = (b.color_at(hop.target) == (not hop.colour) for b in (home, board))
        return was_there and not is_there
    path = chess.BB_SQUARES[hop.target]
    if hop.piece == chess.PAWN:
        path |= chess.between(source, hop.target)
    return bool(path & board.pawns & ~home.pawns)
