"""What each source adds to the forecast and to the plans, by leaving it out. Nothing is retrained.

python bench/sources.py ../shared/data/games/test-positions.jsonl --first 400
"""

from collections import defaultdict

import chess
import numpy as np
from judgement import counted_step
from measures import (
    allow_for_a_busy_machine,
    hits,
    interval,
    parser_for,
    precision,
    report,
    rows_for,
)

from tabiya import Advisor
from tabiya.advisor.checks.chosen_move import decide
from tabiya.advisor.diagnosis.settle import forced_plies
from tabiya.advisor.planning.forecast import Forecast
from tabiya.advisor.planning.proposals import Proposer
from tabiya.advisor.planning.selection import selected
from tabiya.advisor.precedents.evidence import Evidence
from tabiya.advisor.precedents.step_table import Aim, steering_by
from tabiya.advisor.search.analyst import Analyst
from tabiya.advisor.search.playouts import playouts
from tabiya.advisor.settings import Settings
from tabiya.engine import Engine

ALL = "all sources"


def main() -> None:
    options = parser_for(__doc__).parse_args()
    allow_for_a_busy_machine()
    steps: defaultdict[str, list[float]] = defaultdict(list)
    followed: defaultdict[str, list[bool]] = defaultdict(list)
    engine, settings, calm = Engine(), Settings(), 0
    nothing: dict[chess.Color, set[Aim]] = {colour: set() for colour in chess.COLORS}
    with Advisor() as advisor:
        for row in rows_for(options):
            board = chess.Board(row["fen"])
            asked = advisor.consult(board, settings)
            cases, ranked, wanted = asked.evidence, asked.prediction, asked.objectives
            line = decide(Analyst(engine, settings.time), asked, settings.margin).line
            forced = forced_plies(board, line.moves)
            games, unsteered = (
                playouts(board, line.moves, forced, each, settings.time)
                for each in (steering_by(cases), [0] * 768)
            )
            calm += forced == 0
            for label, (evidence, prediction, aims, played, main_line) in {
                ALL: (cases, ranked, wanted, games, line),
                "without precedents": (Evidence.of_games(board, []), None, wanted, unsteered, line),
                "without steering": (cases, ranked, wanted, unsteered, line),
                "without the structure and outposts": (cases, ranked, nothing, games, line),
                "without any search": (cases, ranked, wanted, [], None),
            }.items():
                forecast = Forecast(evidence, prediction, aims, played, main_line)
                steps[label].append(precision(forecast.likely_steps(), row))
                if forced == 0:
                    proposer = Proposer(
                        evidence, board.turn, played, forecast.chances[board.turn], aims[board.turn]
                    )
                    told = selected(list(proposer.drafts()), is_mover=True)
                    counted = [
                        step
                        for each in told
                        if (step := counted_step(board, each.plan, line.moves[0]))
                    ]
                    followed[label] += hits(counted[:1], row)
    report(
        f"{len(steps[ALL])} positions, {calm} of them calm",
        "step precision, its change; first plan followed, offered",
    )
    for label, values in steps.items():
        change = interval(np.subtract(values, steps[ALL]), "+")
        plans = f"{interval(followed[label])}  {len(followed[label]) / calm:.2f}"
        report(label, f"{np.mean(values):.3f}  {change};  {plans}")


if __name__ == "__main__":
    main()
