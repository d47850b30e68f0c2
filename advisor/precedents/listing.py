"""Which of the retrieved games an answer lists, and how far they can be trusted."""

from collections.abc import Collection, Sequence

import numpy as np

from tabiya.advisor.advice import Precedent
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

#: Precedents are good enough to go by if the nearest few are this alike, on the mean.
CLOSE = 0.72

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


def confidence(evidence: Evidence, chances: Sequence[float]) -> float:
    """Given the chances of the best plans of the side to move, by the precedents alone."""
    if not chances or not len(evidence.cases):
        return 0.0
    sureness = float(chance(ranker("confidence").odds(grounds_of(evidence, chances)))[0])
    # Master games have too few of these two cases to calibrate on.
    sureness *= min(len(evidence.cases) / LISTED, 1)
    return round(sureness / 2 if _is_lopsided(evidence) else sureness, 2)


def are_close(evidence: Evidence) -> bool:
    nearest = evidence.similarity[:LISTED]
    return bool(len(nearest) and nearest.mean() >= CLOSE and not _is_lopsided(evidence))


def _is_lopsided(evidence: Evidence) -> bool:
    board, value = evidence.board, SideFeatures._fields.index("value")
    ours, theirs = evidence.cases.snapshots["features"][:LISTED, :, value].mean(axis=0).tolist()
    excess = in_pawns(surplus(board, board.turn)) - (ours - theirs)
    return abs(excess) >= LOPSIDED and not is_about_to_lose(board, board.turn == (excess > 0))


def grounds_of(evidence: Evidence, chances: Sequence[float]) -> Features:
    return {**closeness(evidence), "odds": -np.log1p(-np.array(chances[:FIRST_PLANS])).sum()}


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


def with_games(listed: Sequence[Precedent], more: Sequence[Precedent]) -> tuple[Precedent, ...]:
    """Each takes the place of any other entry for its game, and stands by its similarity."""
    games = {each.id.partition(":")[0] for each in more}
    merged = [each for each in listed if each.id.partition(":")[0] not in games]
    for new in more:
        further = (
            n
            for n, each in enumerate(merged)
            if not each.curated and each.similarity < new.similarity
        )
        merged.insert(next(further, len(merged)), new)
    return tuple(merged)
