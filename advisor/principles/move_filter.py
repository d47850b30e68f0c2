"""The principles of one phase with their weights, and the filter that they make.

A move's score is the sum of the weights of its signs. The chance that a master would play it is
proportional to the exponential of the score.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import chess

from tabiya.advisor.principles.catalogue.general import GENERAL
from tabiya.advisor.principles.move_facts import MoveFacts
from tabiya.advisor.principles.signs import Principle, Sign
from tabiya.casebase.index.features import Phase
from tabiya.data import parameters


class Cut(NamedTuple):
    """The likeliest moves pass until they hold this much of the chance, or are this many."""

    chance: float
    share_of_moves: float


CUTS: dict[Phase, Cut] = {
    "opening": Cut(0.93, 0.4),
    "middlegame": Cut(1, 1),
    "endgame": Cut(0.95, 0.6),
}
#: However few the legal moves, the share does not cut them below this.
FEWEST = 3


class Weighted(NamedTuple):
    principle: Principle
    sign: Sign
    weight: float


class MoveFilter:
    def __init__(self, entries: Iterable[Weighted], adopted: Sequence[Weighted] = ()) -> None:
        self.entries, self._adopted = [*entries, *adopted], adopted
        self._by_piece = {
            piece: [entry for entry in self.entries if entry.sign.is_about(piece)]
            for piece in chess.PIECE_TYPES
        }

    def shown_by(self, look: MoveFacts) -> list[Weighted]:
        return [entry for entry in self._by_piece[look.piece] if entry.sign.test(look)]

    def is_advised_against(self, look: MoveFacts) -> bool:
        """By a principle that the user adopted."""
        return any(each.weight < 0 and each in self._adopted for each in self.shown_by(look))

    def chances(self, looks: Sequence[MoveFacts]) -> list[float]:
        odds = [math.exp(sum(entry.weight for entry in self.shown_by(look))) for look in looks]
        total = sum(odds)
        return [each / total for each in odds]


def principles_of(phase: Phase) -> Sequence[Principle]:
    if phase == "opening":
        from tabiya.advisor.principles.catalogue.opening import OPENING

        return OPENING
    if phase == "endgame":
        from tabiya.advisor.principles.catalogue.ending import ENDING

        return ENDING
    return GENERAL


def weighted(principles: Iterable[Principle], weights: Mapping[str, float]) -> list[Weighted]:
    """A sign with neither a fitted weight nor a given one is left out."""
    return [
        Weighted(principle, sign, weight)
        for principle in principles
        for sign in (*principle.followed, *principle.broken)
        if (weight := sign.weight or weights.get(sign.key))
    ]


@cache
def shipped(phase: Phase, has_history: bool) -> MoveFilter:
    """The middlegame has its cases, and borrows the general principles from the opening."""
    fitted = parameters("principles")["endgame" if phase == "endgame" else "opening"]
    return MoveFilter(weighted(principles_of(phase), fitted["moves" if has_history else "fen"]))


def passing(chances: Sequence[float], cut: Cut) -> int:
    """How many of the moves pass, given their chances from the largest down."""
    most = max(int(cut.share_of_moves * len(chances)), FEWEST)
    enough, held = cut.chance * sum(chances), 0.0
    for count, chance in enumerate(chances, 1):
        held += chance
        if count == most or (cut.chance < 1 and held >= enough):
            return count
    return len(chances)
