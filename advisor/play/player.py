"""Chooses a move in a game, under a clock, and says why.

The constraint, the guard and the reasons are those of `advise`. What a game adds is time: the
full-width search needs no candidates, so it starts at once and the cases are retrieved beside it.
If they come too late, the search plays alone.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import chess

from tabiya.advisor.consultation import Consultation
from tabiya.advisor.play import reasons
from tabiya.advisor.play.background import BackgroundJob
from tabiya.advisor.play.favourites import offered
from tabiya.advisor.play.intentions import Intention
from tabiya.advisor.play.levels import FULL_STRENGTH, Level
from tabiya.advisor.play.move_choice import Choice, MoveChooser
from tabiya.advisor.play.time_budget import TimeBudget
from tabiya.advisor.search.guard import Searcher
from tabiya.casebase.index.features import phase_of
from tabiya.common.errors import TabiyaError
from tabiya.engine import Limits

#: With fewer seconds than these for a move, it does without principles, cases and plans.
LEAST_FOR_PRINCIPLES, LEAST_FOR_CASES, LEAST_FOR_PLANS = 0.01, 0.05, 0.3
#: With this many, playouts help to choose the plans.
LEAST_FOR_PLAYOUTS = 1

#: Each move that goes without the advisor shrinks the memory of its last delay to this share.
_FORGIVEN = 0.6

_ONE_OF_EACH_PHASE = (
    chess.STARTING_FEN,
    "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 15",
    "8/5pk1/6p1/8/8/6P1/r4PK1/1R6 w - - 0 40",
)


@dataclass
class Player:
    """Use it from one thread at a time, and leave it the advisor whose `consult` it is given."""

    consult: Callable[[chess.Board], Consultation]
    level: Level = FULL_STRENGTH
    seed: int = 0
    #: Whatever the limits, it plays as if there were no time for plans.
    is_hurried: bool = False
    _job: BackgroundJob[Consultation] | None = None

    def choose(
        self,
        engine: Searcher,
        board: chess.Board,
        limits: Limits,
        intention: Intention | None = None,
        stop: threading.Event | None = None,
    ) -> Choice:
        """There must be a legal move. Once `stop` is set, no further search is begun."""
        depth = min(filter(None, (limits.depth, self.level.depth)), default=None)
        budget = TimeBudget(engine, replace(limits, depth=depth))
        is_leisurely = not self.is_hurried and budget.seconds >= LEAST_FOR_PLANS
        thought = MoveChooser(
            board, budget, self.level, self.seed, is_leisurely, stop or threading.Event()
        )
        return thought.turn(self._send_for(board, budget.seconds, thought.has_plans), intention)

    def warm_up(self) -> None:
        """Loads all that a game will need, before any clock runs. Raises what `consult` does."""
        for fen in _ONE_OF_EACH_PHASE:
            consultation = self.consult(chess.Board(fen))
            _ = consultation.candidates, consultation.plans

    def remarks(self, board: chess.Board, seconds: float, stop: threading.Event) -> tuple[str, ...]:
        """Those of a `Choice`, for when the choice is left to the search; or none, if too late."""
        job = self._send_for(board, seconds, with_plans=True)
        with suppress(TabiyaError):
            if consultation := job and job.result(seconds, stop):
                plans = offered(consultation, consultation.plans.of(board.turn))
                return reasons.remarks(consultation, next(iter(plans), None))
        return ()

    def _send_for(
        self, board: chess.Board, seconds: float, with_plans: bool
    ) -> BackgroundJob[Consultation] | None:
        """None if the answer could not be expected within the seconds."""
        last, is_retrieval = self._job, phase_of(board) == "middlegame"
        least = LEAST_FOR_CASES if is_retrieval else LEAST_FOR_PRINCIPLES
        if seconds < least or (last and not last.is_done):
            return None
        if last and last.seconds > seconds:
            # The machine is slow or busy, and a late answer would only take time from the search.
            last.seconds *= _FORGIVEN
            return None
        board = board.copy()

        def work() -> Consultation:
            consultation = self.consult(board)
            if with_plans and seconds >= LEAST_FOR_PLAYOUTS:
                consultation.play_out(1)
            _ = consultation.candidates, with_plans and consultation.plans
            return consultation

        self._job = BackgroundJob(work)
        return self._job
