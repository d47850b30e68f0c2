"""Which of a side's proposed plans are told. Few are, and none is an answer."""

from collections.abc import Sequence

import chess

from tabiya.advisor.planning.drafts import FIRST, Draft, service

#: So many proposals are weighed for the side to move, and for the other.
WEIGHED = 6, 3
#: At most so many are told, the last only if it is a usual plan.
TOLD = 3, 2
#: The odds that a first plan needs if neither the main line nor the structure asks for it: a
#: routine one or the other side's, and one of ours that has weight.
UNCONFIRMED, UNCONFIRMED_BUT_WEIGHTY = 1.3, 1.12
#: The odds that a second plan needs. See `Draft.odds`.
SECOND = 1.45
#: A routine one needs so many times that.
ROUTINE = 1.3
#: With these, a plan is the main one even while it has to wait.
CERTAIN = 2.2
#: In centipawns: a plan that fails by more than this is not merely waiting for its moment.
BLUNDER = 150
#: And a second plan that costs more than this is not worth a word.
DEAR = 35
#: A plan of the other side has at most so many moves, and a classic one may have one more.
FORESEEN = 3


def fails(draft: Draft) -> bool:
    return draft.plan.verdict is not None and draft.plan.verdict.status == "refuted"


def _works(draft: Draft) -> bool:
    """Teamwork must do so as a whole, and at no cost to speak of."""
    verdict = draft.plan.verdict
    is_only_begun = verdict and verdict.status == "playable" and verdict.unprepared
    return not (fails(draft) or (draft.is_teamwork and (is_only_begun or _is_dear(draft))))


def is_worth_judging(draft: Draft, judged: Sequence[Draft], move: chess.Move) -> bool:
    """Whether it could still be told or warned of, given the better ones."""
    is_first = draft.odds >= _least_odds(draft, True) and not any(
        _is_more_than(move, each) and _works(each) for each in judged
    )
    return is_first or draft.odds >= SECOND or draft.is_usual or draft.plan.curated


def selected(
    drafts: Sequence[Draft], is_mover: bool, move: chess.Move | None = None
) -> list[Draft]:
    """Given the best first, with their verdicts and the recommended move if there was a search.

    A plan that works comes before one that has to wait, unless that is all but certain to come.
    """
    curated = [each for each in drafts if each.plan.curated and not _is_blunder(each)]
    mined = [
        each
        for each in drafts
        if not each.plan.curated and (is_mover or (each.is_weighty and not _is_remote(each)))
    ]
    working = [each for each in mined if _works(each)]
    likely = [
        each
        for each in working
        if each.odds >= _least_odds(each, is_mover) and _is_more_than(move, each)
    ]
    second = [
        each
        for each in likely[1:]
        if is_mover
        and each.odds >= SECOND * (1 if each.is_weighty else ROUTINE)
        and not _waits(each)
        and not _is_dear(each)
        and (each.is_in_line is not False or each.is_strategic)
    ]
    # A usual plan is also kept for the other side, with no search, or if it is the move itself.
    usual = [
        each
        for each in working
        if each.is_usual
        and (not is_mover or (each.odds >= SECOND and not (move and _is_more_than(move, each))))
    ]
    best = likely[0].odds if likely else 0
    strategic = [
        each
        for each in mined
        if each.is_strategic
        and not _is_blunder(each)
        and (each.is_classic or not fails(each) or (each.odds > best and _has_a_point(each)))
    ]
    kept = [each for each in mined if each in likely[:1] + second[:1] + usual + strategic]
    kept.sort(key=lambda each: is_mover and _yields(each))
    kept = [each for n, each in enumerate(kept) if not any(_repeats(each, e) for e in kept[:n])]
    return curated + kept[: max(TOLD[not is_mover] - len(curated), 1)]


def _has_a_point(draft: Draft) -> bool:
    """A target, or a reason that belongs to its kind. To gain space is not worth waiting for."""
    return bool(draft.targets or draft.goal.piece != chess.PAWN or not draft.explain)


def _repeats(draft: Draft, earlier: Draft) -> bool:
    is_shared = not set(draft.plan.route).isdisjoint(earlier.plan.route)
    return draft.goal.target == earlier.goal.target or (
        is_shared and (draft.is_teamwork or earlier.is_teamwork)
    )


def _least_odds(draft: Draft, is_mover: bool) -> float:
    is_doubtful = draft.is_in_line is False and not (
        draft.is_strategic or "structure" in draft.plan.sources
    )
    if is_doubtful:
        return UNCONFIRMED_BUT_WEIGHTY if is_mover and draft.is_weighty else UNCONFIRMED
    return FIRST if is_mover else 1


def _is_more_than(move: chess.Move | None, draft: Draft) -> bool:
    return move is None or draft.plan.route != (move.uci(),)


def around(drafts: Sequence[Draft], move: chess.Move) -> list[Draft]:
    """The plan that the recommended move serves goes first, after a coach's. One that is nothing
    but that move is left to the move's own reason, unless it is usual."""

    def is_led_by_the_move(draft: Draft) -> bool:
        return bool(
            service(draft.plan.route, move) and (draft.plan.route[1:] or draft.is_strategic)
        )

    kept = [d for d in drafts if _is_more_than(move, d) or d.is_usual or d.plan.curated]
    return sorted(kept, key=lambda d: (_yields(d), not d.plan.curated, not is_led_by_the_move(d)))


def warning_among(
    board: chess.Board, drafts: Sequence[Draft], told: Sequence[Draft]
) -> Draft | None:
    """A plan that a player would be tempted to begin at once, and that fails."""
    tempting = (
        each
        for each in drafts
        if each not in told
        and fails(each)
        and (each.plan.curated or (each.is_usual and len(each.lead) == 1 and not each.preparations))
    )
    return next((each for each in tempting if _fails_at_once(each, board)), None)


def _fails_at_once(draft: Draft, board: chess.Board) -> bool:
    """Whether its refutation begins with the plan's own move, as a warning must."""
    verdict = draft.plan.verdict
    if not (verdict and verdict.cost):
        return False
    return draft.plan.curated or board.parse_san(verdict.line.moves[0]) == draft.lead[0].move


def _yields(draft: Draft) -> bool:
    return fails(draft) and draft.odds < CERTAIN


def _waits(draft: Draft) -> bool:
    """For more than its own first moves, or one other."""
    verdict = draft.plan.verdict
    return verdict is not None and len(verdict.preparation) > max(len(draft.preparations), 1)


def _is_dear(draft: Draft) -> bool:
    verdict = draft.plan.verdict
    return verdict is not None and verdict.status == "playable" and (verdict.cost or 0) > DEAR


def _is_remote(draft: Draft) -> bool:
    """A long tour, or an exchange that may be avoided, is no plan to reckon with."""
    return len(draft.plan.route) > FORESEEN + draft.is_classic or (
        draft.is_exchange and not draft.is_strategic
    )


def _is_blunder(draft: Draft) -> bool:
    verdict = draft.plan.verdict
    return fails(draft) and verdict is not None and (verdict.cost or 0) > BLUNDER
