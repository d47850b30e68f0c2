"""What a search alone would not remark on: a break that was passed over, and aimless moves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import chess

from tabiya.advisor.advice import Advice, Plan, side_named
from tabiya.advisor.diagnosis.assessment import WINNING
from tabiya.advisor.planning.drafts import service
from tabiya.advisor.review.first_pass import Turn, is_break
from tabiya.advisor.review.model_games import model_of_plan
from tabiya.advisor.review.plans_offered import (
    NOTABLE,
    OfferedPlan,
    PlansByPly,
    PlansOffered,
    in_words,
    is_common,
    is_usual,
    lower_case,
    works,
)
from tabiya.advisor.review.result import Moment
from tabiya.advisor.review.scores import MISTAKE, worth_of
from tabiya.advisor.review.second_look import SecondLook
from tabiya.advisor.search.analyst import Analyst
from tabiya.advisor.search.lines import for_the_other
from tabiya.common.english import listed, side
from tabiya.common.notation import in_san, with_number

#: A plan is held up as better only if it is no more than so many centipawns behind the best move.
PLAN_COST = 35

#: A break was missed if it is this many centipawns better than the move that was played, and not
#: played within so many moves. Half the gain will do if this share of the similar games had it.
BREAK_GAIN, GRACE, STANDARD = 35, 3, 0.5

#: A break is searched this many times as long as a plan's later step.
BREAK_EFFORT = 4

#: Drifting is three aimless moves or more, over which the score falls by so many centipawns; or
#: two, over which it falls further.
DRIFT_FALL, BRIEF_DRIFT_FALL = 35, 50

#: Of a longer run, no more than so many are told. So many other moves may come between two.
LONGEST_DRIFT, INTERRUPTIONS = 4, 1

#: A move is not aimless if it is among the masters' first so many.
NATURAL = 3

#: A plan's line is quoted for this many plies.
QUOTED = 5


class Chance(NamedTuple):
    gain: int
    turn: Turn
    offer: OfferedPlan


def breaks_passed_over(
    turns: Sequence[Turn], plans_by_ply: PlansByPly, analyst: Analyst
) -> list[Chance]:
    """By the first pass: the best moment for each break, the gravest first."""
    found: dict[tuple[chess.Color, chess.Move], Chance] = {}
    for ply, offered in plans_by_ply.items():
        turn = turns[ply]
        if not turn.cost >= BREAK_GAIN or abs(turn.best.score.centipawns) >= WINNING:
            continue
        soon = [later.move for later in turns[ply : ply + 2 * GRACE : 2]]
        for offer in offered.usual():
            move = offer.goal.move
            if (
                offer.journey != (offer.goal,)
                or move in soon
                or service(offer.plan.route, turn.move)
            ):
                continue
            if not turn.board.is_legal(move) or not is_break(turn.board, move):
                continue
            score = analyst.line_of(turn.board, move, BREAK_EFFORT).score.centipawns
            gain = score - turn.played.score.centipawns
            known = found.get((turn.colour, move))
            is_best = turn.best.score.centipawns - score <= PLAN_COST
            if is_best and gain >= _least_gain(offer.plan) and (not known or gain > known.gain):
                found[turn.colour, move] = Chance(gain, turn, offer)
    return sorted(found.values(), key=lambda chance: -chance.gain)


def missed_break(chance: Chance, look: SecondLook) -> Moment | None:
    """None unless `advise` finds the break playable at once, and better than what was played."""
    _, turn, offer = chance
    advice, best = look.advice(turn), look.better(turn)
    plan = next(
        (p for p in advice.plans.of(turn.colour) if p.main_step == offer.plan.main_step), None
    )
    if not plan or not plan.verdict or plan.verdict.status != "playable":
        return None
    line, score = plan.verdict.line.moves, plan.verdict.line.centipawns
    if best.moves[0] == offer.goal.move:
        line, score = in_san(turn.board, best.moves), best.score.centipawns
    if best.moves[0] == turn.move or best.score.centipawns - score > PLAN_COST:
        return None
    if turn.board.parse_san(line[0]) != offer.goal.move:
        return None
    played = for_the_other(look.line_at(turn.ply + 1).score)
    if min(score, best.score.centipawns) - played.centipawns < _least_gain(plan):
        return None
    label = with_number(turn.board.ply(), line[0])
    later = [t.label for t in look.turns[turn.ply :: 2] if t.hop == offer.goal]
    fate = f"It came only with {later[0]}." if later else f"{side(turn.colour)} never played it."
    return Moment(
        kind="missed break",
        side=side_named(turn.colour),
        plies=(turn.ply,),
        moves=turn.label,
        glyph="?!",
        fen=turn.board.fen(),
        before=worth_of(best.score, turn.colour),
        after=worth_of(played, turn.colour),
        text=(
            f"This was the moment for {label} ({lower_case(plan.name)}){_purpose(plan)}. "
            f"{_backing(plan)}, and it works here. {fate}"
        ),
        better=line[:QUOTED],
        plan=plan,
        model=model_of_plan(advice, plan, turn.colour, look.turns),
    )


def aimless_runs(turns: Sequence[Turn], plans_by_ply: PlansByPly) -> list[list[Turn]]:
    """By the first pass, the longest and costliest first."""
    runs = [
        run[start : start + length]
        for first in (0, 1)
        for run in _runs(turns[first::2], plans_by_ply)
        for length in range(LONGEST_DRIFT, 1, -1)
        for start in range(len(run) - length + 1)
        if any(plans_by_ply[run[start].ply].usual())
    ]
    telling = (run for run in runs if _fall(run) >= _least_fall(run))
    return sorted(telling, key=lambda run: _fall(run) + DRIFT_FALL * len(run), reverse=True)


def drifting(run: Sequence[Turn], look: SecondLook) -> Moment | None:
    """None unless `advise` has a plan that works there, and recommends none of the moves."""
    first, last, colour = run[0], run[-1], run[0].colour
    advice = look.advice(first)
    made = {turn.hop.step for turn in look.turns[first.ply : last.ply + 3 : 2]}
    before, after = look.better(first).score, for_the_other(look.line_at(last.ply + 1).score)
    if before.centipawns - after.centipawns < _least_fall(run):
        return None
    usual = (p for p in advice.plans.of(colour) if is_usual(p) and p.main_step not in made)
    if not (plan := next((plan for plan in usual if is_ripe(plan, advice)), None)):
        return None
    if any(look.line_at(turn.ply).moves[0] == turn.move for turn in run):
        return None
    text, line = case_for(plan, advice)
    return Moment(
        kind="drifting",
        side=side_named(colour),
        plies=tuple(turn.ply for turn in run),
        moves=listed(turn.label for turn in run),
        glyph="?!",
        fen=first.board.fen(),
        before=worth_of(before, colour),
        after=worth_of(after, colour),
        text=(
            f"{'None' if run[2:] else 'Neither'} of these moves is a mistake by itself, but they "
            f"serve no usual plan, and the position slips. The plan to aim for was {text}"
        ),
        better=line,
        plan=plan,
        model=model_of_plan(advice, plan, colour, look.turns),
    )


def is_ripe(plan: Plan, advice: Advice) -> bool:
    """Whether `advise` finds it about as good as its own move."""
    if not (verdict := plan.verdict) or not works(plan):
        return False
    return verdict.status == "prepare" or (verdict.cost or 0) <= PLAN_COST or _begins(plan, advice)


def case_for(plan: Plan, advice: Advice) -> tuple[str, tuple[str, ...]]:
    """Of a ripe plan: the words for it, and its line, which is that of `advise` if it begins so."""
    first, line = (plan.verdict.preparation, plan.verdict.line.moves) if plan.verdict else ((), ())
    if not first and _begins(plan, advice) and advice.move and advice.move.line:
        line = advice.move.line.moves
    ready = f"here it works after {listed(first)}" if first else "it works here"
    text = f"{in_words(plan)}{_purpose(plan)}. {_backing(plan)}, and {ready}."
    return text, line[: QUOTED + 2 * len(first)]


def _begins(plan: Plan, advice: Advice) -> bool:
    return advice.move is not None and bool(
        service(plan.route, chess.Move.from_uci(advice.move.uci))
    )


def _runs(own: Sequence[Turn], plans_by_ply: PlansByPly) -> Iterator[list[Turn]]:
    """A mistake or a step of a plan ends a run. A forced or a good move is passed over."""
    run: list[Turn] = []
    for turn in own:
        offered = plans_by_ply.get(turn.ply)
        is_sound = turn.loss < MISTAKE and abs(turn.best.score.centipawns) < WINNING
        if is_sound and (not offered or turn.is_tactical or not _has_a_plan(turn, offered)):
            if offered and _is_aimless(turn, offered):
                run.append(turn)
                continue
            if run and turn.ply - run[-1].ply <= 2 * INTERRUPTIONS:
                continue
        yield run
        run = []
    yield run


def _has_a_plan(turn: Turn, offered: PlansOffered) -> bool:
    """The masters', or one of its own."""
    kind = turn.kind
    return any(
        service(o.plan.route, turn.move) for o in offered.offers if is_common(o.plan)
    ) or bool(kind and (kind.interest >= NOTABLE or kind.name in ("Castling", "Development")))


def _is_aimless(turn: Turn, offered: PlansOffered) -> bool:
    """A threat is no purpose if it is parried with gain."""
    return (
        offered.has_precedent
        and not turn.is_tactical
        and not (turn.threatens and turn.cost < DRIFT_FALL / 2)
        and turn.move not in (turn.best.moves[0], *offered.candidates[:NATURAL])
    )


def _fall(run: Sequence[Turn]) -> int:
    """What the moves cost, but no more than the score fell: the other side may give it back."""
    fall = run[0].best.score.centipawns - run[-1].played.score.centipawns
    return min(fall, sum(turn.cost for turn in run))


def _least_fall(run: Sequence[Turn]) -> int:
    return DRIFT_FALL if run[2:] else BRIEF_DRIFT_FALL


def _least_gain(plan: Plan) -> float:
    return BREAK_GAIN / (2 if plan.support >= STANDARD else 1)


def _purpose(plan: Plan) -> str:
    return f", {plan.idea}" if plan.idea else ""


def _backing(plan: Plan) -> str:
    if plan.curated:
        return "A curated case recommends it"
    if "precedents" not in plan.sources:
        return "The engine's own games have it"
    return f"It was played in {plan.support:.0%} of the similar games"
