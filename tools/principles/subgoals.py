"""Solves each subgoal of king and pawn against king as a game of its own, to teach the rules.

Each function gives two grids: where the goal can be forced with Black to move, and with White.
"""

from functools import cache

import chess
import numpy as np

from tabiya.advisor.principles.kpk.distance import NEVER, distances
from tabiya.advisor.principles.kpk.predicates import front_squares, key_squares
from tabiya.advisor.principles.kpk.space import (
    BLACK_KING,
    STEPS,
    WHITE_KING,
    Grid,
    arena,
    promoted,
    pushes,
)

Solution = tuple[Grid, Grid]

_NONE = np.zeros((64, 64), bool)


def win(pawn: chess.Square) -> Solution:
    black, white = distances(pawn, True)
    return black < NEVER, white < NEVER


@cache
def run(pawn: chess.Square) -> Solution:
    """White wins with pawn moves alone."""
    white = _NONE
    for square, free in pushes(pawn):
        white = white | free & (promoted(square) if square >= chess.A8 else run(square)[0])
    return _black_cannot_avoid(pawn, white), white


def key(pawn: chess.Square) -> Solution:
    """With king moves alone, White gets to a key square, and is not too far from the pawn there.

    The textbooks' rule has exceptions: with Kb7 and a pawn on a3, Black draws from c5.
    """
    there = np.isin(WHITE_KING, key_squares(pawn))
    black, white = (there & won for won in win(pawn))
    while True:
        white = white | black[STEPS].any(axis=1)
        earlier, black = black, black | _black_cannot_avoid(pawn, white)
        if np.array_equal(black, earlier):
            return black, white


def take(pawn: chess.Square) -> Solution:
    """Black takes the pawn, or whatever it becomes."""
    return _defend(pawn, in_front=False)


def front(pawn: chess.Square) -> Solution:
    """Black gets in front of the pawn, or takes it."""
    return _defend(pawn, in_front=True)


def _black_cannot_avoid(pawn: chess.Square, white: Grid) -> Grid:
    rules = arena(pawn)
    return rules.alive & (white | ~rules.legal_for_white)[:, STEPS].all(axis=2)


@cache
def _defend(pawn: chess.Square, in_front: bool) -> Solution:
    rules = arena(pawn)
    there = _NONE | np.isin(BLACK_KING, front_squares(pawn) if in_front else [])
    mobile, push_escapes = rules.legal_for_black[STEPS].any(axis=1), _NONE
    for square, free in pushes(pawn):
        last = square >= chess.A8
        fails = arena(square, chess.QUEEN).hanging if last else _defend(square, in_front)[0]
        mobile, push_escapes = mobile | free, push_escapes | free & ~fails
    black = rules.hanging | there
    while True:
        king_escapes = (rules.legal_for_black & ~black)[STEPS].any(axis=1)
        white = rules.legal_for_white & (there | mobile & ~king_escapes & ~push_escapes)
        earlier, black = black, black | white[:, STEPS].any(axis=2)
        if np.array_equal(black, earlier):
            return black, white
