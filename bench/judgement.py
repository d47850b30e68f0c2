"""Advice with the engine on, beside Stockfish in the same run: steps, and the move.

python bench/judgement.py ../shared/data/games/test-positions.jsonl
"""

import math
import os
import shutil
from collections import Counter, defaultdict
from contextlib import suppress

import chess
import chess.engine
import numpy as np
from measures import calibration, interval, parser_for, precision, report, rows_for, step_outcomes

from tabiya import Advisor
from tabiya.advisor.defaults import DEFAULT_TIME
from tabiya.advisor.search import analyst
from tabiya.common.hops import Hop, PlanStep

LINE_DEPTH, JUDGE_DEPTH = 14, 15
PAWN = 100

#: Beyond this many centipawns a game is decided, and one win is as good as another.
DECIDED = 1000


def steps_of(board: chess.Board, line: list[chess.Move]) -> list[PlanStep]:
    """The different steps of the side to move."""
    walker, steps = board.copy(), []
    for move in line:
        if walker.turn == board.turn:
            steps.append(Hop.of(walker, move).step)
        walker.push(move)
    return list(dict.fromkeys(steps))


def loss(peer: chess.engine.SimpleEngine, board: chess.Board, move: chess.Move) -> int:
    limit = chess.engine.Limit(depth=JUDGE_DEPTH)
    best = peer.analyse(board, limit)
    played = best if best["pv"][0] == move else peer.analyse(board, limit, root_moves=[move])
    first, second = (info["score"].relative.score(mate_score=100_000) for info in (best, played))
    return min(first, DECIDED) - min(second, DECIDED) if first > -DECIDED else 0


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--time", type=float, default=DEFAULT_TIME)
    parser.add_argument(
        "--busy", action="store_true", help="let each search have its nodes, however long they take"
    )
    options = parser.parse_args()
    if options.busy:
        analyst.SLACK = math.inf
    program = shutil.which("stockfish", path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
    if program is None:
        raise SystemExit("stockfish is not installed")

    figures: defaultdict[str, list[float]] = defaultdict(list)
    outcomes, verdicts = [], Counter[str]()
    peer = chess.engine.SimpleEngine.popen_uci(program, setpgrp=True)
    # Ctrl-C ends the run early, with the figures so far.
    with peer, Advisor() as advisor, suppress(KeyboardInterrupt):
        for row in rows_for(options):
            board = chess.Board(row["fen"])
            advice = advisor.advise(board, time=options.time)
            assert advice.move
            line = peer.analyse(board, chess.engine.Limit(depth=LINE_DEPTH), game=row["fen"])["pv"]
            lost = loss(peer, board, chess.Move.from_uci(advice.move.uci))
            for label, value in {
                "step precision": precision(advice.steps, row),
                "Stockfish's": precision(steps_of(board, line), row),
                "move loses a pawn or more": lost >= PAWN,
                "move is one of the candidates": advice.move.source == "cases",
                "move is the master's": advice.move.uci == row["move"],
                "Stockfish's is": line[0].uci() == row["move"],
            }.items():
                figures[label].append(value)
            outcomes.append(step_outcomes(advice.steps, row))
            verdicts.update(p.verdict.status for p in advice.plans.of(board.turn) if p.verdict)

    report("positions", str(len(outcomes)))
    for label, values in figures.items():
        report(label, interval(values))
    lead = np.subtract(figures["step precision"], figures["Stockfish's"])
    report("lead in step precision", interval(lead, "+"))
    report("calibration error", calibration(outcomes))
    report("verdicts", ", ".join(f"{v} {n / verdicts.total():.0%}" for v, n in verdicts.items()))


if __name__ == "__main__":
    main()
