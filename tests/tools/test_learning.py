"""The plain arrays give what scikit-learn gives."""

import importlib

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier
from support import ROOT

from tabiya.advisor.precedents.ranker import Ranker, chance


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_an_exported_network_predicts_as_the_library_does(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools" / "learning")
    networks = importlib.import_module("networks")
    rows = np.random.default_rng(0).normal([5, -2, 0], [3, 1, 0.2], (400, 3))
    mean, scale = rows.mean(axis=0), rows.std(axis=0)
    network = MLPClassifier((8, 4), max_iter=60, learning_rate_init=0.02, random_state=0)
    network.fit((rows - mean) / scale, rows[:, 0] * rows[:, 2] > 0.1)

    stored = networks.exported(network.coefs_, network.intercepts_, "abc", mean, scale)
    ours = chance(Ranker.from_parameters(stored).odds(dict(zip("abc", rows.T, strict=True))))
    theirs = network.predict_proba((rows - mean) / scale)[:, 1]
    assert theirs.std() > 0.3 and ours == pytest.approx(theirs, abs=2e-3)
