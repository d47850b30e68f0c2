"""Which candidates go before the others: a plan's next move, and one drawn by lot."""

import random
from collections.abc import Iterator, Sequence

import chess

from tabiya.advisor.advice import Plan
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.play.intentions import Intention
from tabiya.advisor.play.levels import FULL_STRENGTH, Level

#: Games vary because a candidate that is drawn by lot is played if it is within these centipawns
#: of the best. At full strength that is only done in the first so many plies.
VARIETY = 20
VARIED_PLIES = 10


def offered(consultation: Consultation, plans: Sequence[Plan]) -> list[Intention]:
    """The plans that one of the candidates begins, best first."""
    board = consultation.board
    possible = filter(None, (Intention.of(board, plan) for plan in plans))
    return [each for each in possible if each.next_move(board) in consultation.candidates]


def favourites(
    consultation: Consultation, wanted: Intention | None, level: Level, seed: int
) -> Iterator[tuple[chess.Move, int]]:
    """Each with its margin."""
    board, candidates = consultation.board, consultation.candidates
    if wanted and (move := wanted.next_move(board)):
        yield move, level.margin
    is_varied = board.ply() < VARIED_PLIES or level != FULL_STRENGTH
    if candidates and is_varied and consultation.index.phase != "endgame":
        lot = random.Random(f"{seed} {board.fen()}")
        chances = consultation.guidance.chances if consultation.guidance else {}
        weights = [chances.get(move, 1 / rank) for rank, move in enumerate(candidates, 1)]
        yield lot.choices(candidates, weights)[0], VARIETY


def as_bonuses(
    consultation: Consultation, wanted: Intention | None, level: Level, seed: int
) -> dict[chess.Move, int]:
    """For a steered search. A favourite leads the other candidates as they lead the rest."""
    bonuses = dict.fromkeys(consultation.candidates, level.margin)
    for move, margin in favourites(consultation, wanted, level, seed):
        bonuses[move] = max(margin, 2 * level.margin)
    return bonuses
