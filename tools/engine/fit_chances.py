"""Fits the chances of a win, a draw and a loss to master games, for engine/chances.py.

python tools/engine/fit_chances.py masters.bin
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from samples import read_samples
from scipy.optimize import minimize
from scipy.special import expit

#: One sample in so many is enough for four numbers.
STRIDE = 40


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, help="of real games, made with the present network")
    samples = read_samples(parser.parse_args().samples)[::STRIDE]
    men, score = np.bitwise_count(samples["occupied"]), samples["score"].astype(float)

    def surprise(numbers: NDArray[np.float64]) -> float:
        even, spread = (np.interp(men, (2, 32), ends) for ends in numbers.reshape(2, 2))
        win, loss = expit((score - even) / spread), expit((-score - even) / spread)
        chances = np.choose(samples["half_points"], (loss, 1 - win - loss, win))
        return float(-np.log(np.maximum(chances, 1e-9)).mean())

    fitted = minimize(surprise, np.full(4, 120.0), method="Nelder-Mead").x
    print("_EVEN_CHANCE = {:.0f}, {:.0f}\n_SPREAD = {:.0f}, {:.0f}".format(*fitted))


if __name__ == "__main__":
    main()
