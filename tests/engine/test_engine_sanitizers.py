"""Short searches under the address and undefined-behaviour sanitizers."""

import subprocess
from pathlib import Path

import chess
from engine_support import CARLSBAD, KIWIPETE, PINNED_EN_PASSANT, PROMOTIONS
from sanitizers import sanitized

from tabiya.engine.compiled import NETWORK_FILE

POSITIONS = [
    chess.STARTING_FEN,
    CARLSBAD,
    KIWIPETE,
    PINNED_EN_PASSANT,
    PROMOTIONS,
    "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
    "k7/qqqqqqqq/rrbbnnq1/8/8/RRBBNNQ1/QQQQQQQQ/K7 w - - 0 1",
    "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1",
    "8/8/8/4k3/8/8/3KP3/8 w - - 0 1",
    "8/8/8/4k3/8/8/8/KBN5 w - - 90 99999999999",
]


def test_the_engine_runs_clean_under_sanitizers(tmp_path):
    program = sanitized(Path(__file__).with_name("sanitized_driver.cpp"), tmp_path)
    (no_network := tmp_path / "empty").touch()
    for network, positions in (NETWORK_FILE, POSITIONS), (no_network, POSITIONS[:3]):
        run = subprocess.run([program, network, *positions], capture_output=True, text=True)
        assert (run.returncode, run.stderr) == (0, "")
        work = [tuple(map(int, line.split())) for line in run.stdout.splitlines()]
        assert len(work) == len(positions)
        assert all(plies > 0 and nodes > 0 for plies, nodes in work)
