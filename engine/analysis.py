"""What a search answers."""

from dataclasses import dataclass, field

import chess


@dataclass(frozen=True, slots=True, order=True)
class Score:
    """A position's worth to the side to move. A better score compares as greater."""

    centipawns: int
    """About 100 for a pawn. Beyond ±30,000 for a mate, and further out the sooner it comes."""
    mate: int | None = field(default=None, compare=False)
    """Moves to mate: negative if the side to move gets mated, 0 if it is mated already."""


@dataclass(frozen=True, slots=True)
class Line:
    """A move with the best play that the search found after it, and where that leads."""

    moves: tuple[chess.Move, ...]
    score: Score


@dataclass(frozen=True, slots=True)
class Analysis:
    """The outcome of a search."""

    lines: tuple[Line, ...]
    """Best first, and never empty. After mate or stalemate there is one, with no moves."""
    depth: int
    """Of the last iteration that was finished, in plies."""
    nodes: int
    seconds: float
    selective_depth: int = 0
    """The length of the longest line that was looked at."""
    hash_full: float = 0.0
    """The share of the transposition table that this search filled, from 0 to 1."""
    counts_bonuses: bool = False
    """Whether bonuses came in time for the whole of the last iteration that was finished."""
