"""Time, memory and disk with the starter games, each beside its peer in the same run.

    python bench/resources.py ../shared/data/starter/gnuchess-book-1.02.pgn.xz \\
        ../shared/data/games/test-positions.jsonl

It needs Scid's `tkscid`, and a quiet machine.
"""

import argparse
import json
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

TABIYA = str(Path(sys.executable).with_name("tabiya"))
LIBRARIES = [sys.executable, "-c", "import numpy, chess, sqlalchemy, typer, rich"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(*command: str) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6)


def report(label: str, pairs: list[tuple[Cost, Cost]]) -> None:
    ours, peer = (median(pair[side].seconds for pair in pairs) for side in (0, 1))
    memory = max(pair[0].megabytes for pair in pairs)
    print(
        f"{label}: {ours:.2f} s against {peer:.2f} s, ratio {ours / peer:.2f}; peak {memory:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", type=Path)
    parser.add_argument("positions", type=Path)
    parser.add_argument("--builds", type=int, default=5)
    parser.add_argument("--answers", type=int, default=25)
    options = parser.parse_args()
    tkscid = (
        shutil.which("tkscid")
        or shutil.which("tkscid", path="/usr/games")
        or sys.exit("Install Scid.")
    )
    fens = [json.loads(line)["fen"] for line in options.positions.read_text().splitlines()]
    for name in ("PYTHONDONTWRITEBYTECODE", "TABIYA_DB"):
        os.environ.pop(name, None)

    with tempfile.TemporaryDirectory() as scratch:
        home, pgn, script = (Path(scratch, name) for name in ("home", "games.pgn", "import.tcl"))
        with lzma.open(options.collection) as packed, pgn.open("wb") as plain:
            shutil.copyfileobj(packed, plain)
        script.write_text(
            f"set b [sc_base create SCID4 {home}/scid]\n"
            f"sc_base import $b {pgn}\nsc_base close $b\nexit\n"
        )
        os.environ["TABIYA_HOME"] = str(home)

        def afresh(*command: str) -> Cost:
            shutil.rmtree(home, ignore_errors=True)
            home.mkdir()
            return cost(*command)

        builds = []
        for _ in range(options.builds):
            scid = afresh(tkscid, str(script))
            builds.append((afresh(TABIYA, "cases", "init"), scid))
        report("first build, against Scid's import", builds)
        print(f"data folder: {sum(file.stat().st_size for file in home.rglob('*')) / 1e6:.0f} MB")

        os.sync()
        cost(TABIYA, "advise", fens[0], "--no-engine")
        for form in ([], ["--json"]):
            answers = [
                (cost(TABIYA, "advise", fen, "--no-engine", *form), cost(*LIBRARIES))
                for fen in fens[: options.answers]
            ]
            report(
                " ".join(["advise --no-engine", *form]) + ", against importing the libraries",
                answers,
            )
        # With no weight on the pawns nothing can be skipped, and the whole index is read.
        worst = cost(TABIYA, "advise", fens[0], "--weight", "pawns=0")
        print(f"advise with the engine, reading the whole index: peak {worst.megabytes:.0f} MB")
        print(f"advise as the first use: peak {afresh(TABIYA, 'advise', fens[0]).megabytes:.0f} MB")


if __name__ == "__main__":
    main()
