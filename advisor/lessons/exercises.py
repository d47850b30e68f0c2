"""Makes an exercise of a position, if a long search bears it out. Each function may give None."""

from collections.abc import Iterable, Sequence
from itertools import islice

import chess

from tabiya import engine
from tabiya.advisor.advice import Verdict
from tabiya.advisor.diagnosis.assessment import CLEAR, SLIGHT, standing_of
from tabiya.advisor.diagnosis.offers import why_not_taken
from tabiya.advisor.diagnosis.tactics import NEED
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.lessons.lesson import Exercise, Task
from tabiya.advisor.lessons.solver import Solved, Solver
from tabiya.advisor.lessons.wording import joined, why
from tabiya.advisor.review.first_pass import is_break
from tabiya.advisor.tell.move import told
from tabiya.common.english import side
from tabiya.common.hops import Hop, spelled
from tabiya.common.notation import in_san, numbered, read_moves

#: In centipawns: a move that is so close to the best is as good.
AS_GOOD = 12

#: A line is shown for so many plies, and further while it takes or checks.
SHOWN, LONGEST = 3, 9

#: To judge a move is harder than to find one that the lesson has taught, and to see that it fails
#: is harder still. In the units of `Solved.difficulty`.
TO_JUDGE, TO_REFUTE = 3, 6

#: The purposes that a search shows, and that a plan's own reason does not speak of.
_OF_THE_MOMENT = ("threatens", "prevents", "prepares", "defends")


def plan_exercise(
    solver: Solver,
    solved: Solved,
    name: str,
    hops: Sequence[Hop],
    task: Task = "find the plan",
    margin: int = AS_GOOD,
    aim: str = "",
) -> Exercise | None:
    """The solution is the first of the hops, which must be within the margin of the best move."""
    board, move = solved.board, hops[0].move
    line = solver.line_of(solved, move)
    if solved.best.score.centipawns - line.score.centipawns > margin:
        return None
    merits = solver.purposes(solved, line)
    reason = why(board, hops)
    if merits and (merits[0].weight >= NEED or not reason):
        reason = told(merits)
    else:  # What holds in this position alone.
        more = (each for each in merits if each.kind in _OF_THE_MOMENT and not hops[1:])
        reason = joined(reason, *(f"It also {each.does}." for each in islice(more, 1)))
    offer = why_not_taken(solver.analyst, PlayedLine(board, line.moves), line.score)
    plan = f"{name or 'The plan'}: {spelled(board, hops)}." if hops[1:] else name and f"{name}."
    is_asked, equal = task == "is it ready", _equal_of(solved, line)
    return Exercise(
        task,
        board.fen(),
        _is_it_ready(board, move) if is_asked else "Find the plan and the move.",
        _shown(board, line),
        "Yes." * is_asked,
        joined(plan, reason, offer or aim, good_too(board, equal)),
        tuple(hop.move.uci() for hop in hops),
        solved.difficulty(move) + TO_JUDGE * is_asked,
        _standing(board, line),
        equal=equal,
    )


def waiting_exercise(solver: Solver, solved: Solved, move: chess.Move) -> Exercise | None:
    """A plan's move is tempting, and fails. The solution is the best move."""
    board, best = solved.board, solved.best
    verdict = solver.refutation(solved, move)
    merits = solver.purposes(solved, best, move) if verdict else []
    if not (verdict and merits):
        return None
    better = f"The move is {numbered(board, in_san(board, best.moves[:1]))}."
    equal = _equal_of(solved, best)
    return Exercise(
        "is it ready",
        board.fen(),
        _is_it_ready(board, move),
        _shown(board, best),
        "Not yet.",
        joined(fault_in(verdict), better, told(merits), good_too(board, equal)),
        (best.moves[0].uci(),),
        solved.difficulty(best.moves[0]) + TO_REFUTE,
        _standing(board, best),
        refuting_line(board, verdict),
        equal=equal,
    )


def move_exercise(
    solver: Solver, solved: Solved, played: chess.Move | None = None
) -> Exercise | None:
    """The best move, which must be clearly better than the one that was played, or than all others
    if none was. Where a side is well ahead, it must be the only move that is so good.
    A position that is bad whatever one plays is no exercise."""
    board, best = solved.board, solved.best
    lead = min((best.score.centipawns - e.score.centipawns for e in solved.lines[1:]), default=0)
    is_mate = (best.score.mate or 0) > 0
    needs = CLEAR if abs(best.score.centipawns) >= 2 * CLEAR else 0 if played else SLIGHT
    verdict = solver.refutation(solved, played) if played else None
    if (lead < needs and not is_mate) or (played and not verdict) or not solved.lines[1:]:
        return None
    if best.score.centipawns <= -CLEAR or not (merits := solver.purposes(solved, best)):
        return None
    question = "Find the best move."
    if played:
        question = f"The game went {numbered(board, [board.san(played)])}. Find a better move."
    solution, equal = _shown(board, best), _equal_of(solved, best)
    return Exercise(
        "find the move",
        board.fen(),
        question,
        solution,
        "",
        joined(
            told(merits),
            good_too(board, equal),
            f"In the game, {fault_in(verdict, is_opening=False)}" if verdict else "",
        ),
        (best.moves[0].uci(),),
        solved.difficulty(best.moves[0]) + len(solution) // 2,
        _standing(board, best),
        refuting_line(board, verdict) if verdict else (),
        equal=equal,
    )


def easiest_first(exercises: Iterable[Exercise]) -> tuple[Exercise, ...]:
    return tuple(sorted(exercises, key=lambda exercise: exercise.difficulty))


def _is_it_ready(board: chess.Board, move: chess.Move) -> str:
    """The same words whatever the answer."""
    san = f"{'' if board.turn else '...'}{board.san(move)}"
    question = f"Is the break {san} ready?" if is_break(board, move) else f"Is it time for {san}?"
    return f"{question} If not, what should {side(board.turn)} play?"


def _standing(board: chess.Board, line: engine.Line) -> str:
    if (line.score.mate or 0) > 0:
        return f"{side(board.turn)} mates"
    return standing_of(line.score.centipawns * (1 if board.turn == chess.WHITE else -1))


def fault_in(verdict: Verdict, is_opening: bool = True) -> str:
    fault = verdict.text.removeprefix("Not now: ")
    return fault[:1].upper() + fault[1:] if is_opening else fault


def refuting_line(board: chess.Board, verdict: Verdict) -> tuple[str, ...]:
    moves = read_moves(board, verdict.line.moves)
    return _shown(board, engine.Line(moves, engine.Score(0)), least=2)


def _shown(board: chess.Board, line: engine.Line, least: int = SHOWN) -> tuple[str, ...]:
    """It does not stop in the middle of an exchange, nor short of a quick mate."""
    played = PlayedLine(board, line.moves[:LONGEST])
    end = len(played.moves) if played.boards[-1].is_checkmate() else least
    while end < len(played.moves) and (played.is_forcing(end) or played.boards[end].is_check()):
        end += 1
    return in_san(board, played.moves[:end])


def good_too(board: chess.Board, san: str | None) -> str:
    """A pupil who found another good move should hear so."""
    return f"{numbered(board, [san])} is good too." if san else ""


def _equal_of(solved: Solved, line: engine.Line) -> str | None:
    for other in solved.lines:
        is_close = line.score.centipawns - other.score.centipawns <= AS_GOOD
        if other.moves[0] != line.moves[0] and is_close and not line.score.mate:
            return solved.board.san(other.moves[0])
    return None
