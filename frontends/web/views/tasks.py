"""A move for the pupil to find: an exercise of a lesson, or a second try at a mistake."""

from collections.abc import Sequence

import chess

from tabiya.advisor.lessons.exercises import good_too
from tabiya.advisor.lessons.lesson import Exercise
from tabiya.advisor.lessons.marking import Marking
from tabiya.advisor.review.result import Moment, Review
from tabiya.common.english import side
from tabiya.common.notation import numbered, read_moves
from tabiya.frontends.lesson import phrases
from tabiya.frontends.review.marks import choice_at
from tabiya.frontends.svg import route_arrows
from tabiya.frontends.web.views.drawing import Data, marks, moves_view


def exercise_task(exercise: Exercise) -> Data:
    board, source = chess.Board(exercise.fen), exercise.source
    known = {}
    if exercise.equal:
        known[exercise.equal] = Marking("good", good_too(board, exercise.equal))
    for san in exercise.mistake[:1]:
        known[san] = Marking("wrong", f"{numbered(board, [san])} fails here.", exercise.mistake)
    return _task(board, exercise.solution, known) | {
        "question": f"{phrases.to_move(exercise)}. {exercise.question}",
        "is_plan": exercise.task != "find the move" and not exercise.mistake,
        "answer": phrases.answer(exercise),
        "texts": [exercise.reason, phrases.credited(exercise.note, exercise.author)],
        "ending": phrases.best_play(exercise).removeprefix(numbered(board, exercise.solution)),
        "source": source and f"From {phrases.cite(source)}.",
        "marks": marks(phrases.solution_arrows(exercise)),
    }


def moment_task(review: Review, moment: Moment) -> Data | None:
    """None where the move that was played is the one to find."""
    board, san = chess.Board(moment.fen), review.moves[moment.plies[0]]
    if moment.better[:1] in ((), (san,)):
        return None
    played = numbered(board, [san])
    again = Marking("wrong", f"{played} is the move of the game.", (san, *moment.refutation))
    return _task(board, moment.better, {san: again}) | {
        "question": f"The game went {played}. Find a better move for {side(board.turn)}.",
        "is_plan": False,
        "answer": numbered(board, moment.better[:1]),
        "texts": [moment.text],
        "marks": marks(choice_at(review, moment)),
    }


def marking_view(board: chess.Board, marking: Marking) -> Data:
    """Its arrow is for the position after the move."""
    reply = [move.uci() for move in read_moves(board, marking.refutation)[1:2]]
    return {
        "grade": marking.grade,
        "text": marking.text,
        "line": moves_view(board, marking.refutation) if marking.refutation[2:] else None,
        "marks": marks(route_arrows(reply, "red")),
    }


def _task(board: chess.Board, solution: Sequence[str], known: dict[str, Marking]) -> Data:
    """The `known` moves need no search, and so cannot be marked otherwise than they are told."""
    known = known | {solution[0]: Marking("right", f"{numbered(board, solution[:1])} is right.")}
    return {
        "fen": board.fen(),
        "line": moves_view(board, solution),
        "known": {san: marking_view(board, marking) for san, marking in known.items()},
    }
