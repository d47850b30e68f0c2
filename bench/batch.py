"""`advise --batch --no-engine`, a position, against Scid's search for one pawn structure.

    python bench/batch.py ../shared/data/starter/gnuchess-book-1.02.pgn.xz \\
        ../shared/data/games/test-positions.jsonl

Tabiya's time is that of the whole process. Scid's is that of the search alone, in a loaded base.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path
from statistics import median

from costs import TABIYA, cost, fresh_home, scid_import, unpacked

#: The Carlsbad, in both colours. Each search prints its microseconds and the games that it found.
SCID_SEARCHES = """
foreach round {1 2 3 4 5} {
    sc_filter reset $base dbfilter full
    set took [time {
        sc_search material -flip 1 -wq {0 2} -bq {0 2} -wr {0 2} -br {0 2} -wm {0 4} -bm {0 4} \\
            -wb {0 2} -bb {0 2} -wn {0 2} -bn {0 2} -wp {0 8} -bp {0 8} \\
            -patt {1 wp d 4} -patt {1 wp e 3} -patt {0 wp c ?} \\
            -patt {1 bp d 5} -patt {1 bp c 6} -patt {0 bp e ?}
    }]
    puts "search [lindex $took 0] [sc_filter count $base dbfilter]"
}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", type=Path)
    parser.add_argument("positions", type=Path)
    parser.add_argument("--count", type=int, default=300, help="how many positions")
    options = parser.parse_args()
    lines = options.positions.read_text().splitlines()[: options.count]

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        fresh_home(scratch / "home")
        cost(TABIYA, "cases", "init")
        batch = scratch / "positions.txt"
        batch.write_text("".join(f"{json.loads(line)['fen']}\n" for line in lines))
        pgn = unpacked(options.collection, scratch)
        os.sync()
        said = scid_import(pgn, scratch / "scid", then=SCID_SEARCHES).output
        ours = cost(TABIYA, "advise", "--batch", batch, "--json", "--no-engine")

    answers = [json.loads(line) for line in ours.output.splitlines()]
    assert len(answers) == len(lines) and not any("error" in answer for answer in answers)
    searches = [line.split() for line in said.splitlines() if line.startswith("search")]
    assert int(searches[0][2]) > 0
    scid = median(float(search[1]) for search in searches) / 1e6
    each = ours.seconds / len(lines)
    print(f"Scid: {1000 * scid:.0f} ms a search, finding {searches[0][2]} games")
    print(f"Tabiya: {1000 * each:.1f} ms a position, over {len(lines)}")
    print(f"{scid / each:.1f} times as fast")


if __name__ == "__main__":
    main()
