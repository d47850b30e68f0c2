"""Whether the theoretical endings state true results, and whether their methods' moves keep them.

    python bench/endings.py                     every entry of advisor/endings/endings.toml
    python bench/endings.py Lucena --count 500  those with that word in their name

Positions are made by moving the men of an entry's examples about at random, in both colours and on
both wings. The Syzygy tables judge those that they reach, and Stockfish the others. The status is 1
if a result is wrong.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chess
import chess.engine
import chess.syzygy

from tabiya.advisor.advice import Result
from tabiya.advisor.endings.catalogue import Technique, fitting, techniques
from tabiya.advisor.principles.guidance import guidance
from tabiya.advisor.principles.known_results import as_result
from tabiya.common.geometry import after

SYZYGY = Path(__file__).parents[2] / "shared/data/syzygy"
STOCKFISH = "/usr/games/stockfish"

#: In centipawns: Stockfish confirms a win from this score, and a draw up to that one.
WON, DRAWN = 300, 100
#: Where it does not confirm a claim, it searches this many times as long, up to twice.
LONGER = 12
#: So many positions of an entry lie between two that are taken.
STRIDE = 5
#: For each result that is wanted, so many positions are made at most.
TRIES = 5

_STEPS = (1, -1, 7, -7, 8, -8, 9, -9)


def positions_of(entry: Technique, seed: int) -> Iterator[chess.Board]:
    """Random walks that stay within the entry. They end when they find little that is new."""
    chance, seen = random.Random(seed), set[str]()
    walks = [chess.Board(fen) for fen in entry.examples]
    repeats = 0
    while repeats < 50:
        number, steps = chance.randrange(len(walks)), 0
        while steps < STRIDE:
            board = _nudged(walks[number], chance)
            if board.is_valid() and _entry_of(board) is entry and not board.is_game_over():
                walks[number], steps = board, steps + 1
        repeats = repeats + 1 if board.epd() in seen else 0
        if not repeats:
            seen.add(board.epd())
            board = board.mirror() if chance.random() < 0.5 else board.copy()
            yield board.transform(chess.flip_horizontal) if chance.random() < 0.5 else board


def _entry_of(board: chess.Board) -> Technique | None:
    return next((entry for entry, _ in fitting(board)), None)


def _nudged(board: chess.Board, chance: random.Random) -> chess.Board:
    board = board.copy()
    board.turn = board.turn != (chance.random() < 0.3)
    for source in chance.sample(list(board.piece_map()), chance.choice((1, 1, 2))):
        is_near = chance.random() < 0.7
        target = (source + chance.choice(_STEPS)) % 64 if is_near else chance.randrange(64)
        if not board.piece_at(target):
            board.set_piece_at(target, board.remove_piece_at(source))
    return board


def by_tables(tables: chess.syzygy.Tablebase, board: chess.Board) -> Result | None:
    value = tables.get_wdl(board)
    if value is None:
        return None
    return as_result("win" if value == 2 else "loss" if value == -2 else "draw", board.turn)


class Judge:
    def __init__(self, folder: Path, nodes: int) -> None:
        self._tables, self._nodes = chess.syzygy.open_tablebase(str(folder)), nodes
        self._stockfish = chess.engine.SimpleEngine.popen_uci(STOCKFISH)
        self._stockfish.configure({"SyzygyPath": str(folder), "Hash": 64})

    def close(self) -> None:
        self._stockfish.quit()

    def verdict(self, board: chess.Board, claim: Result) -> str:
        """One of "right", "wrong" and "unclear"."""
        if known := by_tables(self._tables, board):
            return "right" if known == claim else "wrong"
        for effort in (1, LONGER, LONGER**2):
            found = self._stockfish.analyse(board, chess.engine.Limit(nodes=self._nodes * effort))
            score = found["score"].white().score(mate_score=100_000)
            seen = "draw" if abs(score) <= DRAWN else "white wins" if score > 0 else "black wins"
            is_clear = not DRAWN < abs(score) < WON
            if is_clear and seen == claim:
                return "right"
        return "wrong" if is_clear else "unclear"


def measure(entry: Technique, judge: Judge, count: int, seed: int) -> Counter[str]:
    tally: Counter[str] = Counter()
    for board in islice(positions_of(entry, seed), count * (TRIES if entry.rules else 1)):
        if tally["results"] == count:
            break
        found = guidance(board, "endgame", "")
        tally.update(positions=1, named=bool(found.ending))
        if not (claim := found.known_result):
            continue
        claims = [("results", board)]
        # Only these moves are played with no guard.
        if found.decided and found.source == "principles":
            claims.append(("moves", after(board, found.moves[:1])))
        for kind, position in claims:
            verdict = judge.verdict(position, claim)
            tally.update([kind, verdict])
            if verdict != "right":
                print(f"    {verdict}: {claim} in {position.fen()}")
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description="Check the theoretical endings.")
    parser.add_argument("name", nargs="?", default="", help="a word of the entries' names")
    parser.add_argument("--count", type=int, default=100, help="results to check of each entry")
    parser.add_argument("--nodes", type=int, default=40_000, help="of Stockfish's first search")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--syzygy", type=Path, default=SYZYGY)
    options = parser.parse_args()

    judge, total = Judge(options.syzygy, options.nodes), Counter[str]()
    columns = ("positions", "named", "results", "moves", "wrong", "unclear")
    print(f"{'':36}", *(f"{column:>9}" for column in columns))
    try:
        for entry in techniques():
            if options.name.lower() in entry.name.lower():
                total += (tally := measure(entry, judge, options.count, options.seed))
                print(f"{entry.name:36}", *(f"{tally[column]:9}" for column in columns), flush=True)
    finally:
        judge.close()
    print(f"{'all':36}", *(f"{total[column]:9}" for column in columns))
    sys.exit(bool(total["wrong"]))


if __name__ == "__main__":
    main()
