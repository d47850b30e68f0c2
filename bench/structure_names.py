"""The share of positions whose pawn structure gets a name.

    python bench/structure_names.py ../shared/data/games/test-positions.jsonl

Each line of the file has a `fen`.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import chess

from tabiya.casebase.index.features import index_position
from tabiya.fuzzy_tables import structures


def report(boards: list[chess.Board]) -> None:
    fits = [index_position(board).structure for board in boards]
    names = Counter(fit.ours.structure for fit in fits if fit)
    print(f"{len(structures.structures())} structures, of which {len(names)} occur")
    print(
        f"{names.total()} of {len(boards)} positions are named: {names.total() / len(boards):.1%}"
    )
    for name, count in names.most_common(10):
        print(f"{count / len(boards):6.1%}  {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("positions", type=Path)
    lines = parser.parse_args().positions.read_text(encoding="utf-8").splitlines()
    report([chess.Board(json.loads(line)["fen"]) for line in lines])


if __name__ == "__main__":
    main()
