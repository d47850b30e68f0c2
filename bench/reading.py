"""Prints a sample of answers for the coach's reading: half from master games, half from club games.

python bench/reading.py SEED > answers.txt
"""

import argparse
import os

from measures import CLUB, MASTERS, STAGES, allow_for_a_busy_machine, random_positions

from tabiya import Advisor
from tabiya.frontends.advice.screen import show_advice
from tabiya.frontends.console.layout import new_console


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int, help="a sample whose faults were mended is spent")
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--stage", choices=STAGES, default="middlegame")
    options = parser.parse_args()
    allow_for_a_busy_machine()
    os.environ["COLUMNS"] = "80"
    files = (MASTERS, 2), *((file, 4) for file in CLUB)
    boards = [
        board
        for file, part in files
        for board in random_positions(file, options.count // part, options.seed, options.stage)
    ]
    with Advisor() as advisor:
        for number, board in enumerate(boards, 1):
            print(f"\n#{number} {board.fen()}")
            show_advice(advisor.advise(board), new_console())


if __name__ == "__main__":
    main()
