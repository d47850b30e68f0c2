"""From a game to its review: a quick pass over every move, then `advise` where it matters."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import chess

from tabiya.advisor.advice import side_named
from tabiya.advisor.advisor import HASH_MB, Advisor
from tabiya.advisor.principles.tablebases import open_tables
from tabiya.advisor.review.chapters import chapters_of, opening_name, up_to_the_decision
from tabiya.advisor.review.clocks import GameClocks
from tabiya.advisor.review.first_pass import Turn, positions_of, turns_of
from tabiya.advisor.review.good_moves import good_moves_in
from tabiya.advisor.review.model_games import is_the_game
from tabiya.advisor.review.moments import (
    inaccuracies_in,
    lapses_in,
    mistakes_in,
    swings_in,
    with_the_turning_point,
)
from tabiya.advisor.review.plans_offered import PlansByPly, PlansOffered, plans_offered
from tabiya.advisor.review.result import Moment, Review, Worth
from tabiya.advisor.review.scores import DECIDED
from tabiya.advisor.review.second_look import SecondLook
from tabiya.advisor.review.stretches import Stretch, stretches_of
from tabiya.advisor.review.summary import summary_of
from tabiya.advisor.search.analyst import Analyst
from tabiya.advisor.settings import Settings
from tabiya.casebase.game import Game
from tabiya.casebase.openings import opening_of_game
from tabiya.common.errors import InputError
from tabiya.engine import Engine

#: The longest tournament game had 538.
MAX_PLIES = 1000

#: A review reports this much progress in all: for the searches, for the cases, and for the rest.
_SEARCHES, _CASES, _REST = 35, 15, 50
WORK = _SEARCHES + _CASES + _REST

Advance = Callable[[int], None]


@dataclass(frozen=True)
class Study:
    """A review, with the working that a player's report goes on from."""

    game: Game
    review: Review
    turns: Sequence[Turn]
    plans_by_ply: PlansByPly


class Reviewer:
    def __init__(self, advisor: Advisor, settings: Settings) -> None:
        self.advisor, self.settings = advisor, settings
        self.engine = Engine(hash_mb=HASH_MB)
        self.tables = open_tables(settings.syzygy)
        #: The user's own. Asking for them opens the case base, which a first use has to build.
        self.structures = advisor.consult(chess.Board(), settings).structures

    def study(
        self,
        game: Game,
        colours: Collection[chess.Color] = chess.COLORS,
        advance: Advance = lambda amount: None,
    ) -> Study:
        """Judges the moves of those colours. Raises `InputError` for a game that cannot be."""
        boards = playable_positions(game)
        analyst = Analyst(self.engine, self.settings.time)
        turns = turns_of(boards, analyst, self.tables, _ticks(advance, _SEARCHES, len(boards)))
        stretches = up_to_the_decision(stretches_of(boards, self.structures), turns)
        plans_by_ply = self._plans_by_ply(turns, stretches, colours, advance)
        look = self.second_look(turns)
        mistakes = mistakes_in(look, colours)
        advance(_REST // 2)
        moments = [*mistakes, *lapses_in(look, plans_by_ply, analyst, mistakes)]
        moments += inaccuracies_in(look, colours, moments)
        opening = opening_of_game(game)
        name = opening_name(opening, game.tags)
        plies = [moment.plies[0] for moment in mistakes]
        chapters = chapters_of(stretches, look, plans_by_ply, self.structures, name, plies)
        moments = with_the_turning_point(look, colours, moments)
        good_moves = good_moves_in(turns, colours, analyst)
        advance(_REST - _REST // 2)
        scores, clocks = look.scores(), GameClocks.of(game)
        moments = sorted((_scored(m, scores, clocks) for m in moments), key=lambda m: m.plies)
        faulted = {ply for moment in moments for ply in moment.plies}
        notices = []
        if any(is_the_game(game, turns) for game in look.precedents()):
            notices.append("This game is in the case base, so it is among its own similar games.")
        swings = swings_in(turns, scores, moments)
        review = Review(
            white=game.white,
            black=game.black,
            result=game.result,
            summary=summary_of(game, turns, scores, stretches, moments, colours),
            notices=tuple(notices),
            fen=boards[0].fen(),
            moves=tuple(turn.san for turn in turns),
            scores=tuple(scores),
            chapters=tuple(chapters),
            moments=tuple(moments),
            swings=tuple(ply for ply in swings if turns[ply].colour in colours),
            opening=opening,
            good_moves=tuple(
                _scored(each, scores, clocks) for each in good_moves if each.plies[0] not in faulted
            ),
            player=side_named(*colours) if len(colours) == 1 else None,
        )
        return Study(game, review, turns, plans_by_ply)

    def second_look(self, turns: Sequence[Turn]) -> SecondLook:
        return SecondLook(self.advisor, self.engine, self.settings, turns)

    def _plans_by_ply(
        self,
        turns: Sequence[Turn],
        stretches: Sequence[Stretch],
        colours: Collection[chess.Color],
        advance: Advance,
    ) -> dict[int, PlansOffered]:
        """The cases are not asked in the middle of an exchange, or once the game is decided."""
        asked = [
            turn
            for stretch in stretches
            if stretch.phase == "middlegame"
            for turn in turns[stretch.start : stretch.end]
            if turn.colour in colours
            and abs(turn.best.score.centipawns) < DECIDED
            and not turn.board.is_check()
            and not all(map(turn.board.is_capture, (turn.move, turn.best.moves[0])))
        ]
        plans_by_ply, tick = {}, _ticks(advance, _CASES, len(asked))
        for turn in asked:
            plans_by_ply[turn.ply] = plans_offered(self.advisor.consult(turn.board, self.settings))
            tick()
        return plans_by_ply


def playable_positions(game: Game) -> list[chess.Board]:
    """Up to where the rules end the game, if moves were made beyond that. Raises `InputError`."""
    if game.plies > MAX_PLIES:
        raise InputError(f"the game is over {MAX_PLIES // 2} moves long")
    boards = positions_of(game.board(game.plies))
    end = next((ply for ply, board in enumerate(boards) if board.is_game_over()), len(boards))
    if not end:
        raise InputError("the game is drawn in its first position")
    return boards[: end + 1]


def _scored(moment: Moment, scores: Sequence[Worth], clocks: GameClocks) -> Moment:
    """A position has one score throughout a review. The clock is named if it explains a mistake."""
    first, last = moment.plies[0], moment.plies[-1]
    is_mistake = first == last and moment.kind != "good move"
    remark = clocks.remark_on(first, moment.side == "white") if is_mistake else ""
    return replace(
        moment,
        before=scores[first],
        after=scores[last + 1],
        text=f"{moment.text} {remark}".strip(),
        clock=clocks.left.get(last),
    )


def _ticks(advance: Advance, amount: int, steps: int) -> Callable[[], None]:
    """Shares an amount of progress out among so many calls."""
    if not steps:
        advance(amount)
    parts = (amount * (step + 1) // steps - amount * step // steps for step in range(steps))
    return lambda: advance(next(parts))
