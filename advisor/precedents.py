"""Which of the retrieved games an answer lists, and how far they can be trusted."""

from collections.abc import Sequence

from tabiya.advisor.advice import Plans, Precedent
from tabiya.casebase.casebase import Match
from tabiya.casebase.metric import Metric

#: This many of the nearest games are listed, and then each plan's model games.
LISTED = 10

#: Confidence runs from 0 to 1 as the mean similarity of the nearest games goes between these.
DOUBTFUL, CERTAIN = 0.6, 1.0

#: Below this confidence there is no good precedent.
LOW_CONFIDENCE = 0.2


def listed_precedents(
    matches: Sequence[Match], plans: Plans, metric: Metric
) -> tuple[Precedent, ...]:
    models = {model for plan in plans.white + plans.black for model in plan.precedents}
    return tuple(
        _precedent(match, metric)
        for rank, match in enumerate(matches)
        if rank < LISTED or match.case.id in models
    )


def confidence(matches: Sequence[Match]) -> float:
    """A case base too small to fill the list counts each gap as a doubtful game."""
    grades = ((match.similarity - DOUBTFUL) / (CERTAIN - DOUBTFUL) for match in matches[:LISTED])
    return round(min(max(sum(grades) / LISTED, 0.0), 1.0), 2)


def _precedent(match: Match, metric: Metric) -> Precedent:
    case, game = match.case, match.case.game
    site = game.tags.get("Site", "").strip()
    return Precedent(
        id=case.id,
        white=game.white,
        black=game.black,
        year=game.year,
        site=None if site in ("", "?") else site,
        result=game.result,
        fen=case.fen,
        continuation=case.continuation,
        reversed=case.reversed,
        similarity=round(match.similarity, 3),
        parts={factor: round(score, 3) for factor, score in metric.parts(case.sides).items()},
    )
