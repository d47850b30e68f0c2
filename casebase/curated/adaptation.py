"""Carries a coach's plan from the position that it was written for to a similar one."""

from collections import defaultdict

import chess

from tabiya.casebase.curated.plans import CuratedPlan, CuratedStep, can_reach


def steps_left(plan: CuratedPlan, home: chess.Board, board: chess.Board) -> tuple[CuratedStep, ...]:
    """The steps still to be made on `board`, each by a man that is there.

    There are none if a precondition fails, a step cannot be made, or the plan has been carried out.
    """
    if not all(condition.holds(board) for condition in plan.conditions):
        return ()
    journeys = defaultdict(list)
    for number, step in enumerate(plan.steps):
        journeys[step.origin].append((number, step))

    left: dict[int, CuratedStep] = {}
    # A man that is where the coach saw it keeps its own part in the plan.
    busy = chess.SquareSet(o for o in journeys if board.piece_at(o) == home.piece_at(o))
    for origin, journey in journeys.items():
        made = [
            n for n, (_, step) in enumerate(journey, 1) if _made(step, plan.colour, home, board)
        ]
        if made:
            start, journey = journey[made[-1] - 1][1].target, journey[made[-1] :]
        elif origin in busy:
            start = origin
        elif (found := _stand_in(journey[0][1], plan.colour, board, busy)) is not None:
            start = found
        else:
            return ()
        busy.add(start)
        source = start
        for number, step in journey:
            left[number] = step._replace(origin=start, source=source)
            if _barred(step, left[number], plan.colour, home, board):
                return ()
            source = step.target

    # Once the pawns have got there, it is too late for the moves that were to prepare them.
    ends_with_pawn = plan.steps[-1].piece == chess.PAWN
    if ends_with_pawn and all(step.piece != chess.PAWN for step in left.values()):
        return ()
    return tuple(left[number] for number in sorted(left))


def _made(step: CuratedStep, colour: chess.Color, home: chess.Board, board: chess.Board) -> bool:
    man = chess.Piece(step.piece, colour)
    return board.piece_at(step.target) == man != home.piece_at(step.target)


def _stand_in(
    step: CuratedStep, colour: chess.Color, board: chess.Board, busy: chess.SquareSet
) -> chess.Square | None:
    """The man best placed to make a step whose own man is elsewhere."""
    able = [
        man
        for man in board.pieces(step.piece, colour) - busy
        if can_reach(step.piece, colour, man, step.target, step.takes)
    ]
    return min(
        able,
        key=lambda man: (
            not board.attacks_mask(man) >> step.target & 1,
            chess.square_distance(man, step.target),
        ),
        default=None,
    )


def _barred(
    written: CuratedStep,
    step: CuratedStep,
    colour: chess.Color,
    home: chess.Board,
    board: chess.Board,
) -> bool:
    """Whether something is against the step here that the coach did not have to reckon with."""
    if written.castles:
        wing = chess.BB_FILE_H if step.target > written.source else chess.BB_FILE_A
        return not board.clean_castling_rights() & board.occupied_co[colour] & wing
    if step.takes:
        was_there, is_there = (b.color_at(step.target) == (not colour) for b in (home, board))
        return was_there and not is_there
    path = chess.BB_SQUARES[step.target]
    if step.piece == chess.PAWN:
        path |= chess.between(step.source, step.target)
    return bool(path & board.pawns & ~home.pawns)
