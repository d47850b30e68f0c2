"""Which of the retrieved games an answer lists, and how far they can be trusted."""

from collections.abc import Collection, Sequence

import numpy as np

from tabiya.advisor.advice import Plan, Precedent
from tabiya.advisor.features.point_count import is_about_to_lose
from tabiya.advisor.precedents.evidence import Evidence
from tabiya.advisor.precedents.ranker import Features, chance, ranker
from tabiya.advisor.precedents.votes import closeness
from tabiya.casebase.index.features import SideFeatures
from tabiya.casebase.notes import comment_at
from tabiya.casebase.retrieval import Retrieved
from tabiya.common.material import in_pawns, surplus

#: This many of the nearest games are listed, and then the model games.
LISTED = 10

#: Confidence is the chance that a master would make the main step of one of this many plans.
FIRST_PLANS = 3

#: Below this confidence there is no good precedent: the master follows a plan only half the time.
LOW_CONFIDENCE = 0.6

#: A side that is this many pawns further ahead than in the precedents is in another game.
LOPSIDED = 2.75

#: A game with a comment on its position is listed if it is among this many.
COMMENTED = 30


def listed_precedents(
    retrieved: Retrieved, evidence: Evidence, models: Collection[str]
) -> list[Precedent]:
    return [
        _precedent(retrieved, case, evidence.cases.turn(case) != evidence.board.turn)
        for case, place in enumerate(retrieved.cases.places)
        if case < LISTED
        or place.id in models
        or (case < COMMENTED and comment_at(place.game, place.ply))
    ]


def confidence(evidence: Evidence, plans: Sequence[Plan]) -> float:
    """Given the mined plans of the side to move."""
    if not plans:
        return 0.0
    sureness = float(chance(ranker("confidence").odds(grounds_of(evidence, plans)))[0])
    # Master games have too few of these two cases to calibrate on.
    sureness *= min(len(evidence.cases) / LISTED, 1)
    return round(sureness / 2 if _is_lopsided(evidence) else sureness, 2)


def _is_lopsided(evidence: Evidence) -> bool:
    board, value = evidence.board, SideFeatures._fields.index("value")
    ours, theirs = evidence.cases.snapshots["features"][:LISTED, :, value].mean(axis=0).tolist()
    excess = in_pawns(surplus(board, board.turn)) - (ours - theirs)
    return abs(excess) >= LOPSIDED and not is_about_to_lose(board, board.turn == (excess > 0))


def grounds_of(evidence: Evidence, plans: Sequence[Plan]) -> Features:
    near = closeness(evidence)
    support = sum(plan.support for plan in plans[:FIRST_PLANS])
    return {
        **near,
        "support": support,
        # Agreement means more among many games, and among near ones.
        "support_of_many": support * near["voters"],
        "support_of_near": support * np.exp(-5 * near["mean_distance"]),
        "plans": len(plans[:FIRST_PLANS]),
    }


def _precedent(retrieved: Retrieved, case: int, is_reversed: bool) -> Precedent:
    cases, likeness = retrieved.cases, retrieved.likeness
    place = cases.places[case]
    game = place.game
    site = game.tags.get("Site", "").strip()
    return Precedent(
        id=place.id,
        white=game.white,
        black=game.black,
        year=game.year,
        site=None if site in ("", "?") else site,
        result=game.result,
        fen=cases.fens[case],
        continuation=cases.continuation(case),
        reversed=is_reversed,
        similarity=round(float(likeness.similarity[case]), 3),
        parts=likeness.parts_of(case),
        comment=comment_at(game, place.ply),
    )
