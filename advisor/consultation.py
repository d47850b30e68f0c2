"""All that cases and principles say of a position before any search, each part on demand."""

from functools import cached_property
from typing import TYPE_CHECKING

import chess

from tabiya.advisor.advice import Plans, Source, Step
from tabiya.advisor.planning.curated import with_curated
from tabiya.advisor.planning.mined import Draft, draft_plans
from tabiya.advisor.planning.prediction import MAX_CANDIDATES, Prediction
from tabiya.advisor.precedents.curated import coached
from tabiya.advisor.precedents.evidence import Evidence
from tabiya.advisor.precedents.listing import LOW_CONFIDENCE, confidence
from tabiya.advisor.settings import Settings
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.index.cases import Cases
from tabiya.casebase.index.costs import costs_of
from tabiya.casebase.index.features import index_position
from tabiya.casebase.index.metric import Metric
from tabiya.casebase.index.weights import weights_for
from tabiya.casebase.retrieval import Retrieved, retrieve
from tabiya.casebase.scope import EVERY_GAME

if TYPE_CHECKING:
    from tabiya.advisor.principles.guidance import Guidance


class Consultation:
    def __init__(self, case_base: CaseBase, board: chess.Board, settings: Settings) -> None:
        self.board, self._syzygy = board, settings.syzygy
        self.structures = case_base.own_structures()
        self.index = index_position(
            board, settings.structure_among(self.structures), self.structures
        )
        self.weights = weights_for(self.index, settings.weights, costs_of(settings.metric))
        metric = Metric(self.index, self.weights)
        #: Cases are for a middlegame that is still going on.
        self.applies = self.index.phase == "middlegame" and not board.is_game_over()
        if self.applies:
            self.retrieved = retrieve(case_base, metric, settings.scope)
        else:
            case_base.require_scope(settings.scope)
            self.retrieved = Retrieved(Cases(()), metric.compare(self.index.snapshot[:0]))
        self.limit_notices = case_base.notices_on(settings.scope)
        if not self.applies and settings.scope != EVERY_GAME:
            self.limit_notices = [
                "The limits on games do not apply: only a middlegame draws on games."
            ]
        self.evidence = Evidence.of(board, self.retrieved)
        #: The curated cases that apply, best first.
        self.coachings = (
            coached(case_base, board, self.index, metric, settings.scope) if self.applies else []
        )
        self.coached_moves = [move for coaching in self.coachings for move in coaching.moves]

    @cached_property
    def guidance(self) -> "Guidance | None":
        """None in the middlegame, and when the game is over."""
        if self.index.phase == "middlegame" or self.board.is_game_over():
            return None
        from tabiya.advisor.principles.guidance import guidance

        return guidance(self.board, self.index.phase, self._syzygy)

    @property
    def allowed(self) -> list[chess.Move] | None:
        """What the guard may choose from, if not every legal move."""
        return self.guidance.allowed if self.guidance else None

    def source_of(self, move: chess.Move) -> Source:
        if move not in self.candidates:
            return "search"
        return self.guidance.source if self.guidance else "cases"

    @cached_property
    def prediction(self) -> Prediction | None:
        return Prediction(self.evidence) if len(self.evidence.cases) else None

    @cached_property
    def candidates(self) -> list[chess.Move]:
        """The root constraint."""
        if self.guidance:
            return self.guidance.moves
        mined = self.prediction.candidates() if self.prediction else []
        return list(dict.fromkeys(self.coached_moves + mined))[:MAX_CANDIDATES]

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return self.prediction.likely_steps() if self.prediction else ()

    @cached_property
    def mined_drafts(self) -> dict[chess.Color, list[Draft]]:
        return {colour: draft_plans(self.evidence, colour) for colour in chess.COLORS}

    @cached_property
    def drafts(self) -> dict[chess.Color, list[Draft]]:
        return {
            colour: with_curated(mined, self.coachings, self.evidence, colour)
            for colour, mined in self.mined_drafts.items()
        }

    @cached_property
    def confidence(self) -> float:
        mined = self.mined_drafts[self.board.turn]
        return confidence(self.evidence, [draft.plan for draft in mined])

    @property
    def has_precedent(self) -> bool:
        return self.confidence >= LOW_CONFIDENCE or bool(self.coachings)

    @cached_property
    def plans(self) -> Plans:
        return Plans(*(tuple(draft.plan for draft in self.drafts[c]) for c in chess.COLORS))
