"""The measures of advice against what masters played.

Each line of a file of positions has a `fen`, the master's `move` and his next ten `steps`.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tabiya.advisor.advice import Step
from tabiya.common.hops import PlanStep

Row = dict[str, Any]

_RESAMPLES = 400


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("positions", type=Path)
    parser.add_argument("--first", type=int, help="use only this many positions")
    return parser


def rows_for(options: argparse.Namespace) -> list[Row]:
    return list(map(json.loads, options.positions.read_text().splitlines()))[: options.first]


def hits(steps: Sequence[Step | PlanStep], row: Row) -> list[bool]:
    made = {(step["piece"], step["to"]) for step in row["steps"]}
    return [(step.piece, step.to) in made for step in steps]


def precision(steps: Sequence[Step | PlanStep], row: Row) -> float:
    return sum(hits(steps[:3], row)) / 3


def step_outcomes(steps: Sequence[Step], row: Row) -> list[tuple[float, bool]]:
    return list(zip((step.probability for step in steps), hits(steps[:5], row), strict=False))


def calibration(outcomes: Sequence[Sequence[tuple[float, bool]]]) -> str:
    """Of each position's stated chances and what happened; the interval is by resampling them."""
    gaps, counts = np.zeros((len(outcomes), 10)), np.array([len(each) for each in outcomes])
    for number, pairs in enumerate(outcomes):
        for stated, happened in pairs:
            gaps[number, min(int(stated * 10), 9)] += stated - happened
    draws = np.random.default_rng(0).integers(len(outcomes), size=(_RESAMPLES, len(outcomes)))
    errors = [np.abs(gaps[draw].sum(axis=0)).sum() / counts[draw].sum() for draw in draws]
    return f"{np.abs(gaps.sum(axis=0)).sum() / counts.sum():.3f} +/- {1.96 * np.std(errors):.3f}"


def interval(values: ArrayLike, sign: str = "") -> str:
    """The mean, with its 95% interval."""
    array = np.asarray(values, float)
    return f"{array.mean():{sign}.3f} +/- {1.96 * array.std() / len(array) ** 0.5:.3f}"


def report(label: str, figure: str) -> None:
    print(f"{label:44}{figure}", flush=True)
