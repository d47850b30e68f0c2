"""Has the engine check what the cases say: the move, the threats, each plan, and an idea."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import chess

from tabiya import engine
from tabiya.advisor.advice import Advice, Assessment, Purpose, Verdict
from tabiya.advisor.checks.alternative import alternative_to
from tabiya.advisor.checks.examiner import Examiner
from tabiya.advisor.checks.outposts import settled
from tabiya.advisor.checks.plans import ONE_SIDED, Drafts, Planner, as_plans
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.diagnosis.assessment import WINNING, assess
from tabiya.advisor.diagnosis.offers import why_not_taken
from tabiya.advisor.diagnosis.purposes import Purposes, as_purposes
from tabiya.advisor.diagnosis.sequel import sequel_of
from tabiya.advisor.diagnosis.settle import forced_plies
from tabiya.advisor.diagnosis.tactics import RECAPTURE, TACTIC
from tabiya.advisor.features.merits.merit import Merit
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.planning.drafts import Draft, service
from tabiya.advisor.precedents.step_table import steering_by
from tabiya.advisor.search.analyst import Analyst
from tabiya.advisor.search.guard import Decision
from tabiya.advisor.search.playouts import playouts
from tabiya.advisor.tell.move import searched_move
from tabiya.advisor.tell.priority import AS_GOOD, priority_of
from tabiya.common.hops import Hop
from tabiya.common.notation import in_san, men_on
from tabiya.engine.consequences import loot

#: The share of the time for choosing the move: in a calm position, where plans take the rest;
#: and where men hang or there are no plans.
MOVE_SHARE, LONE_MOVE_SHARE = 0.55, 0.9
#: The move that begins the first plan gets this share of the time. It is played if it is no more
#: centipawns behind than searches differ by from one depth to the next, plus so many if the
#: plan is certain. A coach's plan, or the structure's own, has the whole margin.
PLAN_MOVE_SHARE = 0.1
PLAN_BONUS, CHANCE_BONUS = 10, 40
#: In an opening, the commonest move of at least so many games has this bonus in its place.
THEORY_GAMES, THEORY_BONUS = 5, 30
#: In centipawns: up to this lead, the side that is winning an ending is shown a plan.
CONVERTING = 700

#: A step of the user's idea is searched this many times as long as one of a plan.
IDEA_EFFORT = 5
#: The share of the time for seeing whether a move with no purpose has an equal.
RIVAL_SHARE = 0.03
#: If it has none, so many plies of its line are shown.
SHOWN = 5


def decide(analyst: Analyst, consultation: Consultation, margin: int) -> Decision:
    board = consultation.board
    is_calm = not board.is_check() and not any(loot(board, colour).most for colour in chess.COLORS)
    share = MOVE_SHARE if consultation.applies and is_calm else LONE_MOVE_SHARE
    return analyst.decide(
        consultation.board, consultation.candidates, margin, share, consultation.allowed
    )


class Revision:
    """The searched part of an answer. The position must have a legal move."""

    def __init__(self, analyst: Analyst, consultation: Consultation, margin: int) -> None:
        self._analyst, self._consultation, self._margin = analyst, consultation, margin
        self._board = consultation.board
        self._decision = decide(analyst, consultation, margin)
        self._purposes = Purposes(analyst, self._board, self._decision.best.score.centipawns)
        self._told: Drafts = {colour: [] for colour in chess.COLORS}
        #: Of the position that the plans belong to.
        self.settled = consultation

    def applied_to(self, advice: Advice, consult: Callable[[chess.Board], Consultation]) -> Advice:
        board, consultation = self._board, self._consultation
        if advice.phase == "opening":
            self._follow_theory()
        forced = forced_plies(board, self._decision.line.moves)
        if consultation.applies or consultation.coachings:
            advice = self._with_plans(advice, forced, consult)
        line, drafts = self._decision.line, self._told[board.turn]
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
        more = "" if known else self._afterthought(extended, merits, assessment, advice.phase)
        needs_words = not merits or (line.score.mate or 0) < 0
        move = searched_move(
            consultation,
            plans,
            self._decision,
            merits,
            self._no_purpose() if needs_words else "",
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
            (d.preparations for d in self._told[idea[0].colour] if d.lead[0] == idea[0]), ()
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

    def _with_plans(
        self, advice: Advice, forced: int | None, consult: Callable[[chess.Board], Consultation]
    ) -> Advice:
        board, consultation, line = self._board, self._consultation, self._decision.line
        games, forecast = [], consultation.by_precedents
        if consultation.applies:
            steering = steering_by(consultation.evidence)
            games = playouts(board, line.moves, forced, steering, self._analyst.seconds)
            forecast = consultation.forecast(games, line)
            advice = replace(advice, steps=forecast.likely_steps())
        else:  # A coach's plans are all that there is, and they start from here.
            forced = 0
        if forced is None or not self._is_open(forced):
            return advice
        planner = Planner(consultation, line.moves[:forced], consult, forecast, games)
        self.settled = planner.consultation
        if not forced:
            self._favour(planner.proposals[board.turn])
        self._told, warnings = planner.checked(
            self._analyst, self._decision.line, bool(self._purposes.dangers)
        )
        first = in_san(board, line.moves[:forced]) if any(self._told.values()) else ()
        return replace(
            advice, plans=as_plans(self._told), warnings=as_plans(warnings), forced=first
        )

    def _is_open(self, forced: int) -> bool:
        """Whether plans still matter. An ending has to be won by one, and a coach may have shown
        how."""
        lead = self._decision.line.score.centipawns
        if self._consultation.index.phase == "endgame" and forced <= 2:
            return bool(self._consultation.coachings) or -WINNING < lead < CONVERTING
        return abs(lead) < (WINNING if forced <= 2 else ONE_SIDED)

    def _follow_theory(self) -> None:
        """The move that games have here most often is played if it is about as good as the best."""
        for played in self._consultation.played[:1]:
            if played.games >= THEORY_GAMES and played.move in self._consultation.candidates:
                self._decision = self._analyst.reconsider(
                    self._board, self._decision, played.move, THEORY_BONUS, PLAN_MOVE_SHARE
                )

    def _favour(self, proposals: Sequence[Draft]) -> None:
        """The move that begins the first plan is played if it is about as good as the best."""
        move = self._decision.line.moves[0]
        is_theory = self._consultation.index.phase == "opening" and any(
            each.move == move and each.games >= THEORY_GAMES
            for each in self._consultation.played[:1]
        )
        for draft in [e for e in proposals if e.odds >= 1 and (e.plan.curated or not is_theory)][
            :1
        ]:
            plan = draft.plan
            bonus = min(self._margin, PLAN_BONUS + round(CHANCE_BONUS * plan.chance))
            bonus = self._margin if plan.curated or draft.is_strategic else bonus
            first = chess.Move.from_uci(plan.route[0])
            if not service(plan.route, move) and first in self._consultation.candidates:
                self._decision = self._analyst.reconsider(
                    self._board, self._decision, first, bonus, PLAN_MOVE_SHARE
                )

    def _purposes_of(self, line: engine.Line) -> list[Merit]:
        ours, theirs = (
            [draft.lead[0].move for draft in self._told[c]]
            for c in (self._board.turn, not self._board.turn)
        )
        return self._purposes.of(line, ours, theirs)

    def _is_sharp(self, merits: Sequence[Merit], forced: int | None) -> bool:
        is_grave = any(danger.pawns > 1 for danger in self._purposes.dangers)
        is_tactic = any(merit.weight >= RECAPTURE for merit in merits)
        return forced is None or self._board.is_check() or is_grave or is_tactic

    def _examiner(self) -> Examiner:
        line = self._decision.line
        is_pressing = bool(self._purposes.dangers) or forced_plies(self._board, line.moves) != 0
        return Examiner(self._analyst, self._board, line, is_pressing)

    def _afterthought(
        self, line: engine.Line, merits: Sequence[Merit], assessment: Assessment, phase: str
    ) -> str:
        """Why the man that moves is safe, or else what comes next if nothing else says so."""
        played, drafts = PlayedLine(self._board, line.moves), self._told[self._board.turn]
        is_planned = any(draft.plan.route != (line.moves[0].uci(),) for draft in drafts)
        looks_ahead = any(each.kind == "prepares" or each.weight >= TACTIC for each in merits[:2])
        is_open = not (
            is_planned or looks_ahead or assessment.size == "winning" or phase == "opening"
        )
        return why_not_taken(self._analyst, played, line.score) or (
            sequel_of(played) if is_open else ""
        )

    def _no_purpose(self) -> str:
        line = self._decision.line
        others = [move for move in self._board.legal_moves if move != line.moves[0]]
        if (line.score.mate or 0) < 0:
            played = PlayedLine(self._board, line.moves)
            is_short = played.boards[-1].is_checkmate() and len(line.moves) <= SHOWN + 1
            end = f": {played.written()}" if is_short else ", and this holds out longest"
            return f"Nothing stops the mate{end}."
        if not others:
            return "It is the only legal move."
        played = PlayedLine(self._board, line.moves[:SHOWN])
        for danger in self._purposes.dangers[:1]:
            if danger.kind == "loose piece" and line.moves[1:2] == (danger.move,):
                man = men_on(self._board, danger.squares)
                return f"It lets {man} go, since to hold on to it is no better."
        rival = self._analyst.lines(self._board, RIVAL_SHARE, among=others)[0]
        if line.score.centipawns - rival.score.centipawns <= AS_GOOD:
            return "It is one of several moves that are about equally good."
        return f"It has no simple point, but the search finds it best: {played.written()}."
