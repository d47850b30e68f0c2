"""Puts a plan of a later position in terms of the one that was asked about."""

from collections.abc import Sequence
from dataclasses import replace

import chess

from tabiya.advisor.advice import Line, Plan, Verdict
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.planning.drafts import Draft
from tabiya.advisor.planning.steps_of_plan import MAX_STEPS
from tabiya.common.english import listed
from tabiya.common.hops import Hop, played_alone, spelled
from tabiya.common.notation import in_san


class ForcedMoves(PlayedLine):
    """Those that come before the plans. There may be none."""

    def from_the_root(self, draft: Draft) -> Draft | None:
        """Its route must start on the board that was asked about, if need be with forced moves."""
        if not self.moves:
            return draft
        plan, colour, root = draft.plan, draft.goal.colour, self.boards[0]
        own = [hop for hop in map(Hop.of, self.boards, self.moves) if hop.colour == colour]
        hops, goal = self._hops_of(plan, colour), draft.goal.target
        if (
            root.piece_at(goal) != self.boards[-1].piece_at(goal)
            or any(hop.step == plan.main_step for hop in own)
            or (hops[0].piece, hops[0].target) == (own[0].piece, own[0].source)  # It goes back.
        ):
            return None
        is_ours = colour == root.turn
        may_lead = is_ours and len(own) == 1 and (draft.is_weighty or root.is_check())
        for whole in (hops, own + hops)[: 1 + may_lead]:
            is_legal = not is_ours or root.is_legal(whole[0].move)
            if is_legal and played_alone(root, whole) is not None and len(whole) <= MAX_STEPS:
                plan = replace(
                    plan,
                    moves=self._spelled(whole, len(whole) - len(hops)),
                    steps=tuple(hop.step for hop in whole),
                    route=tuple(hop.move.uci() for hop in whole),
                    after=in_san(root, self.moves),
                )
                plainer = draft.plainer and self.from_the_root(draft.plainer)
                return replace(draft, plan=plan, plainer=plainer)
        return None

    def _hops_of(self, plan: Plan, colour: chess.Color) -> list[Hop]:
        hops, board = [], self.boards[-1]
        for move in map(chess.Move.from_uci, plan.route):
            hops.append(Hop.of(board, move)._replace(colour=colour))
            board = played_alone(board, hops[-1:]) or board
        return hops

    def _spelled(self, hops: Sequence[Hop], forced: int) -> str:
        """A forced capture, or a move by another man, is set apart from the plan."""
        is_one_journey = forced and hops[0].target == hops[1].source
        if not forced or (is_one_journey and not self.victims[0]):
            return spelled(self.boards[0], hops)
        then = played_alone(self.boards[0], hops[:1]) or self.boards[0]
        return f"{spelled(self.boards[0], hops[:1])}, then {spelled(then, hops[1:])}"

    def before(self, verdict: Verdict, colour: chess.Color) -> Verdict:
        """A verdict on a plan of that colour, with these moves put before its lines."""
        if not (sans := in_san(self.boards[0], self.moves)):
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
        if colour != self.boards[0].turn:
            return (
                replace(verdict, text=f"Playable after {self.written()}.")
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
