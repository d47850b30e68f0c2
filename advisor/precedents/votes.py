"""What the precedents say of each step and move of the side to move, for the rankers."""

import chess
import numpy as np
from numpy.typing import NDArray

from tabiya.advisor.precedents.evidence import (
    SHARPNESS,
    STEP_HORIZON,
    STEPS,
    Evidence,
    bits,
    step_numbers,
)
from tabiya.advisor.precedents.ranker import Features
from tabiya.casebase.index.metric import Reals
from tabiya.common.geometry import as_white

#: Added to a share of the vote before its logarithm is taken: about one distant game's worth.
FLOOR = 0.002

#: As evidence for a move now, an action counts this much less for each move that it waited.
DELAY_DISCOUNT = 0.65

#: A man that few of the cases have on its square is taken to have stayed put in this many more.
DOUBT = 0.05

#: How many of the nearest games tell how close the precedents are.
NEAREST = 10


class Votes:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._shares = evidence.shares()
        actions = evidence.cases.actions
        ours = (actions["side"] == 0) & (actions["delay"] < STEP_HORIZON)
        self._actions = actions[ours & evidence.applies]
        self._dropped = actions[ours & ~evidence.applies]
        self._replies = actions[(actions["side"] == 1) & evidence.applies]
        board = as_white(evidence.board, evidence.board.turn)
        men = [board.pieces_mask(piece, chess.WHITE) for piece in chess.PIECE_TYPES]
        #: By step number: whether such a man stands there now.
        self._here = bits(np.array(men, np.uint64)).astype(bool)

    def recommended(self) -> NDArray[np.intp]:
        """The steps that some precedent made."""
        return np.flatnonzero(np.bincount(step_numbers(self._actions)))

    def of_steps(self) -> Features:
        """A row for every step."""
        actions, evidence = self._actions, self._evidence
        same_man = self._here[step_numbers(actions, "origin")]
        direct = self._here[step_numbers(actions, "source")]
        soon = DELAY_DISCOUNT ** actions["delay"]
        standing = self._shares @ bits(evidence.cases.snapshots["men"][:, 0])
        arrivals = np.bincount(
            self._replies["target"], self._shares[self._replies["case"]], minlength=64
        )
        shares = {
            "vote": self._tally(actions),
            "broad_vote": self._tally(actions, shares=evidence.shares(SHARPNESS / 4)),
            "narrow_vote": self._tally(actions, shares=evidence.shares(SHARPNESS * 3)),
            "same_man": self._tally(actions[same_man]),
            "same_move": self._tally(actions[direct]),
            "soon": self._tally(actions, soon),
            "same_move_soon": self._tally(actions[direct], soon[direct]),
            "at_once": self._tally(actions[actions["delay"] == 0]),
            "as_capture": self._tally(actions[actions["captured"] > 0]),
            "as_recapture": self._tally(actions[actions["recapture"]]),
            "dropped": self._tally(self._dropped),
            "given_the_man": self._given_the_man(actions[same_man], standing),
            "there_already": standing,
            "their_arrivals": np.tile(arrivals, 6),
            "men_in_place": np.repeat((standing * self._here).reshape(6, 64).max(axis=1), 64),
        }
        return {name: np.log(share + FLOOR) for name, share in shares.items()} | closeness(evidence)

    def of_moves(self, moves: list[chess.Move], steps: list[int]) -> Features:
        actions = self._actions
        same = (step_numbers(actions) == np.reshape(steps, (-1, 1))) & (
            actions["source"] == np.reshape([move.from_square for move in moves], (-1, 1))
        )
        votes = self._shares[actions["case"]]
        return {
            "this_move": np.log(same @ votes + FLOOR),
            "this_move_soon": np.log(same @ (votes * DELAY_DISCOUNT ** actions["delay"]) + FLOOR),
            "this_move_at_once": np.log(same @ (votes * (actions["delay"] == 0)) + FLOOR),
        }

    def _tally(
        self, actions: NDArray[np.void], worth: Reals | None = None, shares: Reals | None = None
    ) -> Reals:
        """A case votes once for a step, with the first of these actions that makes it."""
        steps = step_numbers(actions)
        first = np.unique(actions["case"] * STEPS + steps, return_index=True)[1]
        votes = (self._shares if shares is None else shares)[actions["case"][first]]
        votes = votes if worth is None else votes * worth[first]
        return np.bincount(steps[first], votes, STEPS).astype(np.float64)

    def _given_the_man(self, actions: NDArray[np.void], standing: Reals) -> Reals:
        """Of the cases that have one of our men on its square, the share in which it went there."""
        return self._tally(actions, 1 / (standing[step_numbers(actions, "origin")] + DOUBT))


def closeness(evidence: Evidence) -> dict[str, float]:
    """How far the precedents are. There must be one."""
    distances, shares = -np.log(evidence.similarity), evidence.shares()
    return {
        "nearest_distance": float(distances[:NEAREST].mean()),
        "mean_distance": float(distances @ shares),
        "voters": float(-np.log(shares @ shares)),
    }
