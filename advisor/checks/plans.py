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
from tabiya.advisor.diagnosis.settle import IN_DANGER, is_drawn_by_force
from tabiya.advisor.features.squares import yet_to_develop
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
from tabiya.engine.consequences import loot

#: The first plan of the side to move is searched this many times as long as the others.
FIRST_PLAN_EFFORT = 2

#: In centipawns: with such a lead, a routine plan after a forced move would only distract, and
#: after a combination any plan would.
ONE_SIDED = 200
#: There, and after any forced move, a plan of the other side that is not usual needs such odds.
SURE = 2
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
        examiner, main = self._at_rest(analyst, line, False)
        sound = [
            each
            for each in self._judged(examiner, main.colour, main)
            if (each.is_weighty or each.is_in_line) and not fails(each)
        ]
        return self._in_season(selected(sound, True, line.moves[0]), line, False)[:1]

    def checked(
        self, analyst: Analyst, line: engine.Line, is_threatened: bool
    ) -> tuple[Drafts, Drafts]:
        """The plans to tell and the warnings, given the line of the recommended move."""
        board, plies, move = self.consultation.board, len(self._forced.moves), line.moves[0]
        examiner, main = self._at_rest(analyst, line, is_threatened and not plies)
        ours = self._judged(examiner, board.turn, main)
        mine, is_grave = selected(ours, True, move), loot(board, not board.turn).most >= IN_DANGER
        tempting = [] if plies or is_grave else [each for each in ours if not hangs(board, each)]
        warning = warning_among(board, tempting, mine)
        mine = self._in_season(mine, line, is_threatened and any(main.victims[1:3]) and not plies)
        is_pressed = is_threatened or any(main.victims[:2])
        is_theirs_moot = plies > 2 or (not mine if plies else is_pressed)
        if is_drawn_by_force(self._board, line):
            mine, warning, is_theirs_moot = [each for each in mine if each.plan.curated], None, True
        theirs = [] if is_theirs_moot else self._judged(examiner, not board.turn, main)
        is_remote = plies or abs(line.score.centipawns) >= ONE_SIDED
        other = [
            each
            for each in selected(theirs, False)
            if all(each.goal.target != e.goal.target for e in mine)
            and not main.outdates(each)
            and (not is_remote or each.is_usual or each.plan.curated or each.odds >= SURE)
        ]
        told = {board.turn: around(mine, move), not board.turn: other}
        return told, {board.turn: [warning] if warning else []}

    def _at_rest(
        self, analyst: Analyst, line: engine.Line, is_sharp: bool
    ) -> tuple[Examiner, MainLine]:
        board = self.consultation.board
        rest = replace(line, moves=line.moves[len(self._forced.moves) :])
        return Examiner(analyst, board, rest, is_sharp), MainLine(board, rest)

    def _in_season(self, drafts: list[Draft], line: engine.Line, is_fight: bool) -> list[Draft]:
        """Those that the state of the game leaves time for."""
        board, plies, lead = self.consultation.board, len(self._forced.moves), line.score.centipawns
        is_busy = is_fight or lead <= -ONE_SIDED or (plies and lead >= ONE_SIDED)

        def is_in_season(draft: Draft) -> bool:
            develops = yet_to_develop(board, board.turn) >> draft.lead[0].source & 1
            if is_busy and not (draft.is_weighty or develops):
                return False
            first = draft.plan.verdict.preparation if draft.plan.verdict else ()
            waits = len(first) - max(plies // 2 + len(draft.preparations), 1)
            if waits > draft.is_weighty and not draft.is_usual:
                return False
            if lead <= -CLEAR:  # A side in trouble has no time for what must wait.
                return not fails(draft) and bool(draft.is_in_line or not plies)
            # What fails even after the forced moves is too far off.
            return not plies or draft.is_classic or not fails(draft)

        kept = [each for each in drafts if each.plan.curated or is_in_season(each)]
        # So far ahead, only the main idea is worth a word.
        return [each for each in kept if self._is_evident(each)][:1] if plies > 2 else kept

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
            if (
                is_ours
                and not draft.plan.curated
                and (main.uses_up(draft) or needs_the_reply(draft, self._forced, main))
            ):
                continue
            if draft.explain and (then := self._board_of_reason(draft, main)):
                if not (reason := draft.explain(then)):
                    continue
                draft = replace(draft, plan=replace(draft.plan, reason=reason))
            effort = FIRST_PLAN_EFFORT if is_ours and not judged else 1
            if verdict := self._verdict(examiner, draft, main, effort):
                plan = replace(draft.plan, verdict=self._forced.before(verdict, colour))
                judged.append(replace(draft, plan=plan))
        return judged

    def _board_of_reason(self, draft: Draft, main: MainLine) -> chess.Board | None:
        """The one that a player has in mind, if it is not that of the proposal: with the move
        made, and without a piece's reply that nothing forces."""
        forced = self._forced
        if not forced.moves:
            return None if service(draft.plan.route, main.moves[0]) else main.boards[1]
        before, reply = forced.boards[-2], forced.moves[-1]
        is_needed = forced.is_forcing(len(forced.moves) - 1) or before.is_check()
        is_by_piece = not (before.pawns | before.kings) >> reply.from_square & 1
        return before if is_by_piece and not is_needed else None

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
