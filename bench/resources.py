"""Time, memory and disk with the starter games, each beside its peer in the same run.

    python bench/resources.py ../shared/data/starter/gnuchess-book-1.02.pgn.xz \\
        ../shared/data/games/test-positions.jsonl

It needs Scid's `tkscid`, and a quiet machine. `--builds 0` or `--answers 0` leaves out a part.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from costs import TABIYA, Cost, cost, fresh_home, megabytes_in, report, scid_import, unpacked

LIBRARIES = [sys.executable, "-c", "import numpy, chess, sqlalchemy, typer, rich"]


def in_turn(one: Cost, other: Cost) -> Cost:
    seconds, cpu_seconds = one.seconds + other.seconds, one.cpu_seconds + other.cpu_seconds
    return Cost(seconds, cpu_seconds, max(one.megabytes, other.megabytes), "")


def measure_builds(pgn: Path, fen: str, home: Path, rounds: int) -> None:
    builds, imports, answered = [], [], []
    for _ in range(rounds):
        fresh_home(home)
        scid = scid_import(pgn, home / "scid")
        fresh_home(home)
        cost(TABIYA, "cases", "init", "--empty")
        whole = cost(TABIYA, "cases", "import", pgn)
        answer = cost(TABIYA, "advise", fen, "--no-engine")
        imports.append((whole, scid))
        answered.append((in_turn(whole, answer), scid))
        fresh_home(home)
        builds.append((cost(TABIYA, "cases", "init"), scid))
    report("import and index, against Scid's import", imports)
    report("the same with the first answer", answered)
    report("first build, against Scid's import", builds)
    print(f"data folder: {megabytes_in(home):.0f} MB")


def measure_answers(fens: list[str], home: Path) -> None:
    fresh_home(home)
    print(f"advise as the first use: peak {cost(TABIYA, 'advise', fens[0]).megabytes:.0f} MB")
    os.sync()
    for form in ([], ["--json"]):
        answers = [
            (cost(TABIYA, "advise", fen, "--no-engine", *form), cost(*LIBRARIES)) for fen in fens
        ]
        label = " ".join(["advise --no-engine", *form])
        report(f"{label}, against importing the libraries", answers)
    # With no weight on the pawns nothing can be skipped, and the whole index is read.
    worst = cost(TABIYA, "advise", fens[0], "--weight", "pawns=0")
    print(f"advise with the engine, reading the whole index: peak {worst.megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", type=Path)
    parser.add_argument("positions", type=Path)
    parser.add_argument("--builds", type=int, default=5)
    parser.add_argument("--answers", type=int, default=25)
    options = parser.parse_args()
    fens = [json.loads(line)["fen"] for line in options.positions.read_text().splitlines()]

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if options.builds:
            pgn = unpacked(options.collection, scratch)
            measure_builds(pgn, fens[0], scratch / "home", options.builds)
        if options.answers:
            measure_answers(fens[: options.answers], scratch / "home")


if __name__ == "__main__":
    main()
