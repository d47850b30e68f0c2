"""A lesson from a player's own games: their mistakes to put right, and a structure of theirs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import chess

from tabiya.advisor.diagnosis.assessment import CLEAR
from tabiya.advisor.diagnosis.harm import harm_of
from tabiya.advisor.diagnosis.tactics import TACTIC, tactics_of
from tabiya.advisor.lessons.exercises import move_exercise
from tabiya.advisor.lessons.idea import idea_of
from tabiya.advisor.lessons.lesson import Exercise, Idea, Lesson
from tabiya.advisor.lessons.solver import CLOSER
from tabiya.advisor.lessons.survey import cited
from tabiya.advisor.lessons.teacher import EXERCISES, Syllabus, Teacher, finished
from tabiya.advisor.lessons.wording import joined
from tabiya.advisor.review.first_pass import Turn, turns_of
from tabiya.advisor.review.player_games import PlayerGame, by_structure
from tabiya.advisor.review.player_report import HASTE, LEAST_GAMES, RECURRING
from tabiya.advisor.review.reviewer import playable_positions
from tabiya.advisor.review.scores import MISTAKE
from tabiya.advisor.search.analyst import Analyst
from tabiya.casebase.casebase import structure_called
from tabiya.common.english import counted, number_word
from tabiya.engine import Engine

#: So many of the latest games are searched for mistakes.
LATEST = 20

#: So many of the mistakes become exercises, no more than so many from one game. For that, so many
#: get a closer look, and so many the long search.
MOST, OF_A_GAME, LOOKED_AT, SEARCHED = 8, 2, 30, 14

#: So many of the player's structures are tried, until the case base has games with one.
STRUCTURES = 3

#: In centipawns: beyond this, a move's lead over the others makes it no better as an exercise.
CLEAR_CUT = 150


class _Slip(NamedTuple):
    game: PlayerGame
    turn: Turn


def lesson_for_player(teacher: Teacher, player: str, games: Sequence[PlayerGame]) -> Lesson:
    latest = sorted(games, key=lambda each: (each.date, each.number))[-LATEST:]
    slips = _slips(teacher, latest)
    own = list(_exercises(teacher, slips))
    source = f"{player}'s {'latest ' * (len(latest) < len(games))}{counted(len(latest), 'game')}"
    opening = _on_mistakes(source, slips, len(own))
    syllabus, idea, camp = _structure(teacher, player, games)
    chosen = teacher.choose_models(syllabus, first=camp)
    more = teacher.exercises(syllabus, {each.game.id for each in chosen}, EXERCISES - len(own))
    ideas = [Idea("Your own games", opening), *([idea] if idea else [])]
    notices = ["No game had a structure that the case base has too."] * (idea is None)
    models = teacher.annotate(chosen, syllabus)
    lesson = finished(f"A lesson for {player}", ideas, models, own + more, notices)
    return replace(lesson, has_coachs_plans=idea is not None and idea.author is not None)


def _slips(teacher: Teacher, games: Sequence[PlayerGame]) -> list[_Slip]:
    """By the review's first pass. Those with one clear answer come first."""
    engine, solver, slips = Engine(), teacher.solver, []
    label = f"Looking for mistakes in {counted(len(games), 'game')}"
    with teacher.progress.task(label, len(games) + 1) as advance:
        for game in reversed(games):
            analyst = Analyst(engine, HASTE * solver.analyst.seconds, has_clock=False)
            slips += [
                _Slip(game, turn)
                for turn in turns_of(playable_positions(game.game), analyst)
                if turn.colour == game.colour and turn.loss >= MISTAKE
            ]
            advance(1)

        def clearness(slip: _Slip) -> int:
            lead = solver.weighed(slip.turn.board, slip.turn.best.moves[0], CLOSER / 2)[1]
            return min(lead, CLEAR_CUT)

        slips.sort(key=lambda slip: -slip.turn.loss)
        return sorted(slips[:LOOKED_AT], key=clearness, reverse=True) + slips[LOOKED_AT:]


def _exercises(teacher: Teacher, slips: Sequence[_Slip]) -> Iterator[Exercise]:
    """A move that was missed again and again makes one exercise."""
    given, answers, searches = Counter[PlayerGame](), set[tuple[PlayerGame, chess.Move]](), 0
    with teacher.progress.task("Checking the exercises", min(MOST, len(slips))) as advance:
        for game, turn in slips:
            is_repeated = given[game] == OF_A_GAME or (game, turn.best.moves[0]) in answers
            if is_repeated or turn.best.score.centipawns <= -CLEAR:
                continue
            answers.add((game, turn.best.moves[0]))
            solved = teacher.solver.solve(turn.board.copy(stack=False))
            if exercise := move_exercise(teacher.solver, solved, turn.move):
                given[game] += 1
                advance(1)
                yield replace(exercise, source=cited(game.game))
            if (searches := searches + 1) == SEARCHED or given.total() == MOST:
                return


def _on_mistakes(source: str, slips: Sequence[_Slip], exercises: int) -> str:
    """The commoner of the two tactical faults, if it makes up a good part of the mistakes."""
    if not exercises:
        return f"The search found no mistake in {source} that has a clear answer."
    turns = [slip.turn for slip in slips]
    allowed = sum(bool(harm_of(turn.board, turn.played, turn.best)) for turn in turns)
    missed = sum(
        any(merit.weight >= TACTIC for merit in tactics_of(turn.board, turn.best)) for turn in turns
    )
    fault, remedy = (
        ("lose material or allow mate", "name every check and capture that it would allow")
        if allowed >= missed
        else ("pass up a tactic", "look at all your own checks and captures")
    )
    most = max(allowed, missed)
    habit = f"Of these, {most} {fault}. So before each move, {remedy}."
    count = number_word(exercises).capitalize()
    return joined(
        f"A quick search finds {counted(len(turns), 'mistake')} in {source}.",
        habit * (most >= max(LEAST_GAMES, RECURRING * len(turns))),
        f"{count} of the exercises {'is' if exercises == 1 else 'are'} from those games.",
    )


def _structure(
    teacher: Teacher, player: str, games: Sequence[PlayerGame]
) -> tuple[Syllabus, Idea | None, chess.Color]:
    """The one in which the player dropped most points, and the side of it that the player had."""
    own = teacher.case_base.own_structures()
    records = sorted(
        by_structure(games, own),
        key=lambda each: (each.verdict == "worse", 2 * each.record.losses + each.record.draws),
        reverse=True,
    )
    for each in records[:STRUCTURES]:
        structure = structure_called(each.name, own)
        syllabus, record = teacher.syllabus(structure), each.record
        if syllabus.themes:
            idea = idea_of(structure, syllabus.games, syllabus.themes)
            pawns = f", with {each.camp.capitalize()}'s pawns" if each.camp else ""
            had = (
                f"{player} had this structure in {counted(record.games, 'game')}{pawns}: "
                f"{record.wins} won, {record.draws} drawn, {record.losses} lost."
            )
            return syllabus, replace(idea, text=joined(had, idea.text)), each.camp != "black"
    return Syllabus(), None, chess.WHITE
