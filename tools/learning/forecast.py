"""Trains the forecast of steps, which gives plans their chances."""

import json
import math
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import chess
import networks
import numpy as np
from examples import Example

from tabiya.advisor.checks.chosen_move import decide
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.diagnosis.settle import forced_plies
from tabiya.advisor.planning.forecast import Forecast
from tabiya.advisor.precedents.evidence import Evidence
from tabiya.advisor.precedents.step_table import steering_by
from tabiya.advisor.search import analyst
from tabiya.advisor.search.playouts import playouts
from tabiya.advisor.settings import Settings
from tabiya.casebase.casebase import CaseBase
from tabiya.engine import Engine, Line, Score

#: Half the default for the main line. The forecast holds for longer ones.
SECONDS = 0.5
#: These shares of the examples are also learned with no precedents, and with no main line.
UNPRECEDENTED, UNSEARCHED = 0.2, 0.2

Searched = tuple[Line, list[list[chess.Move]]]


def searches(
    case_base: CaseBase, examples: Sequence[Example], file: Path
) -> Iterator[tuple[Example, Consultation, Searched]]:
    """They take a second each, so they are kept in a file, and a run goes on where one stopped."""
    analyst.SLACK = math.inf
    file.touch()
    known = {row["fen"]: row for row in map(json.loads, file.read_text().splitlines())}
    engine, settings = Engine(), Settings()
    for example in examples:
        board = chess.Board(example.fen)
        consultation = Consultation(case_base, board, settings)
        if not consultation.applies:
            continue
        if not (row := known.get(example.fen)):
            line = decide(analyst.Analyst(engine, SECONDS), consultation, settings.margin).line
            games = playouts(
                board,
                line.moves,
                forced_plies(board, line.moves),
                steering_by(consultation.evidence),
                settings.time,
            )
            line_text, *texts = (
                " ".join(move.uci() for move in moves) for moves in (line.moves, *games)
            )
            row = {
                "fen": example.fen,
                "line": line_text,
                "score": line.score.centipawns,
                "games": texts,
            }
            with file.open("a") as out:
                print(json.dumps(row), file=out)
        moves, *played = (
            [*map(chess.Move.from_uci, text.split())] for text in (row["line"], *row["games"])
        )
        yield example, consultation, (Line(tuple(moves), Score(row["score"])), played)


def fit(case_base: CaseBase, examples: Sequence[Example], file: Path) -> dict[str, Any]:
    lessons, chooser = networks.Lessons(), random.Random(0)
    for example, consultation, (line, games) in searches(case_base, examples, file):
        board = consultation.board
        forecasts = [consultation.forecast(games, line), consultation.forecast()]
        if chooser.random() < UNPRECEDENTED:
            forecasts.append(
                Forecast(Evidence.of_games(board, []), None, consultation.objectives, games, line)
            )
        if chooser.random() < UNSEARCHED:
            forecasts.append(consultation.forecast(games[:4] + games[12:16]))
        for forecast in forecasts:
            for colour, made in (
                (board.turn, example.steps),
                (not board.turn, [step ^ chess.A8 for step in example.replies]),
            ):
                offered, features = forecast.features(colour)
                lessons.add(features, np.isin(offered, made))
    return networks.fit(lessons, (32, 16), penalty=0.05)
