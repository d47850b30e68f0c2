"""How often the principles keep the master's move, and in how many of the legal moves.

python bench/principles.py opening      plies 1-16 of the 2022-2023 games
python bench/principles.py endgame      one position of each of those games that has an ending
"""

import argparse
import random
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import chess

from tabiya.advisor.principles.guidance import guidance
from tabiya.advisor.principles.samples import Sample, lessons_in
from tabiya.casebase.game import Game
from tabiya.casebase.index.features import phase_of
from tabiya.casebase.pgn.files import games_in

GAMES = Path(__file__).parents[2] / "shared/data/games/masters-2022-2023.pgn.xz"
OPENING_PLIES = 16


@dataclass
class Tally:
    positions: int = 0
    kept: int = 0
    first: int = 0
    passed: int = 0
    legal: int = 0
    shares: float = 0
    seconds: float = 0
    filtered: int = 0

    def __str__(self) -> str:
        return (
            f"{self.positions:,} positions: kept {self.kept / self.positions:.1%}, "
            f"first {self.first / self.positions:.1%}; passed {self.passed / self.legal:.1%} of "
            f"all legal moves, and {self.shares / self.positions:.1%} of a position's on average; "
            f"{1000 * self.seconds / self.filtered:.1f} ms of CPU a position"
        )


def openings(games: Iterable[Game]) -> Iterator[Sample]:
    for game in games:
        board = game.board(0)
        for move in game.board(OPENING_PLIES).move_stack:
            yield Sample(board.copy(stack=2), move)
            board.push(move)


def endings(games: Iterable[Game]) -> Iterator[Sample]:
    choices = random.Random(0)
    for game in games:
        if lessons := list(lessons_in(game, "endgame")):
            yield choices.choice(lessons)


def measure(lessons: Iterable[Sample], history: bool, phase: str) -> Tally:
    """A position that Tabiya takes for another phase counts as a miss."""
    tally = Tally()
    seen: dict[tuple[object, ...], tuple[list[chess.Move], int]] = {}
    for game, move in lessons:
        board = game if history else game.copy(stack=False)
        key = (board.epd(), *board.move_stack)
        if key not in seen:
            start, now = time.process_time(), phase_of(board)
            seen[key] = (
                guidance(board, now, "").moves if now == phase else [],
                board.legal_moves.count(),
            )
            tally.seconds += time.process_time() - start
            tally.filtered += 1
        passed, legal = seen[key]
        tally.positions += 1
        tally.kept += move in passed
        tally.first += move in passed[:1]
        tally.passed += len(passed)
        tally.legal += legal
        tally.shares += len(passed) / legal
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the filter against master games.")
    parser.add_argument("phase", choices=["opening", "endgame"])
    parser.add_argument("--file", type=Path, default=GAMES)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use each Nth game")
    options = parser.parse_args()

    games = [game for game in games_in([options.file]) if isinstance(game, Game)][:: options.every]
    lessons = list((openings if options.phase == "opening" else endings)(games))
    for label, history in (("bare FEN", False), ("with the moves", True)):
        print(f"{label}: {measure(lessons, history, options.phase)}")


if __name__ == "__main__":
    main()
