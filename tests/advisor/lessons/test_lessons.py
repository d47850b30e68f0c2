"""What a lesson on a structure holds, checked on the board."""

from itertools import pairwise

import chess
import pytest
from support import played

from tabiya.advisor.lessons.exercises import move_exercise, plan_exercise, waiting_exercise
from tabiya.advisor.lessons.listing import model_games
from tabiya.advisor.lessons.solver import Solver
from tabiya.advisor.lessons.teacher import Teacher
from tabiya.casebase.casebase import CaseBase, structure_called
from tabiya.common.hops import Hop

ISOLANI = structure_called("Isolani v e-pawn", ())

#: White has played b4 and not a4, so b5 has one supporter too few.
UNPREPARED = "r2q1rk1/1p1n1p1p/p1pb2p1/3p4/1P1P4/2NQPN2/P4PPP/1RR3K1 w - - 0 16"
BACK_RANK = "6k1/5ppp/8/8/8/8/r4PPP/3R2K1 w - - 0 30"


@pytest.fixture(scope="module")
def starter(starter_db):
    with CaseBase(starter_db) as opened:
        yield opened


@pytest.fixture(scope="module")
def lesson(starter):
    return Teacher(starter, 0.15).on_structure(ISOLANI)


def has_isolani(board):
    files = [chess.square_file(square) for square in board.pieces(chess.PAWN, chess.WHITE)]
    return files.count(3) == 1 and not {2, 4} & set(files)


def material(board, colour):
    worth = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
    return sum(len(board.pieces(piece, colour)) * value for piece, value in worth.items())


def test_the_idea_draws_the_textbook_plans_of_both_sides(lesson):
    (idea,) = lesson.ideas
    assert "White has a pawn on d4, and no c- or e-pawn." in idea.text
    goals = {camp.side: {plan.route[-1][2:] for plan in camp.plans} for camp in idea.sides}
    assert goals["white"] == {"d5", "e5"} and "d5" in goals["black"]
    assert all(has_isolani(chess.Board(camp.fen)) for camp in idea.sides)


def test_the_winner_of_a_model_game_carries_out_the_plan_with_level_material(lesson):
    assert len(lesson.models) >= 3 and {m.side for m in lesson.models} == {"white", "black"}
    for model in lesson.models:
        assert model.game.result == {"white": "1-0", "black": "0-1"}[model.side]
        (note,) = (note for note in model.notes if note.is_key and note.ways)
        board = played(" ".join(model.moves[: note.ply - 1]))
        assert board.turn == (model.side == "white") and has_isolani(board)
        assert material(board, chess.WHITE) == material(board, chess.BLACK)
        assert board.parse_san(model.moves[note.ply - 1]).uci() == note.ways[0].route[-1]


def test_structures_show_lists_the_games_of_the_lesson(starter, lesson):
    listed = model_games(starter, ISOLANI, 2)
    assert [each.id for each in listed] == [model.game.id for model in lesson.models]


def test_exercises_rise_in_difficulty_and_come_from_games_that_are_not_shown(lesson):
    exercises = lesson.exercises
    assert len(exercises) >= 6 and not lesson.notices
    assert all(one.difficulty <= other.difficulty for one, other in pairwise(exercises))
    assert {each.task for each in exercises} == {"find the plan", "is it ready"}
    games = [*(each.source for each in exercises), *(model.game for model in lesson.models)]
    assert len({game.id.partition(":")[0] for game in games}) == len(games)
    for exercise in exercises:
        board = chess.Board(exercise.fen)
        assert board.parse_san(exercise.solution[0]).uci() == exercise.route[0]
        assert exercise.reason.endswith(".")


def test_a_break_that_drops_a_pawn_is_not_ready_and_is_no_solution():
    solver, board, b5 = Solver(0.1), chess.Board(UNPREPARED), chess.Move.from_uci("b4b5")
    solved = solver.solve(board)
    assert plan_exercise(solver, solved, "Minority attack", [Hop.of(board, b5)]) is None
    exercise = waiting_exercise(solver, solved, b5)
    assert exercise.question.startswith("Is the break b5 ready?") and exercise.answer == "Not yet."
    assert exercise.mistake[0] == "b5" != exercise.solution[0]


def test_a_missed_mate_is_an_exercise_and_the_best_move_is_none():
    solver = Solver(0.02)
    solved = solver.solve(chess.Board(BACK_RANK))
    exercise = move_exercise(solver, solved, chess.Move.from_uci("h2h3"))
    assert exercise.solution == ("Rd8#",) and "30.h3" in exercise.question
    assert move_exercise(solver, solved, chess.Move.from_uci("d1d8")) is None
