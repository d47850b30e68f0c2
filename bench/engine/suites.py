"""Scores engines on the Strategic Test Suite or Win At Chess.

python bench/engine/suites.py sts [ENGINE ...]
"""

import argparse

import chess
import chess.engine
from players import PEERS, SUITES, TABIYA, open_player

# The file, and the seconds for each position.
SETTINGS = {"sts": ("sts.epd", 0.1), "wac": ("wacnew.epd", 0.2)}

Problem = tuple[chess.Board, dict[chess.Move, int]]


def read_problem(epd: str) -> Problem:
    """The position, and the points for each move that earns any."""
    board, operations = chess.Board.from_epd(epd)
    if "c9" in operations:
        moves = map(chess.Move.from_uci, str(operations["c9"]).split())
        return board, dict(zip(moves, map(int, str(operations["c8"]).split()), strict=True))
    best = operations["bm"]
    assert isinstance(best, list)
    return board, dict.fromkeys(best, 1)


def points_earned(name: str, problems: list[Problem], seconds: float) -> int:
    earned = 0
    with open_player(name) as player:
        for board, points in problems:
            move = player.play(board, chess.engine.Limit(time=seconds), game=object()).move
            earned += points.get(move, 0) if move else 0
    return earned


def main() -> None:
    parser = argparse.ArgumentParser(description="Score engines on a test suite.")
    parser.add_argument("suite", choices=SETTINGS)
    parser.add_argument("engines", nargs="*", default=[TABIYA, *PEERS])
    options = parser.parse_args()

    file, seconds = SETTINGS[options.suite]
    problems = [read_problem(line) for line in (SUITES / file).read_text().splitlines() if line]
    most = sum(max(points.values()) for _, points in problems)
    for name in options.engines:
        earned = points_earned(name, problems, seconds)
        print(f"{options.suite} {name}: {earned} of {most} ({earned / most:.1%})", flush=True)


if __name__ == "__main__":
    main()
