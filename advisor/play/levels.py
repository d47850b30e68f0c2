"""The levels of play. A weaker one looks less far and trusts its plans more; none throws dice."""

from dataclasses import dataclass

from tabiya.common.errors import InputError, quoted


@dataclass(frozen=True)
class Level:
    name: str
    #: In plies. None is as far as the time allows.
    depth: int | None
    #: Centipawns by which a plan's move or a candidate may be worse than the search's.
    margin: int


#: Weakest first, and numbered from 1. At full strength the margin is no more than what one search
#: differs by from the next, so the search only lets the advisor choose between equals.
LEVELS = (
    Level("beginner", 1, 300),
    Level("casual", 2, 150),
    Level("club", 4, 80),
    Level("strong", 6, 50),
    Level("expert", 9, 30),
    Level("full", None, 10),
)
FULL_STRENGTH = LEVELS[-1]
USUAL_LEVEL = LEVELS[2]


def level_called(text: str) -> Level:
    """By its number or its name. Raises `InputError`."""
    for number, level in enumerate(LEVELS, 1):
        if text.strip().lower() in (str(number), level.name):
            return level
    known = ", ".join(f"{number} ({level.name})" for number, level in enumerate(LEVELS, 1))
    raise InputError(f"there is no level {quoted(text)}: the levels are {known}")
