"""What a move prepares or prevents: a later move, searched before it and after it."""

from collections.abc import Iterator, Sequence
from itertools import islice

import chess

from tabiya import engine
from tabiya.advisor.diagnosis.assessment import CLEAR, SLIGHT, WINNING
from tabiya.advisor.diagnosis.ideas import GRAVE_THREAT, IDEAS, next_move
from tabiya.advisor.diagnosis.threats import Situation, sting_of
from tabiya.advisor.features.counters import counters
from tabiya.advisor.features.merits.merit import WORTHWHILE, Merit
from tabiya.advisor.features.merits.of_move import merits_of
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.common.geometry import after, with_turn

#: In centipawns: a step fails if it is so much worse than the best move, and works if within this.
FAILS, WORKS = 55, 30
#: A move of the other side is strong if it would gain so much.
SWING = 80
#: So many steps are tried as what a move prepares, and as what it prevents.
TRIED = 3


def _is_worthwhile(board: chess.Board, step: chess.Move) -> bool:
    return not board.is_capture(step) and any(
        merit.weight >= WORTHWHILE
        or merit.kind == "centre"
        or (merit.kind == "improves_piece" and board.knights >> step.from_square & 1)
        for merit in merits_of(board, step)
    )


def preparations(
    here: Situation, line: PlayedLine, searched: engine.Line, planned: Sequence[chess.Move]
) -> Iterator[Merit]:
    worth = searched.score.centipawns
    # In a lost game every move fails, prepared or not.
    if len(line.moves) < 3 or here.dangers or worth <= -WINNING:
        return
    board, move, later = here.board, line.moves[0], line.boards[2]
    is_offered = line.victims[1] == chess.PAWN and line.takes_back(1)
    is_clearance = is_offered and line.moves[2].to_square == move.from_square
    if line.is_forcing(1) and not is_clearance:
        return
    ideas = [*planned, *(idea.moves[:1] if (idea := next_move(here, line)) else ())]
    steps = (
        step
        for step in dict.fromkeys(line.moves[2:3] if is_clearance else [*ideas, *line.moves[2:5:2]])
        if step.from_square != move.to_square
        and later.is_legal(step)
        and _is_worthwhile(later, step)
    )
    for step in islice(steps, TRIED):
        san, squares = later.san(step), 1 << step.from_square | 1 << step.to_square
        if not board.is_legal(step):
            path = chess.between(step.from_square, step.to_square) | 1 << step.to_square
            is_stroll = later.kings >> step.from_square & 1 and not later.is_castling(step)
            is_cause = bool(path >> move.from_square & 1) and not is_stroll
            alone = with_turn(line.boards[1], line.colour)
            unopposed = merits_of(alone, step) if alone.is_pseudo_legal(step) else []
            is_cause = is_cause and bool(
                is_clearance or (unopposed and _is_worthwhile(alone, step))
            )
            aims = [
                f", which {each.does}"
                for each in merits_of(later, step)[:1]
                if each.kind in IDEAS and each in unopposed
            ]
            clears = "offers the pawn, to clear" if is_clearance else "clears"
            does = f"{clears} the way for {san}{''.join(aims)}"
        else:
            hasty = here.analyst.line_of(board, step)
            is_cause = worth - hasty.score.centipawns >= FAILS and len(hasty.moves) > 1
            is_cause = is_cause and move in counters(board, hasty.moves[1], step.to_square)
            answer = PlayedLine(board, hasty.moves[:2])
            reply = answer.san(len(answer.moves) - 1)
            # A quiet reply that leaves the man alone would itself need explaining.
            hits = answer.boards[-1].attacks_mask(answer.moves[-1].to_square) >> step.to_square & 1
            is_cause = is_cause and bool(hits or answer.is_forcing(1))
            does = f"prepares {san}, which at once would run into {reply}"
        if is_cause and (
            step == line.moves[2]
            or worth - here.analyst.line_of(later, step).score.centipawns <= WORKS
        ):
            yield Merit("prepares", 44 if board.is_legal(step) else 32, squares, does)


def backings(line: PlayedLine, planned: Sequence[chess.Move]) -> Iterator[Merit]:
    """A piece that newly covers the square which a plan's pawn is to go to."""
    board, move, then = line.boards[0], line.moves[0], line.boards[1]
    covered = then.attacks_mask(move.to_square) & ~board.attacks_mask(move.from_square)
    for step in planned[:1]:
        is_push = board.pawns >> step.from_square & 1 and board.is_legal(step) and step != move
        if is_push and covered >> step.to_square & 1 and not board.is_capture(step):
            squares = 1 << move.to_square | 1 << step.to_square
            yield Merit("supports", 37, squares, f"adds support for {board.san(step)}")


def preventions(
    here: Situation, line: PlayedLine, searched: engine.Line, feared: Sequence[chess.Move]
) -> Iterator[Merit]:
    if not here.free or here.dangers or any(line.victims[1:2]):
        return
    board, move, then = here.board, line.moves[0], line.boards[1]
    passed, best = with_turn(board, not board.turn), here.free[0].score.centipawns
    steps = (
        step
        for step in dict.fromkeys([*feared, here.free[0].moves[0]])
        if passed.is_legal(step)
        and step.to_square != move.to_square
        and _is_worthwhile(passed, step)
        and move in counters(board, step)
    )
    for step in islice(steps, TRIED):
        if best - here.analyst.line_of(passed, step).score.centipawns > WORKS:
            continue
        does = f"stops {passed.san(step)}"
        if then.is_legal(step):
            tried = here.analyst.line_of(then, step)
            answer = PlayedLine(then, tried.moves[:2])
            is_worse = -searched.score.centipawns - tried.score.centipawns >= FAILS
            if not is_worse or not answer.takes_back(1):
                continue
            does += f", which would now be met by {answer.san(1)}"
        yield Merit("prevents", 40, 1 << step.from_square | 1 << step.to_square, does)


def parries(here: Situation, line: PlayedLine, searched: engine.Line) -> Iterator[Merit]:
    """The other side's best move, if that would gain much without winning anything at once."""
    if not here.free or any(danger.pawns > 1 for danger in here.dangers):
        return
    board, move, then, best = here.board, line.moves[0], line.boards[1], here.free[0]
    step, passed = best.moves[0], with_turn(board, not board.turn)
    would_hit = after(passed, [step]).attacks_mask(step.to_square) >> move.from_square & 1
    swing = best.score.centipawns + searched.score.centipawns
    # If any move would do for them, it is only that our own chance would pass.
    is_any = bool(here.free[1:]) and best.score.centipawns - here.free[1].score.centipawns < WORKS
    if best.score.centipawns <= -SLIGHT or (is_any and searched.score.centipawns >= CLEAR):
        return
    is_urgent = swing >= 2 * SWING
    is_aimed = would_hit or move in counters(board, step)
    if (
        swing < SWING
        or step.to_square == move.to_square
        or step in (*line.moves[1:2], *(danger.move for danger in here.dangers))
        or not (is_urgent or (is_aimed and not passed.is_capture(step)))
    ):
        return
    squares, idea = 1 << step.from_square | 1 << step.to_square, passed.san(step)
    is_fatal = is_urgent and best.score.centipawns >= WINNING > -searched.score.centipawns
    how = sting_of(PlayedLine(passed, best.moves)) * is_urgent or ", which would be strong"
    weight = GRAVE_THREAT + 1 if is_fatal else 43
    if not then.is_legal(step):
        if is_aimed:
            yield Merit("prevents", weight, squares, f"stops {idea}{how}")
    elif -searched.score.centipawns - here.analyst.line_of(then, step, 2).score.centipawns >= FAILS:
        yield Merit("prevents", weight, squares, f"guards against {idea}{how}")
