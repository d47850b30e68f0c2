"""The first pass over a game: a short search of every position, and what the cases offer there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

import chess

from tabiya import engine
from tabiya.advisor.diagnosis.assessment import CLEAR, WINNING
from tabiya.advisor.endings.catalogue import WinDrawLoss
from tabiya.advisor.endings.theory import FOR_THE_OTHER
from tabiya.advisor.planning.kind_facts import Destination
from tabiya.advisor.planning.kinds import PlanKind, kind_of
from tabiya.advisor.principles.guidance import guidance
from tabiya.advisor.principles.known_results import known_result
from tabiya.advisor.principles.main_lines import main_line_moves
from tabiya.advisor.principles.tablebases import Tables
from tabiya.advisor.review.scores import POINTS, as_known, results_of, thrown_away
from tabiya.advisor.search.analyst import Analyst
from tabiya.advisor.search.lines import preceded
from tabiya.common.geometry import after, as_white, seen_by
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
    #: For that side, where the result of an ending is known: before the move, and after it.
    known: tuple[WinDrawLoss | None, WinDrawLoss | None] = (None, None)
    #: The scores of the two lines as the search gave them, if a known result has changed either.
    searched: tuple[engine.Score, engine.Score] | None = None
    #: Theory had a method that draws for certain, and the move leaves its side clearly worse.
    passes_up_draw: bool = False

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
        if self.is_main_line or (self.move == self.best.moves[0] and not self.passes_up_draw):
            return 0
        return max(self.best.score.centipawns - self.played.score.centipawns, 0)

    @property
    def loss(self) -> float:
        """As a share of the point."""
        if (known := self.known_loss) is not None:
            return known
        # A known result is not set against a search's score, which may be blind to it.
        scores = self.searched or (self.best.score, self.played.score)
        return max(thrown_away(*scores), 0) if self.cost else 0

    @property
    def known_loss(self) -> float | None:
        """The same, where known results leave no doubt of it."""
        before, after = self.known
        if before and after:
            return max(POINTS[before] - POINTS[after], 0)
        return 0 if before == "loss" or after == "win" else None

    @cached_property
    def is_main_line(self) -> bool:
        return self.move in main_line_moves(self.board)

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
    boards: Sequence[chess.Board],
    analyst: Analyst,
    tables: Tables | None = None,
    advance: Callable[[], object] = lambda: None,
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
    results = results_of(boards, tables)
    return [
        _with_results(Turn(ply, boards[ply], lines[ply], preceded(move, answers[ply + 1])), results)
        for ply, move in enumerate(boards[-1].move_stack)
    ]


def _with_results(turn: Turn, results: Sequence[WinDrawLoss | None]) -> Turn:
    before, then = results[turn.ply], FOR_THE_OTHER[results[turn.ply + 1]]
    if not (before or then):
        return turn
    best, played = turn.best, turn.played
    passes_up = (before, then) == ("draw", None) and _leaves_the_method(turn)
    return replace(
        turn,
        passes_up_draw=passes_up,
        best=replace(best, score=as_known(best.score, before, at_least=then)),
        played=replace(played, score=as_known(played.score, then, at_most=before)),
        known=(before, then),
        searched=None if passes_up else (best.score, played.score),
    )


def _leaves_the_method(turn: Turn) -> bool:
    """Not if the best answer only leads back to a known draw."""
    if turn.played.score.centipawns > -CLEAR:
        return False
    found = guidance(turn.board, "endgame", "")
    if not (found.decided and found.method_move) or found.method_move == turn.move:
        return False
    return known_result(after(turn.board, turn.played.moves[:2]), None) != "draw"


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
