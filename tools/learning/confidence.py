"""Calibrates the confidence: the chance that the master goes on with one of the first plans."""

from collections.abc import Sequence
from typing import Any

import chess
import networks
import numpy as np
from examples import Example
from rankers import evidence_for
from sklearn.linear_model import LogisticRegression

from tabiya.advisor.planning.mined import draft_plans
from tabiya.advisor.precedents.evidence import step_number
from tabiya.advisor.precedents.listing import FIRST_PLANS, grounds_of
from tabiya.casebase.casebase import CaseBase


def fit(case_base: CaseBase, examples: Sequence[Example]) -> dict[str, Any]:
    lessons = networks.Lessons()
    for example, evidence in evidence_for(case_base, examples):
        turn: chess.Color = evidence.board.turn
        if drafts := draft_plans(evidence, turn):
            main = (draft.lead[-1] for draft in drafts[:FIRST_PLANS])
            followed = any(step_number(h.piece, h.target, turn) in example.steps for h in main)
            lessons.add(grounds_of(evidence, [draft.plan for draft in drafts]), [followed])
    rows, labels = lessons.arrays()
    mean, scale = rows.mean(axis=0, dtype=np.float64), rows.std(axis=0, dtype=np.float64) + 1e-6
    model = LogisticRegression(C=0.1).fit((rows - mean) / scale, labels)
    return networks.exported([model.coef_.T], [model.intercept_], lessons.names, mean, scale)
