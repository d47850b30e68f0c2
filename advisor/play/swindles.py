"""When the game is lost, the move that gives the opponent most ways to go wrong.

Minimax takes the opponent's best reply for granted, and so only loses as slowly as it can. Bloom
(1963) would have a losing program sum up the replies by a weighted average instead. Here a reply
weighs by how good it looks at a glance, and counts for what a search finds it to be worth.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import chess

from tabiya.advisor.play.time_budget import TimeBudget
from tabiya.engine import Analysis, Engine, Limits, Line, evaluate
from tabiya.engine.static import exchange_gains

#: In centipawns: from here down the game is taken for lost.
LOST = -350

#: So many of our moves are tried, and so many of the replies to each.
MOVES, REPLIES = 4, 6

#: A reply that looks this many centipawns worse than another is e times less likely.
GLANCE_SPREAD = 100

#: And one that looks this much worse than the best is not played at all.
UNNATURAL = 250

#: In expected points: what a try may give up against best play, and what it must gain in all.
STAKE = 0.05
LEAST_GAIN = 0.01

#: A reply goes wrong if it hands back this many expected points.
SLIP = 0.05

#: The shares of the budget by which the moves are listed, tried and confirmed.
_LISTED, _TRIED, _CONFIRMED = 0.2, 0.55, 0.95


@dataclass(frozen=True)
class Swindle:
    #: With best play.
    line: Line
    #: The weighted summary, in expected points.
    hope: float
    #: The natural replies that go wrong, likeliest first, and how many were looked at.
    slips: tuple[chess.Move, ...]
    replies: int


def looks_lost(board: chess.Board) -> bool:
    """Before any search. Then minimax should leave most of the time for the tries."""
    score = evaluate(board)
    return score <= LOST and score + max([0, *exchange_gains(board).values()]) <= LOST


def is_lost(line: Line) -> bool:
    return line.score.centipawns <= LOST


def best_swindle(
    budget: TimeBudget, board: chess.Board, full: Analysis, among: Sequence[chess.Move] | None
) -> Swindle | None:
    """None if no move holds out more hope than the search's own, or there was no time to tell."""
    best = full.lines[0]
    limits = replace(budget.until(_LISTED), depth=max(full.depth - 2, 1))
    listed = budget.search(board, limits, root_moves=among, lines=MOVES)
    rivals = [
        line
        for line in listed.lines
        if line.moves[0] != best.moves[0] and _at_worst(best) - _at_worst(line) <= STAKE
    ]
    tries = list(_tried(budget, board, [best, *rivals], listed.depth)) if rivals else []
    sharp = [each for each in tries[1:] if each.slips and each.hope >= tries[0].hope + LEAST_GAIN]
    if not sharp:
        return None
    chosen = max(sharp, key=lambda each: each.hope)
    # A shallow search makes any loss look smaller, so a slip must show as far on as the loss did.
    depth = max(full.depth - 2, 2)
    slips = tuple(slip for slip in chosen.slips if _is_slip(budget, board, chosen, slip, depth))
    return replace(chosen, slips=slips) if slips else None


def _tried(
    budget: TimeBudget, board: chess.Board, lines: Sequence[Line], depth: int
) -> Iterator[Swindle]:
    glancer = Engine(hash_mb=1)  # The other one remembers too much to be fooled.
    for number, line in enumerate(lines, 1):
        if not budget.has_left(_TRIED):
            return
        after = board.copy()
        after.push(line.moves[0])
        if not any(after.legal_moves):
            yield Swindle(line, _at_worst(line), (), 0)
            continue
        glances = glancer.search(after, Limits(depth=1), lines=REPLIES).lines
        top = glances[0].score.centipawns
        weights = {
            each.moves[0]: math.exp((each.score.centipawns - top) / GLANCE_SPREAD)
            for each in glances
            if each.score.centipawns >= top - UNNATURAL
        }
        share = _LISTED + (_TRIED - _LISTED) * number / len(lines)
        limits = replace(budget.until(share), depth=max(depth, 2))
        replies = budget.search(after, limits, root_moves=list(weights), lines=REPLIES).lines
        points = {each.moves[0]: _points(-each.score.centipawns) for each in replies}
        hope = sum(weights[reply] * points[reply] for reply in weights) / sum(weights.values())
        slips = tuple(reply for reply in weights if points[reply] >= _at_worst(line) + SLIP)
        yield Swindle(line, hope, slips, len(weights))


def _is_slip(
    budget: TimeBudget, board: chess.Board, swindle: Swindle, reply: chess.Move, depth: int
) -> bool:
    board = board.copy()
    board.push(swindle.line.moves[0])
    board.push(reply)
    if board.is_game_over():
        return not board.is_checkmate()
    if not budget.has_left(_CONFIRMED):
        return False
    found = budget.search(board, replace(budget.until(_CONFIRMED), depth=depth))
    return found.depth >= depth and _at_worst(found.lines[0]) >= _at_worst(swindle.line) + SLIP


def _at_worst(line: Line) -> float:
    return _points(line.score.centipawns)


def _points(centipawns: int) -> float:
    """What a side with that score can expect of the game, from 0 to 1."""
    return 1 / (1 + math.pow(10, -centipawns / 400))
