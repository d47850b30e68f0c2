"""Which precedents saw one side make which step, and when. That side is seen as White."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray

from tabiya.advisor.precedents.evidence import STEPS, Evidence, step_numbers
from tabiya.casebase.index.metric import Reals
from tabiya.common.geometry import as_white
from tabiya.common.routes import Route

#: The delay of a step that a game did not have.
NEVER = 99
#: In centipawns: the bonus of a step that every precedent made, and the most that any gets.
STEERING, MOST_STEERING = 50, 25
#: More than this share of the vote is most of it.
MOST = 0.5

Games = NDArray[np.bool_]


class Aim(NamedTuple):
    """A type of man going to a square. It is an exchange if a piece stands there now."""

    piece: chess.PieceType
    square: chess.Square

    @property
    def number(self) -> int:
        return (self.piece - 1) * 64 + self.square


class StepTable:
    """Only of what was the side's own choice: taking back is forced, and the rest of what is
    taken is tactics, unless it is a piece that stands on that square here too. Until the
    ending, the king has no plan but castling."""

    def __init__(
        self, evidence: Evidence, colour: chess.Color, shares: Reals | None = None
    ) -> None:
        self.evidence, self.colour = evidence, colour
        self.board = as_white(evidence.board, colour)
        self.is_ending = evidence.phase == "endgame"
        self.shares = evidence.plan_shares if shares is None else shares
        side = int(colour != evidence.board.turn)
        actions = evidence.cases.actions.copy()
        for field in ("origin", "source", "target"):
            actions[field] ^= chess.A8 * side
        self._actions = actions

        theirs = self.board.occupied_co[chess.BLACK] & ~self.board.pawns
        victims = np.zeros(64, np.int8)
        for square in chess.scan_forward(theirs):
            victims[square] = self.board.piece_type_at(square) or 0
        is_king = actions["piece"] == chess.KING
        self._is_castling = is_king & (abs(actions["source"] - actions["target"]) == 2)
        chosen = np.flatnonzero(
            (actions["side"] == side)
            & evidence.applies
            & ~actions["recapture"]
            & (~is_king | self._is_castling | self.is_ending)
            & (actions["captured"] == victims[actions["target"]])
        )
        places = actions["case"][chosen] * STEPS + step_numbers(actions[chosen])
        places, first = np.unique(places, return_index=True)
        #: By case and aim: the first action that made it, and its delay.
        self._first = np.full((len(evidence.cases), STEPS), -1)
        self._first.flat[places] = chosen[first]
        self.when = np.where(self._first < 0, NEVER, actions["delay"][self._first])
        #: By aim.
        self.support: Reals = self.shares @ (self.when < NEVER)

        self._sources, self._previous = actions["source"].tolist(), actions["previous"].tolist()

    @cached_property
    def castlings(self) -> chess.Bitboard:
        """The squares that the two kings went to, if most of the games castled there."""
        actions = self._actions[self._is_castling & self.evidence.applies]
        votes = np.bincount(actions["target"], self.shares[actions["case"]], 64)
        return int(chess.SquareSet(np.flatnonzero(votes > MOST).tolist()))

    def aims(self, support: Reals, least: float) -> Iterator[Aim]:
        """Those with enough of some support, the most first."""
        order = np.argsort(-support, kind="stable")
        for number in order[: np.count_nonzero(support >= least)].tolist():
            yield Aim(number // 64 + 1, number % 64)

    def games(self, aim: Aim) -> Games:
        games: Games = self.when[:, aim.number] < NEVER
        return games

    def usual_delay(self, aim: Aim) -> float:
        """Some game must have had it."""
        games = self.games(aim)
        return float(np.average(self.when[games, aim.number], weights=self.shares[games]))

    def action(self, case: int, aim: Aim) -> int:
        """Its number in `Cases.actions`, or -1."""
        return int(self._first[case, aim.number])

    def shows(self, case: int, aim: Aim, origin: chess.Square) -> bool:
        """Whether in that game the man that made the step came from the same square."""
        action = self.action(case, aim)
        return action >= 0 and bool(self._actions["origin"][action] == origin)

    def routes(self, aim: Aim) -> Counter[Route]:
        """The ways there from a square on which such a man stands here, each with its vote."""
        men = self.board.pieces_mask(aim.piece, chess.WHITE)
        votes: dict[Route, float] = {}
        games = self.games(aim)
        for action, share in zip(
            self._first[games, aim.number].tolist(), self.shares[games].tolist(), strict=True
        ):
            route: Route = (self._sources[action], aim.square)
            while not men >> route[0] & 1 and (action := self._previous[action]) >= 0:
                route = (self._sources[action], *route)
            if men >> route[0] & 1:
                votes[route] = votes.get(route, 0) + share
        return Counter(votes)

    def next_squares(self, aim: Aim) -> tuple[Reals, NDArray[np.intp]]:
        """By square: the vote and the number of games in which that man went quietly on to it."""
        arrivals = self._first[self.games(aim), aim.number]
        actions = self._actions
        onward = actions[np.isin(actions["previous"], arrivals) & (actions["captured"] == 0)]
        votes = np.bincount(onward["target"], self.shares[onward["case"]], 64)
        return votes.astype(np.float64), np.bincount(onward["target"], minlength=64)


def steering_by(evidence: Evidence) -> list[int]:
    """For playouts: centipawns for each step that the precedents made. See `play_out`."""
    support = np.array([StepTable(evidence, colour).support for colour in chess.COLORS]).reshape(
        2, 6, 8, 8
    )
    support[1] = support[1, :, ::-1].copy()
    bonuses: list[int] = np.minimum(STEERING * support, MOST_STEERING).astype(int).ravel().tolist()
    return bonuses
