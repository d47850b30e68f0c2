"""Chooses the games that really show a plan. `structures show` and lessons share this choice.

In a model game the winner carries the plan out with level material, from a position that is about
even, and comes out clearly better while it is still a middlegame.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import chess

from tabiya.advisor.checks.attempts import TOLERANCE
from tabiya.advisor.diagnosis.assessment import CLEAR, SLIGHT
from tabiya.advisor.lessons.aftermath import aftermath_of
from tabiya.advisor.lessons.survey import QuietMove, SurveyedGame
from tabiya.advisor.lessons.themes import Theme, in_turn, of_camp
from tabiya.advisor.search.analyst import Analyst
from tabiya.casebase.importing.speeds import speed_of
from tabiya.common.material import in_pawns, surplus
from tabiya.engine import Engine

#: Each position gets this share of a second's search, whatever the lesson's time. So every command
#: makes the same choice.
GLANCE = 0.015
SECOND_LOOK = 0.3

#: The plan must bear fruit within so many plies, and had better within so many.
RIPENING, SOON = 32, 20

#: For each game that is wanted of a plan, so many are searched.
TRIES = 25

#: In plies: a game that is longer than this is the worse for it as a model.
SHORT = 70


@dataclass(frozen=True)
class Showing:
    """A game that was chosen."""

    theme: Theme
    move: QuietMove
    #: The position in which the plan has led to a clear advantage. None if that came only later.
    fruit: int | None
    #: Whether that came soon, and move by move.
    is_direct: bool = False

    @property
    def game(self) -> SurveyedGame:
        return self.move.game


class Glances:
    """Short searches of the positions of a game."""

    def __init__(self) -> None:
        self._engine = Engine(hash_mb=1)

    def lead(self, game: SurveyedGame, ply: int, colour: chess.Color, share: float = GLANCE) -> int:
        board = game.line.boards[ply]
        line = Analyst(self._engine, 1, has_clock=False).lines(board, share)[0]
        return line.score.centipawns * (1 if board.turn == colour else -1)

    def is_unsound(self, move: QuietMove) -> bool:
        """A master's move is faulted only if a longer search agrees."""

        def cost(share: float) -> int:
            game, colour = move.game, move.board.turn
            before, after = (self.lead(game, move.ply + n, colour, share) for n in (0, 1))
            return before - after

        return all(cost(share) > TOLERANCE for share in (GLANCE, SECOND_LOOK))


def showings(
    themes: Sequence[Theme], camp: chess.Color, without: Collection[int] = ()
) -> Iterator[Showing]:
    """The best first, taking a side's plans in turn. Games in which a plan was sound, but paid only
    later, come after all others."""
    glances, given, slow = Glances(), set(without), list[Showing]()

    def fruitful(theme: Theme) -> Iterator[Showing]:
        wins = [move for move in theme.made if move.game.winner == camp]
        misses, indirect = 0, list[Showing]()
        for move in sorted(wins, key=lambda each: _promise(theme, each, themes), reverse=True):
            showing = None if move.game.id in given else _tried(theme, move, glances)
            if showing and showing.is_direct:
                misses = 0
                yield showing
                continue
            if showing:
                (slow if showing.fruit is None else indirect).append(showing)
            if (misses := misses + 1) == TRIES:
                break
        yield from indirect

    sources = [fruitful(theme) for theme in of_camp(themes, camp)]
    for showing in chain(in_turn(sources), slow):
        if showing.game.id not in given:
            given.add(showing.game.id)
            yield showing


def _promise(theme: Theme, move: QuietMove, themes: Sequence[Theme]) -> tuple[bool, bool, float]:
    """What can be told of a game with no search."""
    game = move.game
    plans = [plan for plan in themes if any(each.game is game for each in plan.made)]
    is_fought = any(plan.target.camp != move.target.camp for plan in plans)
    merit = (
        3 * bool(theme.is_break and aftermath_of(move))
        + 2 * (game.ending == len(game.line.boards))
        + is_fought
        + (len(move.journey) > 1)
        + min(len(game.plies), RIPENING) / RIPENING
        - max(len(game.line.moves) - SHORT, 0) / RIPENING
    )
    return not game.reversed, speed_of(game.game) not in ("bullet", "blitz"), merit


def _tried(theme: Theme, move: QuietMove, glances: Glances) -> Showing | None:
    """None if the plan was unsound, or the game owes its result to something else."""
    game, colour = move.game, move.board.turn
    before, lead = (glances.lead(game, move.ply + n, colour) for n in (0, 1))
    if before >= CLEAR + SLIGHT or lead < max(before - TOLERANCE, -2 * SLIGHT):
        return None
    if glances.lead(game, game.ending - 1, colour) < SLIGHT:  # It was won in the ending.
        return None
    for ply in range(move.ply + 3, min(move.ply + RIPENING, game.ending), 2):
        earlier, lead = lead, glances.lead(game, ply, colour)
        if lead <= -CLEAR or _is_short_of_material(game, ply, colour, lead):
            return None
        if lead >= CLEAR + SLIGHT // 2:
            # A combination may crown a good position. Out of an even one, it is a blunder's fruit.
            is_sudden = lead - earlier >= 2 * CLEAR or _wins_a_piece(game, ply, colour)
            is_direct = not is_sudden and ply - move.ply <= SOON
            return None if is_sudden and earlier < SLIGHT else Showing(theme, move, ply, is_direct)
    return Showing(theme, move, None)


def _wins_a_piece(game: SurveyedGame, ply: int, colour: chess.Color) -> bool:
    """Or the exchange, within the next moves."""
    boards = game.line.boards[ply + 4 : ply + 7] or game.line.boards[-1:]
    return all(in_pawns(surplus(board, colour)) >= 2 for board in boards)


def _is_short_of_material(game: SurveyedGame, ply: int, colour: chess.Color, lead: int) -> bool:
    """A pawn down for three moves, and with nothing to show for it."""
    boards = game.line.boards[ply : ply + 6]
    return lead < SLIGHT and all(in_pawns(surplus(board, colour)) < 0 for board in boards)
