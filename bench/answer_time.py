"""The time of an answer, against that of another installation such as the last release.

python bench/answer_time.py ../shared/data/games/test-positions.jsonl OTHER/bin/tabiya OTHER_HOME
"""

import os
import subprocess
import sys
import time

from measures import parser_for, report, rows_for

ROUNDS = 2


def seconds(command: list[str], fens: str, home: dict[str, str]) -> float:
    started = time.perf_counter()
    subprocess.run(
        command, input=fens, env=os.environ | home, text=True, check=True, capture_output=True
    )
    return time.perf_counter() - started


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("other", help="its command")
    parser.add_argument("home", help="its TABIYA_HOME, with the case base built")
    options = parser.parse_args()
    rows = rows_for(options)
    fens = "".join(f"{row['fen']}\n" for row in rows)
    for label, more in (("default", []), ("--no-engine", ["--no-engine"])):
        question = ["advise", "--batch", "-", "--json", *more]
        ours = theirs = 0.0
        for _ in range(ROUNDS):
            ours += seconds([sys.executable, "-P", "-m", "tabiya", *question], fens, {})
            theirs += seconds([options.other, *question], fens, {"TABIYA_HOME": options.home})
        each = ROUNDS * len(rows)
        report(label, f"{ours / each:.3f} s against {theirs / each:.3f} s: {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
