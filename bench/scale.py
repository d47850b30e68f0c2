"""Time, memory and disk as the case base grows.

    python bench/scale.py ../shared/data

Each size is imported into an empty case base. Then retrieval is timed on it, and so is adding
thousands of games that it does not have.
"""

import argparse
import json
import lzma
import re
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from statistics import mean, median

import chess
from costs import TABIYA, cost, fresh_home, megabytes_in, unpacked

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.index.features import index_position
from tabiya.casebase.index.metric import Metric
from tabiya.casebase.index.weights import weights_for

NEAREST, POSITIONS, ADDITIONS = 100, 200, 5


def texts_of(packed: Path) -> Iterator[bytes]:
    """Each game as it stands in the file."""
    lines: list[bytes] = []
    with lzma.open(packed) as stream:
        for line in stream:
            if re.match(rb"\[Event ", line) and lines:
                yield b"".join(lines)
                lines = []
            lines.append(line)
    yield b"".join(lines)


def written(path: Path, texts: Iterator[bytes], count: int) -> Path:
    with path.open("wb") as file:
        file.writelines(islice(texts, count))
    return path


def retrieval_seconds(fens: list[str]) -> float:
    """The mean, in a process that has the index mapped."""
    indexes = [index_position(chess.Board(fen)) for fen in fens]
    metrics = [Metric(index, weights_for(index, {})) for index in indexes]
    with CaseBase() as case_base:
        for _ in ("to warm up", "to measure"):
            start = time.perf_counter()
            for metric in metrics:
                case_base.nearest(metric, NEAREST)
    return (time.perf_counter() - start) / len(fens)


def measure(
    files: list[Path], thousands: list[Path], fens: list[str], home: Path
) -> dict[str, str]:
    fresh_home(home)
    cost(TABIYA, "cases", "init", "--empty")
    whole = cost(TABIYA, "cases", "import", *files, "--json")
    counts = json.loads(whole.output)
    read = counts["imported"] + counts["duplicates"] + len(counts["skipped"])
    stats = json.loads(cost(TABIYA, "cases", "stats", "--json").output)
    disk = megabytes_in(home)
    answers = [cost(TABIYA, "advise", fen, "--no-engine") for fen in fens[:7]]
    # In a process of its own: a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1) as apart:
        retrieval = apart.submit(retrieval_seconds, fens).result()
    additions = [cost(TABIYA, "cases", "import", file).seconds for file in thousands]
    return {
        "Games read": f"{read:,}",
        "Games stored": f"{stats['games']:,}",
        "Positions": f"{stats['positions']:,}",
        "Import and index": f"{whole.seconds:.1f} s",
        "Its CPU time": f"{whole.cpu_seconds:.1f} s",
        "For each game read": f"{1e6 * whole.seconds / read:.0f} µs",
        "Its peak memory": f"{whole.megabytes:.0f} MB",
        "SQL on disk": f"{stats['database_bytes'] / 1e6:,.0f} MB",
        "All on disk": f"{disk:,.0f} MB",
        "Adding 1,000 games": f"{mean(additions):.2f} s",
        "Retrieval": f"{1000 * retrieval:.1f} ms",
        "A whole `advise --no-engine`": f"{median(each.seconds for each in answers):.2f} s",
        "Its peak memory ": f"{max(each.megabytes for each in answers):.0f} MB",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    starter = data / "starter" / "gnuchess-book-1.02.pgn.xz"
    lines = (data / "games" / "test-positions.jsonl").read_text().splitlines()
    fens = [json.loads(line)["fen"] for line in lines[:POSITIONS]]

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        new = texts_of(data / "games" / "masters-2022-2023.pgn.xz")
        thousands = [written(scratch / f"new{n}.pgn", new, 1000) for n in range(ADDITIONS)]
        small = written(scratch / "small.pgn", texts_of(starter), 14_000)
        medium = written(scratch / "medium.pgn", texts_of(starter), 140_000)
        masters = unpacked(data / "games" / "masters-to-2021.pgn.xz", scratch)
        columns = [
            measure(files, thousands, fens, scratch / "home")
            for files in ([small], [medium], [medium, masters])
        ]
    for row in columns[0]:
        print(f"| {row.strip()} | {' | '.join(column[row] for column in columns)} |")


if __name__ == "__main__":
    main()
