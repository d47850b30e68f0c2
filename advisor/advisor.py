"""From a position to advice: index, retrieve, reuse, search."""

import os
from collections.abc import Mapping
from functools import cached_property
from typing import Self

import chess

from tabiya.advisor.advice import Advice, Candidate, Plans
from tabiya.advisor.defaults import DEFAULT_MARGIN, DEFAULT_TIME
from tabiya.advisor.evaluation import describe_index, describe_structure
from tabiya.advisor.guard import choose_move
from tabiya.advisor.plans import plans_for
from tabiya.advisor.positions import Position, read_position
from tabiya.advisor.precedents import confidence, listed_precedents
from tabiya.advisor.reuse import witnesses_for
from tabiya.advisor.settings import Settings
from tabiya.advisor.steps import candidate_moves, likely_steps, options_of
from tabiya.advisor.verdicts import Grounds, searched_move, unchecked_move
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.indexer import index_position
from tabiya.casebase.metric import Metric
from tabiya.casebase.progress import Progress
from tabiya.casebase.weights import weights_for
from tabiya.engine import Engine

#: This many games vote on the plans.
RETRIEVED = 150

HASH_MB = 32

_DRAWS = {
    chess.Termination.STALEMATE: "stalemate",
    chess.Termination.INSUFFICIENT_MATERIAL: "insufficient material",
    chess.Termination.SEVENTYFIVE_MOVES: "the seventy-five-move rule",
    chess.Termination.FIVEFOLD_REPETITION: "fivefold repetition",
}


class Advisor:
    """Keeps a case base and an engine open for many questions. Use it from one thread at a time.

    The case base is opened, and on first use built, at the first question.
    """

    def __init__(
        self, db: str | os.PathLike[str] | None = None, *, progress: Progress | None = None
    ) -> None:
        self._db = db
        self._progress = progress
        self._opened: CaseBase | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._opened:
            self._opened.close()
            self._opened = None

    def advise(
        self,
        position: str | chess.Board,
        *,
        time: float = DEFAULT_TIME,
        engine: bool = True,
        margin: int = DEFAULT_MARGIN,
        weights: Mapping[str, float] | None = None,
        structure: str | None = None,
    ) -> Advice:
        """Advise on a board, or on a FEN, EPD, analysis link, list of moves or PGN text.

        Raises `InputError` if the position or an option is unusable, and `CaseBaseError` if the
        case base is.
        """
        settings = Settings.checked(time, engine, margin, weights or {}, structure)
        return self.answer(read_position(position), settings)

    def answer(self, position: Position, settings: Settings) -> Advice:
        """`advise` for input that is already checked. For the front ends; not public."""
        board, case_base = position.board, self._case_base
        index = index_position(board, settings.structure)
        weights = weights_for(index, settings.weights)
        metric = Metric(index, weights)
        outcome = board.outcome()
        consult = index.phase == "middlegame" and not outcome
        matches = case_base.retrieve(index, metric, RETRIEVED) if consult else []

        witnesses = witnesses_for(board, matches)
        plans = Plans(*(plans_for(board, colour, witnesses) for colour in chess.COLORS))
        options = options_of(board)
        candidates = candidate_moves(board, witnesses, options)
        grounds = Grounds(board, index.phase, witnesses, plans, candidates)
        if outcome:
            move = None
        elif settings.engine:
            verdict = choose_move(self._engine, board, candidates, settings.time, settings.margin)
            move = searched_move(grounds, verdict)
        else:
            move = unchecked_move(grounds)

        notices = (*position.notices, *_state_of_game(board, outcome))
        if consult and not matches:
            notices += ("The case base has no middlegames: add some with `tabiya cases import`.",)
        return Advice(
            fen=board.fen(),
            phase=index.phase,
            notices=notices,
            structure=describe_structure(index),
            index=describe_index(index, weights),
            confidence=confidence(matches),
            precedents=listed_precedents(matches, plans, metric),
            plans=plans,
            steps=likely_steps(board, witnesses, options),
            candidates=tuple(Candidate(each.uci(), board.san(each)) for each in candidates),
            move=move,
        )

    @property
    def _case_base(self) -> CaseBase:
        if self._opened is None:
            self._opened = CaseBase(self._db, progress=self._progress)
        return self._opened

    @cached_property
    def _engine(self) -> Engine:
        return Engine(hash_mb=HASH_MB)


def _state_of_game(board: chess.Board, outcome: chess.Outcome | None) -> list[str]:
    if outcome and outcome.winner is not None:
        winner = chess.COLOR_NAMES[outcome.winner].capitalize()
        return [f"The game is over: {winner} has won by checkmate."]
    if outcome:
        return [f"The game is over: drawn by {_DRAWS[outcome.termination]}."]
    if board.is_fifty_moves():
        return ["A draw can be claimed by the fifty-move rule."]
    return ["A draw can be claimed by threefold repetition."] if board.is_repetition() else []
