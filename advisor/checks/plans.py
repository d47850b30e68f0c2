"""Finds the plans of the position in which the main line comes to rest, and tries each there."""

from collections.abc import Callable
from dataclasses import replace

import chess

from tabiya import engine
from tabiya.advisor.advice import Plans, Verdict
from tabiya.advisor.checks.examiner import Examiner
from tabiya.advisor.checks.fit import fits, hangs, needs_the_reply, sheds_material
from tabiya.advisor.checks.forced_moves import ForcedMoves
from tabiya.advisor.checks.main_line import MainLine
from tabiya.advisor.consultation import Consultation, Playouts
from tabiya.advisor.diagnosis.assessment import CLEAR
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.planning.drafts import Draft, service
from tabiya.advisor.planning.forecast import Forecast
from tabiya.advisor.planning.selection import (
    around,
    fails,
    is_worth_judging,
    selected,
    warning_among,
)
from tabiya.advisor.search.analyst import Analyst
from tabiya.common.geometry import after

#: The first plan of the side to move is searched this many times as long as the others.
FIRST_PLAN_EFFORT = 2

#: In centipawns: with such a lead, a routine plan after a forced move would only distract, and
#: after a combination any plan would.
ONE_SIDED = 200
#: The main line vouches for a plan within so many plies, or a move more if it has weight; or within
#: so many after forced moves.
SOON, SOON_AFTER = 4, 2

Drafts = dict[chess.Color, list[Draft]]


def as_plans(drafts: Drafts) -> Plans:
    return Plans(
        *(tuple(draft.plan for draft in drafts.get(colour, ())) for colour in chess.COLORS)
    )


class Planner:
    """The first `plies` of the line are taken as forced, and the playouts must begin with them.
    `consult` is asked about the position after them. The `forecast` is that of the root."""

    def __init__(
        self,
        root: Consultation,
        line: engine.Line,
        plies: int,
        consult: Callable[[chess.Board], Consultation],
        forecast: Forecast,
        playouts: Playouts,
    ) -> None:
        self._board, self._forced = root.board, ForcedMoves(root.board, line.moves[:plies])
        self.consultation, chances = root, forecast.chances
        rest = [game[plies:] for game in playouts]
        if plies:
            self.consultation = consult(after(root.board, self._forced.moves))
            there = self.consultation.forecast(rest, replace(line, moves=line.moves[plies:]))
            # A master may get there by other moves, or not at all.
            chances = {c: (chances[c] + there.chances[c]) / 2 for c in chess.COLORS}
        self._chances, self._playouts = chances, rest
        self._proposals: Drafts = {}

    def proposals(self, colour: chess.Color) -> list[Draft]:
        if colour not in self._proposals:
            proposer = self.consultation.proposer(colour, self._chances[colour], self._playouts)
            drafts = map(self._forced.from_the_root, self.consultation.proposals(proposer))
            self._proposals[colour] = list(filter(None, drafts))
        return self._proposals[colour]

    def follow_up(self, analyst: Analyst, line: engine.Line) -> list[Draft]:
        """The side's next plan, where it has none but its move."""
        board, plies = self.consultation.board, len(self._forced.moves)
        rest = replace(line, moves=line.moves[plies:])
        examiner, main = Examiner(analyst, board, rest, False), MainLine(board, rest)
        sound = [
            each
            for each in self._judged(examiner, board.turn, main)
            if (self._is_evident(each) if plies > 2 else each.is_weighty or each.is_in_line)
            and not fails(each)
        ]
        return selected(sound, True, line.moves[0])[:1]

    def checked(
        self, analyst: Analyst, line: engine.Line, is_threatened: bool
    ) -> tuple[Drafts, Drafts]:
        """The plans to tell and the warnings, given the line of the recommended move."""
        board, plies = self.consultation.board, len(self._forced.moves)
        rest = replace(line, moves=line.moves[plies:])
        examiner = Examiner(analyst, board, rest, is_threatened and not plies)
        main, move = MainLine(board, rest), line.moves[0]
        ours, theirs = (self._judged(examiner, c, main) for c in (board.turn, not board.turn))
        mine, other = selected(ours, True, move), selected(theirs, False)
        warning = (
            None
            if plies
            else warning_among([each for each in ours if not hangs(board, each)], mine)
        )
        if plies and abs(line.score.centipawns) >= ONE_SIDED:
            mine = [each for each in mine if each.is_weighty]
        if plies:  # What fails even after the forced moves is too far off.
            mine = [
                each for each in mine if each.plan.curated or each.is_classic or not fails(each)
            ]
        if plies > 2:  # So far ahead, only the main idea is worth a word.
            mine = [each for each in mine if self._is_evident(each)][:1]
        if line.score.centipawns <= -CLEAR:  # A side in trouble has no time for what must wait.
            mine = [each for each in mine if each.plan.curated or not fails(each)]
            if plies:
                mine = [each for each in mine if each.plan.curated or each.is_in_line]
        if (
            not line.score.centipawns
            and PlayedLine(self._board, line.moves).perpetual_checker() is not None
        ):
            mine, other = [each for each in mine if each.plan.curated], []
        is_pressed = is_threatened or any(main.victims[:2])
        if plies > 2 or (plies and not mine) or (is_pressed and not plies):
            other = []
        other = [each for each in other if all(each.goal.target != e.goal.target for e in mine)]
        told = {board.turn: around(mine, move), not board.turn: other}
        return told, {board.turn: [warning] if warning else []}

    def _is_evident(self, draft: Draft) -> bool:
        """Whether it is likely, has weight, and can begin as soon as the forced moves are over."""
        verdict = draft.plan.verdict
        is_ready = not verdict or len(verdict.preparation) <= len(self._forced.moves[::2]) + len(
            draft.preparations
        )
        is_borne_out = draft.is_in_line or draft.is_strategic or draft.plan.curated
        return bool(draft.odds >= 1 and draft.is_weighty and is_ready and is_borne_out)

    def _judged(self, examiner: Examiner, colour: chess.Color, main: MainLine) -> list[Draft]:
        is_ours, judged = colour == main.colour, list[Draft]()
        for proposal in self.proposals(colour):
            draft = replace(proposal, is_in_line=main.ply_of(proposal) is not None)
            if main.overtakes(draft) and draft.plainer:
                draft = replace(draft.plainer, is_in_line=draft.is_in_line)
            if not is_worth_judging(draft, judged, main.moves[0]) or main.overtakes(draft):
                continue
            if is_ours and not draft.plan.curated and needs_the_reply(draft, self._forced, main):
                continue
            if draft.explain and not (
                self._forced.moves or service(draft.plan.route, main.moves[0])
            ):
                if not (reason := draft.explain(main.boards[1])):
                    continue
                draft = replace(draft, plan=replace(draft.plan, reason=reason))
            effort = FIRST_PLAN_EFFORT if is_ours and not judged else 1
            if verdict := self._verdict(examiner, draft, main, effort):
                plan = replace(draft.plan, verdict=self._forced.before(verdict, colour))
                judged.append(replace(draft, plan=plan))
        return judged

    def _verdict(
        self, examiner: Examiner, draft: Draft, main: MainLine, effort: float
    ) -> Verdict | None:
        """None for a plan that works, but does not go with the recommended move."""
        board, move = main.boards[0], main.moves[0]
        verdict = examiner.judge(draft.lead, draft.preparations, effort)
        is_kept = (
            verdict.status == "refuted"
            or draft.is_strategic
            or draft.plan.curated
            or (
                fits(examiner, draft, verdict, board, move)
                and not sheds_material(board, draft, verdict)
                and self._works_as_told(draft, verdict, move)
            )
        )
        needs_help = (
            not is_kept
            or verdict.status == "refuted"
            or (
                verdict.status == "prepare"
                and not draft.preparations
                and verdict.preparation != (main.san(0),)
            )
        )
        within = SOON_AFTER if self._forced.moves else SOON + 2 * draft.is_weighty
        is_calm = not (self._forced.moves and main.victims[0])
        if needs_help and is_calm and (better := main.vouching_for(draft, verdict, within)):
            return better
        return verdict if is_kept else None

    def _works_as_told(self, draft: Draft, verdict: Verdict, move: chess.Move) -> bool:
        """A plan that is said to come next must not rest on moves that go unsaid."""
        board, first = self.consultation.board.copy(), (*draft.preparations, *draft.lead)[0].move
        if draft.goal.colour != board.turn or verdict.status != "prepare":
            return True
        is_after_the_move = verdict.preparation == (board.san(move),)
        moves = [board.push_san(san) for san in verdict.line.moves[:3]]
        if moves[0] == first:
            return True
        if self._forced.moves:
            return False
        board.pop()
        return (
            not is_after_the_move
            or board.is_capture(moves[-1])
            or moves[-1] in (first, draft.lead[0].move)
        )
