"""Step precision from the cases alone, its calibration, and what each factor adds to it.

python bench/precision.py ../shared/data/games/test-positions.jsonl
"""

import json
import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import chess
import numpy as np
from measures import (
    Row,
    calibration,
    hits,
    interval,
    parser_for,
    precision,
    report,
    rows_for,
    step_outcomes,
)

from tabiya import Advisor
from tabiya.advisor.advice import Step
from tabiya.advisor.planning.board_features import BoardFeatures
from tabiya.advisor.planning.prediction import Prediction, listed_steps
from tabiya.advisor.precedents.evidence import Evidence
from tabiya.advisor.precedents.ranker import Ranker
from tabiya.advisor.settings import Settings
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.index.cases import GamePosition
from tabiya.casebase.index.costs import FACTORS
from tabiya.casebase.index.features import index_position
from tabiya.casebase.index.metric import Metric
from tabiya.casebase.index.weights import weights_for
from tabiya.casebase.retrieval import RETRIEVED, nearest_of
from tabiya.common.geometry import as_white, seen_by
from tabiya.common.hops import Hop

TESTED_PLIES = 24, 60

Boards = list[chess.Board]
#: For each board: the steps as they are ranked, and as the bare votes would rank them.
Guesses = Iterator[tuple[tuple[Step, ...], tuple[Step, ...]]]


def guessed(
    prediction: Prediction | None, turn: chess.Color
) -> tuple[tuple[Step, ...], tuple[Step, ...]]:
    if prediction is None:
        return (), ()
    votes = np.asarray(prediction.step_features["vote"])
    return prediction.likely_steps(), listed_steps(np.arange(len(votes)), votes, turn)


def retrieved(boards: Boards, settings: Settings) -> Guesses:
    with Advisor() as advisor:
        yield from (guessed(advisor.consult(b, settings).prediction, b.turn) for b in boards)


def random_cases(boards: Boards) -> Guesses:
    chooser = random.Random(0)
    with CaseBase() as case_base:
        games = [game for game in case_base.games() if game.plies > TESTED_PLIES[1]]
    for board in boards:
        index = index_position(board)
        places = [
            GamePosition(0, g, chooser.randint(*TESTED_PLIES))
            for g in chooser.sample(games, RETRIEVED)
        ]
        found = nearest_of(places, Metric(index, weights_for(index, {})))
        yield guessed(Prediction(Evidence.of(board, found)), board.turn)


def no_precedents(boards: Boards) -> Guesses:
    """A ranker of the same shape, trained on the same positions, that sees only the board."""
    stored = json.loads(Path(__file__).with_name("no_precedents.json").read_bytes())
    blind = Ranker.from_parameters(stored)
    for board in boards:
        features = BoardFeatures(as_white(board, board.turn)).of_steps()
        offered = np.flatnonzero(np.logical_or(features["in_one"], features["in_two"]))
        yield listed_steps(offered, blind.odds(features)[offered], board.turn), ()


def was_followed(advisor: Advisor, row: Row) -> bool:
    """Whether the master made a step of those that the confidence speaks of."""
    board = chess.Board(row["fen"])
    aims = advisor.consult(board, Settings()).likeliest
    return any(
        hits([Hop(board.turn, piece, 0, seen_by(board.turn, to)).step for piece, to in aims], row)
    )


def whole_advice(advisor: Advisor, rows: list[Row]) -> None:
    answers = [(advisor.advise(row["fen"], engine=False), row) for row in rows]
    scores = np.array([precision(advice.steps, row) for advice, row in answers])
    offered = [([each.uci for each in a.candidates], row["move"]) for a, row in answers]
    confidence = np.array([advice.confidence for advice, _ in answers])
    doubtful = np.array([not advice.has_precedent for advice, _ in answers])
    followed = np.array([was_followed(advisor, row) for _, row in answers])
    report("step precision", interval(scores))
    report(
        "calibration error of probability",
        calibration([step_outcomes(a.steps, r) for a, r in answers]),
    )
    report(
        "calibration error of confidence",
        calibration([[pair] for pair in zip(confidence, followed, strict=True)]),
    )
    report("master's move is the first candidate", interval([m in c[:1] for c, m in offered]))
    report("master's move is a candidate", interval([m in c for c, m in offered]))
    report("master follows one of the first plans", interval(followed))
    report("no master game is close", interval(doubtful))
    report("  and then he follows one", interval(followed[doubtful]))
    quarters = np.array_split(scores[np.argsort(confidence)], 4)
    report("precision by quarter of confidence", " ".join(f"{q.mean():.3f}" for q in quarters))


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--compared", type=int, default=1000, help="positions for each comparison")
    options = parser.parse_args()
    rows = rows_for(options)
    with Advisor() as advisor:
        whole_advice(advisor, rows)
    boards = [chess.Board(row["fen"]) for row in rows[: options.compared]]
    variants: dict[str, Callable[[Boards], Guesses]] = {
        "as shipped": partial(retrieved, settings=Settings()),
        "a ranker with no precedents": no_precedents,
        "random cases": random_cases,
        "the paper's metric": partial(retrieved, settings=Settings(metric="paper")),
        **{f"without {f}": partial(retrieved, settings=Settings(weights={f: 0})) for f in FACTORS},
    }
    report("", f"{'ranked':32}by the votes alone")
    usual = None
    for label, guess in variants.items() if boards else ():
        guesses = zip(guess(boards), rows, strict=False)
        scores = np.array([[precision(steps, row) for steps in pair] for pair, row in guesses]).T
        usual = scores if usual is None else usual
        changes = zip(scores, usual, strict=True)
        report(label, "    ".join(f"{a.mean():.3f}   {interval(a - b, '+')}" for a, b in changes))


if __name__ == "__main__":
    main()
