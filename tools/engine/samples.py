"""Makes the positions that the evaluation is tuned on.

    python tools/engine/samples.py games GAMES.pgn.xz masters.csv
    python tools/engine/samples.py play masters.csv self-play.csv --games 10000

A sample is a line "fen,result,score", both for White; positions from real games have no score.
"""

import argparse
import lzma
import os
import random
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]

_RESULTS = {"1-0": "1", "0-1": "0", "1/2-1/2": "0.5"}
_MOVE_NUMBER = re.compile(r"\d+\.+")
# Short draws were mostly agreed, not played.
_SHORTEST_GAME_PLIES = 50


def sampler() -> Path:
    """The compiled helper, rebuilt if the engine or its weights have changed."""
    source = Path(__file__).with_name("sampler.cpp")
    program = REPOSITORY / "build" / "sampler"
    sources = [source, *(REPOSITORY / "engine" / "native").rglob("*")]
    if not program.exists() or program.stat().st_mtime < max(p.stat().st_mtime for p in sources):
        program.parent.mkdir(exist_ok=True)
        options = ["-std=c++17", "-O2", "-march=native", "-DNDEBUG", "-pthread", f"-I{REPOSITORY}"]
        subprocess.run([os.environ.get("CXX", "c++"), *options, source, "-o", program], check=True)
    return program


def read_games(path: Path) -> Iterator[str]:
    """Each distinct, finished game of a PGN file without comments, as "result san san ..."."""
    data = path.read_bytes()
    text = (lzma.decompress(data) if path.suffix == ".xz" else data).decode("latin-1")
    seen: set[str] = set()
    for game in text.split("[Event "):
        tags, _, movetext = game.rpartition("]")
        *moves, result = _MOVE_NUMBER.sub(" ", movetext).split() or ["*"]
        opening = " ".join(moves[:_SHORTEST_GAME_PLIES])
        if len(moves) < _SHORTEST_GAME_PLIES or result not in _RESULTS or "[FEN " in tags:
            continue
        if opening not in seen:
            seen.add(opening)
            yield " ".join([_RESULTS[result], *moves])


def _run(arguments: list[str], lines: list[str], output: Path) -> None:
    with output.open("w") as file:
        text = "\n".join(lines)
        subprocess.run([sampler(), *arguments], input=text, stdout=file, text=True, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Make positions to tune the evaluation on.")
    parser.add_argument("kind", choices=["games", "play"], help="sample real games, or self-play")
    parser.add_argument("source", type=Path, help="a PGN file; for play, samples to start from")
    parser.add_argument("output", type=Path)
    parser.add_argument("--games", type=int, default=1000, help="how many to play")
    parser.add_argument("--nodes", type=int, default=3000, help="for each move")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    if options.kind == "games":
        _run(["games"], list(read_games(options.source)), options.output)
    else:
        samples = options.source.read_text().splitlines()
        starts = random.Random(options.seed).sample(samples, options.games)
        fens = [sample.partition(",")[0] for sample in starts]
        _run(["play", str(options.nodes)], fens, options.output)


if __name__ == "__main__":
    main()
