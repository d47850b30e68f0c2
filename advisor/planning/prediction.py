"""The steps that the side to move is likely to make, and the legal moves that begin them.

Only what some precedent did is offered. Learned rankers put it in order, from the votes and from a
glance at the board.
"""

from functools import cached_property

import chess
import numpy as np
from numpy.typing import NDArray

from tabiya.advisor.advice import Step
from tabiya.advisor.planning.board_features import BoardFeatures
from tabiya.advisor.precedents.evidence import STEPS, Evidence
from tabiya.advisor.precedents.ranker import Features, chance, ranker
from tabiya.advisor.precedents.votes import Votes
from tabiya.casebase.index.metric import Reals
from tabiya.common.geometry import as_white, seen_by

MAX_STEPS = 10
MAX_CANDIDATES = 8


class Prediction:
    """All that the rankers are told of one position, which must have a precedent."""

    def __init__(self, evidence: Evidence) -> None:
        self._turn = evidence.board.turn
        self.board_features = BoardFeatures(as_white(evidence.board, self._turn))
        self._votes = Votes(evidence)
        self.recommended = self._votes.recommended()
        #: A row for every step.
        self.step_features: Features = {**self.board_features.of_steps(), **self._votes.of_steps()}
        steps = set(self.recommended.tolist())
        self._moves = [
            move for move in self.board_features.gains if self.board_features.step_of(move) in steps
        ]

    @property
    def moves(self) -> list[chess.Move]:
        """The legal moves that make a recommended step."""
        return [
            chess.Move(
                seen_by(self._turn, m.from_square), seen_by(self._turn, m.to_square), m.promotion
            )
            for m in self._moves
        ]

    def move_features(self) -> Features:
        """A row for each of `moves`."""
        steps = [self.board_features.step_of(move) for move in self._moves]
        return {
            **rows(self.step_features, steps),
            **self.board_features.of_moves(self._moves),
            **self._votes.of_moves(self._moves, steps),
        }

    @cached_property
    def step_odds(self) -> Reals:
        return ranker("steps").odds(self.step_features)

    def likely_steps(self) -> tuple[Step, ...]:
        return listed_steps(self.recommended, self.step_odds[self.recommended], self._turn)

    def candidates(self) -> list[chess.Move]:
        """The root constraint, likeliest first."""
        if not (moves := self.moves):
            return []
        odds = ranker("candidates").odds(self.move_features())
        return [moves[i] for i in np.argsort(-odds, kind="stable")[:MAX_CANDIDATES]]


def rows(features: Features, steps: list[int] | NDArray[np.intp]) -> Features:
    return {name: np.broadcast_to(column, STEPS)[steps] for name, column in features.items()}


def listed_steps(steps: NDArray[np.intp], odds: Reals, turn: chess.Color) -> tuple[Step, ...]:
    best = np.argsort(-odds, kind="stable")[:MAX_STEPS]
    return tuple(
        Step(
            chess.piece_name(step // 64 + 1),
            chess.square_name(seen_by(turn, step % 64)),
            min(max(round(probability, 3), 0.001), 0.999),
        )
        for step, probability in zip(steps[best].tolist(), chance(odds[best]).tolist(), strict=True)
    )
