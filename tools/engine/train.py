"""Trains the network on samples, and rewrites engine/network.bin.

    python tools/engine/train.py masters.choices masters.bin play-1.bin

A file that is named twice counts twice. A run that was stopped goes on from its last epoch.
"""

import argparse
import subprocess
from collections.abc import Sequence
from pathlib import Path

from programs import REPOSITORY, program


def train(samples: Sequence[Path], network: Path, checkpoint: Path, epochs: int, seed: int) -> None:
    trainer = program("trainer", "-ffast-math", "-Wno-psabi")
    subprocess.run([trainer, f"{epochs}", f"{seed}", checkpoint, network, *samples], check=True)
    checkpoint.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the network.")
    parser.add_argument("samples", type=Path, nargs="+", help="made by samples.py")
    parser.add_argument("--output", type=Path, default=REPOSITORY / "engine" / "network.bin")
    parser.add_argument("--epochs", type=int, default=7)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    if missing := [path for path in given.samples if not path.is_file()]:
        parser.error(f"there is no file {missing[0]}")
    checkpoint = REPOSITORY / "build" / "network.checkpoint"
    train(given.samples, given.output, checkpoint, given.epochs, given.seed)


if __name__ == "__main__":
    main()
