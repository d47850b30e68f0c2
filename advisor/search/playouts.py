"""Many short, varied games by the engine from one position, the same for the same question."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import chess

from tabiya.common.geometry import after
from tabiya.engine.playout import play_out

GAMES, PLIES = 24, 20
#: Nodes a move for each second of the answer's time; and the fewest and the most.
NODES, FEWEST_NODES, MOST_NODES = 1300, 100, 20_000
#: Games differ because each move ranks higher by up to so many centipawns, drawn by lot.
SPREAD = 20
#: The main line was searched far deeper. So the games follow it for the plies that are forced,
#: and in turn for so many more.
FOLLOWED = (0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 4, 4)
#: Where it does not come to rest, so many count as forced.
SHARP = 4


def playouts(
    board: chess.Board,
    line: Sequence[chess.Move],
    forced: int | None,
    steering: Sequence[int],
    seconds: float,
    games: int = GAMES,
) -> list[tuple[chess.Move, ...]]:
    """They are played on all cores. Every other one is steered."""
    board = board.copy(stack=False)
    nodes = min(max(round(NODES * seconds), FEWEST_NODES), MOST_NODES)
    given = SHARP if forced is None else forced

    def play(number: int) -> tuple[chess.Move, ...]:
        start = tuple(line[: given + FOLLOWED[number % len(FOLLOWED)]])
        steered = steering if number % 2 else None
        return start + play_out(
            after(board, start), PLIES - len(start), nodes, number, SPREAD, steered
        )

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(play, range(games)))
