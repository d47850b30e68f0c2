"""Rebuilds data/openings.tsv, with the key of each named position in place of the moves to it.

    python tools/pack_openings.py names.tsv

The names are those of github.com/lichess-org/chess-openings, in the columns eco, name and pgn.
"""

import argparse
import csv
from pathlib import Path

from tabiya.casebase.openings import NAMES_FILE, key_of
from tabiya.casebase.pgn.positions import read_position


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", type=Path)
    with parser.parse_args().names.open(encoding="utf-8") as file:
        rows = [
            f"{row['eco']}\t{row['name']}\t{key_of(read_position(row['pgn']).board)}\n"
            for row in csv.DictReader(file, delimiter="\t")
        ]
    NAMES_FILE.write_text("".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
