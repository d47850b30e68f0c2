"""Tabiya and its peers as UCI engines, all set up alike."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import chess.engine

SHARED_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
SUITES = SHARED_DATA / "suites"

TABIYA = "tabiya"
PEERS = ("glaurung", "toga2", "ethereal-chess", "stockfish")
HASH_MB = 64


def command_of(name: str) -> list[str]:
    """`name` is "tabiya", a peer's program, or any command line that starts a UCI engine."""
    if name == TABIYA:
        return [sys.executable, "-m", "tabiya.frontends.uci"]
    program, *arguments = shlex.split(name)
    found = shutil.which(program, path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
    if found is None:
        raise SystemExit(f"{program} is not installed")
    return [found, *arguments]


def open_player(name: str, threads: int = 1) -> chess.engine.SimpleEngine:
    """The bare search: no book, no advisor, and the same hash and threads for all."""
    player = chess.engine.SimpleEngine.popen_uci(command_of(name))
    wanted = {"Hash": HASH_MB, "Threads": threads, "OwnBook": False, "UseAdvisor": False}
    player.configure({key: value for key, value in wanted.items() if key in player.options})
    return player
