"""Checks, on the whole case base, that retrieval is exact and blind to colour.

python bench/exactness.py ../shared/data/games/test-positions.jsonl
"""

import argparse
import json
import sys
from pathlib import Path

import chess
import numpy as np

from tabiya import Advisor
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.index.features import SideFeatures, index_position
from tabiya.casebase.index.metric import Metric
from tabiya.casebase.index.search_index import CENTRE_FILES, WING_FILES, Block, nearest
from tabiya.casebase.index.weights import weights_for
from tabiya.casebase.retrieval import SHORTLIST

BRANCH = np.dtype([("pawns", "u1", 8), ("first", "i8")])
CASE = np.dtype([("features", "u1", 2 * len(SideFeatures._fields)), ("game", "u4"), ("ply", "u4")])


def exhaustive(blocks: list[Block], metric: Metric, count: int) -> list[tuple[int, int, int]]:
    """The distance to every case, in NumPy, with no bound."""
    found: list[tuple[int, int, int]] = []
    for block in blocks:
        centres, wings, cases = block[1].view(BRANCH), block[2].view(BRANCH), block[3].view(CASE)
        pawn_cost = np.zeros(len(centres) - 1, dtype=np.int64)
        for branches, files in ((centres, CENTRE_FILES), (wings, WING_FILES)):
            table = metric.pawn_costs[:, files].reshape(8, -1)
            pawn_cost += table[range(8), branches["pawns"][:-1]].sum(axis=1)
            pawn_cost = np.repeat(pawn_cost, np.diff(branches["first"]))
        gaps = np.abs(cases["features"] - metric.target.ravel())
        distances = pawn_cost + gaps @ metric.unit_costs.ravel().astype(np.int32)
        ranked = np.lexsort((cases["ply"], cases["game"], distances))
        best = ranked[np.unique(cases["game"][ranked], return_index=True)[1]]
        found += zip(
            *(column[best].tolist() for column in (distances, cases["game"], cases["ply"])),
            strict=True,
        )
    return sorted(found)[:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("positions", type=Path)
    parser.add_argument("--flipped", type=int, default=500, help="how many positions to flip")
    parser.add_argument("--scanned", type=int, default=40, help="how many to search exhaustively")
    options = parser.parse_args()
    boards = [
        chess.Board(json.loads(line)["fen"]) for line in options.positions.read_text().splitlines()
    ]

    alike = []
    with Advisor() as advisor:
        for board in boards[: options.flipped]:
            one, other = (
                advisor.advise(b, engine=False).precedents for b in (board, board.mirror())
            )
            alike.append(
                [(p.id, p.similarity, p.reversed) for p in one]
                == [(p.id, p.similarity, not p.reversed) for p in other]
            )
    print(f"same precedents when flipped: {sum(alike)} of {len(alike)}", flush=True)

    exact = []
    with CaseBase() as case_base:
        blocks = case_base.refresh_index()
    for board in boards[: options.scanned]:
        index = index_position(board)
        metric = Metric(index, weights_for(index, {}))
        exact.append(nearest(blocks, metric, SHORTLIST) == exhaustive(blocks, metric, SHORTLIST))
    cases = sum(block.cases.size for block in blocks) // CASE.itemsize
    print(f"same as an exhaustive search of {cases:,} cases: {sum(exact)} of {len(exact)}")
    sys.exit(not all(alike + exact))


if __name__ == "__main__":
    main()
