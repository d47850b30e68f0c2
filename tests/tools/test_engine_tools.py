"""The arithmetic of the match runner and the tuner."""

import math

import numpy as np
import pytest
import tune
from elo import elo, elo_interval
from engine_support import CARLSBAD, KIWIPETE, random_game
from systems import compiles
from weights_file import read_weights, write_weights


def test_elo_follows_the_logistic_curve():
    assert [elo(0.5), elo(10 / 11), elo(1)] == pytest.approx([0, 400, math.inf])


def test_the_interval_of_coin_flips_is_wilsons():
    low, _, high = elo_interval([1] * 50 + [0] * 50)
    assert (low, high) == pytest.approx((elo(0.4038), elo(0.5962)), abs=0.1)


def test_drawn_pairs_narrow_the_interval_and_a_clean_sweep_has_a_lower_end():
    assert elo_interval([1, 0, 0.5, 0.5] * 25)[2] < elo_interval([1, 0] * 50)[2]
    assert 0 < elo_interval([1] * 20)[0] < math.inf


def test_weights_are_written_as_they_were_read(tmp_path):
    copy = tmp_path / "weights.h"
    copy.write_text(tune.WEIGHTS_FILE.read_text())
    terms, weights = read_weights(copy)
    write_weights(copy, terms, -weights)
    assert np.array_equal(read_weights(copy)[1], -weights)
    write_weights(copy, terms, weights)
    assert copy.read_text() == tune.WEIGHTS_FILE.read_text()


@compiles
def test_the_tuner_computes_the_engines_evaluation_and_its_slope():
    boards = [random_game(fen, seed, seed) for fen in (CARLSBAD, KIWIPETE) for seed in range(60)]
    _, weights = read_weights(tune.WEIGHTS_FILE)
    [batch] = tune.load_batches([b.fen() for b in boards], np.ones(len(boards)), len(weights))
    scores, _ = tune.evaluate(batch, weights)
    assert np.abs(scores - batch.engine_score).max() <= tune.ROUNDING_CENTIPAWNS

    slope = tune.gradient(batch, weights)
    step = 0.5 * slope / np.abs(slope).max()
    up, down = (tune.mean_squared_error([batch], weights + sign * step) for sign in (1, -1))
    assert (up - down) / 2 == pytest.approx(np.sum(slope * step), rel=0.05)
