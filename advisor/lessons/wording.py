"""The words for a plan and for a game, which the parts of a lesson share."""

from collections.abc import Sequence

import chess

from tabiya.advisor.features.objectives import still_holds
from tabiya.advisor.lessons.themes import Theme
from tabiya.advisor.planning.kind_facts import Destination
from tabiya.advisor.planning.kinds import kind_of
from tabiya.advisor.planning.reasons import merits_of_goal, reason_for
from tabiya.advisor.review.plans_offered import lower_case
from tabiya.common.english import side
from tabiya.common.geometry import as_white, seen_by
from tabiya.common.hops import Hop
from tabiya.fuzzy_tables.patterns import swap_colours


def why(board: chess.Board, hops: Sequence[Hop]) -> str:
    """What a plan's last step is good for on this board, as `advise` says it."""
    colour, piece, start, target, _ = hops[-1]
    for hop in reversed(hops[:-1]):
        start = hop.source if hop.target == start else start
    ends = (seen_by(colour, square) for square in (start, target))
    goal = Destination(as_white(board, colour), piece, *ends)
    kind = kind_of(goal)
    if kind and (text := kind.words_for(goal)[1]):
        return text if colour == chess.WHITE else swap_colours(text)
    return reason_for(goal, merits_of_goal(board, hops), True, colour)


def aim_of(theme: Theme, board: chess.Board) -> str:
    """The objective that it serves for the side to move, if that holds on this board."""
    aim = theme.wish.aim.rstrip(".") if theme.wish else ""
    if not (aim and still_holds(aim, as_white(board, board.turn))):
        return ""
    return f"In this structure {side(board.turn)} wants {aim if board.turn else swap_colours(aim)}."


def step_of(theme: Theme, is_reversed: bool = False) -> str:
    """For example "b5", or "...Ne4"."""
    colour, piece, square = theme.step_in(is_reversed)
    return f"{'' if colour else '...'}{Hop(colour, piece, square, square)}"


def titled(theme: Theme, is_reversed: bool = False) -> str:
    """For example "b5 (minority attack)"."""
    return f"{step_of(theme, is_reversed)} ({lower_case(theme.name)})"


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
