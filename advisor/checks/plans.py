"""Finds the plans of the position in which the main line comes to rest, and tries each there."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import chess

from tabiya import engine
from tabiya.advisor.advice import Line, Plans, Verdict
from tabiya.advisor.checks.examiner import Examiner
from tabiya.advisor.checks.main_line import MainLine
from tabiya.advisor.consultation import Consultation, Playouts
from tabiya.advisor.diagnosis.assessment import CLEAR
from tabiya.advisor.diagnosis.settle import IN_DANGER
from tabiya.advisor.features.gains import A_ROOK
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
from tabiya.advisor.planning.steps_of_plan import MAX_STEPS
from tabiya.advisor.search.analyst import Analyst
from tabiya.common.english import listed
from tabiya.common.geometry import after, with_turn
from tabiya.common.hops import Hop, played_alone, spelled
from tabiya.common.notation import in_san, read_moves
from tabiya.engine.consequences import loot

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
        self._board, self._forced = root.board, PlayedLine(root.board, line.moves[:plies])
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
            drafts = map(self._from_here, self.consultation.proposals(proposer))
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
            else warning_among([each for each in ours if not _hangs(board, each)], mine)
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

    def _needs_the_reply(self, draft: Draft, main: MainLine) -> bool:
        """Whether a plan that is to follow the move is safe only thanks to the reply, or is aimed
        at the piece that made it, though the other side is free to make another."""
        forced = self._forced
        if not forced.moves:
            is_next = not (draft.is_strategic or service(draft.plan.route, main.moves[0]))
            is_free = not main.boards[1].is_check()
            return is_next and is_free and _loosens(with_turn(main.boards[1], main.colour), draft)
        if forced.victims[-1] or forced.boards[-2].is_check():
            return False
        replied = 1 << forced.moves[-1].to_square & ~forced.boards[-1].pawns
        unanswered = with_turn(forced.boards[-2], forced.colour)
        return bool(draft.targets & replied) or _loosens(unanswered, draft)

    def _judged(self, examiner: Examiner, colour: chess.Color, main: MainLine) -> list[Draft]:
        is_ours, judged = colour == main.colour, list[Draft]()
        for proposal in self.proposals(colour):
            draft = replace(proposal, is_in_line=main.ply_of(proposal) is not None)
            if main.overtakes(draft) and draft.plainer:
                draft = replace(draft.plainer, is_in_line=draft.is_in_line)
            if not is_worth_judging(draft, judged, main.moves[0]) or main.overtakes(draft):
                continue
            if is_ours and not draft.plan.curated and self._needs_the_reply(draft, main):
                continue
            if draft.explain and not (
                self._forced.moves or service(draft.plan.route, main.moves[0])
            ):
                if not (reason := draft.explain(main.boards[1])):
                    continue
                draft = replace(draft, plan=replace(draft.plan, reason=reason))
            effort = FIRST_PLAN_EFFORT if is_ours and not judged else 1
            if verdict := self._verdict(examiner, draft, main, effort):
                plan = replace(draft.plan, verdict=self._from_the_start(verdict, colour))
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
                _fits(examiner, draft, verdict, board, move)
                and not _sheds_material(board, draft, verdict)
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

    def _from_here(self, draft: Draft) -> Draft | None:
        """Its route must start on the board that was asked about, if need be with forced moves."""
        forced, plan, colour = self._forced, draft.plan, draft.goal.colour
        if not forced.moves:
            return draft
        own = [hop for hop in map(Hop.of, forced.boards, forced.moves) if hop.colour == colour]
        is_new_victim = self._board.piece_at(draft.goal.target) != self.consultation.board.piece_at(
            draft.goal.target
        )
        if is_new_victim or any(hop.step == plan.main_step for hop in own):
            return None
        hops, board = [], self.consultation.board
        for move in map(chess.Move.from_uci, plan.route):
            hops.append(
                Hop(
                    colour,
                    board.piece_type_at(move.from_square) or chess.PAWN,
                    move.from_square,
                    move.to_square,
                    move.promotion,
                )
            )
            board = played_alone(board, hops[-1:]) or board
        if any(hop.target == own[0].source and hop.piece == own[0].piece for hop in hops[:1]):
            return None  # It would take the move back.
        for whole in (
            (hops, own + hops)
            if colour == self._board.turn
            and len(own) == 1
            and (draft.is_weighty or self._board.is_check())
            else (hops,)
        ):
            is_legal = colour != self._board.turn or self._board.is_legal(whole[0].move)
            if (
                is_legal
                and played_alone(self._board, whole) is not None
                and len(whole) <= MAX_STEPS
            ):
                steps, route = (
                    tuple(hop.step for hop in whole),
                    tuple(hop.move.uci() for hop in whole),
                )
                return replace(
                    draft,
                    plainer=draft.plainer and self._from_here(draft.plainer),
                    plan=replace(
                        plan,
                        moves=self._spelled(whole, len(whole) - len(hops)),
                        steps=steps,
                        route=route,
                        after=in_san(self._board, forced.moves),
                    ),
                )
        return None

    def _spelled(self, hops: Sequence[Hop], forced: int) -> str:
        """A forced capture, or a move by another man, is set apart from the plan."""
        is_one_journey = forced and hops[0].target == hops[1].source
        if not forced or (is_one_journey and not self._forced.victims[0]):
            return spelled(self._board, hops)
        then = played_alone(self._board, hops[:1]) or self._board
        return f"{spelled(self._board, hops[:1])}, then {spelled(then, hops[1:])}"

    def _from_the_start(self, verdict: Verdict, colour: chess.Color) -> Verdict:
        if not (sans := in_san(self._board, self._forced.moves)):
            return verdict

        def whole(line: Line) -> Line:
            return replace(line, moves=sans + line.moves)

        verdict = replace(
            verdict,
            line=whole(verdict.line),
            unprepared=verdict.unprepared and whole(verdict.unprepared),
        )
        if verdict.status == "refuted":
            return verdict
        if colour != self._board.turn:
            return (
                replace(verdict, text=f"Playable after {self._forced.written()}.")
                if verdict.status == "playable"
                else verdict
            )
        first = (*sans[::2], *verdict.preparation)
        return replace(
            verdict,
            status="prepare",
            text=f"Playable after {listed(first)}.",
            preparation=first,
            label=f"after {first[0]}",
        )


def _fits(
    examiner: Examiner, draft: Draft, verdict: Verdict, board: chess.Board, move: chess.Move
) -> bool:
    """Whether a plan that works also goes with the recommended move: one of ours must still work
    after it, and one of theirs must need no more than its own first moves."""
    if draft.goal.colour != board.turn:
        return verdict.status == "playable" or len(verdict.preparation) == len(draft.preparations)
    first = Hop.of(board, move)
    if service(draft.plan.route, move) or verdict.preparation[:1] == (board.san(move),):
        return True
    steps = [first, *draft.preparations, *draft.lead]
    return played_alone(board, steps) is not None and examiner.attempt(steps).works


def _sheds_material(board: chess.Board, draft: Draft, verdict: Verdict) -> bool:
    """Whether a piece's step leaves something to be taken. It may be sound, but it is no plan."""
    line = PlayedLine(board, read_moves(board, verdict.line.moves))
    steps = {hop.move for hop in draft.lead if hop.piece != chess.PAWN}
    return any(
        move in steps
        and not line.victims[ply]
        and engine.exchange_gain(line.boards[ply + 1], answer) > 0
        and not any(line.victims[ply + 2 : ply + 3])
        for ply, (move, answer) in enumerate(pairwise(line.moves))
    )


def _loosens(board: chess.Board, draft: Draft) -> bool:
    """Whether its first move leaves more to be taken than before. A pawn may be offered."""
    move = (*draft.preparations, *draft.lead)[0].move
    if not board.is_legal(move) or board.pawns >> move.from_square & 1:
        return False
    before, then = (loot(each, not board.turn).most for each in (board, after(board, [move])))
    return then > before and not board.is_capture(move)


def _hangs(board: chess.Board, draft: Draft) -> bool:
    """Whether it begins by putting a piece where that is simply taken, or by exposing one."""
    move = draft.lead[0].move
    return (
        not draft.plan.curated
        and board.is_legal(move)
        and (
            engine.exchange_gain(board, move) <= -IN_DANGER
            or loot(after(board, [move]), not board.turn).most >= A_ROOK
        )
    )
