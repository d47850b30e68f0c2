"""What is most urgent: a tactic, one's own plan, or stopping the other side's."""

from collections.abc import Sequence

import chess

from tabiya import engine
from tabiya.advisor.advice import Priority, Threat
from tabiya.advisor.checks.counters import counters
from tabiya.advisor.checks.examiner import Examiner
from tabiya.advisor.checks.threats import spoils
from tabiya.advisor.planning.mined import Draft
from tabiya.advisor.precedents.listing import FIRST_PLANS
from tabiya.advisor.search.analyst import Analyst
from tabiya.common.english import side
from tabiya.common.geometry import with_turn
from tabiya.common.hops import Hop
from tabiya.common.material import in_pawns, material_words, surplus
from tabiya.common.notation import man_on, with_number

#: A threat of this many centipawns must be seen to before any plan.
GRAVE = 150

#: A line that wins material is a tactic if it also beats the position's looks by this much, and
#: by more where one side is far ahead anyway.
WINDFALL = 120

#: When a side leads by this much, the plans of level games are no longer what matters.
DECIDED = 400

#: Prevention is advised in place of going ahead only if it is this much better.
CLEARLY = 20

#: Of the moves that may stop the other side's plan, the best so many are tried.
PREVENTERS = 2


def tactic_in(
    board: chess.Board, line: engine.Line, threats: Sequence[tuple[Threat, int]]
) -> Priority | None:
    """None if the position is quiet."""
    mover, move = side(board.turn), board.san(line.moves[0])
    won, target = spoils(board, line.moves), line.moves[0].to_square
    looks = engine.evaluate(board)
    is_windfall = line.score.centipawns - looks >= WINDFALL + abs(looks) / 2
    if (mate := line.score.mate) is not None:
        text = f"{side(board.turn == (mate > 0))} mates in {abs(mate)}"
    elif won and (is_windfall or engine.exchange_gain(board, line.moves[0]) > 0):
        is_behind = in_pawns(surplus(board, board.turn)) < 0
        text = f"{move} wins {'material back' if is_behind else material_words(won[0])}"
    elif board.color_at(target) is not None and engine.exchange_gain(board, line.moves[0]) > 0:
        text = f"{move} takes the {man_on(board, target)}"
    elif board.is_check():
        text = f"{mover} is in check"
    elif grave := [threat for threat, gain in threats if gain >= GRAVE or threat.kind == "mate"]:
        text = grave[0].text.removesuffix(".")
    else:
        return None
    return Priority("tactics", f"Tactics come first: {text}.")


def race(
    analyst: Analyst,
    examiner: Examiner,
    board: chess.Board,
    recommended: engine.Line,
    ours: Sequence[Draft],
    theirs: Sequence[Draft],
) -> Priority | None:
    """Sets the best plan that works for the side to move against the other side's best.

    The plans must have their verdicts.
    """
    if not ours or not theirs or abs(recommended.score.centipawns) >= DECIDED:
        return None
    threat = next((draft for draft in theirs if draft.is_weighty), theirs[0])
    rival = f"{side(not board.turn)}'s {threat.goal}"
    is_playable = bool(threat.plan.verdict and threat.plan.verdict.status == "playable")
    is_ready = is_playable or _is_ready(analyst, examiner, board, threat.lead[0])
    stopper = _stopper(analyst, examiner, board, recommended, threat.lead) if is_ready else None
    if stopper is not recommended and not is_playable:
        is_ready, stopper = False, None

    san = board.san(recommended.moves[0])
    working = [(d, v) for d in ours if (v := d.plan.verdict) and v.status != "refuted"]
    begun = [(draft, verdict) for draft, verdict in working if verdict.line.moves[0] == san]
    first = [pair for pair in working if pair[0] in ours[:FIRST_PLANS]]
    for own, verdict in sorted(begun or first, key=lambda pair: not pair[0].is_weighty)[:1]:
        go = f"Go ahead, with {own.goal} to come"
        if begun:  # A routine move is played, but is nothing to play for.
            go = f"Go ahead and play for {own.goal}" if own.is_weighty else f"Go ahead with {san}"
        if not is_ready:
            return Priority("go ahead", f"{go}: {rival} is not ready.")
        if stopper is None:
            return Priority("go ahead", f"{go}: no good move stops {rival}.")
        is_better = stopper.score.centipawns - verdict.line.centipawns >= CLEARLY
        if begun or not (is_better or stopper is recommended):
            return Priority("go ahead", f"{go}: stopping {rival} gains no more.")
    if stopper:
        move = with_number(board.ply(), board.san(stopper.moves[0]))
        return Priority("prevent", f"Prevent first: {move} makes {rival} fail.")
    move = with_number(board.ply(), san)
    return Priority("go ahead", f"Go ahead with {move}: none of the first plans works yet.")


def _is_ready(analyst: Analyst, examiner: Examiner, board: chess.Board, first: Hop) -> bool:
    """Whether the other side could begin if it had the move."""
    passed = with_turn(board, first.colour)
    if not (move := first.legal_on(passed)):
        return False
    best = analyst.lines(passed)[0].score
    return best.centipawns - analyst.line_of(passed, move).score.centipawns <= examiner.tolerance


def _stopper(
    analyst: Analyst,
    examiner: Examiner,
    board: chess.Board,
    recommended: engine.Line,
    steps: Sequence[Hop],
) -> engine.Line | None:
    """A sound move that is aimed against the steps, and after which they fail."""
    moves = counters(board, steps[-1].move)
    if recommended.moves[0] in moves and not examiner.attempt(steps).works:
        return recommended
    for found in analyst.lines(board, count=PREVENTERS, among=moves) if moves else ():
        line = analyst.line_of(board, found.moves[0])
        is_sound = recommended.score.centipawns - line.score.centipawns <= examiner.tolerance / 2
        if is_sound and not examiner.attempt(steps, line).works:
            return line
    return None
