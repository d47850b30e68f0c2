"""The plans that `advise` would have listed for the side to move, turn by turn."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import chess

from tabiya.advisor.advice import Plan
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.planning.drafts import Draft
from tabiya.advisor.planning.kinds import kinds
from tabiya.common.hops import Hop

#: A plan of less interest than this is a routine move, and no lesson.
NOTABLE = 1.1

#: A plan that this share of the similar games had is worth telling. With this share it is usual,
#: and to pass it over may be a fault.
WORTH_TELLING, USUAL = 0.15, 0.2


@dataclass(frozen=True)
class OfferedPlan:
    draft: Draft
    #: The moves of the man that leads the plan.
    journey: tuple[Hop, ...]

    @property
    def plan(self) -> Plan:
        return self.draft.plan

    @property
    def goal(self) -> Hop:
        return self.draft.goal


@dataclass(frozen=True)
class PlansOffered:
    """What the cases say at one turn."""

    has_precedent: bool
    offers: tuple[OfferedPlan, ...]
    #: The moves that masters would think of, the likeliest first.
    candidates: tuple[chess.Move, ...]

    def usual(self) -> Iterator[OfferedPlan]:
        return (offer for offer in self.offers if self.has_precedent and is_usual(offer.plan))


#: By ply. A turn that had no room for a plan has none.
PlansByPly = Mapping[int, PlansOffered]


def plans_offered(consultation: Consultation) -> PlansOffered:
    turn = consultation.board.turn
    offers = tuple(OfferedPlan(draft, _journey(draft)) for draft in consultation.drafts[turn])
    return PlansOffered(consultation.has_precedent, offers, tuple(consultation.candidates))


def interest_of(plan: Plan) -> float:
    """How much of a plan it is. See kinds.toml."""
    return max((kind.interest for kind in kinds() if kind.name == plan.name), default=0)


def is_notable(plan: Plan) -> bool:
    return plan.curated or interest_of(plan) >= NOTABLE


def is_common(plan: Plan) -> bool:
    return plan.curated or plan.support >= WORTH_TELLING


def is_usual(plan: Plan) -> bool:
    return plan.curated or (plan.support >= USUAL and is_notable(plan))


def works(plan: Plan) -> bool:
    """Unless a search has refuted it."""
    return plan.verdict is None or plan.verdict.status != "refuted"


def in_words(plan: Plan) -> str:
    """For example "Rab1, b4-b5 (minority attack)"."""
    return f"{plan.moves} ({lower_case(plan.name)})"


def lower_case(name: str) -> str:
    return name[:1].lower() + name[1:]


def _journey(draft: Draft) -> tuple[Hop, ...]:
    journey = list(draft.lead)
    later = draft.plan.route[len(draft.preparations) + len(draft.lead) :]
    for move in map(chess.Move.from_uci, later):
        if move.from_square == journey[-1].target:
            journey.append(journey[-1]._replace(source=move.from_square, target=move.to_square))
    return tuple(journey)
