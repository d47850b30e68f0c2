"""Reviews a game or builds a lesson, as the commands do, when its turn comes."""

from collections.abc import Collection, Sequence

import chess

from tabiya.advisor.lessons.from_cases import lesson_on_tag
from tabiya.advisor.lessons.from_mistakes import lesson_for_player
from tabiya.advisor.lessons.lesson import Lesson
from tabiya.advisor.lessons.teacher import Teacher
from tabiya.advisor.review.result import Review
from tabiya.advisor.review.reviewer import WORK, Reviewer
from tabiya.advisor.settings import Settings
from tabiya.casebase.casebase import CaseBase, structure_called
from tabiya.casebase.game import Game
from tabiya.casebase.pgn.read import Skipped
from tabiya.casebase.scope import Scope
from tabiya.common.errors import InputError
from tabiya.frontends.lesson.pupil import games_of_pupil
from tabiya.frontends.web.long_work import RequestProgress
from tabiya.frontends.web.pool import AdvisorPool

_SUBJECTS = ("structure", "tag", "player")


def review_of(
    pool: AdvisorPool,
    game: Game,
    colours: Collection[chess.Color],
    seconds: float,
    progress: RequestProgress,
) -> Review:
    """Raises `InputError`."""
    with (
        pool.turn_for_long_work(progress.has_left) as advisor,
        progress.task("Reviewing the game", WORK) as advance,
    ):
        return Reviewer(advisor, Settings(seconds)).study(game, colours, advance).review


def lesson_on(
    pool: AdvisorPool,
    subject: str,
    name: str,
    games: Sequence[Game | Skipped],
    seconds: float,
    progress: RequestProgress,
) -> Lesson:
    """A player is looked for in the `games`, or with none in the case base. Raises `InputError`."""
    if subject not in _SUBJECTS or not name.strip():
        raise InputError(f"name the lesson's {subject if subject in _SUBJECTS else 'subject'}")
    # A teacher tells its case base how far it is, so it gets one of its own.
    with pool.turn_for_long_work(progress.has_left), CaseBase(pool.db, progress=progress) as base:
        teacher = Teacher(base, seconds)
        if subject == "structure":
            return teacher.on_structure(structure_called(name, base.own_structures()))
        if subject == "tag":
            return lesson_on_tag(teacher, name)
        numbered = enumerate(games or list(base.games(Scope(player=name))), 1)
        return lesson_for_player(teacher, *games_of_pupil(numbered, name, base))
