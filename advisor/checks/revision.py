"""Has the engine check what the cases say: the move, the threats, each plan, and an idea."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import chess

from tabiya import engine
from tabiya.advisor.advice import Advice, Assessment, Purpose, Verdict
from tabiya.advisor.checks.alternative import alternative_to
from tabiya.advisor.checks.chosen_move import ChosenMove
from tabiya.advisor.checks.examiner import Examiner
from tabiya.advisor.checks.outposts import settled
from tabiya.advisor.checks.planning import Planning
from tabiya.advisor.checks.plans import ONE_SIDED
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.diagnosis.assessment import assess
from tabiya.advisor.diagnosis.offers import why_let_go, why_not_taken
from tabiya.advisor.diagnosis.purposes import Purposes, as_purposes
from tabiya.advisor.diagnosis.sequel import (
    SHOWN,
    exchanges_in,
    material_in,
    repetition_in,
    sequel_of,
)
from tabiya.advisor.diagnosis.settle import forced_plies, is_drawn_by_force
from tabiya.advisor.diagnosis.tactics import RECAPTURE, TACTIC, tactics_of
from tabiya.advisor.features.merits.merit import Merit
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.search.analyst import Analyst
from tabiya.advisor.tell.move import searched_move
from tabiya.advisor.tell.priority import AS_GOOD, priority_of
from tabiya.common.hops import Hop
from tabiya.common.material import in_pawns, surplus

#: A step of the user's idea is searched this many times as long as one of a plan.
IDEA_EFFORT = 5
#: The share of the time for seeing whether a move with no purpose has an equal.
RIVAL_SHARE = 0.03


class Revision:
    """The searched part of an answer. The position must have a legal move. `consult` is asked
    about later positions."""

    def __init__(
        self,
        analyst: Analyst,
        consultation: Consultation,
        margin: int,
        consult: Callable[[chess.Board], Consultation],
    ) -> None:
        self._analyst, self._consultation = analyst, consultation
        self._board = consultation.board
        self._chosen = ChosenMove(analyst, consultation, margin)
        self._purposes = Purposes(analyst, self._board, self._chosen.decision.best.score.centipawns)
        self._chosen.prefer_a_point(self._purposes.of)
        self._planning = Planning(analyst, consultation, self._chosen, consult)

    @property
    def settled(self) -> Consultation:
        """Of the position that the plans belong to."""
        return self._planning.settled

    def applied_to(self, advice: Advice) -> Advice:
        board, consultation = self._board, self._consultation
        forced = forced_plies(board, self._chosen.line.moves)
        if consultation.applies or consultation.coachings:
            advice = self._planning.applied_to(advice, forced, self._purposes)
        line, drafts = self._chosen.line, self._planning.told[board.turn]
        merits = self._purposes_of(line)
        is_sharp = self._is_sharp(merits, forced)
        wins = any(merit.weight >= TACTIC and merit.kind != "perpetual" for merit in merits)
        guidance = consultation.guidance
        known = guidance.known_result if guidance else None
        extended = self._analyst.extended(board, line)
        assessment = assess(
            board, extended, is_sharp, wins, known, bool(guidance and guidance.ending)
        )
        plans = () if forced else advice.plans.of(board.turn)
        needs_words = not merits or (line.score.mate or 0) < 0
        more = "" if known else self._afterthought(extended, merits, assessment)
        move = searched_move(
            consultation,
            plans,
            self._chosen.decision,
            merits,
            self._no_purpose(bool(more)) if needs_words else "",
            more,
        )
        if assessment.character != "decided":
            alternative = alternative_to(self._analyst, consultation, line, self._purposes.dangers)
            move = replace(move, alternative=alternative)
        return replace(
            advice,
            assessment=assessment,
            structure=None
            if assessment.size == "winning" and not consultation.index.chosen
            else advice.structure,
            move=move,
            point_count=settled(advice.point_count, board, self._examiner()),
            threats=tuple(danger.as_threat() for danger in self._purposes.dangers),
            priority=priority_of(board, line.moves[0], merits, is_sharp, drafts),
        )

    def tried(self, idea: Sequence[Hop]) -> tuple[Verdict, tuple[Purpose, ...]]:
        """Ask it last, so that it agrees with what was found for the plans."""
        first = idea[0].move
        usual = next(
            (d.preparations for d in self._planning.told[idea[0].colour] if d.lead[0] == idea[0]),
            (),
        )
        verdict = self._examiner().judge(idea, usual, IDEA_EFFORT)
        guidance = self._consultation.guidance
        if guidance and self._board.is_legal(first) and guidance.throws_away(first):
            # A table outranks a search, which may not see that far.
            text, line = guidance.assess(first).reason, verdict.unprepared or verdict.line
            verdict = Verdict("refuted", text, line, verdict.cost, verdict.answer, label="not now")
        elif guidance and len(idea) == 1 and first in guidance.main_lines:
            # Years of master practice outrank a short search too.
            text = "It is an established main line."
            verdict = Verdict("playable", text, verdict.line, 0, verdict.answer, label="playable")
        if not self._board.is_legal(first):
            return verdict, ()
        return verdict, as_purposes(
            self._purposes_of(self._analyst.line_of(self._board, first, IDEA_EFFORT))
        )

    def _purposes_of(self, line: engine.Line) -> list[Merit]:
        ours, theirs = (
            [draft.lead[0].move for draft in self._planning.told[c]]
            for c in (self._board.turn, not self._board.turn)
        )
        return self._purposes.of(line, ours, theirs)

    def _is_sharp(self, merits: Sequence[Merit], forced: int | None) -> bool:
        is_grave = any(danger.pawns > 1 for danger in self._purposes.dangers)
        is_tactic = any(merit.weight >= RECAPTURE for merit in merits)
        is_forced = forced is None or is_drawn_by_force(self._board, self._chosen.line)
        return is_forced or self._board.is_check() or is_grave or is_tactic

    def _examiner(self) -> Examiner:
        line = self._chosen.line
        is_pressing = bool(self._purposes.dangers) or forced_plies(self._board, line.moves) != 0
        return Examiner(self._analyst, self._board, line, is_pressing)

    def _afterthought(
        self, line: engine.Line, merits: Sequence[Merit], assessment: Assessment
    ) -> str:
        """What becomes of a man on offer or of the material, or else what comes next."""
        played, is_decided = PlayedLine(self._board, line.moves), assessment.size == "winning"
        weight = merits[0].weight if merits else 0
        kinds = [each.kind for each in merits[:2]]
        if is_decided and (line.score.centipawns < 0 or kinds[:1] == ["escapes_check"]):
            return ""
        # A tactic that the main line does not have is that of the offer, and has been quoted.
        is_told = weight >= TACTIC and merits[0] not in tactics_of(self._board, line)
        if not is_told and (offer := why_not_taken(self._analyst, played, line.score)):
            return offer
        if weight >= TACTIC or line.score.mate or "sacrifice" in kinds:
            return ""
        if not line.score.centipawns and (repetition := repetition_in(played)):
            return repetition
        is_offered = kinds[:1] == ["prepares"] and played.takes_back(1)
        if not is_offered and (material := material_in(played, line.score.centipawns)):
            return material
        is_quoted = any(draft.plan.after[2:] for draft in self._planning.told[played.colour])
        if is_decided or is_quoted:
            is_unproved = is_decided and in_pawns(surplus(self._board, played.colour)) <= 0
            return f"The main line is {played.written(1, SHOWN)}." * is_unproved
        looks_ahead = self._planning.looks_ahead
        if exchanges := exchanges_in(played, line.score.centipawns, not looks_ahead):
            return exchanges
        is_said = looks_ahead or "prepares" in kinds or self._consultation.index.phase == "opening"
        return "" if is_said else sequel_of(played)

    def _no_purpose(self, is_continued: bool) -> str:
        line = self._chosen.line
        others = [move for move in self._board.legal_moves if move != line.moves[0]]
        if (line.score.mate or 0) < 0:
            played = PlayedLine(self._board, line.moves)
            is_short = played.boards[-1].is_checkmate() and len(line.moves) <= SHOWN + 1
            end = f": {played.written()}" if is_short else ", and this holds out longest"
            return f"Nothing stops the mate{end}."
        if not others:
            return "It is the only legal move."
        played = PlayedLine(self._board, line.moves[:SHOWN])
        if loss := why_let_go(played, self._purposes.dangers):
            return loss
        if line.score.centipawns <= -ONE_SIDED:
            return "It resists as well as any move."
        rival = self._analyst.lines(self._board, RIVAL_SHARE, among=others)[0]
        if line.score.centipawns - rival.score.centipawns <= AS_GOOD:
            return "It is one of several moves that are about equally good."
        proof = f": {played.written()}" * (not is_continued)
        return f"It has no simple point, but the search finds it best{proof}."
