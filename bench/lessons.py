"""Whether the solutions of a lesson's exercises are sound, and what a lesson costs.

    python bench/lessons.py [STRUCTURE...] [--depth N] [--keep FOLDER]

Each lesson is a whole command with default settings, and its exercises are read from its PGN.
Stockfish searches each position, and then the solution's move alone if it prefers another. The cost
is in single `advise` commands, on the lesson's first and last exercise.
"""

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.engine
import chess.pgn
from review_cost import seconds

STRUCTURES = (
    "Carlsbad",
    "Isolani v e-pawn",
    "Hanging pawns",
    "Stonewall",
    "Modern Benoni",
    "King's Indian chain",
    "Hedgehog",
    "Boleslavsky hole",
    "French chain",
    "Closed Spanish",
)

#: In centipawns.
SOUND, MATE = 50, 10_000


def chapters_in(file: Path) -> Iterator[chess.pgn.Game]:
    with file.open(encoding="utf-8") as stream:
        while (game := chess.pgn.read_game(stream)) is not None:
            yield game


def loss_of(judge: chess.engine.SimpleEngine, exercise: chess.pgn.Game, depth: int) -> int:
    board, move = exercise.board(), exercise.variations[0].move

    def searched(among: list[chess.Move] | None) -> tuple[chess.Move, int]:
        found = judge.analyse(
            board, chess.engine.Limit(depth=depth), root_moves=among, game=object()
        )
        return found["pv"][0], found["score"].relative.score(mate_score=MATE)

    best, score = searched(None)
    return 0 if best == move else max(score - searched([move])[1], 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("structures", nargs="*", default=STRUCTURES)
    parser.add_argument("--depth", type=int, default=16)
    parser.add_argument("--keep", type=Path, help="a folder for the lessons")
    options = parser.parse_args()
    seconds("advise", "e4", "--no-engine")  # A first use builds the case base.
    program, every = shutil.which("stockfish") or "/usr/games/stockfish", []
    print(f"{'':24}{'models':>7}{'CPU':>8}{'advise':>8}{'by CPU':>8}{'by clock':>9}  losses")
    with (
        tempfile.TemporaryDirectory() as spare,
        chess.engine.SimpleEngine.popen_uci(program) as judge,
    ):
        for name in options.structures:
            pgn, page = (Path(options.keep or spare, name + end) for end in (".pgn", ".html"))
            lesson = seconds("lesson", "--structure", name, "--pgn", pgn, "--html", page)
            chapters = list(chapters_in(pgn))
            exercises = [each for each in chapters if "FEN" in each.headers]
            fens = [each.headers["FEN"] for each in exercises] or [chess.STARTING_FEN]
            advise = (seconds("advise", fens[0]) + seconds("advise", fens[-1])) / 2
            losses = [loss_of(judge, each, options.depth) for each in exercises]
            every += losses
            clock, processor = lesson / advise
            print(
                f"{name:24}{len(chapters) - len(exercises):7}{lesson[1]:7.1f}s{advise[1]:7.2f}s"
                f"{processor:8.1f}{clock:9.1f}  {' '.join(map(str, losses))}",
                flush=True,
            )
    sound = sum(loss <= SOUND for loss in every)
    print(f"{sound} of {len(every)} solutions are within 0.5, and {every.count(0)} lose nothing.")


if __name__ == "__main__":
    main()
