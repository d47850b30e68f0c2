"""Step precision from the cases alone, and what each factor adds to it.

    python bench/precision.py ../shared/data/games/test-positions.jsonl

Each line of the file has a `fen`, the master's `move` and his next ten `steps`.
"""

import argparse
import json
import random
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import chess
import numpy as np

from tabiya import Advisor
from tabiya.advisor.advice import Step
from tabiya.advisor.advisor import RETRIEVED
from tabiya.advisor.precedents import LOW_CONFIDENCE
from tabiya.advisor.reuse import witnesses_for
from tabiya.advisor.steps import Options, likely_steps, options_of
from tabiya.casebase.case import mine_case
from tabiya.casebase.casebase import CaseBase, Match
from tabiya.casebase.indexer import index_position
from tabiya.casebase.metric import Metric
from tabiya.casebase.weights import FACTORS, weights_for

Row = dict[str, Any]

FIXED_WEIGHTS = {"material": 2, "pawns": 7, "king": 3, "influence": 5}
TESTED_PLIES = 24, 60


def hits(steps: Sequence[Step], row: Row) -> list[bool]:
    made = {(step["piece"], step["to"]) for step in row["steps"]}
    return [(step.piece, step.to) in made for step in steps]


def precision(steps: Sequence[Step], row: Row) -> float:
    return sum(hits(steps[:3], row)) / 3


def retrieved(
    rows: list[Row], weights: dict[str, float], look: Callable[[chess.Board], Options] = options_of
) -> list[float]:
    """The way from a position to its steps, without the plans that `advise` would also build."""
    scores = []
    with CaseBase() as case_base:
        for row in rows:
            board = chess.Board(row["fen"])
            index = index_position(board)
            matches = case_base.retrieve(
                index, Metric(index, weights_for(index, weights)), RETRIEVED
            )
            scores.append(
                precision(likely_steps(board, witnesses_for(board, matches), look(board)), row)
            )
    return scores


def no_options(board: chess.Board) -> Options:
    return {}


def random_cases(rows: list[Row]) -> list[float]:
    chooser = random.Random(0)
    with CaseBase() as case_base:
        games = [game for game in case_base.games() if game.plies > TESTED_PLIES[1]]
    scores = []
    for row in rows:
        board = chess.Board(row["fen"])
        matches = [
            Match(mine_case(number, game, chooser.randint(*TESTED_PLIES), board.turn), 1)
            for number, game in enumerate(chooser.sample(games, RETRIEVED))
        ]
        scores.append(
            precision(likely_steps(board, witnesses_for(board, matches), options_of(board)), row)
        )
    return scores


def whole_advice(rows: list[Row]) -> list[float]:
    with Advisor() as advisor:
        answers = [(advisor.advise(row["fen"], engine=False), row) for row in rows]
    scores = np.array([precision(advice.steps, row) for advice, row in answers])
    confidence = np.array([advice.confidence for advice, _ in answers])
    candidates = [
        ([each.uci for each in advice.candidates], row["move"]) for advice, row in answers
    ]
    stated = np.array([step.probability for advice, _ in answers for step in advice.steps[:5]])
    happened = np.array([hit for advice, row in answers for hit in hits(advice.steps[:5], row)])
    bins = np.minimum(stated * 10, 9).astype(int)
    doubtful = confidence < LOW_CONFIDENCE
    figures = {
        "master's move is the first candidate": np.mean([c[:1] == [m] for c, m in candidates]),
        "master's move is a candidate": np.mean([m in c for c, m in candidates]),
        "calibration error": np.abs(np.bincount(bins, stated - happened)).sum() / len(stated),
        "structure named": np.mean([advice.structure is not None for advice, _ in answers]),
        "no good precedent": doubtful.mean(),
        "precision with no good precedent": scores[doubtful].mean(),
    }
    for label, figure in figures.items():
        print(f"{label:40}{figure:.3f}")
    quarters = np.array_split(scores[np.argsort(confidence)], 4)
    print(
        f"{'precision by quarter of confidence':40}"
        + " ".join(f"{q.mean():.3f}" for q in quarters),
        flush=True,
    )
    return list(scores)


def interval(values: Iterable[float], sign: str = "") -> str:
    """The mean, with its 95% interval."""
    array = np.array(list(values))
    return f"{array.mean():{sign}.3f} +/- {1.96 * array.std() / len(array) ** 0.5:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("positions", type=Path)
    parser.add_argument("--first", type=int, help="use only this many positions")
    parser.add_argument("--jobs", type=int, help="processes; one for each core by default")
    parser.add_argument("--quick", action="store_true", help="leave out the comparisons")
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.positions.read_text().splitlines()][
        : options.first
    ]

    scores = whole_advice(rows)
    print(f"{'step precision':40}{interval(scores)}", flush=True)
    if options.quick:
        return
    variants: dict[str, Callable[[list[Row]], list[float]]] = {
        **{f"without {factor}": partial(retrieved, weights={factor: 0}) for factor in FACTORS},
        "fixed weights, no fuzzy rules": partial(retrieved, weights=dict(FIXED_WEIGHTS)),
        "votes only, no look at the legal moves": partial(retrieved, weights={}, look=no_options),
        "random cases": random_cases,
    }
    with ProcessPoolExecutor(options.jobs) as pool:
        for label, future in [(label, pool.submit(run, rows)) for label, run in variants.items()]:
            other = future.result()
            change = interval(np.subtract(other, scores), "+")
            print(f"{label:40}{np.mean(other):.3f}   change {change}", flush=True)


if __name__ == "__main__":
    main()
