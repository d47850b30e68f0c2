"""Marks a pupil's answer that is not the solution, by the searches that made the exercise."""

from dataclasses import dataclass
from typing import Literal

import chess

from tabiya.advisor.lessons.exercises import AS_GOOD, fault_in, good_too, refuting_line
from tabiya.advisor.lessons.solver import Solver
from tabiya.common.notation import numbered


@dataclass(frozen=True)
class Marking:
    #: The first two solve the exercise.
    grade: Literal["right", "good", "playable", "wrong"]
    text: str
    #: In SAN: the move, and what refutes it.
    refutation: tuple[str, ...] = ()


def marking_of(
    solver: Solver, board: chess.Board, move: chess.Move, solution: chess.Move, is_plan: bool
) -> Marking:
    """It does not give the solution away. Where a plan is asked for, a move that is as good by
    the score is still not the answer."""
    solved, san = solver.solve(board), board.san(move)
    own, wanted = (solver.line_of(solved, each).score for each in (move, solution))
    both_mate = (own.mate or 0) > 0 and (wanted.mate or 0) > 0
    is_as_good = both_mate or wanted.centipawns - own.centipawns <= AS_GOOD
    if both_mate or (is_as_good and not is_plan):
        return Marking("good", good_too(board, san))
    if not is_as_good and (verdict := solver.refutation(solved, move)):
        return Marking("wrong", fault_in(verdict), refuting_line(board, verdict))
    lack = "it is not the plan" if is_plan else "there is a better move"
    return Marking("playable", f"{numbered(board, [san])} is playable, but {lack}.")
