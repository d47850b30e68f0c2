"""A lesson, with each of its parts as a game for the board."""

import chess

from tabiya.advisor.lessons.lesson import AnnotatedGame, Exercise, Idea, Lesson, SidePlans
from tabiya.frontends.lesson import phrases
from tabiya.frontends.svg import PLAN_COLOURS, route_arrows
from tabiya.frontends.web.games import frames_of
from tabiya.frontends.web.views.drawing import Data, marks
from tabiya.frontends.web.views.tasks import exercise_task


def lesson_view(lesson: Lesson) -> Data:
    return {
        "title": lesson.title,
        "notices": lesson.notices,
        "ideas": [_idea(idea, lesson) for idea in lesson.ideas],
        "models": [_model(model) for model in lesson.models],
        "exercises": [_exercise(n, each) for n, each in enumerate(lesson.exercises, 1)],
    }


def _idea(idea: Idea, lesson: Lesson) -> Data:
    return {
        "title": "The idea" if idea.title == lesson.title else idea.title,
        "text": phrases.credited(idea.text, idea.author),
        "sides": [_side(idea, camp) for camp in idea.sides],
    }


def _side(idea: Idea, camp: SidePlans) -> Data:
    ink = PLAN_COLOURS[phrases.colour_of(camp.side)]
    return {
        "side": camp.side,
        "game": _game(idea.title, chess.Board(camp.fen)),
        "marks": marks(phrases.plan_arrows(camp)),
        "plans": [
            {
                "title": phrases.plan_line(plan),
                "text": phrases.credited(plan.reason, plan.author),
                "marks": marks(route_arrows(plan.route, ink)),
            }
            for plan in camp.plans
        ],
        "strong_pieces": camp.strong_pieces,
        "weaknesses": camp.weaknesses,
    }


def _model(model: AnnotatedGame) -> Data:
    board = chess.Board()
    for san in model.moves:
        board.push_san(san)
    game = _game(phrases.cite(model.game), board, phrases.players(model.game))
    return {
        "side": model.side,
        "players": phrases.players(model.game),
        "occasion": phrases.occasion(model.game),
        "shows": model.shows,
        "game": game | {"id": model.game.id or None},
        "notes": [
            {
                "ply": note.ply,
                "text": phrases.credited(note.text, note.author),
                "marks": marks(phrases.arrows_of(note.ways)),
            }
            for note in model.notes
        ],
    }


def _exercise(number: int, exercise: Exercise) -> Data:
    game = _game(f"Exercise {number}", chess.Board(exercise.fen))
    return {"game": game, "task": exercise_task(exercise)}


def _game(title: str, board: chess.Board, players: str = "") -> Data:
    return {"title": title, "players": players or title, "positions": frames_of(board)}
