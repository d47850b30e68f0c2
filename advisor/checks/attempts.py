"""Plays a side's steps against the engine's best answers, for as long as they are sound."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import chess

from tabiya import engine
from tabiya.advisor.features.gains import gain_of
from tabiya.advisor.search.analyst import Analyst
from tabiya.common.geometry import after
from tabiya.common.hops import Hop
from tabiya.common.material import value_on

#: Steps work if they cost no more centipawns than this, plus this share of either side's lead.
TOLERANCE = 70
LEAD_TOLERANCE = 0.2

#: A step within so many centipawns of the tolerance is searched again, so many times as long.
DOUBTFUL, SECOND_LOOK = 25, 3
#: Before a step, a side may first have to answer this many captures or threats.
INTERRUPTIONS = 2

#: A line goes on for this many plies after the last step.
PLIES_AFTER = 5

#: The first step of a plan is searched this many times as long as the later ones.
FIRST_STEP_EFFORT = 2


@dataclass(frozen=True)
class Attempt:
    """How far some steps got."""

    steps: Sequence[Hop]
    #: From the position that was asked about, and on past the last step that was played.
    moves: tuple[chess.Move, ...]
    #: Where in `moves` each step was played.
    played: tuple[int, ...]
    #: For the side to move in that position.
    score: engine.Score
    #: To the side that made the steps. None if the next one was not legal.
    cost: int | None
    works: bool

    @property
    def answer(self) -> chess.Move | None:
        rest = self.moves[self.played[-1] + 1 :] if self.played else ()
        return rest[0] if rest else None


@dataclass(frozen=True)
class _Walk:
    """A way from the position, with the engine's line from where it has got to."""

    board: chess.Board
    moves: tuple[chess.Move, ...]
    ahead: tuple[chess.Move, ...]
    #: For the side that was to move at the start.
    score: engine.Score

    def seen_by(self, colour: chess.Color) -> int:
        is_mover = (colour == self.board.turn) == (len(self.moves) % 2 == 0)
        return self.score.centipawns if is_mover else -self.score.centipawns

    def going_on(self, plies: int) -> "_Walk":
        played = self.ahead[:plies]
        return _Walk(after(self.board, played), self.moves + played, self.ahead[plies:], self.score)

    def taking(self, line: engine.Line) -> "_Walk":
        """With the first move of another line played."""
        score = line.score
        if len(self.moves) % 2:
            score = engine.Score(-score.centipawns, score.mate and -score.mate)
        return _Walk(self.board, self.moves, line.moves, score).going_on(1)

    def must_answer(self, is_sharp: bool) -> bool:
        """Whether the last move forces matters, and the line says how they go on."""
        if not self.moves or len(self.ahead) < 2:
            return False
        board, last = self.board, self.moves[-1].to_square
        attacked = board.attacks_mask(last) & board.occupied_co[board.turn] & ~board.kings
        return (
            is_sharp
            or board.is_check()
            or board.is_capture(self.ahead[0])
            or any(
                value_on(board, square) > value_on(board, last)
                or not board.is_attacked_by(board.turn, square)
                for square in chess.scan_forward(attacked)
            )
        )


class StepTester:
    """All is measured against the line of the recommended move, after which the other side's
    steps are tried."""

    def __init__(
        self, analyst: Analyst, board: chess.Board, recommended: engine.Line, is_sharp: bool
    ) -> None:
        self._analyst, self._board, self._recommended = analyst, board, recommended
        self._is_sharp = is_sharp
        self.tolerance = TOLERANCE + LEAD_TOLERANCE * abs(recommended.score.centipawns)
        if recommended.score.mate is not None:
            self.tolerance = 0

    def attempt(
        self, steps: Sequence[Hop], opening: engine.Line | None = None, effort: float = 1
    ) -> Attempt:
        """A step of the other colour stands in for the engine's answer. If the first is not of the
        side to move, the first move of `opening` comes before it."""
        opening = opening or self._recommended
        walk = _Walk(self._board, (), opening.moves, opening.score)
        colour, played = steps[0].colour, list[int]()
        worth = walk.seen_by(colour)

        def outcome(works: bool, is_legal: bool = True) -> Attempt:
            cost = max(worth - walk.seen_by(colour), 0) if is_legal else None
            moves = (*walk.moves, *walk.ahead[: PLIES_AFTER + 1])
            return Attempt(steps, moves, tuple(played), walk.score, cost, works)

        for hop in steps:
            if hop.colour != walk.board.turn:
                walk = walk.going_on(1)
            if walk.board.is_game_over():
                return outcome(works=False, is_legal=False)
            least = worth - self.tolerance if hop.colour == colour else -math.inf
            tries = list(self._tries(walk, hop, least, effort))
            if not tries:
                return outcome(works=False, is_legal=False)
            walk = max(tries, key=lambda each: each.seen_by(hop.colour))
            played.append(len(walk.moves) - 1)
            if walk.seen_by(hop.colour) < least or (
                hop.colour == colour and self._drops_material(walk, opening, worth)
            ):
                return outcome(works=False)
        return outcome(works=True)

    def _drops_material(self, walk: _Walk, opening: engine.Line, worth: int) -> bool:
        """Whether the step just made gives a pawn or more for too little, by a capture at once."""
        board = walk.board.copy()
        step = board.pop()
        if (
            worth - walk.seen_by(board.turn) <= self.tolerance / 2
            or not walk.ahead
            or not walk.board.is_capture(walk.ahead[0])
        ):
            return False
        sign = 1 if board.turn == self._board.turn else -1
        anyway = min(sign * gain_of(self._board, opening.moves, self._board).pawns, 0)
        return gain_of(board, (step, *walk.ahead), board).pawns < anyway

    def _tries(self, walk: _Walk, hop: Hop, least: float, effort: float) -> Iterator[_Walk]:
        """The step played at once; and while that fails, after each forced answer."""
        for _ in range(INTERRUPTIONS + 1):
            line = self._line(walk, hop, effort)
            if line and abs(line.score.centipawns - least) <= DOUBTFUL:
                line = self._line(walk, hop, effort * SECOND_LOOK)
            if line:
                yield walk.taking(line)
                if line.score.centipawns >= least:
                    return
            if not walk.must_answer(self._is_sharp):
                return
            walk = walk.going_on(2)

    def _line(self, walk: _Walk, hop: Hop, effort: float) -> engine.Line | None:
        """None if the step is not legal there."""
        board = walk.board
        if hop.colour != board.turn or not (move := hop.legal_on(board)):
            return None
        line = self._analyst.line_of(board, move, effort * (1 if walk.moves else FIRST_STEP_EFFORT))
        if len(line.moves) > 1:
            return line
        # A search that had next to no time gives no answer.
        answer = self._analyst.lines(after(board, [move]))[0]
        return engine.Line((move, *answer.moves), line.score)
