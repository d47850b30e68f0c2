"""What a review costs, in single `advise` calls: both as whole commands, with default settings.

    python bench/review_cost.py GAMES.pgn... [--games N]

It takes the first games of each file that lasted 40 moves, cut off there. `advise` is called on a
middlegame of the same game, before and after each review.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tabiya.casebase.game import Game
from tabiya.casebase.index.features import index_position
from tabiya.casebase.pgn.files import games_in
from tabiya.casebase.pgn.write import game_to_pgn

PLIES = 80
ASKED_AT = (24, 30)


def forty_moves(file: Path) -> Iterator[Game]:
    for game in games_in([file]):
        if not isinstance(game, Game) or game.plies < PLIES:
            continue
        if index_position(game.board(ASKED_AT[-1])).phase == "middlegame":
            yield game._replace(moves=game.moves[: 2 * PLIES], notes_json=None)


def seconds(*arguments: str | Path) -> NDArray[np.float64]:
    """By the clock, and of the processor."""

    def now() -> NDArray[np.float64]:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return np.array([time.perf_counter(), used.ru_utime + used.ru_stime])

    start = now()
    subprocess.run([sys.executable, "-m", "tabiya", *arguments], check=True, capture_output=True)
    return now() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--games", type=int, default=2, help="from each file")
    options = parser.parse_args()
    seconds("advise", "e4", "--no-engine")  # A first use builds the case base.
    print(f"{'':28}{'review':>8}{'advise':>8}{'ratio':>7}{'by CPU':>8}")
    with tempfile.TemporaryDirectory() as folder:
        pgn, out, page = (Path(folder, name) for name in ("game.pgn", "out.pgn", "out.html"))
        for file in options.files:
            for game in islice(forty_moves(file), options.games):
                pgn.write_text(game_to_pgn(game), encoding="utf-8")
                first, second = (game.board(ply).fen() for ply in ASKED_AT)
                before = seconds("advise", first)
                review = seconds("review", pgn, "--pgn", out, "--html", page)
                advise = (before + seconds("advise", second)) / 2
                clock, processor = review / advise
                print(
                    f"{file.name:28}{review[0]:7.1f}s{advise[0]:7.2f}s{clock:7.1f}{processor:8.1f}"
                )


if __name__ == "__main__":
    main()
