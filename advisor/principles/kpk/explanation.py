"""Explains a position with king and pawn against king by its goals and subgoals.

The induced rules say which subgoal decides. The bitmap gives the result, and if ever the rules
disagreed with it, the result would stand alone.
"""

from collections.abc import Iterable

import chess

from tabiya.advisor.advice import Explanation, Goal, GoalStatus
from tabiya.advisor.principles.kpk.predicates import front_squares, key_squares, opposed, predicates
from tabiya.advisor.principles.kpk.rules import PRIMARY, SUBGOALS, holds, infer, model_name, models
from tabiya.advisor.principles.kpk.space import Placement, is_kpk
from tabiya.advisor.principles.kpk.wording import WORDS
from tabiya.common.english import side
from tabiya.engine.static import kpk_wins

_TAKE = "take the pawn"


def explain(board: chess.Board) -> Explanation:
    """Raises `ValueError` for any other material. The fifty-move rule plays no part."""
    return _Explainer(board).explanation()


class _Explainer:
    def __init__(self, board: chess.Board) -> None:
        self.wins = kpk_wins(board)
        self.board = board.copy(stack=False)
        self.at = at = Placement.of(board)
        self.strong = board.turn == at.white_to_move
        self.attacker, self.defender = side(self.strong), side(not self.strong)
        self.king, self.their_king = f"{self.attacker}'s king", f"{self.defender}'s king"
        self.model = models()[model_name(at.pawn, at.white_to_move)]
        self.values = infer(self.model, predicates(at.pawn, at.king, at.their_king))

    def explanation(self) -> Explanation:
        stalemate = self.board.is_stalemate()
        summary = (
            f"{self.attacker} wins: the pawn cannot be stopped."
            if self.wins
            else f"It is a draw: {side(self.board.turn)} is stalemated."
            if stalemate
            else f"It is a draw: {self.defender} can stop the pawn."
        )
        agrees = bool(self.values[PRIMARY]) == self.wins
        subgoals = self._subgoals() if agrees and not stalemate else []
        attacking = self.at.white_to_move
        primary = Goal(
            "queen the pawn" if attacking else "draw",
            chess.COLOR_NAMES[self.board.turn],
            _status(self.wins == attacking, already=stalemate and not attacking),
            summary,
            self._because(PRIMARY) if agrees else (),
            tuple(subgoals),
        )
        lines = [summary]
        # A pawn that is taken at once needs no other word.
        taken = self.values["hanging"] and not attacking
        for goal in subgoals[-1:] if taken else subgoals:
            # That the pawn is safe goes without saying.
            if (goal.name, goal.status) != (_TAKE, "unachievable"):
                lines += [goal.text, *(each.text for each in goal.subgoals)]
        keys = self._names(key_squares(self.at.pawn))
        return Explanation("win" if self.wins else "draw", summary, keys, primary, tuple(lines))

    def _subgoals(self) -> list[Goal]:
        """Up to the first that can be achieved."""
        goals = []
        for name, state in zip(
            SUBGOALS, (self._run, self._take, self._key, self._front), strict=True
        ):
            goals.append(state(bool(self.values[name])))
            if self.values[name]:
                break
        return goals

    def _run(self, can: bool) -> Goal:
        steps, their_move = self.values["outside_square"], not self.at.white_to_move
        if can and steps > their_move:
            where = "cannot get into" if their_move else "is outside"
            text = f"The pawn can run: {self.their_king} {where} its square."
        elif can and not self.values["path_unguarded"]:
            text = f"The pawn can run: {self.king} guards every square of its path."
        elif can:
            text = f"The pawn can run: {self.king} keeps {self.defender}'s from catching it."
        elif steps <= 0:
            text = f"The pawn cannot run alone: {self.their_king} is inside its square."
        elif self.values["king_in_the_way"]:
            text = f"The pawn cannot run: {self.king} is in its way."
        elif their_move and self._can_enter_square():
            text = f"The pawn cannot run alone: {self.their_king} can step into its square."
        else:
            text = "The pawn cannot run alone."
        return self._goal("run", "run the pawn", self.strong, _status(can), text)

    def _can_enter_square(self) -> bool:
        at = self.at
        steps = [move.to_square ^ at.flip for move in self.board.legal_moves]
        return bool((predicates(at.pawn, at.king, steps)["outside_square"] <= 0).any())

    def _take(self, can: bool) -> Goal:
        if not can:
            text = f"{self.defender} cannot win the pawn by force."
        elif self.values["hanging"] and not self.at.white_to_move:
            text = f"{self.defender} takes the pawn."
        elif self.values["lead_to_pawn"] < 0:
            text = f"{self.defender} wins the pawn by force: {self.king} is farther from it."
        else:
            text = f"{self.defender} wins the pawn by force."
        return self._goal("take", _TAKE, not self.strong, _status(can), text)

    def _key(self, can: bool) -> Goal:
        squares = key_squares(self.at.pawn)
        already, keys = can and self.at.king in squares, f"a key square ({self._either(squares)})"
        if already:
            text = f"{self.king} stands on {keys}, from where it escorts the pawn to queen."
        elif can:
            text = f"{self.king} can force its way to {keys}, and then escorts the pawn to queen."
        elif self.at.king in squares:
            text = f"{self.king} stands on {keys}, but cannot both stay there and keep the pawn."
        elif self.wins:
            text = f"King moves alone do not secure {keys}, but king and pawn together get through."
        else:
            text = f"{self.king} cannot secure {keys}."
        status, opposition = _status(can, already), self._opposition()
        return self._goal("key", "reach a key square", self.strong, status, text, opposition)

    def _front(self, can: bool) -> Goal:
        squares, rooks_pawn = front_squares(self.at.pawn), self.at.pawn % 8 == 0
        already = can and self.at.their_king in squares
        keys = " and ".join(self._names(key_squares(self.at.pawn)))
        if rooks_pawn and not self.wins and self.at.their_king in (chess.C7, chess.C8):
            text = f"{self.their_king} guards {keys} from the side, which holds a rook's pawn."
        elif rooks_pawn and already:
            text = f"{self.their_king} is in front of a rook's pawn, which draws."
        elif rooks_pawn and can:
            aside = [square for square in squares if square % 8]
            posts = f" or to {self._either(aside)}" if aside else ""
            text = f"{self.their_king} gets in front of the rook's pawn{posts}, or else wins it."
        elif already:
            text = f"{self.their_king} stands in front of the pawn, which draws."
        elif can:
            text = f"{self.their_king} gets in front of the pawn, or else wins it."
        elif self.wins:
            text = f"{self.their_king} cannot secure a drawing square in the pawn's way."
        else:
            text = "Pushing on would lose the pawn or end in stalemate."
        return self._goal("front", "block the pawn", not self.strong, _status(can, already), text)

    def _opposition(self) -> tuple[Goal, ...]:
        """Only where it matters: whoever then has to move is the worse for it."""
        board, holder = self.board, self.strong == self.wins
        name, other = side(holder), side(not holder)
        if board.turn != holder:
            kind, status = _deciding_opposition(board), _status(True, already=True)
            text = f"{name} has the {kind}: {other} is to move, and must give way."
        else:
            kind, status, text = None, _status(True), ""
            for move in list(board.legal_moves):
                san = board.san_and_push(move)
                kind = _deciding_opposition(board)
                board.pop()
                if kind:
                    how = "by a waiting move, " * (move.from_square == chess.lsb(board.pawns))
                    text = (
                        f"{name} takes the {kind} {how or 'with '}{san}, and {other} must give way."
                    )
                    break
        return (Goal("opposition", chess.COLOR_NAMES[holder], status, text),) if kind else ()

    def _goal(
        self,
        formula: str,
        name: str,
        owner: chess.Color,
        status: GoalStatus,
        text: str,
        subgoals: tuple[Goal, ...] = (),
    ) -> Goal:
        return Goal(name, chess.COLOR_NAMES[owner], status, text, self._because(formula), subgoals)

    def _because(self, goal: str) -> tuple[str, ...]:
        rule = next((rule for rule in self.model[goal] if holds(rule, self.values)), {})
        path = [chess.square_name(s ^ self.at.flip) for s in range(self.at.pawn + 8, 64, 8)]
        names = {"king": self.king, "their_king": self.their_king}
        return tuple(
            WORDS[name](int(self.values[name])).format(**names, next=path[0], second=path[:2][-1])
            for name in rule
        )

    def _names(self, squares: Iterable[chess.Square]) -> tuple[str, ...]:
        return tuple(sorted(chess.square_name(square ^ self.at.flip) for square in squares))

    def _either(self, squares: Iterable[chess.Square]) -> str:
        *first, last = self._names(squares)
        return f"{', '.join(first)} or {last}"


def _status(can: bool, already: bool = False) -> GoalStatus:
    return "achieved" if already else "achievable" if can else "unachievable"


def _deciding_opposition(board: chess.Board) -> str | None:
    """Its kind, if the kings are in opposition and the side to move would gain by passing."""
    if not is_kpk(board) or board.is_check():
        return None
    at, passed = Placement.of(board), board.copy(stack=False)
    passed.push(chess.Move.null())
    wins, would_win = kpk_wins(board), kpk_wins(passed)
    if not opposed(at.king, at.their_king) or wins == would_win or wins == at.white_to_move:
        return None
    if chess.square_distance(at.king, at.their_king) > 2:
        return "distant opposition"
    return "opposition" if opposed(at.king, at.their_king) == 2 else "diagonal opposition"
