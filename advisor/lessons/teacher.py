"""The steps that every lesson takes, whatever it is about. Start reading here."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import chess

from tabiya.advisor.lessons.annotation import annotated
from tabiya.advisor.lessons.exercises import easiest_first
from tabiya.advisor.lessons.idea import idea_of
from tabiya.advisor.lessons.lesson import AnnotatedGame, Exercise, Idea, Lesson
from tabiya.advisor.lessons.models import Showing, showings
from tabiya.advisor.lessons.positions import ExerciseFinder
from tabiya.advisor.lessons.solver import Solver
from tabiya.advisor.lessons.survey import SURVEYED, SurveyedGame, Target, games_with
from tabiya.advisor.lessons.themes import Theme, Wish, in_turn, objectives_of, themes_of
from tabiya.casebase.casebase import CaseBase
from tabiya.common.english import counted, number_word
from tabiya.common.errors import InputError, quoted
from tabiya.fuzzy_tables.structures import Structure

#: A lesson has so many model games and exercises, and says so if it has fewer than the least.
MODELS, LEAST_MODELS = 4, 3
EXERCISES = 6


@dataclass(frozen=True)
class Syllabus:
    """The games that a lesson draws on, and the plans that they show."""

    games: Sequence[SurveyedGame] = ()
    themes: Sequence[Theme] = ()


class Teacher:
    """It tells the case base's `progress` what it is doing. `seconds` is as in `advise`."""

    def __init__(self, case_base: CaseBase, seconds: float) -> None:
        self.case_base, self.progress = case_base, case_base.progress
        self.solver = Solver(seconds)

    def on_structure(self, structure: Structure) -> Lesson:
        """Raises `InputError` if no game has it."""
        syllabus = self.syllabus(structure)
        if not syllabus.games:
            raise InputError(
                f"no middlegame in the case base has the structure {quoted(structure.name, 80)}: "
                "add some with `tabiya cases import`"
            )
        chosen = self.choose_models(syllabus)
        lesson = finished(
            structure.name,
            [idea_of(structure, syllabus.games, syllabus.themes)],
            self.annotate(chosen, syllabus),
            self.exercises(syllabus, {each.game.id for each in chosen}),
        )
        return replace(lesson, has_coachs_plans=structure.white.own)

    def syllabus(
        self, structure: Structure, wishes: Mapping[Target, Wish] | None = None
    ) -> Syllabus:
        """A coach's `wishes` go before the structure's objectives."""
        games = []
        with self.progress.task("Looking through the games", SURVEYED) as advance:
            for game in games_with(self.case_base, structure):
                games.append(game)
                advance(1)
            asked = {**objectives_of(structure, games), **(wishes or {})}
            return Syllabus(games, themes_of(games, asked))

    def choose_models(
        self,
        syllabus: Syllabus,
        count: int = MODELS,
        first: chess.Color = chess.WHITE,
        without: Collection[int] = (),
    ) -> list[Showing]:
        """As many for one side as for the other, if both have enough."""
        with self.progress.task("Choosing model games", None):
            sides = [showings(syllabus.themes, camp, without) for camp in (first, not first)]
            chosen = list(islice(in_turn(sides), max(count, 0)))
        return sorted(chosen, key=lambda each: each.theme.target.camp != first)

    def annotate(self, chosen: Sequence[Showing], syllabus: Syllabus) -> list[AnnotatedGame]:
        return [annotated(each, syllabus.themes, self.solver.analyst) for each in chosen]

    def exercises(
        self, syllabus: Syllabus, used: Collection[int], count: int = EXERCISES
    ) -> list[Exercise]:
        """From other games than the `used` ones, which would give the solutions away."""
        if count <= 0 or not syllabus.games:
            return []
        finder, found = ExerciseFinder(self.solver, used, count), []
        with self.progress.task(
            f"Finding and checking {counted(count, 'exercise')}", count
        ) as tick:
            for exercise in finder.exercises(syllabus.games, syllabus.themes):
                found.append(exercise)
                tick(1)
        return found


def finished(
    title: str,
    ideas: Iterable[Idea],
    models: Sequence[AnnotatedGame],
    exercises: Sequence[Exercise],
    notices: Iterable[str] = (),
) -> Lesson:
    """A lesson that falls short says so. It is not padded out."""
    lacks = [
        f"The lesson has {number_word(len(some))} {noun}{'s' * (len(some) != 1)}, since {cause}."
        for some, least, noun, cause in (
            (models, LEAST_MODELS, "model game", "too few games in the case base show its plans"),
            (exercises, EXERCISES, "exercise", "too few positions have a solution that holds up"),
        )
        if len(some) < least
    ]
    return Lesson(title, tuple(ideas), tuple(models), easiest_first(exercises), (*notices, *lacks))
