"""What the principles say of a move, as frozen data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Remark:
    #: For example "development".
    principle: str
    #: The principle as a coach says it.
    maxim: str
    #: What the move does, to follow "It": "brings out the knight".
    fact: str


@dataclass(frozen=True)
class Assessment:
    """The weightiest remarks come first, one for a principle."""

    follows: tuple[Remark, ...]
    breaks: tuple[Remark, ...]
    #: Whole sentences.
    reason: str
