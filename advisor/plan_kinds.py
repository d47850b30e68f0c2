"""Names a plan by looking its goal up in ``plan_kinds.toml``.

Everything here is seen as White sees it: Black's plans arrive on a mirrored board.
"""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import chess

from tabiya.advisor.routes import reach
from tabiya.casebase.preconditions import Need, Precondition
from tabiya.fuzzy_tables.patterns import PawnTerm, file_codes, holds, parse_pattern

_WINGS = (
    chess.BB_FILE_A | chess.BB_FILE_B | chess.BB_FILE_C,
    chess.BB_FILE_F | chess.BB_FILE_G | chess.BB_FILE_H,
)


class Goal(NamedTuple):
    """A white man going from where it stands now to a square, in one move or several."""

    board: chess.Board
    piece: chess.PieceType
    start: chess.Square
    square: chess.Square
    takes: bool

    @property
    def file(self) -> chess.Bitboard:
        return chess.BB_FILES[chess.square_file(self.square)]

    @property
    def our_pawns(self) -> chess.Bitboard:
        return self.board.pieces_mask(chess.PAWN, chess.WHITE)

    @property
    def their_pawns(self) -> chess.Bitboard:
        return self.board.pieces_mask(chess.PAWN, chess.BLACK)

    @property
    def ahead(self) -> chess.Bitboard:
        """The ranks beyond the square."""
        return chess.BB_ALL << 8 * (chess.square_rank(self.square) + 1) & chess.BB_ALL

    @property
    def beside(self) -> chess.Bitboard:
        return chess.shift_left(self.file) | chess.shift_right(self.file)

    @property
    def guards(self) -> chess.Bitboard:
        return reach(self.piece, self.square, self.board.pawns)

    @property
    def their_minors(self) -> chess.Bitboard:
        return self.board.occupied_co[chess.BLACK] & (self.board.knights | self.board.bishops)


def _is_on_their_kings_wing(goal: Goal) -> bool:
    king = goal.board.pieces_mask(chess.KING, chess.BLACK)
    return any(wing & king and wing & goal.file for wing in _WINGS)


def _is_blockade(goal: Goal) -> bool:
    """The square is in front of an isolated or a passed pawn."""
    isolated = not goal.their_pawns & goal.beside
    passed = not goal.our_pawns & (goal.file | goal.beside) & ~goal.ahead
    return bool(goal.their_pawns >> goal.square + 8 & 1) and (isolated or passed)


def _kings_are_apart(goal: Goal) -> bool:
    return all(wing & goal.board.kings for wing in _WINGS)


def _is_outpost(goal: Goal) -> bool:
    forward = chess.RANK_4 <= chess.square_rank(goal.square) <= chess.RANK_6
    inside = not goal.file & (chess.BB_FILE_A | chess.BB_FILE_H)
    return forward and inside and not goal.their_pawns & goal.beside & goal.ahead


#: What `when` may ask for.
FACTS: Mapping[str, Callable[[Goal], object]] = {
    "hits_pawn": lambda goal: goal.guards & goal.their_pawns,
    "hits_piece": lambda goal: goal.guards & goal.their_minors,
    "passed": lambda goal: (
        not goal.their_pawns & (goal.file | goal.beside) & goal._replace(square=goal.start).ahead
    ),
    "outpost": _is_outpost,
    "blockade": _is_blockade,
    "open_file": lambda goal: not goal.board.pawns & goal.file,
    "half_open_file": lambda goal: not goal.our_pawns & goal.file,
    "new_file": lambda goal: not goal.file & goal.board.pieces_mask(chess.ROOK, chess.WHITE),
    "from_home": lambda goal: (
        chess.BaseBoard().piece_type_at(goal.start) == goal.piece and goal.start <= chess.H1
    ),
    "castling": lambda goal: Precondition(Need.CASTLING, chess.WHITE, goal.square).holds(
        goal.board
    ),
    "their_kings_wing": _is_on_their_kings_wing,
    "opposite_kings": _kings_are_apart,
    "queen_on": lambda goal: goal.board.pieces_mask(chess.QUEEN, chess.WHITE),
}


@dataclass(frozen=True)
class PlanKind:
    name: str
    interest: float
    idea: str
    pieces: tuple[chess.PieceType, ...]
    squares: tuple[chess.Square, ...]
    ours: tuple[PawnTerm, ...]
    theirs: tuple[PawnTerm, ...]
    facts: tuple[Callable[[Goal], object], ...]
    takes: bool

    def fits(self, goal: Goal) -> bool:
        return (
            goal.piece in self.pieces
            and goal.takes == self.takes
            and (not self.squares or goal.square in self.squares)
            and all(fact(goal) for fact in self.facts)
            and (not self.ours or holds(self.ours, file_codes(goal.our_pawns)))
            and (
                not self.theirs
                or holds(self.theirs, file_codes(chess.flip_vertical(goal.their_pawns)))
            )
        )

    def idea_for(self, goal: Goal) -> str:
        def named(squares: chess.Bitboard) -> str:
            return " and ".join(map(chess.square_name, chess.scan_forward(squares)))

        minors = (
            f"{'knight' if goal.board.knights & square else 'bishop'} on {named(square)}"
            for square in chess.BB_SQUARES
            if square & goal.guards & goal.their_minors
        )
        light = chess.BB_LIGHT_SQUARES >> goal.square & 1
        return self.idea.format(
            pieces=" and ".join(minors),
            square=chess.square_name(goal.square),
            file=chess.FILE_NAMES[chess.square_file(goal.square)],
            pawns=named(goal.guards & goal.their_pawns),
            guards=named(goal.guards),
            ahead=named(chess.shift_up(chess.BB_SQUARES[goal.square])),
            diagonal="h1-a8" if light else "a1-h8",
        )


def kind_of(goal: Goal) -> PlanKind | None:
    """None for a step that is no plan at all, such as a king's shuffle."""
    return next((kind for kind in _kinds() if kind.fits(goal)), None)


@cache
def _kinds() -> list[PlanKind]:
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    return [_kind(name, entry) for name, entry in tomllib.loads(text).items()]


def _kind(name: str, entry: dict[str, Any]) -> PlanKind:
    minor = entry["piece"] == "minor"
    return PlanKind(
        name=name,
        interest=entry["interest"],
        idea=entry.get("idea", ""),
        pieces=(chess.KNIGHT, chess.BISHOP)
        if minor
        else (chess.PIECE_NAMES.index(entry["piece"]),),
        squares=tuple(map(chess.parse_square, entry.get("to", "").split())),
        ours=parse_pattern(entry.get("ours", "")),
        theirs=parse_pattern(entry.get("theirs", ""), black=True),
        facts=tuple(FACTS[fact] for fact in entry.get("when", ())),
        takes=entry.get("takes", False),
    )
