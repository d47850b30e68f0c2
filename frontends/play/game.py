"""A game in progress: its terms, its moves, and how it ended."""

import datetime
from dataclasses import dataclass, field

import chess

from tabiya.advisor.advice import Line
from tabiya.advisor.play.intentions import Intention
from tabiya.advisor.play.levels import Level
from tabiya.common.rules import Event, GameEnd, ending_of
from tabiya.frontends.play.clocks import TimeControl


@dataclass(frozen=True)
class Terms:
    #: None when Tabiya plays itself.
    human: chess.Color | None
    level: Level
    seed: int
    #: For each of Tabiya's moves. None is the default, or on a clock as much as it sees fit.
    seconds: float | None = None
    control: TimeControl | None = None
    name: str = "You"
    title: str = "Game with Tabiya"
    date: str = field(default_factory=lambda: f"{datetime.date.today():%Y.%m.%d}")

    def name_of(self, colour: chess.Color) -> str:
        return self.name if colour == self.human else f"Tabiya ({self.level.name})"


@dataclass(frozen=True)
class Ply:
    """A move that was made in this game. Only Tabiya's have more than the move and the clock."""

    move: chess.Move
    #: The mover's seconds after it.
    clock: float | None = None
    reason: str = ""
    intention: Intention | None = None
    line: Line | None = None
    overruled: Line | None = None


class LiveGame:
    """The board may come with moves on its stack. Those are kept, and cannot be taken back."""

    def __init__(self, terms: Terms, board: chess.Board) -> None:
        self.terms, self.board = terms, board
        self.plies: list[Ply] = []
        self.event: Event | None = None

    @property
    def given_plies(self) -> int:
        return len(self.board.move_stack) - len(self.plies)

    def push(self, ply: Ply) -> None:
        self.board.push(ply.move)
        self.plies.append(ply)

    def take_back(self) -> int:
        """To before the human's last move, if there is one. Returns the number of plies."""
        count = 2 if self.board.turn == self.terms.human else 1
        if count > len(self.plies):
            return 0
        for _ in range(count):
            self.board.pop()
            self.plies.pop()
        return count

    def last_ply_of(self, colour: chess.Color) -> tuple[chess.Board, Ply] | None:
        """With the position before it."""
        back = 2 if self.board.turn == colour else 1
        if back > len(self.plies):
            return None
        before = self.board.copy(stack=back)
        for _ in range(back):
            before.pop()
        return before, self.plies[-back]

    def intention_of(self, colour: chess.Color) -> Intention | None:
        last = self.last_ply_of(colour)
        return last[1].intention if last else None

    def seconds_of(self, colour: chess.Color) -> float | None:
        """When its turn began, or its last one ended. None without clocks."""
        if self.terms.control is None:
            return None
        if self.event == "time" and colour == self.board.turn:
            return 0
        last = self.last_ply_of(colour)
        return self.terms.control.base if last is None or last[1].clock is None else last[1].clock

    @property
    def ending(self) -> GameEnd | None:
        return ending_of(self.board, self.event)
