"""Trains the rankers of steps and of candidates, and for comparison one that sees no precedents."""

import random
from collections.abc import Iterator, Sequence
from typing import Any

import chess
import networks
import numpy as np
from examples import Example, shortlist

from tabiya.advisor.planning.board_features import BoardFeatures
from tabiya.advisor.planning.prediction import Prediction, rows
from tabiya.advisor.precedents.evidence import Evidence
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.index.cases import GamePosition
from tabiya.casebase.index.features import index_position
from tabiya.casebase.index.metric import Metric
from tabiya.casebase.index.weights import weights_for
from tabiya.casebase.retrieval import nearest_of
from tabiya.common.geometry import as_white

#: A user's case base may be small, or have nothing like the position. So these shares of the
#: examples get only a few of their precedents, and another example's.
FEW, UNRELATED = 0.05, 0.04
MOST_OF_A_FEW = 40


def evidence_for(
    case_base: CaseBase, examples: Sequence[Example]
) -> Iterator[tuple[Example, Evidence]]:
    chooser = random.Random(0)
    places: list[GamePosition] = []
    for example in examples:
        board = chess.Board(example.fen)
        index = index_position(board)
        metric = Metric(index, weights_for(index, {}))
        if chooser.random() >= UNRELATED or not places:
            places = shortlist(case_base, metric, example)
        if chooser.random() < FEW:
            places = chooser.sample(places, min(chooser.randint(1, MOST_OF_A_FEW), len(places)))
        yield example, Evidence.of(board, nearest_of(places, metric))


def fit(case_base: CaseBase, examples: Sequence[Example]) -> tuple[dict[str, Any], dict[str, Any]]:
    steps, candidates = networks.Lessons(), networks.Lessons()
    for example, evidence in evidence_for(case_base, examples):
        prediction = Prediction(evidence)
        offered = prediction.recommended
        steps.add(rows(prediction.step_features, offered), np.isin(offered, example.steps))
        if moves := prediction.moves:
            candidates.add(
                prediction.move_features(), [move.uci() == example.move for move in moves]
            )
    return networks.fit(steps, (48, 16)), networks.fit(candidates, (32,), penalty=0.05)


def fit_without_precedents(examples: Sequence[Example]) -> dict[str, Any]:
    """It is offered every step within two moves' reach."""
    steps = networks.Lessons()
    for example in examples:
        board = chess.Board(example.fen)
        features = BoardFeatures(as_white(board, board.turn)).of_steps()
        offered = np.flatnonzero(np.logical_or(features["in_one"], features["in_two"]))
        steps.add(rows(features, offered), np.isin(offered, example.steps))
    return networks.fit(steps, (48, 16))
