"""Trains a network with scikit-learn, and writes it as the plain arrays of a `Ranker`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.neural_network import MLPClassifier

from tabiya.advisor.precedents.ranker import Features, table

#: The learning rate of each pass over the rows.
RATES = (3e-3, 3e-3, 2e-3, 2e-3, 1e-3, 1e-3, 3e-4, 1e-4)
DIGITS = 5


class Lessons:
    """Rows of features, each with whether the master did it."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._rows: list[NDArray[np.float32]] = []
        self._labels: list[ArrayLike] = []

    def add(self, features: Features, labels: ArrayLike) -> None:
        self.names = self.names or list(features)
        self._rows.append(table(features, self.names).astype(np.float32))
        self._labels.append(labels)

    def arrays(self) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        return np.vstack(self._rows), np.hstack(self._labels)


def fit(lessons: Lessons, hidden: Sequence[int], penalty: float = 0.01) -> dict[str, Any]:
    rows, labels = lessons.arrays()
    mean, scale = rows.mean(axis=0, dtype=np.float64), rows.std(axis=0, dtype=np.float64) + 1e-6
    rows -= mean.astype(np.float32)
    rows /= scale.astype(np.float32)
    batch = min(len(rows), int(np.clip(len(rows) // 1000, 64, 1024)))
    network = MLPClassifier(hidden, alpha=penalty, batch_size=batch, max_iter=1, warm_start=True)
    for number, rate in enumerate(RATES):
        network.set_params(learning_rate_init=rate, random_state=number).fit(rows, labels)
    return exported(network.coefs_, network.intercepts_, lessons.names, mean, scale)


def exported(
    weights: Sequence[ArrayLike],
    biases: Sequence[ArrayLike],
    names: Sequence[str],
    mean: NDArray[np.float64],
    scale: NDArray[np.float64],
) -> dict[str, Any]:
    """The first layer takes over the standardising of the features."""
    layers = [
        (np.array(w, float), np.array(b, float)) for w, b in zip(weights, biases, strict=True)
    ]
    first, bias = layers[0]
    layers[0] = first / scale[:, None], bias - (mean / scale) @ first
    return {
        "features": list(names),
        "layers": [[array.round(DIGITS).tolist() for array in layer] for layer in layers],
    }
