"""Applies the induced rules, from the subgoals up to the result (Negri, 1977).

There are four models: a rook's pawn or another, with either side to move. In each, a goal has a
formula: a list of rules, any of which is enough. A rule holds each of some variables to a range.
The variables are the position predicates and the subgoals that come earlier.
"""

from collections.abc import Mapping, Sequence
from functools import cache

import chess
import numpy as np

from tabiya.advisor.principles.kpk.predicates import Values
from tabiya.advisor.principles.kpk.space import Grid
from tabiya.data import parameters

Rule = Mapping[str, Sequence[int]]
Formula = Sequence[Rule]
Model = Mapping[str, Formula]

#: In the order that a player asks. Once one can be achieved, the rest are not asked.
SUBGOALS = ("run", "take", "key", "front")
PRIMARY = "win"


def model_name(pawn: chess.Square, white_to_move: bool) -> str:
    kind = "other pawn" if pawn % 8 else "rook's pawn"
    return f"{kind}, {'attacker' if white_to_move else 'defender'} to move"


@cache
def models() -> Mapping[str, Model]:
    stored: Mapping[str, Model] = parameters("kpk_rules")
    return stored


def holds(rule: Rule, values: Values) -> Grid:
    met = np.ones(values["pawn_rank"].shape, bool)
    for name, (low, high) in rule.items():
        met &= (low <= values[name]) & (values[name] <= high)
    return met


def infer(model: Model, predicates: Values) -> Values:
    """The predicates, with 1 or 0 for each subgoal and for the primary goal."""
    values = dict(predicates)
    asked = np.ones(values["pawn_rank"].shape, bool)
    for goal in (*SUBGOALS, PRIMARY):
        met = np.zeros_like(asked)
        for rule in model[goal]:
            met |= holds(rule, values)
        values[goal] = (met if goal == PRIMARY else met & asked).astype(int)
        asked &= ~met
    return values
