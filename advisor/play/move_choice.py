"""The stages of one move: search, hear the advisor, and keep the guard.

The guard is kept in one of two ways. Where a depth is set, there is time over, and the candidates
are weighed after the search as in `advise`. Where time sets the depth, a second search would cost
a ply or two. So the running search is steered: each candidate gets the margin as a bonus.
"""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

import chess

from tabiya.advisor.advice import Move, Plan
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.planning.drafts import service
from tabiya.advisor.play import reasons
from tabiya.advisor.play.background import BackgroundJob
from tabiya.advisor.play.favourites import as_bonuses, favourites, offered
from tabiya.advisor.play.intentions import Intention
from tabiya.advisor.play.levels import Level
from tabiya.advisor.play.swindles import best_swindle, is_lost, looks_lost
from tabiya.advisor.play.time_budget import TimeBudget
from tabiya.advisor.principles.certainty import is_beyond_tables
from tabiya.advisor.search.guard import Decision, weigh
from tabiya.casebase.index.features import phase_of
from tabiya.common.errors import TabiyaError
from tabiya.engine import Analysis, Line, exchange_gain

#: Shares of a move's budget. The full-width search has this much if candidates are weighed
#: after it, and less in a lost position.
_SEARCHED, _SEARCHED_WHEN_LOST = 0.75, 0.4
#: At leisure, a steered search follows a glance at whether the game is lost, and leaves a little
#: for finding out what is wrong with the candidates.
_GLANCED, _STEERED = 0.03, 0.95
#: By these the later stages are over.
_FAVOURITE_TRIED, _CASES_IN, _DECIDED = 0.9, 0.97, 0.99

_GLANCE_DEPTH = 8


@dataclass(frozen=True)
class Choice:
    move: Move
    decision: Decision
    #: What is left of the plan after this move. Hand it back at this side's next turn.
    intention: Intention | None = None
    #: The structure, the plan and the nearest precedent, in words.
    remarks: tuple[str, ...] = ()


class MoveChooser:
    """Good for one `turn`. Only at leisure does it follow plans."""

    #: The deepest full-width search so far.
    _full: Analysis

    def __init__(
        self,
        board: chess.Board,
        budget: TimeBudget,
        level: Level,
        seed: int,
        is_leisurely: bool,
        stop: threading.Event,
    ) -> None:
        self._board, self._budget, self._level, self._seed = board, budget, level, seed
        self._is_leisurely, self._stop = is_leisurely, stop
        self._is_middlegame = phase_of(board) == "middlegame"
        self.has_plans = is_leisurely and self._is_middlegame
        self._bonuses: dict[chess.Move, int] = {}
        self._allowed: Sequence[chess.Move] | None = None
        self._excuse = reasons.NO_TIME

    def turn(self, job: BackgroundJob[Consultation] | None, kept: Intention | None) -> Choice:
        if kept and not (self._is_middlegame and kept.is_possible(self._board)):
            kept = None
        if job is None or not self._heed_tables(job):
            self._full = self._budget.first_search(self._board, _DECIDED, None)
            return self._alone(kept)

        self._full = self._searched(job, kept)
        consultation = self._await(job, _CASES_IN)
        if consultation is None or self._stop.is_set():
            return self._alone(kept)
        return self._swindle(consultation) or self._advised(consultation, kept)

    def _heed_tables(self, job: BackgroundJob[Consultation]) -> bool:
        """A table may rule out moves before any is searched. False if its word comes too late."""
        if is_beyond_tables(self._board):
            return True
        consultation = self._await(job, _SEARCHED)
        self._allowed = consultation.allowed if consultation else None
        return consultation is not None

    def _searched(self, job: BackgroundJob[Consultation], kept: Intention | None) -> Analysis:
        board, budget = self._board, self._budget
        if self._seems_lost():
            return budget.first_search(board, _SEARCHED_WHEN_LOST, self._allowed)
        if budget.limits.depth:
            return budget.first_search(board, _SEARCHED, self._allowed)

        def bonuses() -> dict[chess.Move, int] | None:
            # Where no clock runs it waits for them, so that a seed repeats a game.
            if not job.is_done and math.isfinite(budget.seconds):
                return None
            if consultation := self._await(job, _CASES_IN):
                wanted = self._wanted(consultation, kept)
                self._bonuses = as_bonuses(consultation, wanted, self._level, self._seed)
            return self._bonuses

        share = _STEERED if self._is_leisurely else _DECIDED
        return budget.first_search(board, share, self._allowed, bonuses)

    def _seems_lost(self) -> bool:
        board, budget = self._board, self._budget
        if looks_lost(board):
            return True
        if budget.limits.depth or not self._is_leisurely:
            return False
        glance = replace(budget.until(_GLANCED), depth=_GLANCE_DEPTH)
        return is_lost(budget.search(board, glance, root_moves=self._allowed).lines[0])

    def _plans(self, consultation: Consultation) -> tuple[Plan, ...]:
        return consultation.plans.of(self._board.turn) if self.has_plans else ()

    def _wanted(self, consultation: Consultation, kept: Intention | None) -> Intention | None:
        return kept or next(iter(offered(consultation, self._plans(consultation))), None)

    def _await(self, job: BackgroundJob[Consultation], share: float) -> Consultation | None:
        try:
            return job.result(self._budget.seconds_until(share), self._stop)
        except TabiyaError as error:
            self._excuse = reasons.no_advisor(error)
            return None

    def _alone(self, kept: Intention | None) -> Choice:
        decision = self._deciding_on(self._full.lines[0])
        move = reasons.unadvised(self._board, decision, self._excuse)
        return Choice(move, decision, kept and kept.after(self._board, decision.line.moves[0]))

    def _swindle(self, consultation: Consultation) -> Choice | None:
        if not is_lost(self._full.lines[0]):
            return None
        swindle = best_swindle(self._budget.rest(), self._board, self._full, self._allowed)
        if swindle is None or self._stop.is_set():
            return None
        decision = self._deciding_on(swindle.line)
        move = reasons.swindling(self._board, decision, swindle)
        return Choice(move, decision, None, reasons.remarks(consultation, None))

    def _advised(self, consultation: Consultation, kept: Intention | None) -> Choice:
        board, plans = self._board, self._plans(consultation)
        wanted = self._wanted(consultation, kept)
        if (decision := self._guarded(consultation, wanted)) is None:
            self._excuse = reasons.NO_TRIAL
            return replace(self._alone(kept), remarks=reasons.remarks(consultation, wanted))

        played = decision.line.moves[0]
        if kept and service(kept.route, played):
            move = reasons.going_on(board, decision, kept)
        else:
            move = reasons.advised(consultation, plans, decision, self._level.margin)
        # A plan is taken up by making its first move.
        begun = (each for each in offered(consultation, plans) if each.next_move(board) == played)
        held = kept or next(begun, None)
        remarks = reasons.remarks(consultation, held or wanted)
        return Choice(move, decision, held and held.after(board, played), remarks)

    def _guarded(self, consultation: Consultation, wanted: Intention | None) -> Decision | None:
        """None if the candidates had no fair trial."""
        if self._full.counts_bonuses or self._full.lines[0].moves[0] in self._bonuses:
            return self._steered(consultation)
        for move, margin in favourites(consultation, wanted, self._level, self._seed):
            if decision := self._favoured(move, margin):
                return decision
        return self._weighed(consultation.candidates, self._level.margin, _DECIDED)

    def _steered(self, consultation: Consultation) -> Decision:
        """The search has decided. If it overruled the candidates, a short one may show why."""
        budget, full, margin = self._budget, self._full, self._level.margin
        best = full.lines[0]
        is_advised = bool(self._bonuses.get(best.moves[0]))
        if not is_advised and self._is_leisurely and self._may_search(_DECIDED):
            limits = budget.until(_DECIDED)
            weighed = weigh(budget, self._board, full, consultation.candidates, margin, limits)
            if weighed.overruled:
                return weighed
        return self._deciding_on(best)

    def _favoured(self, move: chess.Move, margin: int) -> Decision | None:
        """None unless the move is within the margin of the best."""
        best = self._full.lines[0]
        if move == best.moves[0]:
            return self._deciding_on(best)
        # Material that is there for the taking comes first. A short search thinks it can wait.
        is_sharp = best.score.mate is not None or exchange_gain(self._board, best.moves[0]) > margin
        if is_sharp or not self._may_search(_FAVOURITE_TRIED):
            return None
        decision = self._weighed([move], margin, _FAVOURITE_TRIED, shortfall=1)
        return None if decision is None or decision.overruled else decision

    def _weighed(
        self, moves: Sequence[chess.Move], margin: int, share: float, shortfall: int = 0
    ) -> Decision | None:
        """None if the moves had no fair trial. One that falls short of the full search's depth
        may pass the very move that the last ply refuted, so only a favourite is allowed that."""
        budget, full = self._budget, self._full
        decision = weigh(budget, self._board, full, moves, margin, budget.until(share))
        is_fair = decision.depth >= full.depth - shortfall and not self._stop.is_set()
        return decision if is_fair else None

    def _deciding_on(self, line: Line) -> Decision:
        return Decision(line, self._full.depth, self._full.lines[0])

    def _may_search(self, share: float) -> bool:
        return self._budget.has_left(share) and not self._stop.is_set()
