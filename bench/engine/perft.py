"""Checks the move counts of a perft suite.

python bench/engine/perft.py perft.epd
python bench/engine/perft.py perft-marcel.epd --depth 5
"""

import argparse
from collections.abc import Iterator

import chess
from players import SUITES

from tabiya.engine import perft


def read_suite(name: str) -> Iterator[tuple[chess.Board, dict[int, int]]]:
    """Each position, with its counts by depth."""
    for line in (SUITES / name).read_text().replace("\0", "").splitlines():
        if line.strip():
            fen, *entries = line.split(";")
            pairs = (entry.split() for entry in entries)
            yield chess.Board(fen), {int(depth[1:]): int(count) for depth, count in pairs}


def main() -> None:
    parser = argparse.ArgumentParser(description="Check the move counts of a perft suite.")
    parser.add_argument("suite", help="a file in the shared suites")
    parser.add_argument("--depth", type=int, default=99, help="leave out deeper counts")
    parser.add_argument("--every", type=int, default=1, help="take one position in so many")
    parser.add_argument("--first", type=int, default=0, help="starting with this one")
    options = parser.parse_args()

    checked = wrong = nodes = 0
    positions = list(read_suite(options.suite))[options.first :: options.every]
    for board, counts in positions:
        for depth, expected in counts.items():
            if depth <= options.depth:
                checked, nodes = checked + 1, nodes + expected
                if (found := perft(board, depth)) != expected:
                    wrong += 1
                    print(f"{board.fen()} at depth {depth}: {found}, not {expected}")
    print(f"{len(positions)} positions, {checked} counts, {nodes:,} nodes: {wrong} wrong")
    raise SystemExit(wrong > 0)


if __name__ == "__main__":
    main()
