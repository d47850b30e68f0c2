"""Looks through the surveyed games for positions that make exercises on a lesson's plans."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import chess

from tabiya.advisor.checks.attempts import TOLERANCE
from tabiya.advisor.diagnosis.assessment import CLEAR, SLIGHT, WINNING
from tabiya.advisor.lessons.exercises import AS_GOOD, plan_exercise, waiting_exercise
from tabiya.advisor.lessons.lesson import Exercise, Task
from tabiya.advisor.lessons.solver import CLOSER, SIFT, Solved, Solver
from tabiya.advisor.lessons.survey import QuietMove, SurveyedGame, is_calm
from tabiya.advisor.lessons.themes import Theme, in_turn, of_camp
from tabiya.advisor.lessons.wording import aim_of, joined
from tabiya.advisor.review.first_pass import is_break
from tabiya.advisor.review.plans_offered import NOTABLE
from tabiya.common.hops import Hop
from tabiya.common.notation import with_number
from tabiya.engine import exchange_gain

#: Of each plan, so many positions are sifted, and so many of those get a closer look.
SIFTED, LOOKED_AT = 40, 12

#: There are so many long searches at most for each exercise that is wanted, and a plan is given up
#: after so many in a row that came to nothing.
SEARCHES, MISSES = 3, 3

#: A break that is not ready is looked for within so many plies before the game had it.
EARLIER = 12

#: In centipawns: with colours reversed, a move must stand out so much more to be taken.
REVERSED = 25


class _Chance(NamedTuple):
    """A position in which a game went on with a plan, and the plan's moves from there."""

    name: str
    at: QuietMove
    hops: list[Hop]
    #: The objective that it serves, where the name does not tell that.
    aim: str = ""


class ExerciseFinder:
    """No game gives two exercises, and none of the `used` ones gives any."""

    def __init__(self, solver: Solver, used: Collection[int], wanted: int) -> None:
        self._solver, self._wanted = solver, wanted
        self._games, self._positions = set(used), set[str]()
        self._searches = SEARCHES * wanted
        self._ranked: dict[Theme, list[_Chance]] = {}

    def exercises(
        self, games: Sequence[SurveyedGame], themes: Sequence[Theme]
    ) -> Iterator[Exercise]:
        """Each side's first plan, one break when it is ready and when it is not, the other plans,
        and so on round again. Any sound plan of the masters' fills the places that are left."""
        firsts = [t for camp in chess.COLORS for t in of_camp(themes, camp)[:1]]
        seconds = [t for camp in chess.COLORS for t in of_camp(themes, camp)[-1:]]
        timed = sorted(themes, key=lambda t: (not t.is_break, not t.wish, t not in firsts))[:1]
        sources = [
            *(self._found(theme, "find the plan") for theme in firsts),
            *(self._found(theme, "is it ready") for theme in timed),
            self._waiting([*timed, *(theme for theme in themes if theme not in timed)]),
            *(self._found(t, "find the plan") for t in seconds),
        ]
        return islice(chain(in_turn(sources), self._others(games)), self._wanted)

    def _found(self, theme: Theme, task: Task) -> Iterator[Exercise]:
        if theme not in self._ranked:
            self._ranked[theme] = self._sifted(_chances_of(theme))
        yield from self._confirmed(self._ranked[theme], task)

    def _others(self, games: Sequence[SurveyedGame]) -> Iterator[Exercise]:
        chances = [
            _Chance(move.kind.name, move, [Hop.of(move.board, move.move)])
            for game in games
            for move in game.moves
            if game.id not in self._games and move.kind and move.kind.interest >= NOTABLE
        ]
        for start in range(0, min(len(chances), SEARCHES * SIFTED), SIFTED):
            some = self._sifted(chances[start : start + SIFTED])
            yield from self._confirmed(some, "find the plan")

    def _sifted(self, chances: Sequence[_Chance]) -> list[_Chance]:
        """Those in which the plan's move stands out most, though not so far as a tactic would."""
        leads = []
        for chance in islice((each for each in chances if self._is_fresh(each.at)), SIFTED):
            score, lead = self._solver.weighed(chance.at.board, chance.at.move, SIFT)
            if _is_open(score) and -2 * AS_GOOD <= lead < CLEAR:
                leads.append((lead - REVERSED * chance.at.game.reversed, chance))
        return [chance for _, chance in sorted(leads, key=lambda pair: -pair[0])[:LOOKED_AT]]

    def _confirmed(self, chances: Sequence[_Chance], task: Task) -> Iterator[Exercise]:
        misses = 0
        for name, at, hops, aim in chances:
            if not self._is_fresh(at) or (task == "is it ready" and hops[1:]):
                continue
            score, lead = self._solver.weighed(at.board, at.move, CLOSER)
            if lead < 0 or not _is_open(score):
                continue
            solved = self._solved(at)
            if exercise := plan_exercise(self._solver, solved, name, hops, task, aim=aim):
                misses = 0
                yield self._taken(exercise, at)
            elif (misses := misses + 1) == MISSES:
                return

    def _waiting(self, themes: Sequence[Theme]) -> Iterator[Exercise]:
        """Positions in which a master put the plan's step off, and it would indeed have failed."""
        misses = 0
        for theme in themes:
            early = (each for made in theme.made for each in _before(made, theme.is_break))
            costly = []
            for made, at, move in islice((e for e in early if self._is_fresh(e[1])), 2 * SIFTED):
                if self._fails(at, move, SIFT):
                    costly.append((made, at, move))
            # A move that simply hangs its man is too easy to see through.
            costly.sort(key=lambda e: (exchange_gain(e[1].board, e[2]) < 0, e[0].ply - e[1].ply))
            for made, at, move in costly[:LOOKED_AT]:
                if not (self._is_fresh(at) and self._fails(at, move, CLOSER)):
                    continue
                if at.board.is_capture(self._solver.analyst.lines(at.board, CLOSER)[0].moves[0]):
                    continue  # A capture is no answer to "what first?".
                exercise = waiting_exercise(self._solver, solved := self._solved(at), move)
                if exercise and not at.board.is_capture(solved.best.moves[0]):
                    later = with_number(made.board.ply(), made.board.san(made.move))
                    reason = f"{exercise.reason} In the game, {later} came later."
                    yield self._taken(replace(exercise, reason=reason), at)
                elif (misses := misses + 1) == MISSES:
                    return

    def _fails(self, at: QuietMove, move: chess.Move, share: float) -> bool:
        score, lead = self._solver.weighed(at.board, move, share)
        return _is_open(score - lead) and TOLERANCE + 2 * AS_GOOD <= -lead < WINNING

    def _is_fresh(self, at: QuietMove) -> bool:
        is_new = at.game.id not in self._games and at.board.epd() not in self._positions
        return self._searches > 0 and is_new and is_calm(at.board)

    def _solved(self, at: QuietMove) -> Solved:
        self._searches -= 1
        self._positions.add(at.board.epd())
        return self._solver.solve(at.board)

    def _taken(self, exercise: Exercise, at: QuietMove) -> Exercise:
        self._games.add(at.game.id)
        source = replace(at.game.citation, id=f"{at.game.id}:{at.ply}")
        question = joined("The colours are reversed." * at.game.reversed, exercise.question)
        return replace(exercise, question=question, source=source)


def _is_open(score: int) -> bool:
    """Whether a plan is what the position calls for."""
    return -2 * SLIGHT <= score <= CLEAR + SLIGHT


def _chances_of(theme: Theme) -> list[_Chance]:
    """The last step in each game, and the one before it. The usual colours come first."""
    chances = []
    for made in sorted(theme.made, key=lambda each: each.game.reversed):
        steps = [QuietMove(made.game, ply) for ply in made.journey[-2:]]
        hops = [Hop.of(step.board, step.move) for step in steps]
        aim = "" if theme.is_break else aim_of(theme, made.board)
        chances.append(_Chance(theme.name, made, hops[-1:], aim))
        if steps[1:] and theme.hops_on(steps[0].board, made.game.reversed) == tuple(hops):
            chances.append(_Chance(theme.name, steps[0], hops, aim))
    return chances


def _before(made: QuietMove, must_break: bool) -> Iterator[tuple[QuietMove, QuietMove, chess.Move]]:
    """The positions shortly before a step in which it could have been made at once."""
    hop = Hop.of(made.board, made.move)
    for ply in range(made.ply - 2, max(made.ply - EARLIER, made.game.plies.start) - 1, -2):
        at = QuietMove(made.game, ply)
        move = hop.legal_on(at.board)
        if move and not at.board.is_capture(move) and (is_break(at.board, move) or not must_break):
            yield made, at, move
