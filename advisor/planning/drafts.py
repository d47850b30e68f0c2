"""A plan with the moves by which a search can try it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import chess

from tabiya.advisor.advice import Plan
from tabiya.common.hops import Hop

#: The odds that the first plan of the side to move needs.
FIRST = 0.78

#: How a move serves a plan.
Service = Literal["begins", "carries out", "prepares"]


@dataclass(frozen=True)
class Draft:
    plan: Plan
    preparations: tuple[Hop, ...]
    #: Up to the main step.
    lead: tuple[Hop, ...]
    #: The step that it is named for.
    goal: Hop
    #: Whether it is more than a routine move, such as a rook to a file.
    is_weighty: bool = True
    #: Its chance, against that from which such a plan is likely.
    odds: float = 1
    #: Whether masters play it so often in such positions that a player would be tempted.
    is_usual: bool = False
    #: Whether it is what the structure is played for, and so worth telling while it has to wait.
    is_strategic: bool = False
    #: The other side's men that its reason speaks of.
    targets: chess.Bitboard = 0
    #: Whether its goal is to take a man.
    is_exchange: bool = False
    #: Whether it is one of the great slow plans, which is told even beside one that is ready.
    is_classic: bool = False
    #: Whether several pieces work together in it. Then `lead` has all their steps.
    is_teamwork: bool = False
    #: Whether the search's main line makes its main step. None if there was no search.
    is_in_line: bool | None = None
    #: The same with a reason that speaks of pawns alone, for when its other targets do not stay.
    plainer: "Draft | None" = None
    #: If its reason is read off the board: the reason on a later one, empty if there is none.
    explain: Callable[[chess.Board], str] | None = field(default=None, compare=False)


def service(route: Sequence[str], move: chess.Move) -> Service | None:
    """How a move serves the plan that has this route, if it does. Any of its moves counts that
    can be made now, since the order of a plan's steps is seldom fixed."""
    if move.uci() not in route:
        return None
    if move.uci() == route[-1]:
        return "carries out"
    is_the_man = any(later[:2] == move.uci()[2:4] for later in route)
    return "begins" if is_the_man else "prepares"
