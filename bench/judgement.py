"""Advice with the engine on, beside Stockfish in the same run: the assessment, the move, the plans.

python bench/judgement.py ../shared/data/games/test-positions.jsonl
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import chess
import chess.engine
import numpy as np
from measures import (
    Row,
    allow_for_a_busy_machine,
    calibration,
    hits,
    interval,
    parser_for,
    precision,
    report,
    rows_for,
    step_outcomes,
    stockfish,
)

from tabiya import Advice, Advisor
from tabiya.advisor.advice import Plan
from tabiya.advisor.defaults import DEFAULT_TIME
from tabiya.casebase.index.features import phase_of
from tabiya.common.hops import Hop, PlanStep

LINE_DEPTH, JUDGE_DEPTH = 14, 15
PAWN = 100

#: Beyond this many centipawns a game is decided, and one win is as good as another.
DECIDED = 1000
#: Scores are compared within this many.
HELD_TO = 400
MATE = 100_000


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
    first, second = (info["score"].relative.score(mate_score=MATE) for info in (best, played))
    return min(first, DECIDED) - min(second, DECIDED) if first > -DECIDED else 0


def counted_step(board: chess.Board, plan: Plan, move: chess.Move) -> PlanStep | None:
    """None if the plan is only the recommended move, castling, or a capture that is there now."""
    recommended = Hop.of(board, move).step
    step = plan.steps[-1] if plan.main_step == recommended else plan.main_step
    is_capture = board.color_at(chess.parse_square(step.to)) == (not board.turn)
    is_castling = step.piece == "king" and phase_of(board) != "endgame"
    return None if step == recommended or is_castling or is_capture else step


def of_plans(
    board: chess.Board, advice: Advice, move: chess.Move, row: Row
) -> Iterator[tuple[str, bool]]:
    plans = advice.plans.of(board.turn)[:3]
    steps = [step for plan in plans if (step := counted_step(board, plan, move))]
    yield "a plan is offered", bool(steps)
    if advice.assessment and advice.assessment.size != "winning":
        yield "a plan is offered, where no side is winning", bool(steps)
    for number, (step, is_made) in enumerate(zip(steps, hits(steps, row), strict=True)):
        if not number:
            yield "first plan followed", is_made
        yield "plans followed", is_made
        yield "plans that are a pawn's", step.piece == "pawn"
    for plan in plans[:1]:
        yield "first plan refuted", bool(plan.verdict and plan.verdict.status == "refuted")


def of_assessment(advice: Advice, whites: int) -> Iterator[tuple[str, bool]]:
    """Where Stockfish's score is plain enough to judge by."""
    assessment, lead = advice.assessment, abs(whites)
    assert assessment
    if lead <= PAWN // 4:
        yield "assessment right", assessment.size in ("level", "slight")
    elif lead >= PAWN:
        is_leader = assessment.leader == ("white" if whites > 0 else "black")
        yield "assessment right", is_leader and (lead < 5 * PAWN or assessment.size == "winning")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--time", type=float, default=DEFAULT_TIME)
    options = parser.parse_args()
    allow_for_a_busy_machine()
    figures: defaultdict[str, list[float]] = defaultdict(list)
    outcomes, chances, scores = [], [], []
    # Ctrl-C ends the run early, with the figures so far.
    with stockfish() as peer, Advisor() as advisor, suppress(KeyboardInterrupt):
        for row in rows_for(options):
            board = chess.Board(row["fen"])
            advice = advisor.advise(board, time=options.time)
            assert advice.move
            move = chess.Move.from_uci(advice.move.uci)
            found = peer.analyse(board, chess.engine.Limit(depth=LINE_DEPTH), game=row["fen"])
            for label, value in (
                ("step precision", precision(advice.steps, row)),
                ("Stockfish's", precision(steps_of(board, found["pv"]), row)),
                ("move loses a pawn or more", loss(peer, board, move) >= PAWN),
                ("move is one of the candidates", advice.move.source == "cases"),
                ("move is the master's", advice.move.uci == row["move"]),
                ("Stockfish's is", found["pv"][0].uci() == row["move"]),
                ("move has a purpose", bool(advice.move.purposes)),
                *of_assessment(advice, found["score"].white().score(mate_score=MATE)),
                *of_plans(board, advice, move, row),
            ):
                figures[label].append(value)
            assert advice.move.line
            scores.append(
                (advice.move.line.centipawns, found["score"].relative.score(mate_score=MATE))
            )
            outcomes.append(step_outcomes(advice.steps, row))
            plans = advice.plans.of(board.turn)
            chances.append(
                list(
                    zip(
                        (p.chance for p in plans),
                        hits([p.main_step for p in plans], row),
                        strict=True,
                    )
                )
            )
    for label, values in sorted(figures.items()):
        report(f"{label} ({len(values)})", interval(values))
    lead = np.subtract(figures["step precision"], figures["Stockfish's"])
    report("lead in step precision", interval(lead, "+"))
    ours, theirs = np.clip(scores, -HELD_TO, HELD_TO).T
    report("correlation with Stockfish's score", f"{np.corrcoef(ours, theirs)[0, 1]:.3f}")
    report("spread of the score, against its", f"{ours.std() / theirs.std():.2f}")
    report("calibration error of probability", calibration(outcomes))
    report("calibration error of chance", calibration(chances))


if __name__ == "__main__":
    main()
