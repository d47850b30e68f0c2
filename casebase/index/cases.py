"""Cases: positions from games, what each side did next, and what made that possible.

A mined case is only a game and a ply. Its actions are read off the game when it is retrieved, for
hundreds of cases at once. They are seen from the side to move, as if it were White: that is all
there is to translating a colour-reversed case.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import chess
import numpy as np
from numpy.typing import NDArray

from tabiya.casebase import _native
from tabiya.casebase.game import UNKNOWN_RESULT, Game, stored_moves
from tabiya.casebase.index.snapshots import SNAPSHOT
from tabiya.common.preconditions import Need, Precondition, squares_meeting

#: How many of each side's moves a case recommends.
HORIZON = 12

#: One move of a game, as a recommendation: `Action` in native/mining.h.
ACTION = np.dtype(
    [
        ("case", "i4"),
        ("previous", "i4"),  # The same man's last action, or -1.
        ("side", "i1"),  # 0 for the side to move.
        ("piece", "i1"),
        ("origin", "i1"),  # Where that man stood in the case's position.
        ("source", "i1"),
        ("target", "i1"),
        ("captured", "i1"),  # The type of the man taken, or 0.
        ("recapture", "?"),
        ("delay", "i1"),  # How many moves its side made first.
    ]
)
_REQUIREMENT = np.dtype([("action", "i4"), ("precondition", "i4")])


@dataclass(frozen=True)
class GamePosition:
    """Where a mined case is."""

    game_id: int
    game: Game
    ply: int

    @property
    def id(self) -> str:
        return f"{self.game_id}:{self.ply}"


class Cases:
    """Raises `ValueError` if a stored move is illegal."""

    def __init__(self, places: Sequence[GamePosition], horizon: int = HORIZON) -> None:
        self.places = places
        fens, snapshots, actions, requirements = _native.mine(
            [(place.game.start_fen, place.game.moves, place.ply) for place in places], 2 * horizon
        )
        #: As they stood in the games.
        self.fens = fens
        self.snapshots = np.frombuffer(snapshots, SNAPSHOT)
        #: Case by case, in the order of play.
        self.actions = np.frombuffer(actions, ACTION)
        self._requirements = np.frombuffer(requirements, _REQUIREMENT)

    def __len__(self) -> int:
        return len(self.places)

    def turn(self, case: int) -> chess.Color:
        return " w " in self.fens[case]

    def game_ply(self, case: int) -> int:
        """As the game's move numbers count it, which need not start from 1."""
        return 2 * (int(self.fens[case].rpartition(" ")[2]) - 1) + (not self.turn(case))

    def continuation(self, case: int) -> tuple[str, ...]:
        """The moves behind a case's actions in SAN, as they were played."""
        place = self.places[case]
        moves = place.game.moves[2 * place.ply : 2 * (place.ply + 2 * HORIZON)]
        return tuple(_native.san_moves(self.fens[case], moves))

    def preconditions(self, action: int, turn: chess.Color) -> list[Precondition]:
        """Of one action, for a position with `turn` to move."""
        codes = self._requirements["precondition"][self._requirements["action"] == action]
        found = map(_precondition, codes.tolist())
        return [each if turn == chess.WHITE else each.mirrored() for each in found]

    def applicable(self, board: chess.Board) -> NDArray[np.bool_]:
        """For each action, whether all its preconditions hold on a board."""
        kinds, squares = np.divmod(self._requirements["precondition"], 64)
        met = np.zeros(kinds.max(initial=0) + 1, np.uint64)
        white_to_move = board if board.turn == chess.WHITE else board.mirror()
        for kind in np.flatnonzero(np.bincount(kinds)).tolist():
            need, colour, _, piece = _precondition(64 * kind)
            met[kind] = squares_meeting(white_to_move, need, colour, piece)
        hold = met[kinds] >> squares.astype(np.uint64) & 1 == 1
        applies = np.ones(len(self.actions), bool)
        applies[self._requirements["action"][~hold]] = False
        return applies


_NEEDS = tuple(Need)


def _precondition(code: int) -> Precondition:
    return Precondition(_NEEDS[code >> 10], not code >> 9 & 1, code & 63, code >> 6 & 7)


def positions_in(board: chess.Board, games: Sequence[Sequence[chess.Move]]) -> list[GamePosition]:
    """Games that go on from a board and are not stored, such as the engine's, as cases."""
    blank = Game("", "", None, UNKNOWN_RESULT, None, None, "{}", board.fen(), b"", None, 0, 0, 0)
    return [GamePosition(0, blank._replace(moves=stored_moves(game)), 0) for game in games]
