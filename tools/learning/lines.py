"""Trains the ranker that weighs the search's lines against the precedents."""

from collections.abc import Sequence
from typing import Any

import chess
import networks
import numpy as np
from examples import Example

from tabiya.advisor.checks.revision import decide
from tabiya.advisor.checks.rollouts import Forecast
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.search.analyst import Analyst
from tabiya.advisor.settings import Settings
from tabiya.casebase.casebase import CaseBase
from tabiya.engine import Engine

#: Half the default. The ranker holds for longer searches, and training takes half as long.
SECONDS = 0.5


def fit(case_base: CaseBase, examples: Sequence[Example]) -> dict[str, Any]:
    lessons, engine, settings = networks.Lessons(), Engine(), Settings()
    for example in examples:
        consultation = Consultation(case_base, chess.Board(example.fen), settings)
        if prediction := consultation.prediction:
            analyst = Analyst(engine, SECONDS)
            decision = decide(analyst, consultation, settings.margin)
            forecast = Forecast(analyst, consultation.board, prediction, decision)
            lessons.add(forecast.features, np.isin(forecast.offered, example.steps))
    return networks.fit(lessons, (16,), penalty=0.02)
