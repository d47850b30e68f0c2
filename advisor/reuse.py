"""Keeps, of what the precedents recommend, the actions whose preconditions hold here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import chess

from tabiya.casebase.case import Action, Case
from tabiya.casebase.casebase import Match
from tabiya.casebase.preconditions import Precondition

#: A precedent's vote grows as this power of its similarity.
SHARPNESS = 16


@dataclass(frozen=True)
class Witness:
    """A precedent, its share of the vote, and those of its actions that apply here, in order."""

    case: Case
    share: float
    actions: tuple[Action, ...]


def witnesses_for(board: chess.Board, matches: Sequence[Match]) -> list[Witness]:
    """Nearest first. The shares add up to 1."""

    @cache
    def hold(preconditions: frozenset[Precondition]) -> bool:
        return all(precondition.holds(board) for precondition in preconditions)

    votes = [(match.similarity / matches[0].similarity) ** SHARPNESS for match in matches]
    total = sum(votes)
    return [
        Witness(
            match.case, vote / total, tuple(a for a in match.case.actions if hold(a.preconditions))
        )
        for match, vote in zip(matches, votes, strict=True)
    ]


def same_man(board: chess.Board, action: Action) -> bool:
    """Whether the man that acted in the precedent stands on the same square here."""
    return bool(board.pieces_mask(action.piece, action.colour) & chess.BB_SQUARES[action.origin])
