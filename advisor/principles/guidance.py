"""The root constraint of the opening and the ending, and the reasons for any move."""

from functools import cached_property
from typing import Literal

import chess

from tabiya.advisor.advice import Ending, Explanation, Remark, Remarks, Result
from tabiya.advisor.endings.theory import Theory, cannot_win
from tabiya.advisor.principles.adopted import filter_for
from tabiya.advisor.principles.certainty import Certainty, Value, certainty
from tabiya.advisor.principles.known_results import as_result, best_known, result_of
from tabiya.advisor.principles.kpk.space import is_kpk
from tabiya.advisor.principles.main_lines import main_line_moves
from tabiya.advisor.principles.move_facts import PositionFacts
from tabiya.advisor.principles.move_filter import CUTS, MoveFilter, Weighted, passing
from tabiya.advisor.principles.reasons import by_principles, by_table, by_theory, remarks
from tabiya.advisor.principles.tablebases import Folders, Tables, open_tables
from tabiya.casebase.index.features import Phase
from tabiya.common.geometry import after

#: The principles that make sense in every theoretical ending.
ALWAYS_APT = ("mate", "material", "safety")
#: After so many plies without a capture or a pawn move, a table's quickest win beats any method.
_HURRIED = 30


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

        self._theory = theory = Theory(board) if phase == "endgame" and looks else None
        #: The moves of established main lines. They pass and are not faulted, unless the user has
        #: adopted a principle against them.
        self.main_lines = [
            move
            for move in (main_line_moves(board) if phase == "opening" else ())
            if move in self._looks and not move_filter.is_advised_against(self._looks[move])
        ]

        #: For the side to move, where a table or an elementary mate makes it certain.
        self.result = result_of(known)
        self._result = best_known(board, known, theory)
        self._method = theory.method(self._result, self._may_show(known)) if theory else None
        #: The move that shows the method of a theoretical ending.
        self.method_move = self._method.move if self._method else None

        self._by_table = bool(known and known.table)
        self.source: Literal["bitbase", "principles"] = (
            "bitbase" if self._by_table else "principles"
        )
        settled = self._settled_by_theory()
        #: A table or theory decided. Then search only `allowed`: no guard may overrule them.
        self.decided = self._by_table or bool(settled)
        #: What the guard may choose from: the moves not known to throw the game away.
        self.allowed = settled or self._allowed(known)
        if self.method_move and not settled and self.method_move not in self.allowed:
            self.allowed.insert(0, self.method_move)  # It wins too, if not as soon.
        #: What passes, likeliest first. Empty only if there is no legal move.
        self.moves = self._passing(known)

    @property
    def known_result(self) -> Result | None:
        """By the tables, the KPK bitmap or a theoretical ending. None unless it is certain."""
        return as_result(self._result, self._board.turn)

    @property
    def ending(self) -> Ending | None:
        """The theoretical ending, if the position is one."""
        method = self._method
        return Ending(method.name, self.known_result, method.text) if method else None

    def ending_with(self, move: chess.Move) -> Ending | None:
        """The same beside a recommended move: its method names no other."""
        if not self._theory or self.method_move in (None, move):
            return self.ending
        method = self._theory.method(self._result, ())
        return Ending(method.name, self.known_result, method.text) if method else None

    def throws_away(self, move: chess.Move) -> bool:
        """Whether a legal move is certain to get less than the position is worth."""
        known = self._certainty
        if known and known.value is not None and known.ceilings[move] < known.value:
            return True
        return not self.result and self._theory is not None and self._theory.throws_away(move)

    def assess(self, move: chess.Move) -> Remarks:
        """Of any legal move."""
        look = self._looks[move]
        follows, breaks = remarks(look, [e for e in self._filter.shown_by(look) if self._is_apt(e)])
        verdict = self._verdict(move)
        if look.check and not look.replies:
            return Remarks(follows, breaks, "It gives mate.")
        if look.allows_mate:
            return Remarks(follows, breaks, f"It allows mate in one. {verdict}".strip())
        if self._method and move == self.method_move:
            shown = Remark(self._method.name, self._method.text, self._method.does)
            return Remarks((shown,), (), f"It {shown.fact}. {verdict * self._by_table}".strip())
        if move in self.main_lines:
            return Remarks(follows, (), by_principles(follows, ()) or "It is an established move.")
        if self._by_table or (verdict and self._result and not self.result):
            # What is certain has the last word: a principle is quoted only where it agrees.
            quoted = by_principles(follows, ()) if self._keeps(move) else by_principles((), breaks)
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

    def _is_apt(self, entry: Weighted) -> bool:
        """A theoretical ending has its own rules, and most maxims are beside the point there."""
        named = self._method.principles if self._method else None
        return named is None or entry.principle.name in (*ALWAYS_APT, *named)

    def _verdict(self, move: chess.Move) -> str:
        known, theory = self._certainty, self._theory
        if theory and not self.result and (verdict := by_theory(move, theory)):
            return verdict
        return by_table(self._board, move, known) if known else ""

    def _keeps(self, move: chess.Move) -> bool:
        if self._certainty and self.result:
            return move in self._certainty.securing
        return not self.throws_away(move)

    def _may_show(self, known: Certainty | None) -> list[chess.Move]:
        """The moves among which a method's is sought. A mate needs no method."""
        if any(look.check and not look.replies for look in self._looks.values()):
            return []
        if known and known.value is not None:
            return known.best_moves() if self._board.halfmove_clock > _HURRIED else known.securing
        theory = self._theory
        return theory.keeping if theory and theory.must_hold else self._allowed(known)

    def _settled_by_theory(self) -> list[chess.Move]:
        """The method's move if it is sure to keep the result, else a defender's sure moves."""
        theory = self._theory
        if not theory or self.result:
            return []
        if self.method_move and self.method_move in theory.keeping:
            return [self.method_move]
        sure = [move for move in self.chances if theory.must_hold and move in theory.keeping]
        return _without_needless_underpromotions(sure)

    def _passing(self, known: Certainty | None) -> list[chess.Move]:
        if self.method_move and self.method_move in self.allowed:
            return [self.method_move]
        return self.allowed if self.result or self.decided else self._filtered(known)

    def _allowed(self, known: Certainty | None) -> list[chess.Move]:
        if not known or known.value is None:
            kept = known.open_moves() if known else self.chances
            moves = [move for move in self.chances if move in kept]
            sound = [m for m in moves if not (self.throws_away(m) or self._is_idle_promotion(m))]
            return sound or moves
        moves = [move for move in self.chances if move in known.best_moves()]
        if known.value < Value.DRAW:
            # The most stubborn first. A capture restarts the count, so plies misjudge it.
            return sorted(
                moves, key=lambda m: (not self._looks[m].taken, -(known.outcomes[m].plies or 0))
            )
        return _without_needless_underpromotions(moves)

    def _is_idle_promotion(self, move: chess.Move) -> bool:
        """It avoids a draw for men that cannot win, such as two bishops of one colour."""
        board, queening = self._board, chess.Move(move.from_square, move.to_square, chess.QUEEN)
        return (
            move.promotion in (chess.BISHOP, chess.KNIGHT)
            and cannot_win(after(board, [move]), board.turn)
            and after(board, [queening]).is_stalemate()
        )

    def _filtered(self, known: Certainty | None) -> list[chess.Move]:
        moves = self.allowed
        if mates := [m for m in moves if self._looks[m].check and not self._looks[m].replies]:
            return mates
        if self._board.occupied_co[not self._board.turn].bit_count() == 1:
            # Mating a bare king takes waiting moves, which no principle would let through.
            return [m for m in moves if self._looks[m].replies] or moves
        passed = moves[: passing([self.chances[move] for move in moves], CUTS[self._phase])]
        sure = known.securing if known and known.floor >= Value.DRAW else []
        added = {*sure, *self.main_lines} - set(passed)
        passed += [move for move in moves if move in added]
        # One that theory is sure of leads, for an answer that makes no search.
        keeping = [move for move in moves if self._theory and move in self._theory.keeping]
        return list(dict.fromkeys(keeping[:1] + passed))


def _without_needless_underpromotions(moves: list[chess.Move]) -> list[chess.Move]:
    return [
        move
        for move in moves
        if move.promotion in (None, chess.QUEEN)
        or chess.Move(move.from_square, move.to_square, chess.QUEEN) not in moves
    ]
