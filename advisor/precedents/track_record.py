"""How some of the precedents turned out for one side, and which of them show it best."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import chess
import numpy as np

from tabiya.advisor.advice import ModelGame, Score
from tabiya.advisor.precedents.evidence import Evidence, step_number, step_numbers
from tabiya.advisor.precedents.step_table import Games
from tabiya.casebase.index.features import SideFeatures
from tabiya.common.hops import Hop
from tabiya.common.notation import with_number

MODEL_GAMES = 3

#: A model game is at least this alike, and its material is within so many pawns of level.
ALIKE, LEVEL = 0.74, 1
#: As a model, a game counts this many times its share of the vote for each point that it scored.
SUCCESS = 3

#: With fewer finished games than this, with or without the plan, no comparison is offered.
LEAST_TO_COMPARE = 3

#: The spread of one game's result is taken to be at least this, however alike a few results are.
LEAST_SPREAD = 0.3


class TrackRecord(NamedTuple):
    """These are as in a `Plan`."""

    support: float
    games: int
    score: Score | None
    models: tuple[ModelGame, ...]


def record_of(evidence: Evidence, steps: Sequence[Hop]) -> TrackRecord:
    """Of the games in which a side made all these steps, in order."""
    colour, shown = steps[0].colour, precedents_for(evidence, steps)
    games = np.isin(np.arange(len(evidence.cases)), list(shown))
    return TrackRecord(
        round(float(evidence.plan_shares @ games), 3),
        len(shown),
        score_of(evidence, colour, games),
        tuple(model_games(evidence, colour, shown).values()),
    )


def precedents_for(evidence: Evidence, steps: Sequence[Hop]) -> dict[int, list[int]]:
    """For each case in which a side made its steps in order, the actions that made them."""
    actions, board = evidence.cases.actions, evidence.board
    ours = (actions["side"] == (steps[0].colour != board.turn)) & evidence.applies
    numbers = step_numbers(actions)
    shown: dict[int, list[int]] = {case: [] for case in range(len(evidence.cases))}
    for count, hop in enumerate(steps):
        fits = ours & (numbers == step_number(hop.piece, hop.target, board.turn))
        if hop.piece == chess.PAWN:
            fits &= actions["source"] % 8 == hop.source % 8
        for action in np.flatnonzero(fits).tolist():
            made = shown[int(actions["case"][action])]
            if len(made) == count and action > max(made, default=-1):
                made.append(action)
    return {case: made for case, made in shown.items() if len(made) == len(steps)}


def score_of(evidence: Evidence, colour: chess.Color, games: Games) -> Score | None:
    """None if none of those games was finished."""
    points, expected, rated = evidence.results
    if colour != evidence.board.turn:
        points, expected = 1 - points, 1 - expected
    finished = ~np.isnan(points)
    ours, others = games & finished, ~games & finished
    count, rest = int(ours.sum()), int(others.sum())
    if not count:
        return None
    known = count, int(rated[ours].sum()), round(float(points[ours].mean()), 3)
    if min(count, rest) < LEAST_TO_COMPARE:
        return Score(*known, None, None, None)
    excess = points - expected
    edge = float(excess[ours].mean() - excess[others].mean())
    spread = max(float(excess[finished].std(ddof=1)), LEAST_SPREAD)
    error = 1.96 * spread * math.sqrt(1 / count + 1 / rest)
    interval = round(edge - error, 3), round(edge + error, 3)
    return Score(*known, round(float(points[others].mean()), 3), round(edge, 3), interval)


def model_games(
    evidence: Evidence, colour: chess.Color, shown: Mapping[int, Sequence[int]]
) -> dict[int, ModelGame]:
    """By case, best first, given each case's action for each step, or -1.

    The best were not lost, and had the most of the steps; of those, the near and the successful.
    A loose one is left out.
    """
    cases, shares = evidence.cases, evidence.shares()
    points = np.nan_to_num(evidence.results.points, nan=0.5)
    points = points if colour == evidence.board.turn else 1 - points
    merit = (shares * (1 + SUCCESS * points)).tolist()
    values = cases.snapshots["features"][:, :, SideFeatures._fields.index("value")].astype(int)
    fit = [
        c
        for c in shown
        if evidence.similarity[c] >= ALIKE and abs(values[c, 0] - values[c, 1]) <= LEVEL
    ]
    best = sorted(fit, key=lambda case: (points[case] < 0.5, shown[case].count(-1), -merit[case]))[
        :MODEL_GAMES
    ]

    def moves(case: int) -> str:
        sans, first_ply = cases.continuation(case), cases.game_ply(case)
        actions = cases.actions[sorted(action for action in shown[case] if action >= 0)]
        plies = (2 * actions["delay"] + actions["side"]).tolist()
        return " ".join(with_number(first_ply + ply, sans[ply]) for ply in plies)

    return {case: ModelGame(cases.places[case].id, moves(case)) for case in best}
