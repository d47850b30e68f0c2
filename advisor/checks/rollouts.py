"""What the search adds to the likely steps.

A main line is too short to cover ten moves, and is only one of several good ways. So the best few
lines are each played on by quick searches, and a ranker weighs how often and how soon a step comes
up in them against what the precedents say.
"""

from collections.abc import Sequence

import chess
import numpy as np
from numpy.typing import NDArray

from tabiya.advisor.advice import Step
from tabiya.advisor.planning.prediction import Prediction, listed_steps, rows
from tabiya.advisor.precedents.evidence import STEP_HORIZON, STEPS, step_number
from tabiya.advisor.precedents.ranker import Features, ranker
from tabiya.advisor.search.analyst import Analyst
from tabiya.advisor.search.guard import Decision
from tabiya.casebase.index.metric import Reals
from tabiya.engine import Line

#: The search for the best few lines: their number, and its share of the time.
RIVALS = 5
RIVALS_SHARE = 0.1

#: Each quick search has this share, and so many plies of its line are trusted.
ROLLOUT_SHARE = 0.005
STRIDE = 4

#: A line that is this many centipawns worse counts 1/e as much.
TEMPERATURE = 35

#: A step counts this much less for each move that comes before it.
DELAY_DISCOUNT = 0.75

_BOARD_FEATURES = (*map(str, chess.PIECE_NAMES[1:]), "legal", "wins", "victim", "mean_distance")


class Forecast:
    """The precedents and the search together, on one position."""

    def __init__(
        self, analyst: Analyst, board: chess.Board, prediction: Prediction, decision: Decision
    ) -> None:
        self._turn = board.turn
        rivals = analyst.lines(board, RIVALS_SHARE, RIVALS)
        lines = [decision.best, *rivals]
        scores = np.array([line.score.centipawns for line in rivals], float)
        weights = np.exp((np.r_[scores.max(), scores] - scores.max()) / TEMPERATURE)
        shares = weights / weights.sum()
        #: By line and step: `DELAY_DISCOUNT` to the power of its delay, or 0.
        searched = np.array([_arrivals(board, line.moves) for line in lines])
        rolled = np.array([_arrivals(board, _played_on(analyst, board, line)) for line in lines])
        chosen = _arrivals(board, decision.line.moves)
        is_recommended = np.isin(np.arange(STEPS), prediction.recommended)

        self.offered: NDArray[np.intp] = np.flatnonzero(is_recommended | rolled.any(axis=0))
        features = {
            **{name: prediction.step_features[name] for name in _BOARD_FEATURES},
            "case_odds": np.clip(prediction.step_odds, -6, 6),
            "recommended": is_recommended,
            "main_line": searched[0] > 0,
            "main_line_soon": searched[0],
            "chosen_line_soon": chosen,
            "first_move": shares @ (searched == 1),
            "lines": shares @ (searched > 0),
            "lines_soon": shares @ searched,
            "rollouts": shares @ (rolled > 0),
            "rollouts_soon": shares @ rolled,
            "any_rollouts": (rolled > 0).mean(axis=0),
            "any_rollouts_soon": rolled.mean(axis=0),
            "main_rollout": rolled[0] > 0,
            "forced": shares[:2].sum(),
            "lead": np.tanh(decision.best.score.centipawns / 300),
        }
        self.features: Features = rows(features, self.offered)

    def likely_steps(self) -> tuple[Step, ...]:
        return listed_steps(self.offered, ranker("lines").odds(self.features), self._turn)


def _played_on(analyst: Analyst, board: chess.Board, line: Line) -> list[chess.Move]:
    board = board.copy(stack=False)
    moves = line.moves
    while moves:
        for move in moves[:STRIDE]:
            board.push(move)
        if len(board.move_stack) >= 2 * STEP_HORIZON - 1:
            break
        moves = analyst.lines(board, ROLLOUT_SHARE)[0].moves
    return board.move_stack


def _arrivals(board: chess.Board, moves: Sequence[chess.Move]) -> Reals:
    arrivals = np.zeros(STEPS)
    board = board.copy(stack=False)
    for ply, move in enumerate(moves[: 2 * STEP_HORIZON]):
        if ply % 2 == 0:
            piece = board.piece_type_at(move.from_square) or chess.PAWN
            step = step_number(piece, move.to_square, board.turn)
            arrivals[step] = max(arrivals[step], DELAY_DISCOUNT ** (ply // 2))
        board.push(move)
    return arrivals
