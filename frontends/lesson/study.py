"""A lesson as PGN that a Lichess study takes as chapters.

An exercise is a game with a FEN tag whose main line is the solution, and a model game has no such
tag. So the idea is no chapter of its own: it is the first comment of the first.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import chess

from tabiya.advisor.lessons.lesson import AnnotatedGame, Annotation, Exercise, Idea, Lesson
from tabiya.casebase.game import Note
from tabiya.casebase.pgn.write import line_to_pgn
from tabiya.common.english import sentence
from tabiya.common.notation import read_moves
from tabiya.frontends.lesson import phrases
from tabiya.frontends.pgn_notes import arrow_commands, comment_note, unbroken, variation_note
from tabiya.frontends.svg import Arrow

#: What a study takes: plies in a chapter, and characters in a chapter's name. Its 100,000
#: characters a chapter leave so many for comments.
MOST_PLIES, LONGEST_NAME, ROOM = 600, 100, 80_000

#: The tags of a model game that its chapter keeps.
_KEPT = ("Event", "Site", "Date", "Round", "WhiteElo", "BlackElo", "ECO")


def study_of(lesson: Lesson) -> str:
    chapters, preface = [], list(_preface(lesson.ideas))
    for model in lesson.models:
        chapters.append(_model(lesson, model, preface))
        preface = []
    for number, exercise in enumerate(lesson.exercises, 1):
        chapters.append(_exercise(lesson, number, exercise, preface))
        preface = []
    return "".join(map(unbroken, chapters))


def comment(arrows: Sequence[Arrow], text: str, room: int = ROOM) -> str:
    """With its arrows in one command of each kind, since a study reads only the first."""
    return comment_note(arrow_commands(arrows), clipped(text, room))


def clipped(text: str, room: int = LONGEST_NAME) -> str:
    return text if len(text) <= room else f"{text[: room - 3]}..."


def _preface(ideas: Iterable[Idea]) -> Iterator[Annotation]:
    for idea in ideas:
        yield Annotation(0, f"{idea.title}. {idea.text}", author=idea.author)
        for camp in idea.sides:
            for plan in camp.plans:
                text = f"For {camp.side.capitalize()}: {phrases.plan_line(plan)} {plan.reason}"
                yield Annotation(0, text, author=plan.author)


def _model(lesson: Lesson, model: AnnotatedGame, preface: Sequence[Annotation]) -> str:
    game, board = model.game, chess.Board()
    heading = [Annotation(0, f"In this game {model.shows}.")] * bool(model.shows)
    notes = [note for note in (*preface, *heading, *model.notes) if note.ply <= MOST_PLIES]
    tags = {name: clipped(game.tags[name]) for name in _KEPT if name in game.tags}
    tags |= {"White": clipped(game.white), "Black": clipped(game.black), "Result": game.result}
    tags |= _chapter(lesson, f"Model game: {phrases.players(game)}", model.side, notes)
    return line_to_pgn(board, read_moves(board, model.moves[:MOST_PLIES]), tags, _comments(notes))


def _exercise(
    lesson: Lesson, number: int, exercise: Exercise, preface: Sequence[Annotation]
) -> str:
    """Nothing before the first move gives the solution away."""
    board = chess.Board(exercise.fen)
    source = f" From {phrases.cite(exercise.source)}." if exercise.source else ""
    notes = [
        *preface,
        Annotation(0, f"{phrases.to_move(exercise)}. {exercise.question}"),
        Annotation(1, f"{exercise.answer} {exercise.reason}{source}"),
        *[Annotation(1, exercise.note, author=exercise.author)] * bool(exercise.note),
    ]
    if len(exercise.solution) > 1 and not exercise.solution[-1].endswith("#"):
        notes.append(Annotation(len(exercise.solution), sentence(exercise.standing)))
    name = f"Exercise {number}: {exercise.task}"
    tags = {"Event": clipped(f"{clipped(lesson.title, 60)}: {name}")}
    tags |= _chapter(lesson, name, chess.COLOR_NAMES[board.turn], notes)
    written = _comments(notes, {1: phrases.solution_arrows(exercise)})
    if exercise.mistake:
        first, *rest = exercise.mistake
        written.append((1, variation_note(board, [f"{first} $2", *rest])))
        written.sort(key=lambda note: note[0])
    return line_to_pgn(board, read_moves(board, exercise.solution), tags, written, is_set_up=True)


def _chapter(lesson: Lesson, name: str, bottom: str, notes: Sequence[Annotation]) -> dict[str, str]:
    """A study credits every comment to the Annotator, so one with a user's words names none."""
    tags = {"StudyName": clipped(lesson.title), "ChapterName": clipped(name), "Orientation": bottom}
    is_ours = all(note.author is None for note in notes) and not lesson.has_coachs_plans
    return tags | ({"Annotator": "Tabiya"} if is_ours else {})


def _comments(
    notes: Sequence[Annotation], arrows: Mapping[int, Sequence[Arrow]] | None = None
) -> list[Note]:
    """One a position. If they would overfill a chapter, the longest are cut."""
    by_ply: defaultdict[int, list[Annotation]] = defaultdict(list)
    for note in notes:
        by_ply[note.ply].append(note)
    texts = {
        ply: " ".join(phrases.credited(note.text, note.author) for note in some)
        for ply, some in sorted(by_ply.items())
    }
    room = ROOM
    while sum(min(len(text), room) for text in texts.values()) > ROOM:
        room //= 2
    comments = []
    for ply, text in texts.items():
        drawn = phrases.arrows_of(way for note in by_ply[ply] for way in note.ways)
        comments.append((ply, comment([*drawn, *(arrows or {}).get(ply, ())], text, room)))
    return comments
