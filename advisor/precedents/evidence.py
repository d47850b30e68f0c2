"""Keeps, of what the precedents recommend, the actions whose preconditions hold here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray

from tabiya.casebase.index.cases import Cases, GamePosition
from tabiya.casebase.index.features import Phase, phase_of
from tabiya.casebase.index.metric import Reals
from tabiya.casebase.retrieval import Retrieved
from tabiya.common.geometry import seen_by

#: A precedent's vote grows as this power of its similarity.
SHARPNESS = 14

#: Toward a plan, no precedent counts for more than the one that has this many before it.
EQUALS = 9

#: A step counts if it is made within this many of the side's moves.
STEP_HORIZON = 10

#: A step is a type of piece and a square.
STEPS = 6 * 64

#: What having the first move is worth, in rating points.
WHITES_EDGE = 35

_WHITES_POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


class Results(NamedTuple):
    """By case, for its side to move."""

    #: NaN if the game was not finished.
    points: Reals
    #: By the colour, and by the ratings where both are known.
    expected: Reals
    rated: NDArray[np.bool_]


@dataclass(frozen=True)
class Evidence:
    """What the precedents say of one position. Their actions see its side to move as White."""

    board: chess.Board
    cases: Cases
    similarity: Reals
    #: For each action, whether its preconditions hold.
    applies: NDArray[np.bool_]

    @classmethod
    def of(cls, board: chess.Board, retrieved: Retrieved) -> "Evidence":
        cases = retrieved.cases
        return cls(board, cases, retrieved.likeness.similarity, cases.applicable(board))

    @classmethod
    def of_games(cls, board: chess.Board, places: Sequence[GamePosition]) -> "Evidence":
        """Of games that all count alike."""
        cases = Cases(places)
        return cls(board, cases, np.ones(len(places)), cases.applicable(board))

    @cached_property
    def phase(self) -> Phase:
        return phase_of(self.board)

    def shares(self, sharpness: float = SHARPNESS) -> Reals:
        """Each case's share of the vote."""
        votes: Reals = (self.similarity / self.similarity.max(initial=0)) ** sharpness
        return votes / votes.sum() if len(votes) else votes

    @cached_property
    def plan_shares(self) -> Reals:
        """The same, but the nearest few count alike. Otherwise one game that has this very
        position, perhaps the user's own, would pass for what everybody plays."""
        ceiling = self.similarity[min(EQUALS, len(self.similarity) // 4) :].max(initial=0)
        votes: Reals = np.minimum(self.similarity, ceiling) ** SHARPNESS
        return votes / votes.sum() if len(votes) else votes

    @cached_property
    def results(self) -> Results:
        games = [place.game for place in self.cases.places]
        white = np.array([self.cases.turn(case) for case in range(len(games))], bool)
        points = np.array([_WHITES_POINTS.get(game.result, np.nan) for game in games])
        gaps = np.array([(g.white_elo or np.nan) - (g.black_elo or np.nan) for g in games])
        expected = 1 / (1 + 10 ** (-(np.nan_to_num(gaps) + WHITES_EDGE) / 400))
        return Results(
            np.where(white, points, 1 - points),
            np.where(white, expected, 1 - expected),
            ~np.isnan(gaps),
        )

    @cached_property
    def men(self) -> NDArray[np.bool_]:
        """By case, colour, type of piece and square, in the colours of this position."""
        men = self.cases.snapshots["men"]
        men = men[:, ::-1] if self.board.turn == chess.WHITE else men.byteswap()
        return bits(men).reshape(-1, 2, 6, 64).astype(bool)

    @cached_property
    def men_here(self) -> NDArray[np.bool_]:
        colours = chess.BLACK, chess.WHITE
        men = [self.board.pieces_mask(piece, c) for c in colours for piece in chess.PIECE_TYPES]
        return bits(np.array(men, np.uint64)).reshape(2, 6, 64).astype(bool)


def step_number(piece: chess.PieceType, square: chess.Square, turn: chess.Color) -> int:
    """From 0 to `STEPS`, for a position with `turn` to move."""
    return (piece - 1) * 64 + seen_by(turn, square)


def step_numbers(actions: NDArray[np.void], square: str = "target") -> NDArray[np.intp]:
    numbers: NDArray[np.intp] = (actions["piece"].astype(np.intp) - 1) * 64 + actions[square]
    return numbers


def bits(bitboards: NDArray[np.uint64]) -> NDArray[np.uint8]:
    """Each bitboard along the last axis, spread out as 64 zeros and ones."""
    return np.unpackbits(np.ascontiguousarray(bitboards).view(np.uint8), axis=-1, bitorder="little")
