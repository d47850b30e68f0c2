"""Tabiya's side of a game, in the terminal and on the page."""

from math import ceil

import chess

from tabiya.advisor.advice import Move
from tabiya.advisor.advisor import HASH_MB
from tabiya.advisor.defaults import DEFAULT_TIME
from tabiya.advisor.play.intentions import Intention
from tabiya.advisor.play.move_choice import Choice
from tabiya.advisor.play.player import Player
from tabiya.advisor.play.reasons import explained
from tabiya.advisor.search.analyst import NODES_PER_SECOND, Analyst
from tabiya.engine import Engine, Limits

#: The purposes of its moves are found as in an answer of so many seconds.
_EXPLAINING = 0.5


class Thinker:
    """Choosing and explaining are two steps, since only the first is on the clock."""

    def __init__(self, player: Player) -> None:
        self.player, self.engine = player, Engine(HASH_MB)
        self._explainer = Engine(hash_mb=1)

    def choose(self, board: chess.Board, limits: Limits, intention: Intention | None) -> Choice:
        if limits.clock is None:
            self.engine.clear()  # So that a seed repeats a game, whatever was undone or resumed.
        return self.player.choose(self.engine, board.copy(), limits, intention)

    def explained(self, board: chess.Board, choice: Choice) -> Move:
        analyst = Analyst(self._explainer, _EXPLAINING, has_clock=False)
        return explained(analyst, board, choice.move, choice.decision.line)


def untimed(seconds: float | None) -> Limits:
    """Without a clock, time is counted in nodes, and so is the same on every machine."""
    return Limits(nodes=ceil((seconds or DEFAULT_TIME) * NODES_PER_SECOND))
