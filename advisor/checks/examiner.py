"""Says whether steps work now, work once prepared, or fail.

Plans and the user's own ideas are judged alike, so the two agree.
"""

from collections.abc import Iterator, Sequence

from tabiya.advisor.advice import Verdict
from tabiya.advisor.checks.attempts import Attempt, StepTester
from tabiya.advisor.checks.verdicts import Reporter
from tabiya.advisor.features.counters import counters, makes_safe
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.common.geometry import after
from tabiya.common.hops import Hop

#: A preparation must save this much, or the two searches may differ by chance.
LEAST_GAIN = 25

#: Of the moves that may stop a refutation, the best so many are tried.
REMEDIES = 2
#: The main line prepares a step if it gets to it after no more than so many moves.
LONGEST_PREPARATION = 3


class Examiner(StepTester):
    def judge(self, steps: Sequence[Hop], own: Sequence[Hop] = (), effort: float = 1) -> Verdict:
        """`own` are the moves that the steps are usually prepared by."""
        report = Reporter(self._board, self._recommended.score, self.tolerance / 2)
        is_ours = steps[0].colour == self._board.turn
        fairest = direct = self.attempt(steps, effort=effort)
        is_begun = is_ours and steps[0].move == self._recommended.moves[0]
        is_dear = bool(own) and (direct.cost or 0) > self.tolerance / 2
        if direct.works and (is_begun or not is_dear):
            return report.as_it_stands(direct)
        if is_begun:  # Nothing can be said to come before the recommended move.
            return report.only_begun(self.attempt(steps[:1]), direct)
        for before in self._preparations(direct, own):
            prepared = self.attempt([*before, *steps], effort=effort)
            if prepared.cost is None:
                continue
            if prepared.works:
                # Steps that cost little and yet fail do so by dropping a pawn, which is no chance.
                is_by_score = direct.cost is not None and direct.cost > self.tolerance
                if not is_by_score or (direct.cost or 0) - prepared.cost >= LEAST_GAIN:
                    return report.once_prepared(
                        direct,
                        prepared,
                        is_ours
                        and before[0].move == self._recommended.moves[0]
                        and (self._is_sharp or list(before) != list(own)),
                    )
            elif fairest.cost is None or (
                # That steps fail while a piece hangs says nothing about them.
                self._is_sharp
                and len(prepared.played) > len(before)
                and prepared.cost < fairest.cost
            ):
                fairest = prepared
        return report.as_it_stands(fairest)

    def _preparations(self, direct: Attempt, own: Sequence[Hop]) -> Iterator[Sequence[Hop]]:
        """What might make the steps work, the likeliest first."""
        if self._recommended.score.mate:
            return
        best = Hop.of(self._board, self._recommended.moves[0])
        may_wait = direct.steps[0].colour == best.colour and direct.steps[0] != best
        if may_wait and self._is_sharp:
            yield [best]
            if own:
                yield own if best in own else [best, *own]
            return
        if own:
            yield own
        if may_wait and direct.answer and best.move in counters(self._board, direct.answer):
            yield [best]
        if direct.cost is not None:
            yield from ([hop] for hop in self._remedies(direct) if [hop] != list(own))
        if may_wait:
            yield self._before_it_in_the_main_line(direct.steps[0]) or [best]

    def _before_it_in_the_main_line(self, step: Hop) -> list[Hop]:
        line = PlayedLine(self._board, self._recommended.moves[: 2 * LONGEST_PREPARATION + 1])
        ours = [Hop.of(line.boards[ply], line.moves[ply]) for ply in range(0, len(line.moves), 2)]
        before = ours[: ours.index(step)] if step in ours else []
        # Moves that need the other side to offer a capture prepare nothing, nor do a man's rounds.
        is_detour = {hop.source for hop in before} & {hop.target for hop in before}
        return [] if is_detour or any(line.victims[2 : 2 * len(before)]) else before

    def _remedies(self, direct: Attempt) -> Iterator[Hop]:
        """Sound moves against the answer that refuted the steps."""
        if not (answer := direct.answer):
            return
        board = after(self._board, direct.moves[: direct.played[0]])
        failed = direct.moves[direct.played[-1]]
        movers = {step.source for step in direct.steps}
        moves = counters(board, answer, guarding=failed.to_square)
        moves = [move for move in moves if move.from_square not in movers]
        if answer.to_square == failed.to_square:  # Its man is simply taken.
            moves = [move for move in moves if makes_safe(board, move, failed)] or moves
        worth = self._recommended.score.centipawns * (1 if board.turn == self._board.turn else -1)
        for line in self._analyst.lines(board, count=REMEDIES, among=moves) if moves else ():
            if line.score.centipawns >= worth - self.tolerance / 2:
                yield Hop.of(board, line.moves[0])
