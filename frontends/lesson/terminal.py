"""A lesson on the terminal, with the solutions last."""

from collections.abc import Iterator

import chess
from rich.console import Console
from rich.text import Text

from tabiya.advisor.lessons.lesson import AnnotatedGame, Exercise, Idea, Lesson
from tabiya.common.english import counted
from tabiya.common.notation import with_number
from tabiya.frontends.console.diagram import diagram
from tabiya.frontends.console.layout import beside, labelled, new_console, plain, show, wrapped
from tabiya.frontends.lesson import phrases


def show_lesson(lesson: Lesson) -> None:
    console = new_console()
    lines = [plain(lesson.title, "bold")]
    for idea in lesson.ideas:
        lines += _idea(idea, idea.title != lesson.title, console)
    lines += _heading("Model games") * bool(lesson.models)
    for model in lesson.models:
        lines += _model(model, console)
    lines += _heading("Exercises") * bool(lesson.exercises)
    for number, exercise in enumerate(lesson.exercises, 1):
        board = chess.Board(exercise.fen)
        words = [Text(f"{number}. {phrases.to_move(exercise)}.", "bold"), plain(exercise.question)]
        lines += [Text(), *beside(diagram(board, board.turn, console), words, console)]
    lines += [*_heading("Solutions"), Text()] * bool(lesson.exercises)
    for number, exercise in enumerate(lesson.exercises, 1):
        lines += labelled(f"{number}.", _solution(exercise), console)
    show(lines, console)


def show_contents(lesson: Lesson) -> None:
    """For a lesson that went into a file."""
    parts = counted(len(lesson.models), "model game"), counted(len(lesson.exercises), "exercise")
    show([plain(f"{lesson.title}: {' and '.join(parts)}.")], new_console())


def _heading(words: str) -> list[Text]:
    return [Text(), plain(words, "bold cyan")]


def _idea(idea: Idea, is_titled: bool, console: Console) -> Iterator[Text]:
    yield from _heading(idea.title) if is_titled else [Text()]
    yield from wrapped([plain(phrases.credited(idea.text, idea.author))], console.width, console)
    plans = [
        plain(
            f"{camp.side.capitalize()}. {phrases.plan_line(plan)} "
            f"{phrases.credited(plan.reason, plan.author)}"
        )
        for camp in idea.sides
        for plan in camp.plans
    ]
    for camp in idea.sides[:1]:
        yield Text()
        yield from beside(diagram(chess.Board(camp.fen), chess.WHITE, console), plans, console)


def _model(model: AnnotatedGame, console: Console) -> Iterator[Text]:
    yield Text()
    title = plain(f"{phrases.cite(model.game)} (case {model.game.id})", "bold")
    yield from wrapped([title], console.width, console)
    for note in model.notes:
        move = with_number(note.ply - 1, model.moves[note.ply - 1]) if note.ply else ""
        text = Text.assemble((f"{move} " * bool(move), "bold"), plain(note.text))
        if note.author is None or note.is_key:
            yield from labelled("", [text], console)


def _solution(exercise: Exercise) -> Iterator[Text]:
    yield Text(phrases.answer(exercise), "bold")
    yield plain(exercise.reason)
    if exercise.note:
        yield plain(phrases.credited(exercise.note, exercise.author))
    source = f" From {phrases.cite(exercise.source)}." if exercise.source else ""
    yield plain(f"Best play: {phrases.best_play(exercise)}.{source}", "dim")
