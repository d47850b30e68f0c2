"""What the ending tables add to a search: the moves worth searching, and their true scores."""

from collections.abc import Sequence
from dataclasses import replace

import chess

from tabiya.advisor.principles.certainty import Certainty, Value, certainty
from tabiya.advisor.principles.tablebases import open_tables
from tabiya.engine import Analysis, Line, Score

#: In centipawns: above any evaluation and below any mate, where GUIs expect a table's win.
TABLE_WIN = 20_000


class TableResults:
    """Of the legal moves, or of those that the GUI lists. Raises `InputError` for a bad table."""

    def __init__(
        self, board: chess.Board, syzygy: str | None, among: Sequence[chess.Move] | None
    ) -> None:
        known = certainty(board, open_tables(syzygy))
        ceilings = {m: v for m, v in known.ceilings.items() if m in (among or [m])} if known else {}
        outcomes = {m: o for m, o in known.outcomes.items() if m in ceilings} if known else {}
        self._known, self._among = Certainty(outcomes, ceilings), among

    def root_moves(self, lines: int, *, seeks_mate: bool) -> Sequence[chess.Move] | None:
        """Those that keep the result, and the next best if there are more lines to fill."""
        known = self._known
        if not known.ceilings:
            return self._among
        if known.value is None:
            best = known.open_moves()
        else:
            # The quickest way to the next capture or pawn move need not be the quickest mate.
            best = known.securing if seeks_mate else known.best_moves()
        others = sorted((m for m in known.ceilings if m not in best), key=self._worth, reverse=True)
        return [*best, *others][: max(len(best), lines)]

    def applied_to(self, analysis: Analysis) -> Analysis:
        lines = [replace(line, score=self._score(line)) for line in analysis.lines]
        return replace(analysis, lines=tuple(sorted(lines, key=lambda x: x.score, reverse=True)))

    def _score(self, line: Line) -> Score:
        if not line.moves or line.moves[0] not in self._known.outcomes:
            return line.score
        worth = self._worth(line.moves[0])
        # A mate that the search has found says more than the table does.
        return line.score if worth * (line.score.mate or 0) > 0 else Score(worth)

    def _worth(self, move: chess.Move) -> int:
        """A win that the fifty-move rule spoils is a draw."""
        outcome = self._known.outcomes.get(move)
        if outcome is None or outcome.value not in (Value.WIN, Value.LOSS):
            return 0
        return (TABLE_WIN - max(outcome.plies or 0, 0)) * (1 if outcome.value > 0 else -1)
