"""Fits the point count's weights to the outcomes of games, and rewrites weights.h.

    python tools/engine/tune.py masters.bin play-1.bin

The engine itself says which weights each position uses, and how often. Only the last step, from
four sums to one score, is repeated here for its gradient; every run first checks it against the
engine's own totals.
"""

import argparse
import random
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from programs import REPOSITORY, program
from samples import Samples, board_of, read_samples
from scipy.sparse import csr_array
from scipy.special import expit
from weights_file import Term, read_weights, write_weights

Floats = NDArray[np.float32]

WEIGHTS_FILE = REPOSITORY / "engine" / "native" / "eval" / "weights.h"

# As in engine/native/eval.
FULL_PHASE = 24
FULL_SCALE = 128
DRAWN_SCALE = 8
PRESSURE_SQUARE_DIVISOR = 512
PRESSURE_ENDGAME_DIVISOR = 4
MAX_PRESSURE = 1024
ROUNDING_CENTIPAWNS = 4

# A lead of this many centipawns scores 73%. It sets the unit, so that a pawn is about 100.
LOGISTIC_CENTIPAWNS = 150
# This much of a sample's target comes from its score, and the rest from the result.
SCORE_SHARE = 0.6
# Pulls rarely seen weights to zero, and leaves the average worth of a piece to `material`.
SHRINKAGE = 1.2e-9
UNSHRUNK = ("material", "pressure_base")

FROM_A_FILE = 1_000_000
BATCH = 8192
HELD_OUT_BATCHES = 8
LEARNING_RATE = 1.5
MOMENTUM, VARIANCE_MOMENTUM = 0.9, 0.999


@dataclass(frozen=True)
class Batch:
    counts: csr_array
    """Four rows a position (lead, each side's pressure, prospects), and a column a weight."""
    middlegame_share: Floats
    base_scale: Floats
    engine_score: Floats
    target: Floats


def targets_of(samples: Samples) -> Floats:
    """White's share of the point."""
    expected = expit(samples["score"] / LOGISTIC_CENTIPAWNS)
    share = SCORE_SHARE * expected + (1 - SCORE_SHARE) * samples["half_points"] / 2
    whites: Floats = np.where(samples["side_to_move"], 1 - share, share).astype(np.float32)
    return whites


def load_batches(fens: list[str], targets: Floats, weight_count: int) -> list[Batch]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "rows"), Path(folder, "terms")]
        subprocess.run([program("tracer"), *files], input="\n".join(fens), text=True, check=True)
        rows = np.fromfile(files[0], dtype=np.int16).reshape(-1, 7)
        terms = np.fromfile(files[1], dtype=np.int16).reshape(-1, 2)

    batches, used = [], 0
    for first in range(0, len(fens), BATCH):
        part = rows[first : first + BATCH]
        starts = np.concatenate([[0], np.cumsum(part[:, 3:])]).astype(np.int32)
        columns, counts = terms[used : used + starts[-1]].T
        used += int(starts[-1])
        matrix = csr_array(
            (counts.astype(np.float32), columns.astype(np.int32), starts),
            shape=(4 * len(part), weight_count),
        )
        phase, base_scale, score = part[:, :3].T.astype(np.float32)
        target = targets[first : first + BATCH]
        batches.append(Batch(matrix, phase / FULL_PHASE, base_scale, score, target))
    return batches


def evaluate(batch: Batch, weights: Floats) -> tuple[Floats, Floats]:
    """White's scores, and their derivatives by each position's four pairs of sums."""
    sums = (batch.counts @ weights).reshape(-1, 4, 2)
    sides = np.array([1, -1], dtype=np.float32)
    pressure = np.clip(sums[:, 1:3], 0, MAX_PRESSURE)
    middlegame = sums[:, 0, 0] + pressure[:, :, 0] ** 2 @ sides / PRESSURE_SQUARE_DIVISOR
    endgame = sums[:, 0, 1] + pressure[:, :, 1] @ sides / PRESSURE_ENDGAME_DIVISOR
    scale = np.maximum(batch.base_scale + sums[:, 3, 1], DRAWN_SCALE)
    early = batch.middlegame_share
    late = (1 - early) * scale / FULL_SCALE

    slopes = np.zeros_like(sums)
    slopes[:, 0, 0], slopes[:, 0, 1] = early, late
    slopes[:, 1:3, 0] = np.outer(early, sides) * 2 * pressure[:, :, 0] / PRESSURE_SQUARE_DIVISOR
    slopes[:, 1:3, 1] = np.outer(late, sides) * (pressure[:, :, 1] > 0) / PRESSURE_ENDGAME_DIVISOR
    slopes[:, 3, 1] = (1 - early) * endgame * (scale > DRAWN_SCALE) / FULL_SCALE
    return middlegame * early + endgame * late, slopes


def mean_squared_error(batches: list[Batch], weights: Floats) -> float:
    errors = [expit(evaluate(b, weights)[0] / LOGISTIC_CENTIPAWNS) - b.target for b in batches]
    return float(np.mean(np.concatenate(errors) ** 2))


def gradient(batch: Batch, weights: Floats) -> Floats:
    scores, slopes = evaluate(batch, weights)
    expected = expit(scores / LOGISTIC_CENTIPAWNS)
    pull = 2 * (expected - batch.target) * expected * (1 - expected) / LOGISTIC_CENTIPAWNS
    mean: Floats = batch.counts.T @ (slopes * pull[:, None, None]).reshape(-1, 2) / len(scores)
    return mean


def fit(batches: list[Batch], terms: list[Term], weights: Floats, epochs: int) -> Floats:
    """Adam, with a rate that falls to nothing."""
    held_out, training = batches[:HELD_OUT_BATCHES], batches[HELD_OUT_BATCHES:]
    shrinkage = np.full_like(weights, SHRINKAGE)
    for term in terms:
        if term.name in UNSHRUNK:
            shrinkage[term.rows] = 0

    weights = weights.copy()
    mean, variance = np.zeros_like(weights), np.zeros_like(weights)
    step, steps = 0, epochs * len(training)
    for epoch in range(epochs):
        print(f"epoch {epoch}: held-out error {mean_squared_error(held_out, weights):.6f}")
        for batch in random.Random(epoch).sample(training, len(training)):
            step += 1
            slope = gradient(batch, weights) + shrinkage * weights
            mean += (1 - MOMENTUM) * (slope - mean)
            variance += (1 - VARIANCE_MOMENTUM) * (slope**2 - variance)
            spread = np.sqrt(variance / (1 - VARIANCE_MOMENTUM**step)) + np.finfo(np.float32).tiny
            weights -= LEARNING_RATE * (1 - step / steps) * mean / spread
    print(f"tuned: held-out error {mean_squared_error(held_out, weights):.6f}")
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the evaluation's weights to samples.")
    parser.add_argument("samples", type=Path, nargs="+", help="made by samples.py")
    parser.add_argument("--epochs", type=int, default=12)
    options = parser.parse_args()

    lots = np.random.default_rng(0)
    drawn = [lots.permutation(read_samples(path))[:FROM_A_FILE] for path in options.samples]
    samples = lots.permutation(np.concatenate(drawn))
    if len(samples) < 2 * HELD_OUT_BATCHES * BATCH:
        parser.error(f"{len(samples)} samples are too few: {2 * HELD_OUT_BATCHES * BATCH} needed")
    terms, weights = read_weights(WEIGHTS_FILE)
    batches = load_batches([board_of(s).fen() for s in samples], targets_of(samples), len(weights))

    gap = np.abs(evaluate(batches[0], weights)[0] - batches[0].engine_score).max()
    if gap > ROUNDING_CENTIPAWNS:
        raise SystemExit(f"the tuner and the engine disagree by {gap:.0f} centipawns")
    write_weights(WEIGHTS_FILE, terms, fit(batches, terms, weights, options.epochs))


if __name__ == "__main__":
    main()
