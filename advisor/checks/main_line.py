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
        ply = self.ply_of(draft) if draft.goal.colour == self.colour else 0
        then, at = (
            self.boards[: (max(ply, 2) if ply is not None else GONE_BY) + 1][-1],
            self.moves[0].to_square,
        )
        hit = chess.scan_forward(self.boards[1].attacks_mask(at) & draft.targets)
        is_gone = draft.targets & ~then.occupied_co[not draft.goal.colour] or any(
            value_on(self.boards[1], each) > value_on(self.boards[1], at) > 0 for each in hit
        )
        is_taken = draft.goal.target == at and not (ply and self.victims[0])
        is_tactic = (
            ply is not None and draft.goal.colour == self.colour and self.boards[ply + 1].is_check()
        )
        return bool(is_gone or is_taken or is_tactic) and not service(
            draft.plan.route, self.moves[0]
        )

    def uses_up(self, draft: Draft) -> bool:
        """Whether a man of a plan is sent elsewhere by the first move or by its exchange, or a
        pawn has its way blocked by it."""
        if draft.goal.colour != self.colour:
            return False
        route = list(map(chess.Move.from_uci, draft.plan.route))
        sources = {each.from_square for each in route}
        is_in_the_way = (
            draft.goal.piece == chess.PAWN
            and self.moves[0] not in route
            and any(each.to_square == self.moves[0].to_square for each in route)
        )
        moves = [self.moves[0], *self.moves[2:3] * self.takes_back(2)]
        return is_in_the_way or any(
            each.from_square in sources and each.uci() not in draft.plan.route for each in moves
        )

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
