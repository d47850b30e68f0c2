"""The language in which further opening principles are proposed: a step, under one condition.

Squares are named from White's side, and a pattern holds for Black in the mirror.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import chess

from tabiya.advisor.principles.move_facts import MoveFacts, PositionFacts
from tabiya.advisor.principles.signs import Principle, Sign

OWN = "your own principle"
ALWAYS = "always"


@dataclass(frozen=True)
class StepCondition:
    #: As part of a maxim, and as part of a remark on a move.
    maxim: str
    remark: str
    #: A truth value, or the square that the remark names.
    test: Callable[[PositionFacts], int]


def _stands(colour: chess.Color, piece: chess.PieceType, square: int, scene: PositionFacts) -> int:
    return scene.board.pieces_mask(piece, colour) & chess.BB_SQUARES[square]


def _conditions() -> dict[str, StepCondition]:
    def state(words: str, test: Callable[[PositionFacts], int]) -> StepCondition:
        return StepCondition(f" {words}", f" {words}", test)

    conditions = {
        ALWAYS: StepCondition("", "", lambda _: True),
        "castled": state("after castling short", lambda s: s.king == chess.G1),
        "uncastled": state("while castling is still possible", lambda s: bool(s.castling)),
        "they castled": state(
            "once the opponent has castled short", lambda s: s.their_king == chess.G8
        ),
        "developed": state("once the minor pieces are out", lambda s: not s.undeveloped),
        "no queens": state("with the queens off", lambda s: not s.board.queens),
        "closed": state(
            "in a blocked centre",
            lambda s: ((s.pawns << 8) & s.their_pawns & _MIDDLE).bit_count() > 1,
        ),
    }
    for colour, whose, article in (
        (chess.WHITE, "our", "with your"),
        (chess.BLACK, "their", "against a"),
    ):
        for piece in (chess.PAWN, chess.KNIGHT, chess.BISHOP):
            # A man that has not moved says little, and no opening takes one past the fifth rank.
            for square in range(chess.A3 if piece == chess.PAWN else chess.A2, chess.A6):
                seen = square if colour == chess.WHITE else chess.square_mirror(square)
                man, name = chess.piece_name(piece), chess.square_name(seen)
                conditions[f"{whose} {man} {name}"] = StepCondition(
                    f" {article} {man} on {name}",
                    " with {men}" if colour == chess.WHITE else " against {men}",
                    partial(_stands, colour, piece, seen),
                )
    return conditions


_MIDDLE = chess.BB_FILE_C | chess.BB_FILE_D | chess.BB_FILE_E | chess.BB_FILE_F

#: By the names that principles.json stores, which must not change. The simplest come first.
CONDITIONS = _conditions()


def is_step(look: MoveFacts) -> bool:
    """Patterns are about quiet moves: a capture has its own reasons."""
    return not look.taken


@dataclass(frozen=True)
class Pattern:
    piece: chess.PieceType
    square: chess.Square
    condition: str

    def fits(self, look: MoveFacts) -> int:
        step = look.end == self.square and look.piece == self.piece and is_step(look)
        return step and CONDITIONS[self.condition].test(look.scene)

    def maxim(self, weight: float) -> str:
        article = "the" if self.piece in (chess.QUEEN, chess.KING) else "a"
        return (
            f"{'Put' if weight > 0 else 'Do not put'} {article} {chess.piece_name(self.piece)} on "
            f"{chess.square_name(self.square)}{CONDITIONS[self.condition].maxim}"
        )

    def principle(self, weight: float) -> Principle:
        maxim = self.maxim(weight)
        words = "puts the {piece} on {to}" + CONDITIONS[self.condition].remark
        signs = [Sign(maxim, self.piece, words, self.fits, weight=weight)]
        return Principle(OWN, maxim, signs) if weight > 0 else Principle(OWN, maxim, broken=signs)
