"""The root constraint of the opening and the ending, and the reasons for any move."""

from functools import cached_property
from typing import Literal

import chess

from tabiya.advisor.advice import Explanation, Remarks
from tabiya.advisor.principles.adopted import filter_for
from tabiya.advisor.principles.certainty import Certainty, Value, certainty
from tabiya.advisor.principles.kpk.space import is_kpk
from tabiya.advisor.principles.move_facts import PositionFacts
from tabiya.advisor.principles.move_filter import CUTS, MoveFilter, passing
from tabiya.advisor.principles.reasons import by_principles, by_table, remarks
from tabiya.advisor.principles.tablebases import Folders, Tables, open_tables
from tabiya.casebase.index.features import Phase

Result = Literal["win", "draw", "loss"]


def guidance(board: chess.Board, phase: Phase, syzygy: Folders = None) -> "Guidance":
    """For a valid position. Its last two moves are used if the board has them.

    Raises `InputError` if the Syzygy folder is unusable.
    """
    tables = open_tables(syzygy)
    return Guidance(board, phase, filter_for(phase, bool(board.move_stack)), tables)


class Guidance:
    def __init__(
        self,
        board: chess.Board,
        phase: Phase,
        move_filter: MoveFilter,
        tables: Tables | None = None,
    ) -> None:
        self._board = board = board.copy(stack=max(board.halfmove_clock, 2))
        self._phase, self._filter = phase, move_filter
        looks = PositionFacts(board).looks()
        self._looks = {look.move: look for look in looks}
        ranked = sorted(
            zip(self._looks, move_filter.chances(looks), strict=True), key=lambda x: -x[1]
        )
        #: How likely a master is to play each legal move, going by the principles. Largest first.
        self.chances: dict[chess.Move, float] = dict(ranked)
        self._certainty = known = certainty(board, tables)

        #: A table decided. Then search only `moves`: no guard may overrule them.
        self.decided = bool(known and known.table)
        self.source: Literal["bitbase", "principles"] = "bitbase" if self.decided else "principles"
        #: For the side to move, where it is certain.
        self.result = _result(known.value if known else None)
        #: What the guard may choose from: the moves not known to throw the game away.
        self.allowed = self._allowed(known)
        #: What passes, likeliest first. Empty only if there is no legal move.
        self.moves = self.allowed if self.result else self._filtered(known)

    def assess(self, move: chess.Move) -> Remarks:
        """Of any legal move."""
        look = self._looks[move]
        follows, breaks = remarks(look, self._filter.shown_by(look))
        verdict = by_table(self._board, move, self._certainty) if self._certainty else ""
        if look.check and not look.replies:
            return Remarks(follows, breaks, "It gives mate.")
        if look.allows_mate:
            return Remarks(follows, breaks, f"It allows mate in one. {verdict}".strip())
        if self.decided:
            # The table has the last word: a principle is quoted only where it agrees.
            keeps = self._certainty and move in self._certainty.securing
            quoted = by_principles(follows, ()) if keeps else by_principles((), breaks)
            return Remarks(follows, breaks, f"{verdict} {quoted}".strip())
        quoted = by_principles(follows, breaks) or "No principle speaks for it or against it."
        return Remarks(follows, breaks, f"{quoted} {verdict}".strip())

    @cached_property
    def kpk(self) -> Explanation | None:
        """The goals and subgoals of a position with king and pawn against king."""
        if not is_kpk(self._board):
            return None
        from tabiya.advisor.principles.kpk.explanation import explain

        return explain(self._board)

    def _allowed(self, known: Certainty | None) -> list[chess.Move]:
        if not known:
            return list(self.chances)
        kept = known.open_moves() if known.value is None else known.best_moves()
        moves = [move for move in self.chances if move in kept]
        if known.value is not None and known.value < Value.DRAW:
            # The most stubborn first. A capture restarts the count, so plies misjudge it.
            return sorted(
                moves, key=lambda m: (not self._looks[m].taken, -(known.outcomes[m].plies or 0))
            )
        return _without_needless_underpromotions(moves) if known.value is not None else moves

    def _filtered(self, known: Certainty | None) -> list[chess.Move]:
        moves = self.allowed
        if mates := [m for m in moves if self._looks[m].check and not self._looks[m].replies]:
            return mates
        if self._board.occupied_co[not self._board.turn].bit_count() == 1:
            # Mating a bare king takes waiting moves, which no principle would let through.
            return [m for m in moves if self._looks[m].replies] or moves
        passed = moves[: passing([self.chances[move] for move in moves], CUTS[self._phase])]
        sure = known.securing if known and known.floor >= Value.DRAW else []
        return passed + [move for move in sure if move not in passed]


def _result(value: Value | None) -> Result | None:
    if value is None:
        return None
    return "win" if value == Value.WIN else "loss" if value == Value.LOSS else "draw"


def _without_needless_underpromotions(moves: list[chess.Move]) -> list[chess.Move]:
    return [
        move
        for move in moves
        if move.promotion in (None, chess.QUEEN)
        or chess.Move(move.from_square, move.to_square, chess.QUEEN) not in moves
    ]
