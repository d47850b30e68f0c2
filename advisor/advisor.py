"""From a position to advice: retrieve, reuse, and have the engine revise."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Self

import chess

from tabiya.advisor.advice import Advice, Candidate, Plans, PlayedMove, Purpose
from tabiya.advisor.checks.revision import Revision
from tabiya.advisor.checks.trials import trial_of
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.defaults import DEFAULT_MARGIN, DEFAULT_TIME
from tabiya.advisor.diagnosis.purposes import as_purposes, plain_purposes
from tabiya.advisor.features.index import describe_index, describe_structure
from tabiya.advisor.features.point_count import count_points
from tabiya.advisor.planning.curated import among
from tabiya.advisor.precedents.listing import are_close, listed_precedents, with_games
from tabiya.advisor.precedents.prospects import prospects
from tabiya.advisor.search.analyst import Analyst
from tabiya.advisor.settings import Settings
from tabiya.advisor.tell.move import unchecked_move
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.openings import opening_of
from tabiya.casebase.pgn.positions import Position, read_position
from tabiya.casebase.scope import EVERY_GAME, Scope
from tabiya.common.english import side
from tabiya.common.errors import InputError
from tabiya.common.progress import Progress
from tabiya.common.rules import drawn_by
from tabiya.common.typed_plans import read_idea
from tabiya.engine import Engine

HASH_MB = 32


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
        advice, settled = _from_cases(consultation, position, settings.scope), consultation
        verdict, purposes = None, tuple[Purpose, ...]()
        if settings.engine and not board.is_game_over():
            analyst, later = (
                Analyst(self._engine, settings.time),
                partial(self.consult, settings=settings),
            )
            revision = Revision(analyst, consultation, settings.margin, later)
            advice = revision.applied_to(advice)
            settled = revision.settled
            verdict, purposes = revision.tried(steps) if steps else (None, ())
        elif not board.is_game_over():
            plans = consultation.plans
            advice = replace(
                advice, plans=plans, move=unchecked_move(consultation, plans.of(board.turn))
            )
            if steps and board.is_legal(steps[0].move):
                purposes = as_purposes(plain_purposes(board, steps[0].move))
        if steps:
            trial = trial_of(consultation.evidence, steps, verdict, consultation.structures)
            advice = replace(advice, trial=replace(trial, purposes=purposes))
        return _with_principles(_with_precedents(advice, consultation, settled), consultation)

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
    board, index = consultation.board, consultation.index
    notices = [*position.notices, *_state_of_game(board)]
    is_middlegame = index.phase == "middlegame" and consultation.applies
    if is_middlegame and not (consultation.prediction or consultation.coachings):
        notices.append(
            "The case base has no middlegames: add some with `tabiya cases import`."
            if scope == EVERY_GAME
            else "No middlegame in the case base is within those limits."
        )
    elif index.phase == "opening" and scope != EVERY_GAME and not consultation.played:
        notices.append("No game within those limits had this very position.")
    is_taking_shape = index.phase == "opening" and are_close(consultation.evidence)
    return Advice(
        fen=board.fen(),
        phase=index.phase,
        notices=(*notices, *consultation.limit_notices),
        structure=describe_structure(index, board),
        index=describe_index(index, consultation.weights),
        confidence=consultation.confidence,
        precedents=(),
        plans=Plans(),
        steps=consultation.steps,
        candidates=tuple(Candidate(m.uci(), board.san(m)) for m in consultation.candidates),
        move=None,
        has_precedent=consultation.has_precedent,
        point_count=count_points(board),
        opening=opening_of(board),
        played=tuple(
            PlayedMove(move.uci(), board.san(move), *counts)
            for move, *counts in consultation.played
        ),
        prospects=prospects(consultation.evidence, consultation.structures)
        if is_taking_shape
        else (),
    )


def _with_precedents(advice: Advice, root: Consultation, settled: Consultation) -> Advice:
    """A plan's games and curated case may be precedents of the position after the forced moves."""
    plans = (plan for each in (advice.plans, advice.warnings) for plan in each.white + each.black)
    models = {model for plan in plans for model in plan.precedents}
    tried = {model.id for model in (advice.trial.models if advice.trial else ())}
    precedents = among(
        listed_precedents(root.retrieved, root.evidence, models | tried), root.coachings
    )
    if missing := models - {each.id for each in precedents}:
        later = among(
            listed_precedents(settled.retrieved, settled.evidence, missing), settled.coachings
        )
        precedents = with_games(precedents, [each for each in later if each.id in missing])
    return replace(advice, precedents=precedents)


def _with_principles(advice: Advice, consultation: Consultation) -> Advice:
    guidance, trial = consultation.guidance, advice.trial
    if guidance is None or advice.move is None:
        return advice
    if trial:
        trial = replace(trial, principles=guidance.assess(chess.Move.from_uci(trial.route[0])))
    move = chess.Move.from_uci(advice.move.uci)
    principles, ending = guidance.assess(move), guidance.ending_with(move)
    return replace(advice, principles=principles, kpk=guidance.kpk, ending=ending, trial=trial)


def _state_of_game(board: chess.Board) -> list[str]:
    if board.is_checkmate():
        return [f"The game is over: {side(not board.turn)} has won by checkmate."]
    if not (rule := drawn_by(board)):
        return []
    return [
        f"The game is over: drawn by {rule}."
        if board.is_game_over()
        else f"A draw can be claimed by {rule}."
    ]
