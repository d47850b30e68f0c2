"""Calibrates the confidence: the chance that the master goes on with one of the first plans."""

from collections.abc import Sequence
from typing import Any

import chess
import networks
import numpy as np
from examples import Example
from sklearn.linear_model import LogisticRegression

from tabiya.advisor.consultation import Consultation
from tabiya.advisor.precedents.listing import grounds_of
from tabiya.advisor.settings import Settings
from tabiya.casebase.casebase import CaseBase


def fit(case_base: CaseBase, examples: Sequence[Example]) -> dict[str, Any]:
    lessons = networks.Lessons()
    for example in examples:
        consultation = Consultation(case_base, chess.Board(example.fen), Settings())
        if consultation.prediction and (steps := [aim.number for aim in consultation.likeliest]):
            chances = consultation.by_precedents.chances[consultation.board.turn][steps].tolist()
            lessons.add(
                grounds_of(consultation.evidence, chances), [np.isin(steps, example.steps).any()]
            )
    rows, labels = lessons.arrays()
    mean, scale = rows.mean(axis=0, dtype=np.float64), rows.std(axis=0, dtype=np.float64) + 1e-6
    model = LogisticRegression(C=0.1).fit((rows - mean) / scale, labels)
    return networks.exported([model.coef_.T], [model.intercept_], lessons.names, mean, scale)
