"""A lesson from the curated cases and the games that have a tag.

The coach's positions are its exercises, and the coach's plans are what its model games show.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import chess

from tabiya.advisor.advice import side_named
from tabiya.advisor.lessons.annotation import own_comments, plans_in
from tabiya.advisor.lessons.exercises import move_exercise, plan_exercise, waiting_exercise
from tabiya.advisor.lessons.idea import idea_of, plans_on, typical_position
from tabiya.advisor.lessons.lesson import (
    AnnotatedGame,
    Annotation,
    Exercise,
    Idea,
    Lesson,
    SidePlans,
    TaughtPlan,
    Way,
)
from tabiya.advisor.lessons.solver import Solver
from tabiya.advisor.lessons.survey import SURVEYED, Target, cited, followed
from tabiya.advisor.lessons.teacher import (
    EXERCISES,
    LEAST_MODELS,
    MODELS,
    Syllabus,
    Teacher,
    finished,
)
from tabiya.advisor.lessons.themes import COACHED, Wish, themes_of
from tabiya.casebase.casebase import CaseBase, structure_called
from tabiya.casebase.curated.actions import AS_IN_THE_GAME
from tabiya.casebase.curated.checks import tags_in
from tabiya.casebase.curated.entries import Entry
from tabiya.casebase.curated.ids import Subject
from tabiya.casebase.curated.plans import CuratedPlan
from tabiya.casebase.curated.prose import case_in_words
from tabiya.casebase.curated.words import reversed_words
from tabiya.casebase.index.costs import costs_of
from tabiya.casebase.index.features import index_position, phase_of
from tabiya.casebase.index.metric import Metric
from tabiya.casebase.index.skeletons import fit_of
from tabiya.casebase.index.weights import weights_for
from tabiya.casebase.players import plain
from tabiya.common.english import counted, listed, sentence, side
from tabiya.common.errors import InputError, quoted
from tabiya.common.geometry import seen_by
from tabiya.common.hops import filled_in, written
from tabiya.common.notation import in_san

#: A lesson has room for so many cases, and for so many of the coach's games.
MOST_CASES, MOST_GAMES = 16, 8

#: In centipawns: a coach's move is the solution if it is so close to the best.
COACHS_MARGIN = 25


def lesson_on_tag(teacher: Teacher, typed: str) -> Lesson:
    """Raises `InputError` if nothing that is enabled has the tag."""
    cases, games = _tagged(teacher.case_base, typed)
    notices = [
        f"Left out, for lack of room: {counted(len(some) - most, noun)}."
        for some, most, noun in ((cases, MOST_CASES, "case"), (games, MOST_GAMES, "game"))
        if len(some) > most
    ]
    cases, games = cases[:MOST_CASES], games[:MOST_GAMES]
    title = " ".join(typed.split())
    title = title[:1].upper() + title[1:]
    syllabus, idea = _syllabus(teacher, title, cases, games)
    exercises, unsolved = [], []
    with teacher.progress.task(f"Checking {counted(len(cases), 'case')}", len(cases)) as advance:
        for case in cases:
            if exercise := _exercise(teacher.solver, case):
                exercises.append(exercise)
            else:
                unsolved.append(case)
            advance(1)
    notices += (
        f"Case {case.id} is shown, and is no exercise: the search confirms no one move there."
        for case in unsolved
    )
    # A case's own game gives its solution away, so that is a model only if others are lacking.
    own = _distinct([*games, *unsolved])[:MOST_GAMES]
    taken = {each.game_id for each in (*games, *cases) if each.game_id is not None}
    chosen = teacher.choose_models(syllabus, MODELS - len(own), without=taken)
    own = _distinct([*own, *cases])[: max(len(own), LEAST_MODELS - len(chosen))]
    models = [_model(each, cases, syllabus) for each in own] + teacher.annotate(chosen, syllabus)
    taken |= {each.game.id for each in chosen}
    exercises += teacher.exercises(syllabus, taken, EXERCISES - len(exercises))
    shown = [_idea_of_case(case.entry) for case in unsolved if case.entry]
    ideas = [idea] * all(each.text != idea.text for each in shown) + shown
    return replace(finished(title, ideas, models, exercises, notices), has_coachs_plans=bool(cases))


def _tagged(case_base: CaseBase, typed: str) -> tuple[list[Subject], list[Subject]]:
    """The cases, the weightiest first, and the games."""
    tags, curation = tags_in([typed]), case_base.curation
    if not tags:
        raise InputError("--tag needs the name of a tag")
    every = [entry for entry in curation.entries() if entry.kind != "structure"]
    tagged = [entry for entry in every if tags <= set(entry["tag"])]
    ranked = sorted((e for e in tagged if e.enabled), key=lambda e: (-e.weight, plain(e.title)))
    cases = [curation.with_game(entry) for entry in ranked if entry.kind == "case"]
    games = _distinct([curation.with_game(entry) for entry in ranked if entry.kind == "game"])
    if cases or games:
        return cases, games
    if tagged:
        raise InputError(f"all that has the tag {quoted(typed)} is disabled, or lacks its game")
    known = Counter(tag for entry in every for tag in entry["tag"])
    names = listed(quoted(tag) for tag, _ in known.most_common(8))
    hint = f". The tags are {names}" if known else ": `tabiya cases tag ID TAG` gives one"
    raise InputError(f"no curated case has the tag {quoted(typed)}{hint}")


def _distinct(subjects: Sequence[Subject]) -> list[Subject]:
    """One for each game that is there, and that begins in the usual position."""
    whole = [each for each in subjects if each.game and not each.game.start_fen]
    return list({each.game_id: each for each in whole}.values())


def _syllabus(
    teacher: Teacher, title: str, cases: Sequence[Subject], games: Sequence[Subject]
) -> tuple[Syllabus, Idea]:
    """From the games of the commonest structure, or else from those like the first case."""
    own = teacher.case_base.own_structures()
    entries = [case.entry for case in cases if case.entry]
    boards = [entry.board() for entry in entries] or [
        each.game.board(ply) for each in games if each.game for ply in range(20, 44, 4)
    ]
    fits = [None if phase_of(board) == "endgame" else fit_of(board, own) for board in boards]
    names = Counter(fit.ours.structure for fit in fits if fit)
    for name, _ in names.most_common(1):
        structure, wishes = structure_called(name, own), dict[Target, Wish]()
        for entry, fit in zip(entries, fits, strict=False):
            if fit and fit.ours.structure == name:
                is_usual = fit.ours.usually_white or fit.ours.table == fit.theirs.table
                wishes = _wishes(entry, not is_usual) | wishes
        syllabus = teacher.syllabus(structure, wishes)
        if syllabus.games:
            return syllabus, idea_of(structure, syllabus.games, syllabus.themes)
    if not entries:
        return Syllabus(), Idea(title, "Play through the games, and ask what each side is after.")
    syllabus = _like(teacher.case_base, entries[0])
    idea = _idea_of_case(entries[0])
    if not (coached := [theme for theme in syllabus.themes if theme.wish]):
        return syllabus, idea
    # On another position, the coach's plans do not give the case's solution away.
    board = typical_position(syllabus.games, coached)
    sides = (
        SidePlans(side_named(colour), board.fen(), plans)
        for colour in chess.COLORS
        if (plans := tuple(plans_on(board, coached, colour)))
    )
    return syllabus, replace(idea, sides=tuple(sides) or idea.sides)


def _like(case_base: CaseBase, entry: Entry) -> Syllabus:
    board = entry.board()
    index = index_position(board, None, case_base.own_structures())
    if board.is_game_over() or not index.has_character:
        return Syllabus()
    hits = case_base.nearest(Metric(index, weights_for(index, {}, costs_of("learned"))), SURVEYED)
    games = [
        followed(game_id, game, ply, (ply % 2 == 0) != board.turn)
        for _, game_id, ply, game in hits
        if not game.start_fen
    ]
    return Syllabus(games, themes_of(games, _wishes(entry, is_reversed=False)))


def _wishes(entry: Entry, is_reversed: bool) -> dict[Target, Wish]:
    """The last quiet step of each plan that the coach wrote."""
    say, wishes = reversed_words if is_reversed else str, {}
    for plan in (each for each in entry.plans() if each.name != AS_IN_THE_GAME):
        for hop in [step.hop for step in plan.steps if not step.takes][-1:]:
            target = Target(hop.colour != is_reversed, hop.piece, seen_by(hop.colour, hop.target))
            wishes[target] = Wish(COACHED, say(plan.name), say(plan.idea), entry.text("author"))
    return wishes


def _exercise(solver: Solver, case: Subject) -> Exercise | None:
    """The coach's plan, if its first move is sound; else whether it is ready; else the move."""
    entry = case.entry
    assert entry
    board = entry.board()
    if board.is_game_over():
        return None
    solved = solver.solve(board)
    plans = [
        (plan, hops)
        for plan in entry.plans()
        if plan.colour == board.turn
        and (hops := filled_in(board, (step.hop for step in plan.steps)))
        and board.is_legal(hops[0].move)
    ]

    def tries() -> Iterator[Exercise | None]:
        for plan, hops in plans[:2]:
            name = "" if plan.name == AS_IN_THE_GAME else plan.name
            yield plan_exercise(solver, solved, name, hops, margin=COACHS_MARGIN)
        for _, hops in plans[:1]:
            yield waiting_exercise(solver, solved, hops[0].move)
        if not plans:
            yield move_exercise(solver, solved)

    exercise = next(filter(None, tries()), None)
    source = cited(case.game, entry.id) if case.game else None
    return exercise and replace(
        exercise, source=source, note=case_in_words(entry), author=entry.text("author")
    )


def _route(board: chess.Board, plan: CuratedPlan) -> tuple[str, ...]:
    return tuple(hop.move.uci() for hop in filled_in(board, (step.hop for step in plan.steps)))


def _idea_of_case(entry: Entry) -> Idea:
    board, author, plans = entry.board(), entry.text("author"), entry.plans()
    sides = []
    for colour in chess.COLORS:
        taught = tuple(
            TaughtPlan(
                plan.name or "Plan",
                written(board, plan.steps),
                _route(board, plan),
                plan.idea and sentence(plan.idea.rstrip(".")),
                author,
            )
            for plan in plans
            if plan.colour == colour
        )
        if taught or (not plans and colour == board.turn):
            sides.append(SidePlans(side_named(colour), board.fen(), taught[:3]))
    text = " ".join(entry.text("note").split()) or f"{side(board.turn)} is to move."
    return Idea(entry.title, text, tuple(sides), author)


def _model(subject: Subject, cases: Sequence[Subject], syllabus: Syllabus) -> AnnotatedGame:
    """One of the coach's own games, with the coach's notes where they belong."""
    game, game_id = subject.game, subject.game_id
    assert game and game_id is not None
    notes = list(own_comments(game))
    if subject.entry and subject.entry.kind == "game" and subject.entry["note"]:
        notes.append(Annotation(0, " ".join(subject.entry.text("note").split()), author=""))
    for case in cases:
        if case.entry and case.game_id == game_id and case.ply is not None:
            board, author = case.entry.board(), case.entry.text("author")
            ways = (Way(side_named(p.colour), _route(board, p)) for p in case.entry.plans())
            notes.append(Annotation(case.ply, case_in_words(case.entry), tuple(ways), True, author))
    surveyed = next((each for each in syllabus.games if each.id == game_id), None)
    notes += plans_in(
        surveyed or followed(game_id, game, subject.ply or 20, False), syllabus.themes
    )
    final = game.board(game.plies)
    return AnnotatedGame(
        cited(game, str(game_id)),
        side_named(game.result != "0-1"),
        "",
        in_san(final.root(), final.move_stack),
        tuple(sorted(notes, key=lambda note: note.ply)),
    )
