"""A coach's plan for one side: ``Minority attack: Rab1, b4-b5 if black pawn on c6 -- the idea``.

Its steps are one side's moves, with the replies left out. Reading a plan walks the men through it
in the case's own position, which both checks it and tells which man makes each step.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

import chess

from tabiya.casebase.curated.conditions import Condition, read_condition
from tabiya.common.english import side
from tabiya.common.errors import InputError, quoted
from tabiya.common.hops import Hop, WrittenStep, is_capture, placed
from tabiya.common.routes import best_placed
from tabiya.common.typed_plans import JOURNEY, MAX_STEPS, numbered_line, read_word, words_of

FORM = "NAME: MOVES if PRECONDITIONS -- IDEA"
MAX_CONDITIONS = 16

_IDEA = re.compile(r"\s(?:--|[–—])(?:\s|$)")
_IF = re.compile(r"(?:^|[\s,])if(?:\s|$)", re.IGNORECASE)
_AND = re.compile(r"[,;]|\band\b", re.IGNORECASE)
_CASTLES = re.compile(r"([O0o])-\1(-\1)?")


@dataclass(frozen=True)
class CuratedPlan:
    colour: chess.Color
    name: str
    steps: tuple[WrittenStep, ...]
    conditions: tuple[Condition, ...]
    idea: str

    def mirrored(self) -> "CuratedPlan":
        """The same moves and conditions for the other colour. The words are left as they are."""
        flip, colour = chess.square_mirror, not self.colour
        return replace(
            self,
            colour=colour,
            steps=tuple(
                WrittenStep(Hop(colour, piece, flip(source), flip(target), promotion), takes)
                for (_, piece, source, target, promotion), takes in self.steps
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
    steps = _Walk(board, colour).through(moves)
    if not steps:
        raise InputError(f"the plan has no moves. Its form is {FORM}")
    if len(steps) > MAX_STEPS or len(clauses) > MAX_CONDITIONS:
        raise InputError(f"a plan has at most {MAX_STEPS} moves and {MAX_CONDITIONS} preconditions")
    conditions = tuple(map(read_condition, clauses))
    return CuratedPlan(colour, name.strip(), steps, conditions, "".join(idea).strip())


def plan_name(text: str) -> str:
    """Empty if it has none."""
    return _IDEA.split(text, maxsplit=1)[0].rpartition(":")[0].strip()


class _Walk:
    """One side's men, as the steps so far have left them."""

    def __init__(self, board: chess.Board, colour: chess.Color) -> None:
        self._board, self._colour = board, colour
        self._steps: tuple[WrittenStep, ...] = ()
        #: Where the pieces stand that have moved. One of them is the likeliest to move again.
        self._moved: chess.Bitboard = 0

    def through(self, text: str) -> tuple[WrittenStep, ...]:
        """It stops once there are too many."""
        if line := numbered_line(self._board, text):
            self._play(*line)
            return self._steps
        for word in words_of(text):
            if len(self._steps) <= MAX_STEPS:
                self._read(word)
        return self._steps

    def _read(self, word: str) -> None:
        """As a goal; failing that, as an idea would be read."""
        before = self._board, self._steps, self._moved
        try:
            self._follow(word)
        except InputError:
            self._board, self._steps, self._moved = before
            may_answer = bool(self._steps) and self._board.turn != self._colour
            with suppress(InputError):
                self._play(*read_word(self._board, self._colour, word, may_answer))
                return
            raise

    def _follow(self, word: str) -> None:
        colour, who = self._colour, f"{quoted(word)}: {side(self._colour)}"
        if castles := _CASTLES.fullmatch(word):
            home = chess.E1 if colour == chess.WHITE else chess.E8
            if not self._board.clean_castling_rights() >> home + (-4 if castles[2] else 3) & 1:
                raise InputError(f"{who} has no right to castle on that side")
            self._play(Hop(colour, chess.KING, home, home + (-2 if castles[2] else 2)))
            return
        match = JOURNEY.fullmatch(word)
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
        promotion = chess.PIECE_SYMBOLS.index((match["promotion"] or "q").lower())
        men = list(self._board.pieces(piece, colour))
        if len(path) > 1 and path[0][1] in men:
            men = [path.pop(0)[1]]
        elif hint := match["hint"]:
            men = [square for square in men if hint in chess.square_name(square)]
            if piece == chess.PAWN:
                path[0] = True, path[0][1]
        for takes, target in path:
            source = best_placed(self._board, men, target, takes, self._moved)
            if source is None or self._board.piece_type_at(source) != piece:
                name, square = chess.piece_name(piece), chess.square_name(target)
                if self._board.piece_at(target) == chess.Piece(piece, colour):
                    raise InputError(f"{who} has a {name} on {square} already")
                verb = "take on" if takes else "go to"
                raise InputError(f"{who} has no {name} that can {verb} {square}")
            promotes = piece == chess.PAWN and chess.BB_BACKRANKS >> target & 1
            self._put(Hop(colour, piece, source, target, promotion if promotes else None), takes)
            men = [target]

    def _play(self, *hops: Hop) -> None:
        for hop in hops:
            if rook := hop.castling_rook:
                self._board = placed(self._board, rook)
                self._moved |= 1 << rook.target
            self._put(hop, False)

    def _put(self, hop: Hop, takes: bool) -> None:
        if hop.colour == self._colour:
            self._steps += (WrittenStep(hop, takes or is_capture(self._board, hop)),)
        self._board = placed(self._board, hop)
        self._moved = (self._moved | 1 << hop.target) & ~self._board.pawns
