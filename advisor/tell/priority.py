"""What is most urgent: a tactic, the plan, or stopping the other side's."""

from collections.abc import Sequence

import chess

from tabiya.advisor.advice import Priority
from tabiya.advisor.diagnosis.tactics import NEED
from tabiya.advisor.features.merits.merit import Merit
from tabiya.advisor.planning.drafts import Draft, service
from tabiya.common.notation import with_number

#: In centipawns: to begin the plan at once is about as good as the move if it costs no more.
AS_GOOD = 20


def priority_of(
    board: chess.Board,
    move: chess.Move,
    merits: Sequence[Merit],
    is_sharp: bool,
    drafts: Sequence[Draft],
) -> Priority | None:
    """It always speaks of the recommended move."""
    label = with_number(board.ply(), board.san(move))
    if is_sharp:
        does = (
            merits[0].does
            if merits and merits[0].weight >= NEED
            else "is the move that the position calls for"
        )
        return Priority("tactics", f"Tactics come first: {label} {does}.")
    if not drafts:
        return None
    first = drafts[0]
    verdict, goal = first.plan.verdict, first.plan.moves
    if service(first.plan.route, move):
        return Priority("go ahead", f"Go ahead with {label}: it serves the plan.")
    if stop := next((each for each in merits[:2] if each.kind == "prevents"), None):
        return Priority("prevent", f"Prevent first: {label} {stop.does}.")
    if not verdict or verdict.status != "playable":
        return Priority("go ahead", f"Go ahead with {label}, since {goal} is not ready yet.")
    if (verdict.cost or 0) <= AS_GOOD:
        return Priority("go ahead", f"Go ahead with {label}: {goal} will keep.")
    return Priority("go ahead", f"Go ahead with {label}: {goal} will keep, and is weaker at once.")
