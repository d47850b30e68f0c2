"""Proposes further opening principles from games, and tests them (Lazzeri, section 2.1).

A proposal is a pattern that was played much more, or much less, than the present principles
expect. It must then pass two tests. It must recur in positions that it was not drawn from, or it
is only a memorised line. And the search must agree with it, or it is only a habit.
"""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import chess
import numpy as np
from numpy.typing import NDArray

from tabiya.advisor.principles.move_facts import PositionFacts
from tabiya.advisor.principles.move_filter import MoveFilter
from tabiya.advisor.principles.patterns import CONDITIONS, Pattern, is_step
from tabiya.advisor.principles.samples import Sample
from tabiya.common.progress import Progress
from tabiya.engine import Engine, Limits

#: In standard deviations: how far off the expectation must be to propose, and to confirm.
PROPOSING, CONFIRMING = 3.5, 2.5
#: A pattern must have been played, or expected, in so many different positions.
LEAST_POSITIONS = 8
#: Each experiment compares two moves in so many positions, with so many nodes for each move.
EXPERIMENTS, NODES = 30, 10_000
#: In centipawns. A move that costs more on average than the likeliest other one is bad.
TOLERANCE = 25

#: One blunder must not outweigh the other experiments.
_MOST_COST = 150
_MOST_WEIGHT = 2.5
#: A condition must earn its place: this much of the surprise is taken off for having one.
_SIMPLICITY = 0.9
_STEPS = 7 * 64

Verdict = Literal["confirmed", "did not recur", "the search disagrees"]
Reals = NDArray[np.float32]


@dataclass(frozen=True)
class Count:
    """In the different positions where a pattern could be played."""

    positions: int
    played: float
    expected: float


@dataclass(frozen=True)
class Proposal:
    pattern: Pattern
    weight: float
    found: Count
    tested: Count
    #: Centipawns lost on average against the likeliest other move. None if it was not tried.
    cost: int | None
    verdict: Verdict


class _Sample:
    """Different positions, each counted once. A column for each step; column 0 is any capture."""

    def __init__(
        self, lessons: Sequence[Sample], move_filter: MoveFilter, progress: Progress, label: str
    ) -> None:
        boards = {_key(lesson): lesson.board for lesson in lessons}
        choices: dict[str, Counter[chess.Move]] = {key: Counter() for key in boards}
        for lesson in lessons:
            choices[_key(lesson)][lesson.move] += 1
        self.boards = list(boards.values())
        self.chances: Reals = np.zeros((len(boards), _STEPS), np.float32)
        self.played: Reals = np.zeros_like(self.chances)
        self.conditions: Reals = np.zeros((len(boards), len(CONDITIONS)), np.float32)
        with progress.task(label, len(boards)) as advance:
            for row, (board, moves) in enumerate(zip(self.boards, choices.values(), strict=True)):
                scene = PositionFacts(board)
                looks = scene.looks()
                for look, chance in zip(looks, move_filter.chances(looks), strict=True):
                    step = 64 * look.piece + look.end if is_step(look) else 0
                    self.chances[row, step] += chance
                    self.played[row, step] += moves[look.move] / moves.total()
                self.conditions[row] = [bool(each.test(scene)) for each in CONDITIONS.values()]
                advance(1)

    def surprises(self) -> Reals:
        """For each step and condition, played less expected, in standard deviations."""
        played, expected = self.played.T @ self.conditions, self.chances.T @ self.conditions
        variance = (self.chances * (1 - self.chances)).T @ self.conditions
        # The variance of a rare step is too small to trust, so what was seen counts towards it.
        surprise: Reals = (played - expected) / np.sqrt(variance + abs(played - expected) / 3 + 1)
        surprise[:64] = 0
        surprise[np.maximum(played, expected) < LEAST_POSITIONS] = 0
        return surprise

    def rows(self, step: int, condition: int) -> NDArray[np.intp]:
        return np.flatnonzero(self.conditions[:, condition] * self.chances[:, step])

    def count(self, step: int, condition: int) -> Count:
        rows = self.rows(step, condition)
        played, expected = (float(each[rows, step].sum()) for each in (self.played, self.chances))
        return Count(len(rows), round(played, 1), round(expected, 1))

    def surprise(self, step: int, condition: int) -> float:
        rows = self.rows(step, condition)
        chances = self.chances[rows, step]
        excess = float((self.played[rows, step] - chances).sum())
        return excess / math.sqrt(float((chances * (1 - chances)).sum()) + 1)

    def best_weight(self, step: int, condition: int) -> float:
        """The likeliest, drawn a little towards 0."""
        rows = self.rows(step, condition)
        weights = np.linspace(-_MOST_WEIGHT, _MOST_WEIGHT, 51)
        totals = 1 + self.chances[rows, step][:, None] * np.expm1(weights)
        fit = self.played[rows, step].sum() * weights - np.log(totals).sum(axis=0) - weights**2 / 2
        return round(float(weights[fit.argmax()]), 1)

    def experiments(self, step: int, condition: int, for_it: bool) -> list[chess.Board]:
        """Where a proposal would change the advice: the step was played, or is now advised."""
        rows = self.rows(step, condition)
        odds = (self.played if for_it else self.chances)[rows, step].astype(float)
        size = min(EXPERIMENTS, int(np.count_nonzero(odds)))
        drawn = np.random.default_rng(0).choice(rows, size, replace=False, p=odds / odds.sum())
        return [self.boards[row] for row in drawn]

    def allow_for(self, step: int, condition: int, weight: float) -> None:
        rows = self.rows(step, condition)
        self.chances[rows, step] *= math.exp(weight)
        self.chances[rows] /= self.chances[rows].sum(axis=1, keepdims=True)


def propose(
    games: Sequence[Sequence[Sample]], move_filter: MoveFilter, most: int, progress: Progress
) -> list[Proposal]:
    """The most surprising first. Every other game is kept back for the tests."""
    first = [lesson for game in games[::2] for lesson in game]
    known = set(map(_key, first))
    second = [lesson for game in games[1::2] for lesson in game if _key(lesson) not in known]
    learning = _Sample(first, move_filter, progress, "Looking for patterns")
    testing = _Sample(second, move_filter, progress, "Reading the other games")

    proposals: list[Proposal] = []
    names, engine = list(CONDITIONS), Engine(hash_mb=1)
    worth = np.full((_STEPS, len(names)), _SIMPLICITY)
    worth[:, 0] = 1
    with progress.task("Testing proposals", most) as advance:
        while len(proposals) < most:
            surprises = abs(learning.surprises()) * worth
            step, condition = divmod(int(surprises.argmax()), len(names))
            if surprises[step, condition] < PROPOSING:
                break
            # One proposal for a step, or the next would be the same idea in other words.
            worth[step] = 0
            pattern = Pattern(step // 64, step % 64, names[condition])
            weight = learning.best_weight(step, condition)
            counts = learning.count(step, condition), testing.count(step, condition)
            cost: int | None = None
            verdict: Verdict = "did not recur"
            if math.copysign(1, weight) * testing.surprise(step, condition) >= CONFIRMING:
                boards = testing.experiments(step, condition, for_it=weight > 0)
                cost = _cost(pattern, boards, move_filter, engine)
                sound = cost is not None and (cost <= TOLERANCE) == (weight > 0)
                verdict = "confirmed" if sound else "the search disagrees"
            proposals.append(Proposal(pattern, weight, *counts, cost, verdict))
            for sample in (learning, testing):
                sample.allow_for(step, condition, weight)
            advance(1)
    return proposals


def _key(lesson: Sample) -> str:
    board = lesson.board
    return f"{board.board_fen()} {board.turn} {board.castling_rights}"


def _cost(
    pattern: Pattern, boards: list[chess.Board], move_filter: MoveFilter, engine: Engine
) -> int | None:
    def score(board: chess.Board, move: chess.Move) -> int:
        engine.clear()
        return (
            engine.search(board, Limits(nodes=NODES), root_moves=[move]).lines[0].score.centipawns
        )

    costs: list[int] = []
    for board in boards:
        looks = PositionFacts(board).looks()
        ranked = sorted(
            zip(move_filter.chances(looks), looks, strict=True), key=lambda each: -each[0]
        )
        tried = next(look for _, look in ranked if pattern.fits(look))
        usual = next((look for _, look in ranked if not pattern.fits(look)), None)
        if usual:
            cost = score(board, usual.move) - score(board, tried.move)
            costs.append(max(-_MOST_COST, min(cost, _MOST_COST)))
    return round(statistics.fmean(costs)) if costs else None
