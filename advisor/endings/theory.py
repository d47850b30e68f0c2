"""What theory says of one position: its name, its result where that is certain, and the method."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

import chess

from tabiya.advisor.endings.catalogue import Stage, Technique, WinDrawLoss, fitting, with_these_men
from tabiya.advisor.endings.forcing import wins_a_piece
from tabiya.advisor.endings.places import Diagram
from tabiya.advisor.endings.wording import filled
from tabiya.common.geometry import shade_of
from tabiya.common.notation import numbered

FOR_THE_OTHER: dict[WinDrawLoss | None, WinDrawLoss | None] = {
    "win": "loss",
    "draw": "draw",
    "loss": "win",
    None: None,
}

_FIFTY_MOVES = 100


@dataclass(frozen=True)
class Method:
    """An entry, told for one position."""

    name: str
    text: str
    #: The names of the principles that make sense here. None stands for all.
    principles: tuple[str, ...] | None
    #: The move that shows the method, and what it does, to follow "It".
    move: chess.Move | None = None
    does: str = ""


class Theory:
    """Of a position with a legal move. Its results are for the side to move."""

    def __init__(self, board: chess.Board) -> None:
        self._board = board.copy(stack=board.halfmove_clock)
        self._fits = list(fitting(board))

    @cached_property
    def outcomes(self) -> dict[chess.Move, WinDrawLoss]:
        """Of the moves after which a rule gives the result."""
        board, found = self._board, {}
        may_fit = bool(with_these_men(board))
        for move in list(board.legal_moves if may_fit else board.generate_legal_captures()):
            board.push(move)
            if result := FOR_THE_OTHER[by_rule(board)]:
                found[move] = result
            board.pop()
        return found

    @cached_property
    def result(self) -> WinDrawLoss | None:
        """None unless it is certain."""
        if result := _by_entries(self._board, iter(self._fits)):
            return result
        outcomes = set(self.outcomes.values())
        if "win" in outcomes:
            return "win"
        if "draw" in outcomes and self.is_defending:
            return "draw"
        if len(self.outcomes) == self._board.legal_moves.count():
            return "draw" if "draw" in outcomes else "loss"
        return None

    @cached_property
    def is_defending(self) -> bool:
        """Whether the side to move can hope for no more than a draw."""
        return cannot_win(self._board, self._board.turn) or any(
            diagram.board.turn == chess.BLACK and entry.holds and entry.holds.hold(diagram)
            for entry, diagram in self._fits
        )

    @cached_property
    def keeping(self) -> list[chess.Move]:
        """The moves that are sure to keep a win or a draw that is certain."""
        if self.result not in ("win", "draw"):
            return []
        return [move for move, outcome in self.outcomes.items() if outcome == self.result]

    @cached_property
    def must_hold(self) -> bool:
        """Whether the defender is to move, and has a move that is sure to draw. A search may not
        tell it from one that loses."""
        is_defender = any(diagram.board.turn == chess.BLACK for _, diagram in self._fits[:1])
        return self.result == "draw" and bool(self.keeping) and (is_defender or self.is_defending)

    def throws_away(self, move: chess.Move) -> bool:
        """Whether it is certain to get less than another move does."""
        outcome = self.outcomes.get(move)
        if outcome == "loss":
            return self.result in ("win", "draw") or "draw" in self.outcomes.values()
        return outcome == "draw" and self.result == "win"

    def method(self, result: WinDrawLoss | None, among: Collection[chess.Move]) -> Method | None:
        """Given the result by all that is known, and the moves that may show it."""
        for entry in dict.fromkeys(entry for entry, _ in self._fits):
            diagrams = [diagram for each, diagram in self._fits if each is entry]
            for stage in entry.stages:
                for diagram in diagrams:
                    if method := self._told(entry, stage, diagram, result, among):
                        return method
        return None

    def _told(
        self,
        entry: Technique,
        stage: Stage,
        diagram: Diagram,
        result: WinDrawLoss | None,
        among: Collection[chess.Move],
    ) -> Method | None:
        whites = result if diagram.board.turn == chess.WHITE else FOR_THE_OTHER[result]
        if (whites or "unknown") not in stage.results or not stage.when.hold(diagram):
            return None
        if not stage.movers:
            text = filled(stage.method, diagram)
            return Method(entry.name, text, entry.principles) if text else None
        if not (shown := self._move_of(stage, diagram, result, among)):
            return None
        move, then = shown
        written = numbered(self._board, [self._board.san(move)])
        text, does = filled(stage.method, diagram, written), filled(stage.does, then)
        return Method(entry.name, text, entry.principles, move, does) if text and does else None

    def _move_of(
        self,
        stage: Stage,
        diagram: Diagram,
        result: WinDrawLoss | None,
        among: Collection[chess.Move],
    ) -> tuple[chess.Move, Diagram] | None:
        """With the position after it. One that is sure to keep the result comes first."""
        board, found = self._board, []
        for move in among:
            if board.piece_type_at(move.from_square) not in stage.movers:
                continue
            board.push(move)
            then = Diagram(board, diagram.flip)
            goes_round = result != "draw" and board.is_repetition(2)
            board.pop()
            if goes_round or not stage.then.hold(then):
                continue
            is_sure = result is not None and self.outcomes.get(move) == result
            if is_sure or not wins_a_piece(then.board):
                # The last part is the same whichever way round the board is.
                squares = (move.from_square ^ diagram.flip, move.to_square ^ diagram.flip)
                rank = (is_sure, stage.most(then) or 0, move.promotion or 0, squares)
                found.append((rank, move, then))
        return max(found, key=lambda each: each[0])[1:] if found else None


def by_rule(board: chess.Board) -> WinDrawLoss | None:
    """For the side to move, with no look at its moves."""
    if board.is_checkmate():
        return "loss"
    if board.is_stalemate() or board.is_insufficient_material():
        return "draw"
    return _by_entries(board, fitting(board))


def cannot_win(board: chess.Board, colour: chess.Color) -> bool:
    """Whether a side has no pawn, and at most a knight, or bishops of one colour.

    Those do mate a king that its own men shut in, so the two kings must not be near one corner.
    """
    men = board.occupied_co[colour] & ~board.kings
    if not men:
        return True
    is_one_knight = men.bit_count() == 1 and men & board.knights
    if not is_one_knight and men & ~(board.bishops & shade_of(chess.lsb(men))):
        return False
    king, ours = board.king(not colour) or 0, board.king(colour) or 0
    corner = min(chess.scan_forward(chess.BB_CORNERS), key=lambda c: chess.square_distance(c, king))
    return chess.square_distance(king, corner) > 1 or chess.square_distance(ours, corner) > 4


def _by_entries(
    board: chess.Board, fits: Iterator[tuple[Technique, Diagram]]
) -> WinDrawLoss | None:
    for entry, diagram in fits:
        has_time = board.halfmove_clock + 2 * entry.within <= _FIFTY_MOVES
        for result, rule in entry.rules:
            if (has_time or result == "draw") and rule.hold(diagram):
                return result if diagram.board.turn == chess.WHITE else FOR_THE_OTHER[result]
    return None
