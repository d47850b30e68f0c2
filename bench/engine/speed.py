"""Speed and memory, as ratios within one run. It needs a quiet machine with two cores.

python bench/engine/speed.py
"""

import re
import subprocess
import time
from itertools import islice
from pathlib import Path
from statistics import median

import chess
import chess.engine
from players import HASH_MB, SUITES, TABIYA, command_of, open_player
from suites import read_problem

from tabiya.engine import perft

ROUNDS = 3
SEARCH_SECONDS = 0.5
SEARCH_POSITIONS = 10
PERFT_CASES = (
    (chess.STARTING_FEN, 6),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7),
)


def own_perft_rate() -> float:
    started = time.perf_counter()
    nodes = sum(perft(chess.Board(fen), depth) for fen, depth in PERFT_CASES)
    return nodes / (time.perf_counter() - started)


def stockfish_perft_rate() -> float:
    """Its start-up is not counted."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command_of("stockfish"), stdin=pipe, stdout=pipe, text=True) as process:

        def ask(command: str, reply: str) -> str:
            print(command, file=process.stdin, flush=True)
            return next(line for line in process.stdout or () if line.startswith(reply))

        ask("isready", "readyok")
        started = time.perf_counter()
        totals = [ask(f"position fen {f}\ngo perft {d}", "Nodes searched") for f, d in PERFT_CASES]
        return sum(int(total.split()[-1]) for total in totals) / (time.perf_counter() - started)


def search_rate(name: str, threads: int, boards: list[chess.Board]) -> float:
    """Nodes a second, by the engine's own count and clock."""
    with open_player(name, threads) as player:
        limit = chess.engine.Limit(time=SEARCH_SECONDS)
        reports = [player.analyse(board, limit, game=object()) for board in boards]
    return sum(report["nodes"] for report in reports) / sum(report["time"] for report in reports)


def peak_megabytes(threads: int, board: chess.Board) -> float:
    """Of the whole UCI process. Linux only."""
    with open_player(TABIYA, threads) as player:
        player.analyse(board, chess.engine.Limit(time=4 * SEARCH_SECONDS))
        status = Path(f"/proc/{player.transport.get_pid()}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def report(label: str, pairs: list[tuple[float, float]]) -> None:
    ours, theirs = (median(rates) / 1e6 for rates in zip(*pairs, strict=True))
    ratios = [a / b for a, b in pairs]
    print(
        f"{label}: {median(ratios):.2f} times (from {min(ratios):.2f} to {max(ratios):.2f}); "
        f"{ours:.2f} and {theirs:.2f} million a second"
    )


def main() -> None:
    problems = (SUITES / "sts.epd").read_text().splitlines()
    sample = islice(problems, 0, None, len(problems) // SEARCH_POSITIONS)
    boards = [read_problem(line)[0] for line in sample]

    perfts = [(own_perft_rate(), stockfish_perft_rate()) for _ in range(ROUNDS)]
    report("perft against Stockfish", perfts)
    entrants = ((TABIYA, 1), ("stockfish", 1), (TABIYA, 2))
    rates = [[search_rate(*entrant, boards) for entrant in entrants] for _ in range(ROUNDS)]
    report("nodes against Stockfish", [(one, peer) for one, peer, _ in rates])
    report("two threads against one", [(two, one) for one, _, two in rates])
    for threads in (1, 2):
        beyond = peak_megabytes(threads, boards[0]) - HASH_MB
        print(f"memory with {threads} thread(s): the hash and {beyond:.0f} MB")


if __name__ == "__main__":
    main()
