"""Retrieval in two stages: the index gives a shortlist, and whole positions put it in order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.index.cases import Cases, GamePosition
from tabiya.casebase.index.metric import Likeness, Metric
from tabiya.casebase.scope import Scope
from tabiya.common.errors import CaseBaseError

#: The index finds this many games, and the nearest so many of them are kept.
SHORTLIST = 320
RETRIEVED = 200


@dataclass(frozen=True)
class Retrieved:
    """One case a game, nearest first."""

    cases: Cases
    likeness: Likeness


def retrieve(case_base: CaseBase, metric: Metric, scope: Scope) -> Retrieved:
    """Direct and colour-reversed cases alike."""
    hits = case_base.nearest(metric, SHORTLIST, scope)
    try:
        return nearest_of(
            [GamePosition(game_id, game, ply) for _, game_id, ply, game in hits], metric
        )
    except ValueError as error:
        raise CaseBaseError(
            f"the case base is damaged ({error}): run `tabiya cases check`"
        ) from None


def nearest_of(shortlist: Sequence[GamePosition], metric: Metric) -> Retrieved:
    similarity = metric.compare(Cases(shortlist, horizon=0).snapshots).similarity
    cases = Cases([shortlist[i] for i in np.argsort(-similarity, kind="stable")[:RETRIEVED]])
    return Retrieved(cases, metric.compare(cases.snapshots))
