"""The plans that a player keeps missing: usual, sound, and played far less than by masters.

A habit takes many games to show. So this looks at a few positions of each, and searches no others.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import chess

from tabiya.advisor.advice import Plan, side_named
from tabiya.advisor.checks.attempts import StepTester
from tabiya.advisor.diagnosis.assessment import WINNING
from tabiya.advisor.review.first_pass import Turn, goal_of
from tabiya.advisor.review.model_games import model_of_plan
from tabiya.advisor.review.plans_missed import case_for, is_ripe
from tabiya.advisor.review.plans_offered import USUAL, interest_of, plans_offered
from tabiya.advisor.review.player_games import PlayerGame
from tabiya.advisor.review.result import Example, Habit
from tabiya.advisor.review.reviewer import Reviewer, playable_positions
from tabiya.advisor.search.analyst import Analyst
from tabiya.casebase.index.cases import HORIZON
from tabiya.common.hops import Hop
from tabiya.common.material import in_pawns, surplus

#: So many positions of a game are looked at, at least so many of the player's moves apart.
SAMPLES, APART = 3, 3

#: Such a position gets this share of the time, and a plan's steps this many times their usual.
SHARE, EFFORT = 0.04, 2

#: After such a position, the game must have lasted so many moves.
TIME_TO_PLAY = 8

#: Less than in one game: never to castle, or never to take an open file, is a habit too.
LEAST_INTEREST = 0.8

#: A habit is a rate of play under this share of the masters', and so many standard errors below.
RARELY, SURE = 0.7, 1.65

#: So many habits are told, and for each so many positions are tried as its example.
HABITS, TRIES = 3, 4

ANY_BREAK = "A pawn break"


class Opportunity(NamedTuple):
    """One plan in one game, where it was first seen."""

    player_game: PlayerGame
    ply: int
    plan: Plan
    is_break: bool
    #: Within as many moves as a precedent has for it.
    is_taken: bool


def opportunities_in(player_game: PlayerGame, reviewer: Reviewer) -> Iterator[Opportunity]:
    """At most one for each name of a plan."""
    boards = playable_positions(player_game.game)
    moves = boards[-1].move_stack
    analyst, seen = Analyst(reviewer.engine, reviewer.settings.time), set[str]()
    for ply in islice(_calm_plies(player_game, boards), SAMPLES):
        board = boards[ply]
        best = analyst.lines(board, SHARE)[0]
        if abs(best.score.centipawns) >= WINNING:
            continue
        offered = plans_offered(reviewer.advisor.consult(board, reviewer.settings))
        made = {hop.step for hop in islice(map(Hop.of, boards[ply::2], moves[ply::2]), HORIZON)}
        prober = StepTester(analyst, board, best, is_sharp=False)
        for offer in offered.offers if offered.has_precedent else ():
            plan = offer.plan
            if plan.name in seen or plan.support < USUAL or interest_of(plan) < LEAST_INTEREST:
                continue
            if prober.attempt(offer.draft.lead, effort=EFFORT).works:
                seen.add(plan.name)
                goal = goal_of(board, offer.goal)
                is_break = goal.piece == chess.PAWN and bool(goal.pawns_hit)
                yield Opportunity(player_game, ply, plan, is_break, plan.main_step in made)


def habits_of(
    opportunities: Sequence[Opportunity],
    turns_in: Callable[[PlayerGame], Sequence[Turn]],
    reviewer: Reviewer,
) -> list[Habit]:
    """The surest first, each with an example."""
    habits = []
    for name, some in plans_shunned(opportunities).items():
        missed = sorted((o for o in some if not o.is_taken), key=lambda o: -o.plan.support)
        examples = (_example(each, turns_in(each.player_game), reviewer) for each in missed[:TRIES])
        habits.append(as_habit(name, some, next(filter(None, examples), None)))
    return habits


def as_habit(name: str, some: Sequence[Opportunity], example: Example | None = None) -> Habit:
    support = round(fmean(each.plan.support for each in some), 3)
    return Habit(name, len(some), sum(each.is_taken for each in some), support, example)


def plans_shunned(opportunities: Sequence[Opportunity]) -> dict[str, list[Opportunity]]:
    """By name, the surest first."""
    groups = {name: some for name, some in _by_name(opportunities).items() if is_habit(some)}
    if not any(some[0].is_break for some in groups.values()):
        # Each kind of break may be too rare to tell, and yet they are all shunned. One a game.
        breaks = list({o.player_game: o for o in reversed(opportunities) if o.is_break}.values())
        groups |= {ANY_BREAK: breaks} if is_habit(breaks) else {}
    return dict(sorted(groups.items(), key=lambda group: -_shortfall(group[1]))[:HABITS])


def plans_favoured(opportunities: Sequence[Opportunity]) -> dict[str, list[Opportunity]]:
    """Those that the player goes for far more often than masters do. By name, the surest first."""
    groups = [
        (name, some)
        for name, some in _by_name(opportunities).items()
        if sum(each.is_taken for each in some) > 2 and _shortfall(some) <= -SURE
    ]
    return dict(sorted(groups, key=lambda group: _shortfall(group[1]))[:HABITS])


def _by_name(opportunities: Sequence[Opportunity]) -> dict[str, list[Opportunity]]:
    by_name: defaultdict[str, list[Opportunity]] = defaultdict(list)
    for each in opportunities:
        by_name[each.plan.name].append(each)
    return by_name


def is_habit(some: Sequence[Opportunity]) -> bool:
    taken, due = sum(each.is_taken for each in some), sum(each.plan.support for each in some)
    return len(some) - taken > 2 and taken < RARELY * due and _shortfall(some) >= SURE


def _shortfall(some: Sequence[Opportunity]) -> float:
    """In standard errors, if each were played as often as in its similar games."""
    variance = sum(max(each.plan.support * (1 - each.plan.support), 0.05) for each in some)
    return sum(each.plan.support - each.is_taken for each in some) / math.sqrt(variance)


def _calm_plies(player_game: PlayerGame, boards: Sequence[chess.Board]) -> Iterator[int]:
    """The player's turns in the middlegame with about even material, and nothing being taken."""
    moves, earliest = boards[-1].move_stack, 0
    for stretch in player_game.stretches:
        for ply in range(stretch.start, min(stretch.end, len(moves) - 2 * TIME_TO_PLAY)):
            board = boards[ply]
            if (
                stretch.phase == "middlegame"
                and ply >= earliest
                and board.turn == player_game.colour
                and abs(in_pawns(surplus(board, board.turn))) <= 1
                and not board.is_check()
                and not board.is_capture(moves[ply])
            ):
                earliest = ply + 2 * APART
                yield ply


def _example(opportunity: Opportunity, turns: Sequence[Turn], reviewer: Reviewer) -> Example | None:
    """None unless `advise` prefers the plan there."""
    turn, look = turns[opportunity.ply], reviewer.second_look(turns)
    advice = look.advice(turn)
    plan = next(
        (p for p in advice.plans.of(turn.colour) if p.main_step == opportunity.plan.main_step), None
    )
    if not plan or not is_ripe(plan, advice):
        return None
    if look.better(turn).moves[0] == turn.move or turn.hop.step in plan.steps:
        return None
    text, line = case_for(plan, advice)
    return Example(
        game=opportunity.player_game.number,
        opponent=opportunity.player_game.opponent,
        side=side_named(turn.colour),
        fen=turn.board.fen(),
        played=turn.label,
        better=line,
        refutation=(),
        text=f"The plan was {text}",
        plan=plan,
        model=model_of_plan(advice, plan, turn.colour, turns),
    )
