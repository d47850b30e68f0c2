"""What several test modules need."""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import chess
import chess.pgn
from typer.testing import CliRunner

from tabiya.cli import app

ROOT = Path(__file__).parents[2]
INPUTS = ROOT / "tests" / "inputs"
SHARED = ROOT.parent / "shared"

CARLSBAD = "r2qrnk1/1p2bpp1/p1p1bn1p/3p4/3P3B/P1NBPN1P/1PQ2PP1/R4RK1 w - - 1 14"
COMMAND = [sys.executable, "-P", "-m", "tabiya"]

#: A Queen's Gambit in which White carries out the minority attack.
MINORITY_ATTACK = (
    "d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bg5 Be7 e3 c6 Bd3 Nbd7 Qc2 O-O Nf3 Re8 O-O Nf8 Rab1 Ng6 "
    "b4 a6 a4 Ne4 Bxe7 Qxe7 b5 axb5 axb5 Bg4 Bxe4 dxe4 Nd2 Bf5 bxc6 bxc6 Ne2 Nh4 Ng3 Bg6 Rfc1 Rac8"
)


def run(*arguments, env=None, **options):
    """The command line, in a process of its own."""
    options = {"capture_output": True, "encoding": "utf-8", "input": "", **options}
    return subprocess.run([*COMMAND, *map(str, arguments)], env=os.environ | (env or {}), **options)


def tabiya_cases(*arguments, status=0):
    """What `tabiya cases` prints, run in this process. Errors are raised."""
    result = CliRunner().invoke(app, ["cases", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout


def import_text(case_base, text, **options):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "added.pgn")
        file.write_text(text, encoding="utf-8")
        return case_base.import_files([file], **options)


def played(moves):
    board = chess.Board()
    for san in moves.split():
        board.push_san(san)
    return board


def random_game(seed, plies=120):
    chooser, board = random.Random(seed), chess.Board()
    while len(board.move_stack) < plies and not board.is_game_over():
        board.push(chooser.choice(list(board.legal_moves)))
    return board


def pgn_of(board, **tags):
    game = chess.pgn.Game.from_board(board)
    game.headers.update(tags)
    return f"{game}\n\n"


def flipped(square_name):
    return f"{square_name[0]}{9 - int(square_name[1])}"
