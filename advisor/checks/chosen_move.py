"""The move of an answer: the search's, unless another is about as good and has more to teach."""

from collections.abc import Callable, Sequence

import chess

from tabiya.advisor.advice import Plan
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.diagnosis.purposes import plain_purposes
from tabiya.advisor.features.gains import gain_of
from tabiya.advisor.features.merits.merit import WORTHWHILE, Merit
from tabiya.advisor.planning.drafts import Draft, service
from tabiya.advisor.search.analyst import Analyst
from tabiya.advisor.search.guard import Decision
from tabiya.engine import Line
from tabiya.engine.consequences import loot

#: The share of the time for choosing the move: in a calm position, where plans take the rest;
#: and where men hang or there are no plans.
MOVE_SHARE, LONE_MOVE_SHARE = 0.55, 0.9
#: A move that may take its place gets this share.
RIVAL_SHARE = 0.1
#: The move that begins the first plan is played if it is no more centipawns behind than searches
#: differ by from one depth to the next, plus so many if the plan is certain. A coach's plan, or
#: the structure's own, has the whole margin.
PLAN_BONUS, CHANCE_BONUS = 10, 40
#: In an opening, the commonest move of at least so many games has this bonus in its place.
THEORY_GAMES, THEORY_BONUS = 5, 30
#: A move whose purposes weigh less than this has no point that a player could learn from.
POINTED = 32
#: One that has is played in its place if it is within so many centipawns, and this share of
#: either side's lead.
POINT_BONUS, LEAD_BONUS = 18, 0.08


def decide(analyst: Analyst, consultation: Consultation, margin: int) -> Decision:
    board = consultation.board
    is_calm = not board.is_check() and not any(loot(board, colour).most for colour in chess.COLORS)
    share = MOVE_SHARE if consultation.applies and is_calm else LONE_MOVE_SHARE
    return analyst.decide(board, consultation.candidates, margin, share, consultation.allowed)


class ChosenMove:
    """No move is favoured by more than the `margin`, and none that is not a candidate."""

    def __init__(self, analyst: Analyst, consultation: Consultation, margin: int) -> None:
        self._analyst, self._consultation, self._margin = analyst, consultation, margin
        self.decision = decide(analyst, consultation, margin)
        self._theory = [
            each.move
            for each in (consultation.played[:1] if consultation.index.phase == "opening" else ())
            if each.games >= THEORY_GAMES
        ]
        self.decision = self._reconsidered(self._theory, THEORY_BONUS)

    @property
    def line(self) -> Line:
        return self.decision.line

    def prefer_a_point(self, purposes_of: Callable[[Line], Sequence[Merit]]) -> None:
        """In a middlegame. Elsewhere the principles explain a move that has none."""
        consultation, score = self._consultation, self.line.score
        if consultation.guidance or consultation.coached_moves or score.mate is not None:
            return
        if _weight(purposes_of(self.line)) >= POINTED:
            return
        board = consultation.board
        pointed = [
            move
            for move in consultation.candidates
            if move != self.line.moves[0] and _weight(plain_purposes(board, move)) >= WORTHWHILE
        ]
        other = self._reconsidered(pointed, POINT_BONUS + LEAD_BONUS * abs(score.centipawns))
        if _weight(purposes_of(other.line)) >= POINTED:
            self.decision = other

    def favour(
        self, proposals: Sequence[Draft], purposes_of: Callable[[Line], Sequence[Merit]]
    ) -> None:
        """The move that begins the first plan; or, in place of a move with no point, that of the
        next great one. Only a coach's goes before an opening's theory."""
        move = self.line.moves[0]
        likely = [
            e for e in proposals if e.odds >= 1 and (e.plan.curated or move not in self._theory)
        ]
        for draft in likely[:1] + [each for each in likely[1:] if each.is_weighty][:1]:
            if self.line.moves[0] != move or service(draft.plan.route, move):
                return
            if draft is not likely[0] and _weight(purposes_of(self.line)) >= POINTED:
                return
            is_due = draft.plan.curated or draft.is_strategic
            bonus = self._margin if is_due else PLAN_BONUS + CHANCE_BONUS * draft.plan.chance
            self.decision = self._reconsidered([chess.Move.from_uci(draft.plan.route[0])], bonus)

    def prepare(self, plan: Plan, purposes_of: Callable[[Line], Sequence[Merit]]) -> bool:
        """The one move that a plan waits for is played in place of a move with no point. Says
        whether it is."""
        move, first = self.line.moves[0], plan.verdict.preparation if plan.verdict else ()
        is_waiting = len(first) == 1 and not service(plan.route, move)
        if is_waiting and _weight(purposes_of(self.line)) < POINTED:
            needed = self._consultation.board.parse_san(first[0])
            self.decision = self._reconsidered([needed], PLAN_BONUS + CHANCE_BONUS * plan.chance)
        return self.line.moves[0] != move

    def _reconsidered(self, moves: Sequence[chess.Move], bonus: float) -> Decision:
        board, candidates = self._consultation.board, self._consultation.candidates
        if not (moves := [move for move in moves if move in candidates]):
            return self.decision
        margin = min(round(bonus), self._margin)
        other = self._analyst.reconsider(board, self.decision, moves, margin, RIVAL_SHARE)
        # Nobody is asked to give up material, unless by theory or a coach.
        kept = min(gain_of(board, self.line.moves, board).pawns, 0)
        is_gambit = gain_of(board, other.line.moves, board).pawns < kept
        is_known = other.line.moves[0] in (*self._theory, *self._consultation.coached_moves)
        return self.decision if is_gambit and not is_known else other


def _weight(merits: Sequence[Merit]) -> int:
    return merits[0].weight if merits else 0
