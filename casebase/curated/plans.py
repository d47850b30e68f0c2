"""A coach's plan for one side: ``Minority attack: Rab1, b4-b5 if black pawn on c6 -- the idea``.

Its steps are one side's moves, with the replies left out. Reading a plan walks the men through it
in the case's own position, which both checks it and tells which steps belong to the same man.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import chess

from tabiya.casebase.curated.conditions import Condition, read_condition
from tabiya.common.errors import InputError, quoted

FORM = "NAME: MOVES if PRECONDITIONS -- IDEA"
MAX_STEPS = 16
MAX_CONDITIONS = 16

_IDEA = re.compile(r"\s(?:--|[–—])(?:\s|$)")
_IF = re.compile(r"(?:^|[\s,])if(?:\s|$)", re.IGNORECASE)
_AND = re.compile(r"[,;]|\band\b", re.IGNORECASE)
_FILLER = re.compile(r"[,;>→…]|\b\d+\.+|\.+|\b(?:then|and)\b|[!?+#]")
_PLAIN = str.maketrans("‐‑–—−×♔♕♖♗♘♚♛♜♝♞", "-----xKQRBNKQRBN", "♙♟")
_CASTLES = re.compile(r"([O0o])-\1(-\1)?")
_MOVES = re.compile(
    r"(?P<piece>[KQRBN])?(?P<hint>[a-h1-8])??(?P<path>x?[a-h][1-8](?:[-x]?[a-h][1-8])*)(?:=?[QRBN])?"
)


class CuratedStep(NamedTuple):
    piece: chess.PieceType
    #: Where the man stands in the case's position: it tells one man's steps from another's.
    origin: chess.Square
    source: chess.Square
    target: chess.Square
    takes: bool

    @property
    def castles(self) -> bool:
        return (
            self.piece == chess.KING
            and self.source in (chess.E1, chess.E8)
            and abs(self.source - self.target) == 2
        )

    def __str__(self) -> str:
        if self.castles:
            return "O-O" if self.target > self.source else "O-O-O"
        if self.piece != chess.PAWN:
            man = chess.piece_symbol(self.piece).upper()
        else:
            man = chess.square_name(self.source)[0] * self.takes
        return f"{man}{'x' * self.takes}{chess.square_name(self.target)}"


@dataclass(frozen=True)
class CuratedPlan:
    colour: chess.Color
    name: str
    steps: tuple[CuratedStep, ...]
    conditions: tuple[Condition, ...]
    idea: str

    def mirrored(self) -> "CuratedPlan":
        """The same moves and conditions for the other colour. The words are left as they are."""
        flip = chess.square_mirror
        return replace(
            self,
            colour=not self.colour,
            steps=tuple(
                CuratedStep(piece, flip(origin), flip(source), flip(target), takes)
                for piece, origin, source, target, takes in self.steps
            ),
            conditions=tuple(condition.mirrored() for condition in self.conditions),
        )


def read_plan(text: str, board: chess.Board, colour: chess.Color) -> CuratedPlan:
    """Raises `InputError` if it is not of the `FORM`, or if no man could make one of its steps."""
    action, *idea = _IDEA.split(text, maxsplit=1)
    name, _, action = action.rpartition(":")
    moves, *after_if = _IF.split(action, maxsplit=1)
    clauses = [clause.strip() for part in after_if for clause in _AND.split(part) if clause.strip()]
    if after_if and not clauses:
        raise InputError("there is no precondition after 'if'")
    words = _FILLER.sub(" ", moves.translate(_PLAIN).replace("->", " ")).split()
    if not words:
        raise InputError(f"the plan has no moves. Its form is {FORM}")

    walk = _Walk(board, colour)
    steps: list[CuratedStep] = []
    for word in words:
        steps += walk.steps_of(word)
        if len(steps) > MAX_STEPS or len(clauses) > MAX_CONDITIONS:
            raise InputError(
                f"a plan has at most {MAX_STEPS} moves and {MAX_CONDITIONS} preconditions"
            )
    conditions = tuple(map(read_condition, clauses))
    return CuratedPlan(colour, name.strip(), tuple(steps), conditions, "".join(idea).strip())


def plan_name(text: str) -> str:
    """Empty if it has none."""
    return _IDEA.split(text, maxsplit=1)[0].rpartition(":")[0].strip()


def written(steps: Sequence[CuratedStep]) -> str:
    """Rb1, b4-b5, Nd2-f1xe3: one man's steps in a row are joined."""
    text = ""
    for before, step in zip((None, *steps), steps, strict=False):
        if before and before.origin == step.origin and not (before.castles or step.castles):
            text += f"{'x' if step.takes else '-'}{chess.square_name(step.target)}"
        else:
            text += f"{', ' * bool(text)}{step}"
    return text


def can_reach(
    piece: chess.PieceType, colour: chess.Color, source: int, target: int, takes: bool
) -> bool:
    """Whether a man could ever get there, given time and an empty board."""
    if piece == chess.BISHOP:
        same_shade = (chess.BB_LIGHT_SQUARES >> source ^ chess.BB_LIGHT_SQUARES >> target) & 1 == 0
        return same_shade and source != target
    if piece != chess.PAWN:
        return source != target
    ahead = chess.square_rank(target) - chess.square_rank(source)
    aside = abs(chess.square_file(target) - chess.square_file(source))
    return aside == takes and (ahead > 0 if colour == chess.WHITE else ahead < 0)


class _Walk:
    """One side's men, as the steps so far have left them."""

    def __init__(self, board: chess.Board, colour: chess.Color) -> None:
        self._board = board.copy(stack=False)
        self._colour = colour
        self._side = chess.COLOR_NAMES[colour].capitalize()
        #: For each man that has moved, by where it is now.
        self._origins: dict[chess.Square, chess.Square] = {}

    def steps_of(self, word: str) -> Iterator[CuratedStep]:
        if castles := _CASTLES.fullmatch(word):
            yield self._castle(word, long=bool(castles[2]))
            return
        match = _MOVES.fullmatch(word)
        if match is None:
            raise InputError(
                f"{quoted(word)} is not a move. Write moves like b4-b5, Rab1, Bxf6 or O-O, "
                f"in the form {FORM}"
            )
        path = [
            (mark == "x", chess.parse_square(square))
            for mark, square in re.findall(r"(x?)([a-h][1-8])", match["path"])
        ]
        piece = chess.PIECE_SYMBOLS.index((match["piece"] or "p").lower())
        men = list(self._board.pieces(piece, self._colour))
        if len(path) > 1 and path[0][1] in men:
            men = [path.pop(0)[1]]
        elif hint := match["hint"]:
            men = [square for square in men if hint in chess.square_name(square)]
            if piece == chess.PAWN:
                path[0] = True, path[0][1]
        for takes, target in path:
            yield self._move(word, piece, men, target, takes)
            men = [target]

    def _move(self, word: str, piece: int, men: list[int], target: int, takes: bool) -> CuratedStep:
        board = self._board
        able = [man for man in men if can_reach(piece, self._colour, man, target, takes)]
        name, square = chess.piece_name(piece), chess.square_name(target)
        if not able:
            there = board.piece_at(target) == chess.Piece(piece, self._colour)
            problem = (
                f"has a {name} on {square} already"
                if there
                else f"has no {name} that can {'take on' if takes else 'go to'} {square}"
            )
            raise InputError(f"{quoted(word)}: {self._side} {problem}")
        source = min(
            able,
            key=lambda man: (
                piece != chess.PAWN and not board.attacks_mask(man) >> target & 1,
                piece == chess.PAWN or man not in self._origins,
                chess.square_distance(man, target),
            ),
        )
        if piece != chess.PAWN:
            takes = takes or board.color_at(target) == (not self._colour)
        origin = self._origins[target] = self._origins.pop(source, source)
        board.remove_piece_at(source)
        promotes = piece == chess.PAWN and chess.BB_BACKRANKS >> target & 1
        board.set_piece_at(target, chess.Piece(chess.QUEEN if promotes else piece, self._colour))
        return CuratedStep(piece, origin, source, target, takes)

    def _castle(self, word: str, *, long: bool) -> CuratedStep:
        board, home = self._board, chess.E1 if self._colour == chess.WHITE else chess.E8
        corner, rook, king = (home + files for files in ((-4, -1, -2) if long else (3, 1, 2)))
        if not board.clean_castling_rights() >> corner & 1:
            raise InputError(f"{quoted(word)}: {self._side} has no right to castle on that side")
        self._move(word, chess.ROOK, [corner], rook, False)
        return self._move(word, chess.KING, [home], king, False)
