"""A lesson as one page to print: the idea, the games, the exercises, and then the solutions."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import chess
from markupsafe import Markup

from tabiya.advisor.lessons.lesson import AnnotatedGame, Annotation, Exercise, Lesson, SidePlans
from tabiya.common.geometry import after
from tabiya.common.notation import numbered, read_moves, with_number
from tabiya.frontends.lesson import phrases
from tabiya.frontends.review.page import rendered
from tabiya.frontends.svg import Arrow, board_svg

#: A game has so many diagrams at most, and a printed page so many exercises.
DIAGRAMS, ON_A_PAGE = 2, 6


class Passage(NamedTuple):
    """Some moves of a game, and the notes on the position that they lead to."""

    moves: str
    notes: Sequence[Annotation]


def worksheet_of(lesson: Lesson) -> str:
    """It needs no other file and runs no script."""
    return rendered(
        "worksheet.html",
        Path(__file__).with_name("templates"),
        lesson=lesson,
        say=phrases,
        on_a_page=ON_A_PAGE,
        passages=_passages,
        plan_diagram=_plan_diagram,
        game_diagrams=_game_diagrams,
        exercise_diagram=_exercise_diagram,
    )


def _passages(model: AnnotatedGame) -> Iterator[Passage]:
    board, start = chess.Board(), 0
    for ply in sorted({note.ply for note in model.notes} | {len(model.moves)}):
        moves = model.moves[start:ply]
        yield Passage(numbered(board, moves), [note for note in model.notes if note.ply == ply])
        board, start = after(board, read_moves(board, moves)), ply


def _plan_diagram(camp: SidePlans) -> Markup:
    return _diagram(chess.Board(camp.fen), phrases.plan_arrows(camp), chess.WHITE)


def _game_diagrams(model: AnnotatedGame) -> Iterator[tuple[Markup, str]]:
    """Each with its caption. Other positions with arrows stand in for key ones that are lacking."""
    moves = read_moves(chess.Board(), model.moves)
    drawn = [note for note in model.notes if note.ply and (note.is_key or note.ways)]
    ranked = {note.ply: None for note in sorted(drawn, key=lambda note: not note.is_key)}
    for ply in sorted(list(ranked)[:DIAGRAMS]):
        arrows = phrases.arrows_of(way for note in drawn if note.ply == ply for way in note.ways)
        board, bottom = after(chess.Board(), moves[:ply]), phrases.colour_of(model.side)
        yield _diagram(board, arrows, bottom), f"After {with_number(ply - 1, model.moves[ply - 1])}"


def _exercise_diagram(exercise: Exercise, is_solved: bool = False) -> Markup:
    board = chess.Board(exercise.fen)
    return _diagram(board, phrases.solution_arrows(exercise) if is_solved else (), board.turn)


def _diagram(board: chess.Board, arrows: Sequence[Arrow], bottom: chess.Color) -> Markup:
    last = board.peek() if board.move_stack else None
    return Markup(board_svg(board, arrows, bottom=bottom, last_move=last, is_for_print=True))
