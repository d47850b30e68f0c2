"""Puts the choice of a move, and the reason for it, into the answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import chess

from tabiya import engine
from tabiya.advisor.advice import Line, Move, Plans, PlanStep, Source
from tabiya.advisor.guard import Verdict
from tabiya.advisor.reuse import Witness
from tabiya.casebase.indexer import Phase

#: A move that fewer of the precedents made is not said to be theirs in numbers.
NOTABLE_SHARE = 0.05


@dataclass(frozen=True)
class Grounds:
    """What was known before any search."""

    board: chess.Board
    phase: Phase
    witnesses: Sequence[Witness]
    plans: Plans
    candidates: Sequence[chess.Move]


def unchecked_move(grounds: Grounds) -> Move:
    board = grounds.board
    source: Source
    if grounds.candidates:
        move, source = grounds.candidates[0], "cases"
        why = _from_cases(grounds, move)
    else:
        move, source = max(board.legal_moves, key=lambda each: _glance(board, each)), "search"
        why = _no_cases(grounds.phase)
    reason = f"{why} The move is unchecked: no search ran, so it may be a blunder."
    return Move(move.uci(), board.san(move), source, reason, checked=False)


def searched_move(grounds: Grounds, verdict: Verdict) -> Move:
    board, move = grounds.board, verdict.line.moves[0]
    if verdict.overruled:
        planned = board.san(verdict.overruled.moves[0])
        fault = _fault(verdict.overruled, verdict.line)
        reason = f"The search overrules {planned}, the best move from the precedents, {fault}."
    elif move not in grounds.candidates:
        reason = f"{_no_cases(grounds.phase)} This is the search's choice."
    elif (gap := verdict.best.score.centipawns - verdict.line.score.centipawns) > 0:
        rival = board.san(verdict.best.moves[0])
        reason = f"{_from_cases(grounds, move)} The search rates {rival} {gap / 100:.2f} higher."
    else:
        reason = f"{_from_cases(grounds, move)} The search finds nothing better."
    return Move(
        move.uci(),
        board.san(move),
        "cases" if move in grounds.candidates else "search",
        reason,
        checked=True,
        depth=verdict.depth,
        line=_written(board, verdict.line),
        overruled=_written(board, verdict.overruled) if verdict.overruled else None,
    )


def _from_cases(grounds: Grounds, move: chess.Move) -> str:
    board = grounds.board
    piece = board.piece_type_at(move.from_square) or chess.PAWN
    step = PlanStep(chess.piece_name(piece), chess.square_name(move.to_square))
    for plan in grounds.plans.white if board.turn == chess.WHITE else grounds.plans.black:
        if step in plan.steps and board.is_capture(move) == ("x" + step.to in plan.moves):
            return f'It belongs to the plan "{plan.name}: {plan.moves}".'
    if engine.exchange_gain(board, move) > 0:
        return "It gains material, or takes it back."
    made = board.turn, piece, move.to_square
    share = sum(
        witness.share
        for witness in grounds.witnesses
        if any((action.colour, action.piece, action.target) == made for action in witness.actions)
    )
    how_many = f"{share:.0%}" if share >= NOTABLE_SHARE else "a few"
    return f"It was played in {how_many} of the similar games."


def _no_cases(phase: Phase) -> str:
    if phase == "middlegame":
        return "No precedent offers a move here."
    return f"Precedents are for the middlegame, and this is an {phase}."


def _fault(candidate: engine.Line, best: engine.Line) -> str:
    if (best.score.mate or 0) > 0:
        return f"since there is a mate in {best.score.mate}"
    if (candidate.score.mate or 0) < 0:
        return "which is mated sooner" if best.score.mate else "which allows mate"
    return f"which is {(best.score.centipawns - candidate.score.centipawns) / 100:.2f} worse"


def _glance(board: chess.Board, move: chess.Move) -> tuple[bool, int, int]:
    """With neither cases nor search: a mate, else the exchange on its square, else the looks."""
    after = board.copy(stack=False)
    after.push(move)
    return after.is_checkmate(), engine.exchange_gain(board, move), -engine.evaluate(after)


def _written(board: chess.Board, line: engine.Line) -> Line:
    walker = board.copy(stack=False)
    return Line(tuple(map(walker.san_and_push, line.moves)), line.score.centipawns, line.score.mate)
