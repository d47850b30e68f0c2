"""All that cases and principles say of a position before any search, each part on demand."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import chess

from tabiya.advisor.advice import Plans, Source, Step
from tabiya.advisor.features.index import objective_steps
from tabiya.advisor.features.squares import outposts_for
from tabiya.advisor.planning.curated import with_curated
from tabiya.advisor.planning.drafts import Draft
from tabiya.advisor.planning.forecast import Forecast
from tabiya.advisor.planning.prediction import MAX_CANDIDATES, Prediction
from tabiya.advisor.planning.proposals import Proposer
from tabiya.advisor.planning.selection import WEIGHED, selected
from tabiya.advisor.precedents.curated import ApplicableCase, coached
from tabiya.advisor.precedents.evidence import Evidence
from tabiya.advisor.precedents.listing import FIRST_PLANS, are_close, confidence
from tabiya.advisor.precedents.step_table import Aim, steering_by
from tabiya.advisor.search.playouts import playouts
from tabiya.advisor.settings import Settings
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.index.cases import Cases
from tabiya.casebase.index.costs import costs_of
from tabiya.casebase.index.features import index_position
from tabiya.casebase.index.metric import Metric, Reals
from tabiya.casebase.index.weights import weights_for
from tabiya.casebase.retrieval import Retrieved, retrieve
from tabiya.casebase.scope import EVERY_GAME
from tabiya.casebase.search.explorer import Played
from tabiya.common.geometry import CENTRE_FILES, as_white
from tabiya.engine import Line

if TYPE_CHECKING:
    from tabiya.advisor.principles.guidance import Guidance

Playouts = Sequence[Sequence[chess.Move]]

FEW_PLAYOUTS = 8


class Consultation:
    """Raises `InputError` if the settings name an unknown structure, collection or player."""

    def __init__(self, case_base: CaseBase, board: chess.Board, settings: Settings) -> None:
        self.board, self._case_base, self._settings = board, case_base, settings
        self.structures = case_base.own_structures()
        self.index = index_position(
            board, settings.structure_among(self.structures), self.structures
        )
        self.weights = weights_for(self.index, settings.weights, costs_of(settings.metric))
        case_base.require_scope(settings.scope)
        self._playouts: Playouts = ()

    @property
    def applies(self) -> bool:
        """Whether games like this one have plans to offer. Where theory decides, they do not."""
        is_theory = self.guidance and (self.guidance.decided or self.guidance.known_result)
        return self.index.has_character and not (is_theory or self.board.is_game_over())

    @cached_property
    def _metric(self) -> Metric:
        return Metric(self.index, self.weights)

    @cached_property
    def retrieved(self) -> Retrieved:
        if self.applies:
            return retrieve(self._case_base, self._metric, self._settings.scope)
        return Retrieved(Cases(()), self._metric.compare(self.index.snapshot[:0]))

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence.of(self.board, self.retrieved)

    @cached_property
    def played(self) -> list[Played]:
        """In the games that had this very position, the commonest move first."""
        if self.index.phase == "endgame":
            return []
        return self._case_base.moves_played(self.board, self._settings.scope)

    @property
    def limit_notices(self) -> list[str]:
        scope = self._settings.scope
        if scope != EVERY_GAME and self.index.phase == "endgame" and not self.applies:
            return ["The limits on games do not apply: this ending draws on no games."]
        return self._case_base.notices_on(scope)

    @cached_property
    def coachings(self) -> list[ApplicableCase]:
        """The curated cases that apply, best first."""
        if self.board.is_game_over():
            return []
        return coached(self._case_base, self.board, self.index, self._metric, self._settings.scope)

    @cached_property
    def coached_moves(self) -> list[chess.Move]:
        moves = (move for coaching in self.coachings for move in coaching.moves)
        return [move for move in moves if self.allowed is None or move in self.allowed]

    @cached_property
    def guidance(self) -> "Guidance | None":
        """None in the middlegame, and when the game is over."""
        if self.index.phase == "middlegame" or self.board.is_game_over():
            return None
        from tabiya.advisor.principles.guidance import guidance

        return guidance(self.board, self.index.phase, self._settings.syzygy)

    @property
    def allowed(self) -> list[chess.Move] | None:
        """What the guard may choose from, if not every legal move."""
        return self.guidance.allowed if self.guidance else None

    def source_of(self, move: chess.Move) -> Source:
        if move not in self.candidates:
            return "search"
        if self.guidance and (self.guidance.decided or move not in self.coached_moves):
            return self.guidance.source
        return "cases"

    @cached_property
    def prediction(self) -> Prediction | None:
        return Prediction(self.evidence) if len(self.evidence.cases) else None

    @cached_property
    def candidates(self) -> list[chess.Move]:
        """The root constraint."""
        if self.guidance:
            return list(dict.fromkeys(self.coached_moves + self.guidance.moves))
        mined = self.prediction.candidates() if self.prediction else []
        return list(dict.fromkeys(self.coached_moves + mined))[:MAX_CANDIDATES]

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return self.prediction.likely_steps() if self.prediction else ()

    @cached_property
    def objectives(self) -> dict[chess.Color, set[Aim]]:
        """The steps that the structure or an outpost asks for, with each side seen as White."""

        def of(colour: chess.Color) -> set[Aim]:
            seen = as_white(self.board, colour)
            posts = outposts_for(seen, chess.WHITE) & CENTRE_FILES & ~seen.occupied
            steps = objective_steps(self.index, self.board, colour)
            return {Aim(*step) for step in steps} | {
                Aim(chess.KNIGHT, post) for post in chess.scan_forward(posts)
            }

        return {colour: of(colour) for colour in chess.COLORS}

    def forecast(self, playouts: Playouts = (), line: Line | None = None) -> Forecast:
        return Forecast(self.evidence, self.prediction, self.objectives, playouts, line)

    def proposer(self, colour: chess.Color, chances: Reals, playouts: Playouts = ()) -> Proposer:
        return Proposer(self.evidence, colour, playouts, chances, self.objectives[colour])

    def proposals(self, proposer: Proposer) -> list[Draft]:
        """The best first, with the coach's."""
        most = WEIGHED[proposer.colour != self.board.turn] if self.applies else 0
        mined = list(islice(proposer.drafts(), most))
        return with_curated(mined, self.coachings, self.evidence, proposer.colour, proposer.chances)

    @cached_property
    def by_precedents(self) -> Forecast:
        return self.forecast()

    @cached_property
    def _unsearched(self) -> dict[chess.Color, Proposer]:
        return {c: self.proposer(c, self.by_precedents.chances[c]) for c in chess.COLORS}

    def play_out(self, seconds: float) -> None:
        """Gives a few playouts a say in `drafts`. Call it before those are asked for."""
        self._playouts = playouts(
            self.board, (), 0, steering_by(self.evidence), seconds, FEW_PLAYOUTS
        )

    @cached_property
    def drafts(self) -> dict[chess.Color, list[Draft]]:
        """The plans that are told where none can be given a verdict."""
        if not (self.applies or self.coachings):
            return {colour: [] for colour in chess.COLORS}
        if games := self._playouts:
            chances = self.forecast(games).chances
            proposers = {c: self.proposer(c, chances[c], games) for c in chess.COLORS}
        else:
            proposers = self._unsearched
        turn = self.board.turn
        return {c: selected(self.proposals(each), c == turn) for c, each in proposers.items()}

    @cached_property
    def likeliest(self) -> list[Aim]:
        """The main steps of the best plans of the side to move, by the precedents, told or not."""
        return [each.aim for each in self._unsearched[self.board.turn].manoeuvres[:FIRST_PLANS]]

    @cached_property
    def confidence(self) -> float:
        if not self.prediction:
            return 0.0
        chances = self.by_precedents.chances[self.board.turn]
        return confidence(self.evidence, [chances[aim.number] for aim in self.likeliest])

    @property
    def has_precedent(self) -> bool:
        return are_close(self.evidence) or bool(self.coachings)

    @cached_property
    def plans(self) -> Plans:
        return Plans(*(tuple(draft.plan for draft in self.drafts[c]) for c in chess.COLORS))
