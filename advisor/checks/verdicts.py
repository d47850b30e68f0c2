"""Puts what became of an attempt into words."""

from dataclasses import dataclass, replace

import chess

from tabiya import engine
from tabiya.advisor.advice import Line, Verdict
from tabiya.advisor.checks.attempts import Attempt
from tabiya.advisor.search.lines import written
from tabiya.common.notation import in_san, numbered

#: A refutation is quoted for this many plies.
PLIES_QUOTED = 3


@dataclass(frozen=True)
class Reporter:
    board: chess.Board
    #: Of the recommended move.
    score: engine.Score
    #: In centipawns: steps that work, but cost more than this, are said to cost it.
    notable: float

    def as_it_stands(self, attempt: Attempt) -> Verdict:
        line = self._line(attempt)
        is_unanswered = len({step.colour for step in attempt.steps}) == 1
        step = 0 if attempt.works and is_unanswered else -1
        reply = attempt.played[step] + 1 if attempt.played else 0
        answer = line.moves[reply] if attempt.cost is not None and reply < len(line.moves) else None
        if not attempt.works:
            return Verdict(
                "refuted", f"Not now: {self._fault(attempt)}.", line, attempt.cost, answer
            )
        is_taken = "x" in "".join(line.moves[attempt.played[-1] + 1 :][:1])
        quoted = self._quoted(attempt, PLIES_QUOTED + 1 if is_taken else 1)
        cost = attempt.cost or 0
        though = f", though it costs {cost / 100:.1f}" if cost > self.notable else ""
        return Verdict("playable", f"Playable now{though}: {quoted}.", line, cost, answer)

    def once_prepared(self, direct: Attempt, prepared: Attempt, is_tactic: bool) -> Verdict:
        """A move that the tactics call for is no preparation, though it has to come first."""
        now, line = self.as_it_stands(direct), self._line(prepared)
        first = tuple(
            line.moves[at] for at in prepared.played[: len(prepared.steps) - len(direct.steps)]
        )
        needs = f"{'Playable after' if is_tactic else 'Needs preparing by'} {' and '.join(first)}"
        text = f"{needs}: for now, {self._fault(direct)}."
        unprepared = None if now.cost is None else now.line
        return Verdict("prepare", text, line, now.cost, now.answer, first, unprepared)

    def only_begun(self, first: Attempt, whole: Attempt) -> Verdict:
        text = f"The first step is playable, but the rest must wait: {self._fault(whole)}."
        return replace(self.as_it_stands(first), text=text, unprepared=self._line(whole))

    def _line(self, attempt: Attempt) -> Line:
        return written(self.board, engine.Line(attempt.moves, attempt.score))

    def _fault(self, attempt: Attempt) -> str:
        if attempt.cost is None:
            stuck = attempt.steps[len(attempt.played)]
            is_at_once = not attempt.played and stuck.colour == self.board.turn
            when = "yet" if is_at_once else f"after {self._quoted(attempt, 1)}"
            return f"{stuck} cannot be played {when}"
        sign = 1 if attempt.steps[0].colour == self.board.turn else -1
        if sign * (attempt.score.mate or 0) < 0:
            harm = "ends in mate"
        elif sign * (self.score.mate or 0) > 0:
            harm = "misses the quickest mate"
        else:
            harm = f"costs {attempt.cost / 100:.1f}"
        return f"{self._quoted(attempt, PLIES_QUOTED)} {harm}"

    def _quoted(self, attempt: Attempt, beyond: int) -> str:
        """The line through the last step, and so many plies more."""
        end = attempt.played[-1] + 1 + beyond if attempt.played else 1
        return numbered(self.board, in_san(self.board, attempt.moves[:end]))
