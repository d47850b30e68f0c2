"""Holds a plan against the main line. That is the deepest search of an answer, so a step that it
makes is sound, whatever a shorter search thinks of it."""

from dataclasses import replace

import chess

from tabiya import engine
from tabiya.advisor.advice import Verdict
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.planning.drafts import Draft, service
from tabiya.advisor.search.lines import written
from tabiya.common.english import listed
from tabiya.common.hops import Hop
from tabiya.common.material import value_on

#: A plan is looked for in so many plies.
HORIZON = 9
#: One that is not there is moot if its target is gone after so many.
GONE_BY = 3


class MainLine(PlayedLine):
    def __init__(self, board: chess.Board, line: engine.Line) -> None:
        super().__init__(board, line.moves[:HORIZON])
        self._score = line.score

    def ply_of(self, draft: Draft) -> int | None:
        """When it makes the main step of a plan."""
        for ply in range(draft.goal.colour != self.colour, len(self.moves), 2):
            is_step = Hop.of(self.boards[ply], self.moves[ply]).step == draft.plan.main_step
            if is_step and (draft.is_exchange or not self.victims[ply]):
                return ply
        return None

    def overtakes(self, draft: Draft) -> bool:
        """Whether the first move takes a plan's square, or a man that the plan is aimed at is
        driven off by it, or is gone after the answer or when the line gets to the plan. Or
        the plan's step is a check there, and so part of a tactic."""
        if service(draft.plan.route, self.moves[0]):
            return False
        is_ours, at = draft.goal.colour == self.colour, self.moves[0].to_square
        ply = self.ply_of(draft) if is_ours else 0
        then = self.boards[: (GONE_BY if ply is None else max(ply, 2)) + 1][-1]
        hit = chess.scan_forward(self.boards[1].attacks_mask(at) & draft.targets)
        is_gone = draft.targets & ~then.occupied_co[not draft.goal.colour] or any(
            value_on(self.boards[1], each) > value_on(self.boards[1], at) > 0 for each in hit
        )
        is_taken = draft.goal.target == at and not (ply and self.victims[0])
        is_tactic = is_ours and ply is not None and self.boards[ply + 1].is_check()
        return bool(is_gone or is_taken or is_tactic)

    def uses_up(self, draft: Draft) -> bool:
        """Whether the first move, or the exchange that it begins, sends a man of its side's plan
        elsewhere, or blocks the way of its pawn."""
        route = list(map(chess.Move.from_uci, draft.plan.route))
        own = [self.moves[0], *self.moves[2:3] * self.takes_back(2)]
        others, is_push = (
            [each for each in own if each not in route],
            draft.goal.piece == chess.PAWN,
        )
        return any(
            move.from_square == step.from_square or (is_push and move.to_square == step.to_square)
            for move in others
            for step in route
        )

    def outdates(self, draft: Draft) -> bool:
        """Whether the first move is a pawn's, next to the file of a plan of the other side whose
        reason belongs to its kind, and so speaks of the pawns as they are."""
        move, goal = self.moves[0], draft.goal
        is_near = abs(chess.square_file(move.from_square) - chess.square_file(goal.target)) <= 1
        is_fixed = not (draft.explain or draft.is_classic or draft.plan.curated)
        is_push = bool(self.boards[0].pawns >> move.from_square & 1) and goal.piece == chess.PAWN
        return is_push and is_near and is_fixed

    def vouching_for(self, draft: Draft, verdict: Verdict, within: int) -> Verdict | None:
        """A better verdict, if it gets to the plan within so many plies, by moves that need no help
        from the other side."""
        ply = self.ply_of(draft)
        if not ply or ply % 2 or ply > within or self.moves[ply].uci() not in draft.plan.route:
            return None
        if any(self.victims[each] and not self.takes_back(each) for each in range(2, ply, 2)):
            return None
        if any(move.to_square == self.moves[0].from_square for move in self.moves[2:ply:2]):
            return None  # It only goes to and fro.
        first = tuple(map(self.san, range(0, ply, 2)))
        return replace(
            verdict,
            status="prepare",
            text=f"The main line gets to it after {listed(first)}.",
            line=written(self.boards[0], engine.Line(self.moves, self._score)),
            preparation=first,
            unprepared=verdict.unprepared or (None if verdict.cost is None else verdict.line),
            label=f"after {first[0]}",
        )
