"""Applies a small network that scikit-learn trained, from its plain arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tabiya.casebase.index.metric import Reals
from tabiya.data import parameters

#: Named columns, with a row for each thing to rank. One number stands for a whole column.
Features = Mapping[str, ArrayLike]


@dataclass(frozen=True)
class Ranker:
    features: Sequence[str]
    #: Weights and biases. All but the last layer are rectified.
    layers: Sequence[tuple[Reals, Reals]]

    @classmethod
    def from_parameters(cls, stored: Mapping[str, Any]) -> "Ranker":
        return cls(stored["features"], [(np.array(w), np.array(b)) for w, b in stored["layers"]])

    def odds(self, features: Features) -> Reals:
        """The logarithm of the odds, for each row."""
        values = table(features, self.features)
        for weights, biases in self.layers[:-1]:
            values = np.maximum(values @ weights + biases, 0)
        weights, biases = self.layers[-1]
        return (values @ weights + biases)[:, 0]


@cache
def ranker(name: str) -> Ranker:
    return Ranker.from_parameters(parameters(name))


def table(features: Features, names: Sequence[str]) -> Reals:
    columns = np.broadcast_arrays(*(np.atleast_1d(features[name]) for name in names))
    return np.array(columns, dtype=np.float64).T


def chance(odds: Reals) -> Reals:
    chances: Reals = 1 / (1 + np.exp(-np.clip(odds, -30, 30)))
    return chances
