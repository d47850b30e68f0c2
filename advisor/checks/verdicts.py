"""Puts what became of an attempt into words."""

from dataclasses import dataclass, replace

import chess

from tabiya import engine
from tabiya.advisor.advice import Line, Verdict
from tabiya.advisor.checks.attempts import Attempt
from tabiya.advisor.diagnosis.assessment import standing_of
from tabiya.advisor.diagnosis.harm import harm_of
from tabiya.advisor.search.lines import for_the_other, written
from tabiya.common.english import listed
from tabiya.common.geometry import after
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
            text = f"Not now: {self._fault(attempt)}."
            return Verdict("refuted", text, line, attempt.cost, answer, label="not now")
        is_taken = "x" in "".join(line.moves[attempt.played[-1] + 1 :][:1])
        quoted = self._quoted(attempt, PLIES_QUOTED + 1 if is_taken else 1)
        cost = attempt.cost or 0
        though = f", though it costs {cost / 100:.1f}" if cost > self.notable else ""
        return Verdict(
            "playable", f"Playable now{though}: {quoted}.", line, cost, answer, label="playable"
        )

    def once_prepared(self, direct: Attempt, prepared: Attempt, is_tactic: bool) -> Verdict:
        """A move that the tactics call for is no preparation, though it has to come first."""
        now, line = self.as_it_stands(direct), self._line(prepared)
        first = tuple(
            line.moves[at] for at in prepared.played[: len(prepared.steps) - len(direct.steps)]
        )
        needs = f"{'Playable after' if is_tactic else 'Needs preparing by'} {listed(first)}"
        text = f"{needs}: for now, {self._fault(direct)}."
        unprepared = None if now.cost is None else now.line
        return Verdict(
            "prepare", text, line, now.cost, now.answer, first, unprepared, f"after {first[0]}"
        )

    def only_begun(self, first: Attempt, whole: Attempt) -> Verdict:
        text = f"The first step is playable, but the rest must wait: {self._fault(whole)}."
        return replace(
            self.as_it_stands(first), text=text, label="can be begun", unprepared=self._line(whole)
        )

    def _line(self, attempt: Attempt) -> Line:
        return written(self.board, engine.Line(attempt.moves, attempt.score))

    def _fault(self, attempt: Attempt) -> str:
        if attempt.cost is None:
            stuck = attempt.steps[len(attempt.played)]
            is_at_once = not attempt.played and stuck.colour == self.board.turn
            when = "yet" if is_at_once else f"after {self._quoted(attempt, 1)}"
            return f"{stuck} cannot be played {when}"
        sign = 1 if attempt.steps[0].colour == self.board.turn else -1
        last = attempt.played[-1]
        before = after(self.board, attempt.moves[:last])
        score = attempt.score if before.turn == self.board.turn else for_the_other(attempt.score)
        if before.turn == attempt.steps[0].colour and (
            harm := harm_of(before, engine.Line(attempt.moves[last:], score))
        ):
            return f"{self._quoted(attempt, harm[1] - 1)} {harm[0]}"
        if sign * (attempt.score.mate or 0) < 0:
            return f"{self._quoted(attempt, PLIES_QUOTED)} allows mate"
        if sign * (self.score.mate or 0) > 0:
            return f"{self._quoted(attempt, 0)} misses the quickest mate"
        whites = 1 if self.board.turn == chess.WHITE else -1
        now, best = (whites * each.centipawns for each in (attempt.score, self.score))
        if standing_of(now) != standing_of(best):
            return f"after {self._quoted(attempt, 1)} {standing_of(now)}"
        return f"{self._quoted(attempt, 1)} costs {attempt.cost / 100:.1f}"

    def _quoted(self, attempt: Attempt, beyond: int) -> str:
        """The line through the last step, and so many plies more."""
        end = attempt.played[-1] + 1 + beyond if attempt.played else 1
        return numbered(self.board, in_san(self.board, attempt.moves[:end]))
