"""Chooses a move in a game, under a clock, and says why.

The constraint, the guard and the reasons are those of `advise`. What a game adds is time: the
full-width search needs no candidates, so it starts at once and the cases are retrieved beside it.
If they come too late, the search plays alone.

The guard is kept in one of two ways. Where a depth is set, there is time over, and the candidates
are weighed after the search as in `advise`. Where time sets the depth, a second search would cost
a ply or two. So the running search is steered: each candidate gets the margin as a bonus.
"""

import math
import random
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import chess

from tabiya.advisor.advice import Move, Plan
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.guard import Decision, Searcher, weigh
from tabiya.advisor.player import reasons
from tabiya.advisor.player.allowance import Allowance
from tabiya.advisor.player.errand import Errand
from tabiya.advisor.player.intentions import Intention
from tabiya.advisor.player.levels import FULL_STRENGTH, Level
from tabiya.advisor.player.swindles import best_swindle, is_lost, looks_lost
from tabiya.advisor.principles.certainty import is_beyond_tables
from tabiya.casebase.errors import TabiyaError
from tabiya.casebase.indexer import phase_of
from tabiya.engine import Analysis, Limits, Line, exchange_gain

#: With fewer seconds than these for a move, it does without principles, cases and plans.
LEAST_FOR_PRINCIPLES, LEAST_FOR_CASES, LEAST_FOR_PLANS = 0.01, 0.05, 0.3

#: Each move that goes without the advisor shrinks the memory of its last delay to this share.
_FORGIVEN = 0.6

#: Games vary because a candidate that is drawn by lot is played if it is within these centipawns
#: of the best. At full strength that is only done in the first so many plies.
VARIETY = 20
VARIED_PLIES = 10

#: Shares of a move's allowance. The full-width search has this much if candidates are weighed
#: after it, and less in a lost position. With time to spare, a steered one begins with a glance at
#: whether the game is lost, and leaves a little for finding out what is wrong with the candidates.
_SEARCHED, _SEARCHED_WHEN_LOST = 0.75, 0.4
_GLANCED, _STEERED = 0.03, 0.95
#: By these the later stages are over.
_FAVOURITE_TRIED, _CASES_IN, _DECIDED = 0.9, 0.97, 0.99

_GLANCE_DEPTH = 8

_ONE_OF_EACH_PHASE = (
    chess.STARTING_FEN,
    "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 15",
    "8/5pk1/6p1/8/8/6P1/r4PK1/1R6 w - - 0 40",
)


@dataclass(frozen=True)
class Turn:
    move: Move
    decision: Decision
    #: What is left of the plan after this move. Hand it back at this side's next turn.
    intention: Intention | None = None
    #: The structure, the plan and the nearest precedent, in words.
    remarks: tuple[str, ...] = ()


@dataclass
class Player:
    """Use it from one thread at a time, and leave it the advisor whose `consult` it is given."""

    consult: Callable[[chess.Board], Consultation]
    level: Level = FULL_STRENGTH
    seed: int = 0
    #: Whatever the limits, it plays as if there were no time for plans.
    is_hurried: bool = False
    _errand: Errand[Consultation] | None = None

    def choose(
        self,
        engine: Searcher,
        board: chess.Board,
        limits: Limits,
        intention: Intention | None = None,
        stop: threading.Event | None = None,
    ) -> Turn:
        """There must be a legal move. Once `stop` is set, no further search is begun."""
        depth = min(filter(None, (limits.depth, self.level.depth)), default=None)
        allowance = Allowance(engine, replace(limits, depth=depth))
        return _Deliberation(self, allowance, board, stop or threading.Event()).turn(intention)

    def warm_up(self) -> None:
        """Loads all that a game will need, before any clock runs. Raises what `consult` does."""
        for fen in _ONE_OF_EACH_PHASE:
            consultation = self.consult(chess.Board(fen))
            _ = consultation.candidates, consultation.plans

    def remarks(self, board: chess.Board, seconds: float, stop: threading.Event) -> tuple[str, ...]:
        """Those of a `Turn`, for when the choice is left to the search; or none, if too late."""
        errand = self.send_for(board, seconds, with_plans=True)
        with suppress(TabiyaError):
            if consultation := errand and errand.result(seconds, stop):
                offered = _offered(consultation, consultation.plans.of(board.turn))
                return reasons.remarks(consultation, next(iter(offered), None))
        return ()

    def send_for(
        self, board: chess.Board, seconds: float, with_plans: bool
    ) -> Errand[Consultation] | None:
        """None if the answer could not be expected within the seconds."""
        last, is_retrieval = self._errand, phase_of(board) == "middlegame"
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
            _ = consultation.candidates, with_plans and consultation.plans
            return consultation

        self._errand = Errand(work)
        return self._errand


class _Deliberation:
    """The stages of one move."""

    #: The deepest full-width search so far.
    _full: Analysis

    def __init__(
        self, player: Player, allowance: Allowance, board: chess.Board, stop: threading.Event
    ) -> None:
        self._player, self._allowance, self._board, self._stop = player, allowance, board, stop
        self._is_middlegame = phase_of(board) == "middlegame"
        self._is_leisurely = not player.is_hurried and allowance.seconds >= LEAST_FOR_PLANS
        self._has_plans = self._is_leisurely and self._is_middlegame
        self._bonuses: dict[chess.Move, int] = {}
        self._allowed: Sequence[chess.Move] | None = None
        self._excuse = reasons.NO_TIME

    def turn(self, kept: Intention | None) -> Turn:
        board, allowance = self._board, self._allowance
        if kept and not (self._is_middlegame and kept.is_possible(board)):
            kept = None
        errand = self._player.send_for(board, allowance.seconds, self._has_plans)
        if errand is None or not self._heed_tables(errand):
            self._full = allowance.first_search(board, _DECIDED, None)
            return self._alone(kept)

        self._full = self._searched(errand, kept)
        consultation = self._await(errand, _CASES_IN)
        if consultation is None or self._stop.is_set():
            return self._alone(kept)
        return self._swindle(consultation) or self._advised(consultation, kept)

    def _heed_tables(self, errand: Errand[Consultation]) -> bool:
        """A table may rule out moves before any is searched. False if its word comes too late."""
        if is_beyond_tables(self._board):
            return True
        consultation = self._await(errand, _SEARCHED)
        self._allowed = consultation.allowed if consultation else None
        return consultation is not None

    def _searched(self, errand: Errand[Consultation], kept: Intention | None) -> Analysis:
        board, allowance = self._board, self._allowance
        if self._seems_lost():
            return allowance.first_search(board, _SEARCHED_WHEN_LOST, self._allowed)
        if allowance.limits.depth:
            return allowance.first_search(board, _SEARCHED, self._allowed)

        def bonuses() -> dict[chess.Move, int] | None:
            # Where no clock runs it waits for them, so that a seed repeats a game.
            if not errand.is_done and math.isfinite(allowance.seconds):
                return None
            if consultation := self._await(errand, _CASES_IN):
                self._bonuses = self._bonuses_from(consultation, kept)
            return self._bonuses

        share = _STEERED if self._is_leisurely else _DECIDED
        return allowance.first_search(board, share, self._allowed, bonuses)

    def _seems_lost(self) -> bool:
        board, allowance = self._board, self._allowance
        if looks_lost(board):
            return True
        if allowance.limits.depth or not self._is_leisurely:
            return False
        glance = replace(allowance.until(_GLANCED), depth=_GLANCE_DEPTH)
        return is_lost(allowance.search(board, glance, root_moves=self._allowed).lines[0])

    def _bonuses_from(
        self, consultation: Consultation, kept: Intention | None
    ) -> dict[chess.Move, int]:
        margin = self._player.level.margin
        bonuses = dict.fromkeys(consultation.candidates, margin)
        wanted = kept or next(iter(_offered(consultation, self._plans(consultation))), None)
        for move, own_margin in self._favourites(consultation, wanted):
            bonuses[move] = max(own_margin, 2 * margin)  # So that it leads the other candidates.
        return bonuses

    def _plans(self, consultation: Consultation) -> tuple[Plan, ...]:
        return consultation.plans.of(self._board.turn) if self._has_plans else ()

    def _await(self, errand: Errand[Consultation], share: float) -> Consultation | None:
        try:
            return errand.result(self._allowance.seconds_until(share), self._stop)
        except TabiyaError as error:
            self._excuse = reasons.no_advisor(error)
            return None

    def _alone(self, kept: Intention | None) -> Turn:
        decision = self._deciding_on(self._full.lines[0])
        move = reasons.unadvised(self._board, decision, self._excuse)
        return Turn(move, decision, kept and kept.after(self._board, decision.line.moves[0]))

    def _swindle(self, consultation: Consultation) -> Turn | None:
        if not is_lost(self._full.lines[0]):
            return None
        swindle = best_swindle(self._allowance.rest(), self._board, self._full, self._allowed)
        if swindle is None or self._stop.is_set():
            return None
        decision = self._deciding_on(swindle.line)
        move = reasons.swindling(self._board, decision, swindle)
        return Turn(move, decision, None, reasons.remarks(consultation, None))

    def _advised(self, consultation: Consultation, kept: Intention | None) -> Turn:
        board = self._board
        plans = self._plans(consultation)
        offered = _offered(consultation, plans)
        wanted = kept or next(iter(offered), None)
        margin = self._player.level.margin
        if self._full.counts_bonuses:
            decision: Decision | None = self._steered(consultation)
        else:
            sound = (self._favoured(*each) for each in self._favourites(consultation, wanted))
            decision = next(filter(None, sound), None) or self._weighed(
                consultation.candidates, margin, _DECIDED
            )
        if decision is None:
            self._excuse = reasons.NO_TRIAL
            return replace(self._alone(kept), remarks=reasons.remarks(consultation, wanted))

        played = decision.line.moves[0]
        if kept and kept.step_made_by(board, played) is not None:
            move = reasons.going_on(board, decision, kept)
        elif (
            consultation.candidates
            and played not in consultation.candidates
            and not decision.overruled
        ):
            move = reasons.overruling(consultation, decision, margin)
        else:
            move = reasons.advised(consultation, plans, decision)
        # A plan is taken up by making its first move.
        held = kept or next((each for each in offered if each.next_move(board) == played), None)
        remarks = reasons.remarks(consultation, held or wanted)
        return Turn(move, decision, held and held.after(board, played), remarks)

    def _steered(self, consultation: Consultation) -> Decision:
        """The search has decided. If it overruled the candidates, a short one may show why."""
        allowance, full, margin = self._allowance, self._full, self._player.level.margin
        best = full.lines[0]
        leeway = self._bonuses.get(best.moves[0], 0)
        if not leeway and self._is_leisurely and self._may_search(_DECIDED):
            limits = allowance.until(_DECIDED)
            weighed = weigh(allowance, self._board, full, consultation.candidates, margin, limits)
            if weighed.overruled:
                return weighed
        return Decision(best, full.depth, best, leeway=leeway)

    def _favourites(
        self, consultation: Consultation, wanted: Intention | None
    ) -> Iterator[tuple[chess.Move, int]]:
        """The moves that go before the other candidates, each with its margin."""
        board, level, candidates = self._board, self._player.level, consultation.candidates
        if wanted and (move := wanted.next_move(board)):
            yield move, level.margin
        is_varied = board.ply() < VARIED_PLIES or level != FULL_STRENGTH
        if candidates and is_varied and consultation.index.phase != "endgame":
            lot = random.Random(f"{self._player.seed} {board.fen()}")
            chances = consultation.guidance.chances if consultation.guidance else {}
            weights = [chances.get(move, 1 / rank) for rank, move in enumerate(candidates, 1)]
            yield lot.choices(candidates, weights)[0], VARIETY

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
        allowance, full = self._allowance, self._full
        decision = weigh(allowance, self._board, full, moves, margin, allowance.until(share))
        is_fair = decision.depth >= full.depth - shortfall and not self._stop.is_set()
        return decision if is_fair else None

    def _deciding_on(self, line: Line) -> Decision:
        return Decision(line, self._full.depth, self._full.lines[0])

    def _may_search(self, share: float) -> bool:
        return self._allowance.has_left(share) and not self._stop.is_set()


def _offered(consultation: Consultation, plans: Sequence[Plan]) -> list[Intention]:
    """The plans that one of the candidates begins, best first."""
    board = consultation.board
    possible = filter(None, (Intention.of(board, plan) for plan in plans))
    return [each for each in possible if each.next_move(board) in consultation.candidates]
