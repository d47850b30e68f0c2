"""Has the engine check what the cases say: the move, the threats, each plan, and an idea."""

from collections.abc import Sequence
from dataclasses import replace

import chess

from tabiya.advisor.advice import Advice, Plans, Verdict
from tabiya.advisor.checks.choice import searched_move
from tabiya.advisor.checks.examiner import Examiner
from tabiya.advisor.checks.outposts import settled
from tabiya.advisor.checks.priority import race, tactic_in
from tabiya.advisor.checks.rollouts import Forecast
from tabiya.advisor.checks.threats import threats_on
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.planning.mined import Draft
from tabiya.advisor.search.analyst import Analyst
from tabiya.advisor.search.guard import Decision
from tabiya.common.hops import Hop

#: The share of the time for choosing the move: with plans to judge as well, and with none.
MOVE_SHARE, LONE_MOVE_SHARE = 0.5, 0.9

#: The move that begins the first plan gets this share of the time. It is played if it is no more
#: centipawns behind than searches differ by from one depth to the next, plus so many if every
#: precedent had the plan. A curated plan's move has the whole margin.
PLAN_MOVE_SHARE = 0.1
PLAN_BONUS, SUPPORT_BONUS = 10, 30

#: A step of the user's idea is searched this many times as long as one of a plan.
IDEA_EFFORT = 5


def decide(analyst: Analyst, consultation: Consultation, margin: int) -> Decision:
    share = MOVE_SHARE if consultation.applies else LONE_MOVE_SHARE
    return analyst.decide(
        consultation.board, consultation.candidates, margin, share, consultation.allowed
    )


class Revision:
    """The position must have a legal move."""

    def __init__(self, analyst: Analyst, consultation: Consultation, margin: int) -> None:
        self._analyst, self._consultation = analyst, consultation
        board = consultation.board
        self._decision = decide(analyst, consultation, margin)
        for draft in consultation.drafts[board.turn][:1]:
            first = draft.lead[0].move
            bonus = PLAN_BONUS + round(SUPPORT_BONUS * draft.plan.support)
            bonus = margin if draft.plan.curated else min(margin, bonus)
            if first in consultation.candidates and first != self._decision.line.moves[0]:
                self._decision = analyst.reconsider(
                    board, self._decision, first, bonus, PLAN_MOVE_SHARE
                )
        line = self._decision.line
        prediction = consultation.prediction
        self._steps = (
            Forecast(analyst, board, prediction, self._decision).likely_steps()
            if prediction
            else ()
        )
        self._threats = threats_on(analyst, board, line.score.centipawns)
        self._tactic = tactic_in(board, line, self._threats)
        self._examiner = Examiner(analyst, board, line, is_sharp=bool(self._tactic))

    def applied_to(self, advice: Advice) -> Advice:
        board, drafts = self._consultation.board, self._consultation.drafts
        judged = {c: list(map(self._judged, drafts[c])) for c in (board.turn, not board.turn)}
        plans = Plans(*(tuple(draft.plan for draft in judged[c]) for c in chess.COLORS))
        priority = self._tactic or race(
            self._analyst,
            self._examiner,
            board,
            self._decision.line,
            judged[board.turn],
            judged[not board.turn],
        )
        return replace(
            advice,
            plans=plans,
            steps=self._steps,
            move=searched_move(
                self._consultation, () if self._tactic else plans.of(board.turn), self._decision
            ),
            point_count=settled(advice.point_count, board, self._examiner),
            threats=tuple(threat for threat, _ in self._threats),
            priority=priority,
        )

    def verdict_on(self, idea: Sequence[Hop]) -> Verdict:
        """Ask it last. A step that was searched for a plan is not searched again, so they agree."""
        drafts = self._consultation.drafts[idea[0].colour]
        usual = next((d.preparations for d in drafts if d.lead[0] == idea[0]), ())
        verdict = self._examiner.judge(idea, usual, IDEA_EFFORT)
        guidance, first = self._consultation.guidance, idea[0].move
        if guidance and guidance.result in ("win", "draw") and first not in guidance.allowed:
            # A table outranks a search, which may not see that far.
            text = guidance.assess(first).reason
            line = verdict.unprepared or verdict.line
            return Verdict("refuted", text, line, verdict.cost, verdict.answer)
        return verdict

    def _judged(self, draft: Draft) -> Draft:
        verdict = self._examiner.judge(draft.lead, draft.preparations)
        return replace(draft, plan=replace(draft.plan, verdict=verdict))
