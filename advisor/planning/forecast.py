"""The chance that a master makes each step within ten moves, for either side, from all sources.

One network weighs the precedents, the playouts, the main line, the structure's objectives and the
board. It was trained with each source left out at times, so it serves with any of them. Endings
have a network of their own.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

import chess
import numpy as np
from numpy.typing import NDArray

from tabiya.advisor.advice import Step
from tabiya.advisor.features.squares import holes_for, outposts_for, passed_pawns, pawn_cover
from tabiya.advisor.planning.board_features import FIXED, among, distance_from, files_of
from tabiya.advisor.planning.prediction import Prediction, listed_steps, rows
from tabiya.advisor.precedents.evidence import STEP_HORIZON, STEPS, Evidence, bits, step_numbers
from tabiya.advisor.precedents.ranker import Features, chance, ranker
from tabiya.advisor.precedents.step_table import Aim
from tabiya.advisor.precedents.votes import FLOOR, closeness
from tabiya.casebase.index.cases import positions_in
from tabiya.casebase.index.metric import Reals
from tabiya.common.geometry import ahead, as_white, behind, beside
from tabiya.engine import Line

#: A step counts this much less for each move that comes before it.
DELAY_DISCOUNT = 0.75
#: A step is forecast if this share of the precedents made it, or any other source has it.
LEAST_VOTE = 0.03


class Forecast:
    def __init__(
        self,
        evidence: Evidence,
        prediction: Prediction | None,
        objectives: Mapping[chess.Color, set[Aim]],
        playouts: Sequence[Sequence[chess.Move]] = (),
        line: Line | None = None,
    ) -> None:
        self._board = board = evidence.board
        self._prediction, self._objectives, self._line = prediction, objectives, line
        self._is_ending = evidence.phase == "endgame"
        self._sources = {
            "cases": evidence,
            "playouts": Evidence.of_games(board, positions_in(board, playouts)),
            "line": Evidence.of_games(board, positions_in(board, [line.moves] if line else [])),
        }

    @cached_property
    def chances(self) -> dict[chess.Color, Reals]:
        """By step, with that side seen as White."""
        return {colour: chance(self._odds[colour]) for colour in chess.COLORS}

    def likely_steps(self) -> tuple[Step, ...]:
        """Of the side to move."""
        odds = self._odds[self._board.turn]
        offered = np.flatnonzero(np.isfinite(odds))
        return listed_steps(offered, odds[offered], self._board.turn)

    @cached_property
    def _odds(self) -> dict[chess.Color, Reals]:
        odds = {colour: np.full(STEPS, -np.inf) for colour in chess.COLORS}
        for colour in chess.COLORS:
            offered, features = self.features(colour)
            odds[colour][offered] = ranker(
                "ending_forecast" if self._is_ending else "forecast"
            ).odds(features)
        return odds

    def features(self, colour: chess.Color) -> tuple[NDArray[np.intp], Features]:
        """The steps that some source has, and a row for each."""
        is_mover, cases = colour == self._board.turn, self._sources["cases"]
        seen = as_white(self._board, colour)
        men = [seen.pieces_mask(piece, chess.WHITE) for piece in chess.PIECE_TYPES]
        here = bits(np.array(men, np.uint64)).astype(bool)
        votes = {
            f"{name}_{way}": column
            for name, source in self._sources.items()
            for way, column in _votes(source, is_mover, here).items()
        }
        wanted = np.isin(np.arange(STEPS), [aim.number for aim in self._objectives[colour]])
        is_offered = (
            (votes["cases_any"] >= LEAST_VOTE)
            | (votes["playouts_any"] + votes["line_any"] > 0)
            | wanted
        )
        ranked = self._prediction if is_mover else None
        lead = self._line.score.centipawns * (1 if is_mover else -1) if self._line else 0
        features = {
            **FIXED,
            **_on_the_board(seen),
            **(_in_an_ending(seen) if self._is_ending else {}),
            **votes,
            **{
                f"log_{name}": np.log(votes[name] + FLOOR)
                for name in ("cases_any", "cases_same_man")
            },
            **{f"has_{name}": len(source.cases) > 0 for name, source in self._sources.items()},
            "case_odds": np.clip(ranked.step_odds, -6, 6) if ranked else 0,
            "distance": closeness(cases)["mean_distance"] if len(cases.cases) else 0,
            "objective": wanted,
            "there_already": here,
            "is_mover": is_mover,
            "lead": np.tanh(lead / 300),
        }
        offered = np.flatnonzero(is_offered)
        return offered, rows(features, offered)


def _votes(source: Evidence, is_mover: bool, here: NDArray[np.bool_]) -> dict[str, Reals]:
    """For each step, the share of a source's games that have it, counted in several ways."""
    actions = source.cases.actions
    actions = actions[
        (actions["side"] != is_mover) & (actions["delay"] < STEP_HORIZON) & source.applies
    ]
    flip = 0 if is_mover else chess.A8
    steps = step_numbers(actions) ^ flip
    first = np.unique(actions["case"] * STEPS + steps, return_index=True)[1]
    actions, steps = actions[first], steps[first]
    shares = source.shares()[actions["case"]]
    ways = {
        "any": 1,
        "soon": DELAY_DISCOUNT ** actions["delay"],
        "at_once": actions["delay"] == 0,
        "quiet": actions["captured"] == 0,
        "same_man": here[step_numbers(actions, "origin") ^ flip],
    }
    return {
        way: np.bincount(steps, shares * worth, STEPS).astype(np.float64)
        for way, worth in ways.items()
    }


def _on_the_board(seen: chess.Board) -> Features:
    ours, theirs = (seen.pieces_mask(chess.PAWN, colour) for colour in chess.COLORS)
    squares = {
        "hole": holes_for(seen, chess.WHITE),
        "outpost": outposts_for(seen, chess.WHITE),
        "meets_pawn": beside(theirs >> 8),
        "pawn_guards": pawn_cover(seen, chess.WHITE),
        "open_file": chess.BB_ALL & ~files_of(seen.pawns),
        "half_open_file": chess.BB_ALL & ~files_of(ours),
        "victim": seen.occupied_co[chess.BLACK],
        "occupied": seen.occupied_co[chess.WHITE],
    }
    return {name: among(mask) for name, mask in squares.items()}


def _in_an_ending(seen: chess.Board) -> Features:
    ours, theirs = (passed_pawns(seen, colour) for colour in chess.COLORS)
    return {
        "before_own_passer": among(ahead(ours)),
        "before_their_passer": among(behind(theirs)),
        "behind_a_passer": among(behind(ours) | ahead(theirs)),
        "from_own_king": distance_from(seen.king(chess.WHITE) or 0),
        "pieces_left": (seen.occupied & ~seen.pawns).bit_count(),
        "queens_left": seen.queens.bit_count(),
    }
