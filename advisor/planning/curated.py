"""Puts the curated cases that apply among the mined plans and precedents."""

from collections.abc import Sequence

import chess

from tabiya.advisor.advice import Plan, Precedent
from tabiya.advisor.planning.drafts import Draft
from tabiya.advisor.planning.kind_facts import Destination
from tabiya.advisor.planning.kinds import kind_of
from tabiya.advisor.planning.steps_of_plan import MAX_STEPS
from tabiya.advisor.precedents.curated import ApplicableCase, Recommendation
from tabiya.advisor.precedents.evidence import Evidence, step_number
from tabiya.advisor.precedents.track_record import record_of
from tabiya.casebase.game import UNKNOWN_PLAYER, UNKNOWN_RESULT
from tabiya.casebase.index.metric import Reals
from tabiya.common.english import sentence
from tabiya.common.geometry import as_white, seen_by
from tabiya.common.hops import spelled

#: Of a side's plans, at most this many are curated ones.
MOST_CURATED = 3


def with_curated(
    mined: Sequence[Draft],
    coachings: Sequence[ApplicableCase],
    evidence: Evidence,
    colour: chess.Color,
    chances: Reals,
) -> list[Draft]:
    """The curated plans come first, and stand in for the mined ones with the same main step."""
    curated = {}
    for coaching in coachings:
        for recommendation in coaching.white if colour == chess.WHITE else coaching.black:
            if recommendation.hops and recommendation.steps not in curated:
                curated[recommendation.steps] = _draft(coaching, recommendation, evidence, chances)
    drafts = list(curated.values())[:MOST_CURATED]
    told = {step for draft in drafts for step in draft.plan.steps}
    return [*drafts, *(each for each in mined if each.plan.main_step not in told)]


def among(mined: Sequence[Precedent], coachings: Sequence[ApplicableCase]) -> tuple[Precedent, ...]:
    """A curated case is placed by its rank, which is above its similarity."""
    ranked = [(coaching.rank, _precedent(coaching)) for coaching in coachings]
    ranked += [(precedent.similarity, precedent) for precedent in mined]
    return tuple(precedent for _, precedent in sorted(ranked, key=lambda pair: -pair[0]))


def _draft(
    coaching: ApplicableCase, recommendation: Recommendation, evidence: Evidence, chances: Reals
) -> Draft:
    hops = recommendation.hops
    goal, colour = hops[-1], hops[0].colour
    main = next((n for n, hop in enumerate(hops) if hop.step == recommendation.steps[0]), 0)
    start = next(hop.source for hop in hops if hop.piece == goal.piece)
    squares = (seen_by(colour, square) for square in (start, goal.target))
    kind = kind_of(Destination(as_white(evidence.board, colour), goal.piece, *squares))
    record = record_of(evidence, hops[main : main + 1])
    is_whole = goal.step == recommendation.steps[-1]
    plan = Plan(
        name=recommendation.name or (kind.name if kind else "Curated plan"),
        moves=spelled(evidence.board, hops) if is_whole else recommendation.moves,
        idea=recommendation.idea,
        steps=recommendation.steps[:MAX_STEPS],
        route=tuple(hop.move.uci() for hop in hops),
        main_step=hops[main].step,
        support=record.support,
        games=record.games,
        score=record.score,
        precedents=(coaching.id, *(model.id for model in record.models)),
        models=record.models,
        preconditions=recommendation.preconditions,
        curated=True,
        chance=round(float(chances[step_number(hops[main].piece, hops[main].target, colour)]), 3),
        sources=("curated",),
        reason=sentence(recommendation.idea.rstrip(".")) if recommendation.idea else "",
    )
    return Draft(plan, (), hops[: main + 1], goal)


def _precedent(coaching: ApplicableCase) -> Precedent:
    game = coaching.game
    return Precedent(
        id=coaching.id,
        white=game.white if game else UNKNOWN_PLAYER,
        black=game.black if game else UNKNOWN_PLAYER,
        year=game.year if game else None,
        site=None,
        result=game.result if game else UNKNOWN_RESULT,
        fen=coaching.fen,
        continuation=(),
        reversed=coaching.reversed,
        similarity=round(coaching.similarity, 3),
        parts=coaching.parts,
        comment=coaching.note or None,
        title=coaching.title or None,
        curated=True,
    )
