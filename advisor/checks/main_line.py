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

#: A plan is looked for in so many plies.
HORIZON = 9


class MainLine(PlayedLine):
    def __init__(self, board: chess.Board, line: engine.Line) -> None:
        super().__init__(board, line.moves[:HORIZON])
        self._score = line.score

    def ply_of(self, draft: Draft) -> int | None:
        """When it makes the main step of a plan for the side to move."""
        for ply in range(0, len(self.moves), 2):
            if Hop.of(self.boards[ply], self.moves[ply]).step == draft.plan.main_step:
                return ply
        return None

    def overtakes(self, draft: Draft) -> bool:
        """Whether a man that a plan is aimed at is gone after the first move and its answer, or by
        the time that the line gets to the plan."""
        ply = self.ply_of(draft) if draft.goal.colour == self.colour else None
        then = self.boards[: max(ply or 0, 2) + 1][-1]
        is_gone = draft.targets & ~then.occupied_co[not draft.goal.colour]
        return bool(is_gone) and not service(draft.plan.route, self.moves[0])

    def vouching_for(self, draft: Draft, verdict: Verdict, within: int) -> Verdict | None:
        """A better verdict, if it gets to the plan within so many plies, by moves that need no help
        from the other side."""
        ply = self.ply_of(draft)
        if not ply or ply > within or self.moves[ply].uci() not in draft.plan.route:
            return None
        if any(self.victims[each] and not self.takes_back(each) for each in range(2, ply, 2)):
            return None
        first = tuple(map(self.san, range(0, ply, 2)))
        return replace(
            verdict,
            status="prepare",
            text=f"Playable after {listed(first)}, as in the main line.",
            line=written(self.boards[0], engine.Line(self.moves, self._score)),
            preparation=first,
            unprepared=verdict.unprepared or (None if verdict.cost is None else verdict.line),
            label=f"after {first[0]}",
        )
