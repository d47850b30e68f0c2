"""The first pass over a game: a short search of every position, and what the cases offer there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

import chess

from tabiya import engine
from tabiya.advisor.diagnosis.assessment import WINNING
from tabiya.advisor.planning.kind_facts import Destination
from tabiya.advisor.planning.kinds import PlanKind, kind_of
from tabiya.advisor.review.scores import thrown_away
from tabiya.advisor.search.analyst import Analyst
from tabiya.advisor.search.lines import preceded
from tabiya.common.geometry import as_white, seen_by
from tabiya.common.hops import Hop
from tabiya.common.notation import with_number
from tabiya.common.rules import drawn_by
from tabiya.engine.consequences import loot

#: Each position gets this share of the time of one `advise`.
SHARE = 0.06

#: In centipawns: more than the difference between a knight and a bishop.
A_PAWN = 75


@dataclass(frozen=True)
class Turn:
    """One move of the game. The lines are scored for the side that made it."""

    ply: int
    board: chess.Board
    best: engine.Line
    played: engine.Line

    @property
    def colour(self) -> chess.Color:
        return self.board.turn

    @property
    def move(self) -> chess.Move:
        return self.played.moves[0]

    @property
    def hop(self) -> Hop:
        return Hop.of(self.board, self.move)

    @cached_property
    def san(self) -> str:
        return self.board.san(self.move)

    @property
    def label(self) -> str:
        return with_number(self.board.ply(), self.san)

    @cached_property
    def after(self) -> chess.Board:
        board = self.board.copy()
        board.push(self.move)
        return board

    @property
    def cost(self) -> int:
        """In centipawns."""
        if self.move == self.best.moves[0]:
            return 0
        return max(self.best.score.centipawns - self.played.score.centipawns, 0)

    @property
    def loss(self) -> float:
        """As a share of the point."""
        return thrown_away(self.best.score, self.played.score) if self.cost else 0

    @cached_property
    def kind(self) -> PlanKind | None:
        return kind_of_move(self.board, self.move)

    @cached_property
    def is_tactical(self) -> bool:
        """Whether it takes, checks, answers a check, or saves a man that was about to be taken."""
        board = self.board
        return (
            board.is_check()
            or self.after.is_check()
            or board.is_capture(self.move)
            or loot(board, not self.colour).most >= loot(self.after, not self.colour).most + A_PAWN
        )

    @cached_property
    def threatens(self) -> bool:
        """To take something, that is."""
        return loot(self.after, self.colour).most >= loot(self.board, self.colour).most + A_PAWN


def positions_of(final: chess.Board) -> list[chess.Board]:
    """Every position of a game, each with the moves that led to it."""
    boards = [final.root()]
    for move in final.move_stack:
        boards.append(boards[-1].copy())
        boards[-1].push(move)
    return boards


def turns_of(
    boards: Sequence[chess.Board], analyst: Analyst, advance: Callable[[], object] = lambda: None
) -> list[Turn]:
    """It goes from the end, so that what came of the move that was played is known. If that was
    better than the search finds, the game has shown something that the search could not see."""
    lines: list[engine.Line] = []
    for board, move in reversed(list(zip_longest(boards, boards[-1].move_stack))):
        line = analyst.lines(board, SHARE)[0]
        if move is None and drawn_by(board):
            line = engine.Line((), engine.Score(0))
        elif move and outsees(played := preceded(move, lines[-1]), line):
            line = played
        lines.append(line)
        advance()
    lines.reverse()
    # A search plays on where a draw can be claimed, but the side that is worse would claim it.
    answers = [
        engine.Line((), engine.Score(0)) if line.score.centipawns < 0 and drawn_by(board) else line
        for board, line in zip(boards, lines, strict=True)
    ]
    return [
        Turn(ply, boards[ply], lines[ply], preceded(move, answers[ply + 1]))
        for ply, move in enumerate(boards[-1].move_stack)
    ]


def outsees(shown: engine.Line, searched: engine.Line) -> bool:
    """Whether a line that later moves have borne out finds far more than a search did."""
    if (searched.score.mate or 0) > 0 or searched.score.centipawns >= 2 * WINNING:
        return False
    return (
        shown.score.centipawns - searched.score.centipawns >= WINNING
        and shown.score.centipawns >= WINNING
    )


def kind_of_move(board: chess.Board, move: chess.Move) -> PlanKind | None:
    """What a plan that ended with this move would be called. None for a capture."""
    return None if board.is_capture(move) else kind_of(goal_of(board, Hop.of(board, move)))


def goal_of(board: chess.Board, hop: Hop) -> Destination:
    source, target = (seen_by(hop.colour, square) for square in (hop.source, hop.target))
    return Destination(as_white(board, hop.colour), hop.piece, source, target)


def is_break(board: chess.Board, move: chess.Move) -> bool:
    """A pawn advances to challenge another."""
    goal = goal_of(board, Hop.of(board, move))
    return goal.piece == chess.PAWN and not board.is_capture(move) and bool(goal.pawns_hit)
