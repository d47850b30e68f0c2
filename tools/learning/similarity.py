"""Fits the costs and weights of the similarity: data/similarity.json.

Two positions are alike as far as their games went on alike. So, within each position's shortlist,
the share of next steps that a case missed is regressed on the gaps between the two. A first
regression prices each gap; a second weighs the factors, and finds how far each weight should
follow its fuzzy rule.
"""

from collections.abc import Sequence
from typing import Any

import chess
import numpy as np
from examples import Example, shortlist
from sklearn.linear_model import Ridge

from tabiya.advisor.precedents.evidence import STEP_HORIZON, STEPS, step_numbers
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.index.cases import Cases
from tabiya.casebase.index.costs import FACTORS, PAPER
from tabiya.casebase.index.features import index_position
from tabiya.casebase.index.metric import Metric, Reals
from tabiya.casebase.index.weights import MAX_WEIGHT, SIDED_FACTORS, fuzzy_weights, weights_for

#: Each factor's costs are scaled so that its mean distance over the shortlists is this.
TYPICAL_DISTANCE = 0.4

#: No cost falls below this share of the paper's. A shortlist has few cases that are a queen down,
#: and a cost that was fitted as 0 would let them in.
LEAST_COST = 0.15

#: The pawns count this many times what the regression says. That predicts as well, the precedents
#: are then those that a player would call alike, and the scan can skip more.
PAWN_EMPHASIS = 2


def fit(case_base: CaseBase, examples: Sequence[Example]) -> dict[str, Any]:
    gaps: dict[str, list[Reals]] = {factor: [] for factor in FACTORS}
    rules, missed = [], []
    for example in examples:
        index = index_position(chess.Board(example.fen))
        metric = Metric(index, weights_for(index, {}, PAPER))
        cases = Cases(shortlist(case_base, metric, example))
        for factor, gap in metric.gaps(cases.snapshots).items():
            gaps[factor].append(gap)
        rules.append(fuzzy_weights(index))
        missed.append(-_overlap(cases, example))
    target = _centred(missed)

    both_sides = {f: [gap.sum(axis=1) for gap in gaps[f]] for f in FACTORS}
    prices = _regress(np.hstack([_centred(both_sides[f]) for f in FACTORS]), target)
    units, columns = {}, []
    for factor in FACTORS:
        paper = np.array([*PAPER.units[factor].values()])
        costs, prices = np.split(prices, [len(paper)])
        mean_gaps = np.vstack(both_sides[factor]).mean(axis=0) / (1 + (factor in SIDED_FACTORS))
        costs = np.maximum(_scaled(costs, mean_gaps), LEAST_COST * _scaled(paper, mean_gaps))
        costs = _scaled(costs, mean_gaps)
        units[factor] = dict(zip(PAPER.units[factor], costs.round(4).tolist(), strict=True))
        by_side = [gap @ costs for gap in gaps[factor]]
        columns.append(_centred([distance.sum(axis=1) for distance in by_side]))
        columns.append(_centred([d @ r[factor] for d, r in zip(by_side, rules, strict=True)]))

    weights = _regress(np.column_stack(columns), target).reshape(-1, 2)
    weights[FACTORS.index("pawns")] *= PAWN_EMPHASIS
    weights *= MAX_WEIGHT / (weights @ [1, MAX_WEIGHT]).max()
    return {"units": units, "weights": dict(zip(FACTORS, weights.round(2).tolist(), strict=True))}


def _overlap(cases: Cases, example: Example) -> Reals:
    """For each case, the share of both sides' next steps that its game had too."""
    actions = cases.actions[cases.actions["delay"] < STEP_HORIZON]
    made = np.zeros((len(cases), 2, STEPS))
    made[actions["case"], actions["side"], step_numbers(actions)] = 1
    shared: Reals = made[:, 0, example.steps].mean(axis=1) + made[:, 1, example.replies].mean(
        axis=1
    )
    return shared / 2


def _centred(shortlists: Sequence[Reals]) -> Reals:
    """Only the order within a shortlist matters."""
    return np.concatenate([values - values.mean(axis=0) for values in shortlists])


def _scaled(costs: Reals, mean_gaps: Reals) -> Reals:
    return costs * TYPICAL_DISTANCE / max(float(costs @ mean_gaps), 1e-12)


def _regress(columns: Reals, target: Reals) -> Reals:
    scale = np.maximum(columns.std(axis=0), 1e-9)
    model = Ridge(alpha=len(target) / 100, positive=True, fit_intercept=False, tol=1e-8)
    coefficients: Reals = model.fit(columns / scale, target / target.std()).coef_ / scale
    return coefficients
