"""From a position to advice: retrieve, reuse, and have the engine revise."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Self

import chess

from tabiya.advisor.advice import Advice, Candidate, Trial
from tabiya.advisor.checks.choice import unchecked_move
from tabiya.advisor.checks.revision import Revision
from tabiya.advisor.checks.trials import trial_of
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.defaults import DEFAULT_MARGIN, DEFAULT_TIME
from tabiya.advisor.features.index import describe_index, describe_structure
from tabiya.advisor.features.point_count import count_points
from tabiya.advisor.planning.curated import among
from tabiya.advisor.precedents.listing import listed_precedents
from tabiya.advisor.search.analyst import Analyst
from tabiya.advisor.settings import Settings
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.pgn.positions import Position, read_position
from tabiya.casebase.scope import EVERY_GAME, Scope
from tabiya.common.errors import InputError
from tabiya.common.progress import Progress
from tabiya.common.typed_plans import read_idea
from tabiya.engine import Engine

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
        metric: str = "learned",
        collection: str | None = None,
        player: str | None = None,
        min_rating: int | None = None,
        idea: str | None = None,
        syzygy: str | os.PathLike[str] | None = None,
    ) -> Advice:
        """Advise on a board, or on a FEN, EPD, analysis link, list of moves or PGN text.

        Raises `InputError` if the position or an option is unusable, and `CaseBaseError` if the
        case base is.
        """
        scope = Scope(collection, player, min_rating)
        settings = Settings(time, engine, margin, weights or {}, structure, metric, scope, syzygy)
        return self.answer(read_position(position), settings, idea)

    def answer(self, position: Position, settings: Settings, idea: str | None = None) -> Advice:
        """`advise` for input that is already checked. For the front ends; not public."""
        board = position.board
        if idea is not None and board.is_game_over():
            raise InputError("the game is over, so there is no move to try")
        steps = () if idea is None else read_idea(board, idea)
        consultation = self.consult(board, settings)
        advice, verdict = _from_cases(consultation, position, settings.scope), None
        if settings.engine and advice.move:
            revision = Revision(Analyst(self._engine, settings.time), consultation, settings.margin)
            advice = revision.applied_to(advice)
            verdict = revision.verdict_on(steps) if steps else None
        trial = None
        if steps:
            trial = trial_of(consultation.evidence, steps, verdict, consultation.structures)
        return _with_principles(_with_precedents(advice, consultation, trial), consultation)

    def consult(self, board: chess.Board, settings: Settings) -> Consultation:
        """Not public."""
        return Consultation(self._case_base, board, settings)

    @property
    def _case_base(self) -> CaseBase:
        if self._opened is None:
            self._opened = CaseBase(self._db, progress=self._progress)
        return self._opened

    @cached_property
    def _engine(self) -> Engine:
        return Engine(hash_mb=HASH_MB)


def _from_cases(consultation: Consultation, position: Position, scope: Scope) -> Advice:
    board, index, plans = consultation.board, consultation.index, consultation.plans
    notices = [*position.notices, *_state_of_game(board)]
    if consultation.applies and not consultation.prediction and not consultation.coachings:
        notices.append(
            "The case base has no middlegames: add some with `tabiya cases import`."
            if scope == EVERY_GAME
            else "No middlegame in the case base is within those limits."
        )
    return Advice(
        fen=board.fen(),
        phase=index.phase,
        notices=(*notices, *consultation.limit_notices),
        structure=describe_structure(index),
        index=describe_index(index, consultation.weights),
        confidence=consultation.confidence,
        precedents=(),
        plans=plans,
        steps=consultation.steps,
        candidates=tuple(Candidate(m.uci(), board.san(m)) for m in consultation.candidates),
        move=None if board.is_game_over() else unchecked_move(consultation),
        has_precedent=consultation.has_precedent,
        point_count=count_points(board),
    )


def _with_precedents(advice: Advice, consultation: Consultation, trial: Trial | None) -> Advice:
    models = {
        model for plan in advice.plans.white + advice.plans.black for model in plan.precedents
    }
    models.update(model.id for model in (trial.models if trial else ()))
    precedents = listed_precedents(consultation.retrieved, consultation.evidence, models)
    return replace(advice, precedents=among(precedents, consultation.coachings), trial=trial)


def _with_principles(advice: Advice, consultation: Consultation) -> Advice:
    guidance, trial = consultation.guidance, advice.trial
    if guidance is None or advice.move is None:
        return advice
    if trial:
        trial = replace(trial, principles=guidance.assess(chess.Move.from_uci(trial.route[0])))
    principles = guidance.assess(chess.Move.from_uci(advice.move.uci))
    return replace(advice, principles=principles, kpk=guidance.kpk, trial=trial)


def _state_of_game(board: chess.Board) -> list[str]:
    outcome = board.outcome()
    if outcome and outcome.winner is not None:
        winner = chess.COLOR_NAMES[outcome.winner].capitalize()
        return [f"The game is over: {winner} has won by checkmate."]
    if outcome:
        return [f"The game is over: drawn by {_DRAWS[outcome.termination]}."]
    if board.is_fifty_moves():
        return ["A draw can be claimed by the fifty-move rule."]
    return ["A draw can be claimed by threefold repetition."] if board.is_repetition() else []
