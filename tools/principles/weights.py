"""Fits the weights of the principles on master games, and writes data/principles.json.

    python tools/principles/weights.py masters-to-2021.pgn.xz

Given that a master chose one of two moves, the odds of either depend only on the difference of
their scores. So a logistic regression on differences fits the whole choice among the legal moves.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import chess
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from tabiya.advisor.principles.move_facts import PositionFacts
from tabiya.advisor.principles.move_filter import MoveFilter, Weighted, principles_of
from tabiya.advisor.principles.samples import Sample, lessons_in
from tabiya.casebase.game import Game
from tabiya.casebase.index.features import Phase
from tabiya.casebase.pgn.files import games_in
from tabiya.data import parameters, parameters_file

YEARS = range(2005, 2022)
FAST_EVENT = re.compile("blitz|rapid|titled|bullet|speed|blind", re.IGNORECASE)
#: Of a game's ending, so that long games do not crowd out the rest.
ENDING_PLIES = 6
#: A sign that adds nothing to the others is still true of the move, and keeps this token weight.
LEAST_WEIGHT = 0.05

Matrix = NDArray[np.int8]


def master_games(file: Path) -> list[Game]:
    distinct = {
        game.final_key: game
        for game in games_in([file])
        if isinstance(game, Game)
        and game.year in YEARS
        and not game.start_fen
        and not FAST_EVENT.search(game.tags.get("Event", ""))
    }
    games = list(distinct.values())
    random.Random(0).shuffle(games)
    return games


def drawn(games: Sequence[Game], phase: Phase, count: int) -> Iterator[Sample]:
    choices = random.Random(0)
    for game in games:
        lessons = list(lessons_in(game, phase))
        if phase == "endgame":
            lessons = choices.sample(lessons, min(ENDING_PLIES, len(lessons)))
        yield from lessons
        if (count := count - len(lessons)) <= 0:
            return


def differences(
    lessons: Iterator[Sample], move_filter: MoveFilter
) -> tuple[Matrix, NDArray[np.float64]]:
    """The master's move less each other move, and how much each such row counts."""
    columns = {entry.sign.key: column for column, entry in enumerate(move_filter.entries)}
    seen: dict[tuple[object, ...], tuple[list[chess.Move], Matrix]] = {}
    counts: Counter[bytes] = Counter()
    for board, move in lessons:
        key = (board.occupied, board.board_fen(), board.castling_rights, *board.move_stack[-2:])
        if key not in seen:
            looks = PositionFacts(board).looks()
            signs = np.zeros((len(looks), len(columns)), np.int8)
            for row, look in zip(signs, looks, strict=True):
                row[[columns[entry.sign.key] for entry in move_filter.shown_by(look)]] = 1
            seen[key] = [look.move for look in looks], signs
        moves, signs = seen[key]
        counts.update(row.tobytes() for row in signs[moves.index(move)] - signs if row.any())
    rows = np.frombuffer(b"".join(counts), np.int8).reshape(len(counts), -1)
    return rows, np.array(list(counts.values()), float)


def fit(rows: Matrix, counts: NDArray[np.float64], signs: Sequence[Weighted]) -> dict[str, float]:
    """No weight may go against its principle: such a sign is set aside for a new fit."""
    # Every other row is turned round, for there to be two classes.
    labels = np.arange(len(rows)) % 2
    table = csr_array(rows * (2 * labels - 1).astype(np.int8)[:, None], dtype=float)
    kept = [column for column, entry in enumerate(signs) if entry.weight]
    while True:
        model = LogisticRegression(C=0.1, fit_intercept=False, solver="newton-cholesky")
        weights = dict(zip(kept, model.fit(table[:, kept], labels, counts).coef_[0], strict=True))
        weakest = min(kept, key=lambda column: weights[column] * signs[column].weight)
        if weights[weakest] * signs[weakest].weight >= LEAST_WEIGHT:
            return {
                entry.sign.key: round(weights.get(column, LEAST_WEIGHT * entry.weight), 2)
                for column, entry in enumerate(signs)
                if entry.weight
            }
        print(f"  not borne out: {signs[weakest].sign.key} ({weights[weakest]:+.2f})")
        kept.remove(weakest)


def train(games: Sequence[Game], phase: Phase, count: int) -> dict[str, dict[str, float]]:
    signs = [
        Weighted(principle, sign, direction)
        for principle in principles_of(phase)
        for direction, group in ((1, principle.followed), (-1, principle.broken))
        for sign in group
        if sign.weight is None
    ]
    rows, counts = differences(drawn(games, phase, count), MoveFilter(signs))
    bare = [entry._replace(weight=0) if entry.sign.needs_history else entry for entry in signs]
    return {"fen": fit(rows, counts, bare), "moves": fit(rows, counts, signs)}


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the weights of the principles.")
    parser.add_argument("games", type=Path)
    parser.add_argument("--opening", type=int, default=24_000, help="positions; 0 keeps the old")
    parser.add_argument("--endgame", type=int, default=16_000, help="likewise")
    options = parser.parse_args()

    games = master_games(options.games)
    file = parameters_file("principles")
    fitted = parameters("principles") if file.exists() else {}
    phases: tuple[Phase, ...] = ("opening", "endgame")
    for phase in phases:
        if count := getattr(options, phase):
            print(phase)
            fitted[phase] = train(games, phase, count)
    file.write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main()
