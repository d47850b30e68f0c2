"""The measures of advice against what masters played.

Each line of a file of positions has a `fen`, the master's `move` and his next ten `steps`.
"""

import argparse
import io
import json
import lzma
import math
import os
import random
import re
import shutil
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import chess
import chess.engine
import chess.pgn
import numpy as np
from numpy.typing import ArrayLike

from tabiya.advisor.advice import Step
from tabiya.advisor.search import analyst
from tabiya.casebase.index.features import phase_of
from tabiya.common.geometry import after
from tabiya.common.hops import PlanStep

DATA = Path(__file__).parents[2] / "shared" / "data"
CLUB = DATA / "club" / "lichess.pgn.xz", DATA / "club" / "chesscom.pgn.xz"
MASTERS = DATA / "games" / "masters-2022-2023.pgn.xz"

#: The plies from which positions are drawn: moves 8 to 11, moves 13 to 30, and any ending.
STAGES = {"opening": range(14, 22), "middlegame": range(24, 60), "endgame": range(40, 140)}

Row = dict[str, Any]

_RESAMPLES = 400


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("positions", type=Path)
    parser.add_argument("--first", type=int, help="use only this many positions")
    return parser


def rows_for(options: argparse.Namespace) -> list[Row]:
    return list(map(json.loads, options.positions.read_text().splitlines()))[: options.first]


def hits(steps: Sequence[Step | PlanStep], row: Row) -> list[bool]:
    made = {(step["piece"], step["to"]) for step in row["steps"]}
    return [(step.piece, step.to) in made for step in steps]


def precision(steps: Sequence[Step | PlanStep], row: Row) -> float:
    return sum(hits(steps[:3], row)) / 3


def step_outcomes(steps: Sequence[Step], row: Row) -> list[tuple[float, bool]]:
    return list(zip((step.probability for step in steps), hits(steps[:5], row), strict=False))


def calibration(outcomes: Sequence[Sequence[tuple[float, bool]]]) -> str:
    """Of each position's stated chances and what happened; the interval is by resampling them."""
    gaps, counts = np.zeros((len(outcomes), 10)), np.array([len(each) for each in outcomes])
    for number, pairs in enumerate(outcomes):
        for stated, happened in pairs:
            gaps[number, min(int(stated * 10), 9)] += stated - happened
    draws = np.random.default_rng(0).integers(len(outcomes), size=(_RESAMPLES, len(outcomes)))
    errors = [np.abs(gaps[draw].sum(axis=0)).sum() / counts[draw].sum() for draw in draws]
    return f"{np.abs(gaps.sum(axis=0)).sum() / counts.sum():.3f} +/- {1.96 * np.std(errors):.3f}"


def interval(values: ArrayLike, sign: str = "") -> str:
    """The mean, with its 95% interval."""
    array = np.asarray(values, float)
    return f"{array.mean():{sign}.3f} +/- {1.96 * array.std() / len(array) ** 0.5:.3f}"


def report(label: str, figure: str) -> None:
    print(f"{label:44}{figure}", flush=True)


def stockfish() -> chess.engine.SimpleEngine:
    program = shutil.which("stockfish", path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
    if program is None:
        raise SystemExit("stockfish is not installed")
    return chess.engine.SimpleEngine.popen_uci(program, setpgrp=True)


def allow_for_a_busy_machine() -> None:
    """Each search gets its nodes, however long they take, as it does on an idle machine."""
    analyst.SLACK = math.inf


def random_games(file: Path, seed: int) -> Iterator[tuple[list[chess.Move], random.Random]]:
    """The moves of its standard games in a random order, each with the lots that go on from it."""
    games = re.split(r"\n\s*\n(?=\[)", lzma.decompress(file.read_bytes()).decode(errors="replace"))
    lots = random.Random(seed)
    for text in lots.sample(games, len(games)):
        game = chess.pgn.read_game(io.StringIO(text))
        if game and "FEN" not in game.headers and game.board().uci_variant == "chess":
            yield list(game.mainline_moves()), lots


def random_position(moves: list[chess.Move], stage: str, lots: random.Random) -> chess.Board | None:
    """With the moves that led to it. None if the game has no position of that stage."""
    plies = [ply for ply in STAGES[stage] if ply <= len(moves)]
    if not plies:
        return None
    board = after(chess.Board(), moves[: lots.choice(plies)])
    is_apt = stage != "endgame" or phase_of(board) == "endgame"
    return board if is_apt and not board.is_game_over() else None


def random_positions(
    file: Path, count: int, seed: int, stage: str = "middlegame"
) -> Iterator[chess.Board]:
    """One a game. Only an opening comes with its moves, as it does from a player."""
    boards = (random_position(moves, stage, lots) for moves, lots in random_games(file, seed))
    for board in islice(filter(None, boards), count):
        yield board if stage == "opening" else chess.Board(board.fen())
