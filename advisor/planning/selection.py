"""Which of a side's proposed plans are told. Few are, and none is an answer."""

from collections.abc import Sequence

import chess

from tabiya.advisor.planning.drafts import Draft, service

#: So many proposals are weighed for the side to move, and for the other.
WEIGHED = 4, 3
#: At most so many are told, the last only if it is a usual plan.
TOLD = 3, 2
#: A second plan must have this many times the chance that a first one needs.
SECOND = 1.4
#: With this many times, a plan is the main one even while it has to wait.
CERTAIN = 2.2
#: In centipawns: a plan that fails by more than this is not merely waiting for its moment.
BLUNDER = 150


def fails(draft: Draft) -> bool:
    return draft.plan.verdict is not None and draft.plan.verdict.status == "refuted"


def selected(drafts: Sequence[Draft], is_mover: bool) -> list[Draft]:
    """Given the best first, with their verdicts if there was a search. A plan that works comes
    before one that has to wait, unless that is all but certain to come."""
    curated = [each for each in drafts if each.plan.curated and not _is_blunder(each)]
    mined = [each for each in drafts if not each.plan.curated and (is_mover or each.is_weighty)]
    likely = [each for each in mined if each.odds >= 1 and not fails(each)]
    second = [each for each in likely[1:] if is_mover and each.odds >= SECOND and not _waits(each)][
        :1
    ]
    usual = [
        each
        for each in mined
        if each.is_usual
        and not fails(each)
        and (each.is_strategic or not is_mover or each.odds >= SECOND)
    ]
    slow = [each for each in mined if each.is_strategic and fails(each) and not _is_blunder(each)]
    kept = [each for each in mined if each in likely[:1] + second + usual + slow]
    return [
        *curated,
        *sorted(kept, key=lambda each: is_mover and _yields(each))[
            : max(TOLD[not is_mover] - len(curated), 1)
        ],
    ]


def around(drafts: Sequence[Draft], move: chess.Move) -> list[Draft]:
    """The plan that the recommended move serves goes first, after a coach's. One that is nothing
    but that move is left to the move's own reason, unless it is usual."""

    def is_led_by_the_move(draft: Draft) -> bool:
        return bool(
            service(draft.plan.route, move) and (draft.plan.route[1:] or draft.is_strategic)
        )

    kept = [d for d in drafts if d.plan.route != (move.uci(),) or d.is_usual or d.plan.curated]
    return sorted(kept, key=lambda d: (_yields(d), not d.plan.curated, not is_led_by_the_move(d)))


def warning_among(drafts: Sequence[Draft], told: Sequence[Draft]) -> Draft | None:
    """A plan that a player would be tempted to begin at once, and that fails."""
    tempting = (
        each
        for each in drafts
        if each not in told
        and fails(each)
        and (each.plan.curated or (each.is_usual and len(each.lead) == 1 and not each.preparations))
    )
    return next((each for each in tempting if each.plan.verdict and each.plan.verdict.cost), None)


def _yields(draft: Draft) -> bool:
    return fails(draft) and draft.odds < CERTAIN


def _waits(draft: Draft) -> bool:
    """For more than its own first moves, or one other."""
    verdict = draft.plan.verdict
    return verdict is not None and len(verdict.preparation) > max(len(draft.preparations), 1)


def _is_blunder(draft: Draft) -> bool:
    verdict = draft.plan.verdict
    return fails(draft) and verdict is not None and (verdict.cost or 0) > BLUNDER
