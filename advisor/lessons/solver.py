"""The searches behind an exercise. They are counted in nodes, so a busy machine changes nothing."""

from dataclasses import dataclass

import chess

from tabiya import engine
from tabiya.advisor.advice import Verdict
from tabiya.advisor.advisor import HASH_MB
from tabiya.advisor.checks.attempts import StepTester
from tabiya.advisor.checks.verdicts import Reporter
from tabiya.advisor.diagnosis.purposes import Purposes
from tabiya.advisor.features.merits.merit import Merit
from tabiya.advisor.search.analyst import NODES_PER_SECOND, Analyst
from tabiya.common.hops import Hop

#: Shares of the time: for sifting many positions, for a closer look at the best of them, and for
#: confirming a solution.
SIFT, CLOSER, LONG = 0.01, 0.1, 2.5

#: A move that is to be shown to fail is searched this many times as long as a plan's step.
REFUTATION_EFFORT = 20

#: A solution is the harder, the more of the depths up to this one miss it.
SHALLOW = 10


@dataclass(frozen=True)
class Solved:
    """What the long search found."""

    board: chess.Board
    #: The two best, or the only one.
    lines: tuple[engine.Line, ...]
    #: The best move at each depth, from the first.
    choices: tuple[chess.Move, ...]

    @property
    def best(self) -> engine.Line:
        return self.lines[0]

    def difficulty(self, move: chess.Move) -> int:
        return sum(choice != move for choice in self.choices[:SHALLOW])


class Solver:
    def __init__(self, seconds: float) -> None:
        self._engine = engine.Engine(hash_mb=HASH_MB)
        self.analyst = Analyst(self._engine, seconds, has_clock=False)

    def weighed(self, board: chess.Board, move: chess.Move, share: float) -> tuple[int, int]:
        """A move's score, and by how much it beats every other move."""
        others = [each for each in board.legal_moves if each != move] or [move]
        own, rival = (
            self.analyst.lines(board, share, among=some)[0].score.centipawns
            for some in ([move], others)
        )
        return own, own - rival

    def solve(self, board: chess.Board) -> Solved:
        """The position must have a legal move."""
        choices: list[chess.Move] = []
        nodes = max(round(self.analyst.seconds * LONG * NODES_PER_SECOND), 1)
        found = self._engine.search(
            board,
            engine.Limits(nodes=nodes),
            lines=2,
            on_iteration=lambda so_far: choices.append(so_far.lines[0].moves[0]),
        )
        return Solved(board, found.lines, tuple(choices))

    def line_of(self, solved: Solved, move: chess.Move) -> engine.Line:
        known = (line for line in solved.lines if line.moves[0] == move)
        return next(known, None) or self.analyst.lines(solved.board, LONG / 2, among=[move])[0]

    def purposes(self, solved: Solved, line: engine.Line, *planned: chess.Move) -> list[Merit]:
        worth = solved.best.score.centipawns
        return Purposes(self.analyst, solved.board, worth).of(line, planned)

    def refutation(self, solved: Solved, move: chess.Move) -> Verdict | None:
        """None if the move is playable, as `advise --try` judges that."""
        board, best = solved.board, solved.best
        tester = StepTester(self.analyst, board, best, is_sharp=False)
        attempt = tester.attempt([Hop.of(board, move)], effort=REFUTATION_EFFORT)
        if attempt.works or move == best.moves[0]:
            return None
        return Reporter(board, best.score, tester.tolerance).as_it_stands(attempt)
