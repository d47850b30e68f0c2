"""Which games of a file an import takes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from tabiya.casebase.game import Game
from tabiya.casebase.importing.speeds import SPEEDS, speed_of
from tabiya.casebase.players import is_called, spellings_taken
from tabiya.common.english import counted
from tabiya.common.errors import InputError, quoted

_YEARS = re.compile(r"\s*(\d{4})?\s*(?:([-–:]|\.\.)\s*(\d{4})?\s*)?")
_LAST_YEAR = 9999

_NO_RATING = "--min-rating cannot judge {}, for lack of ratings: left out."
_NO_YEAR = "--year cannot judge {}, for lack of a date: left out."
_NO_SPEED = "--speed cannot judge {}, for lack of a time control: counted as classical."


@dataclass(frozen=True)
class Filter:
    """A game must pass every limit that is set. One that does not say, does not pass."""

    #: Of both players.
    min_rating: int | None = None
    years: range | None = None
    #: Any of them, with either colour.
    players: tuple[str, ...] = ()
    speeds: frozenset[str] = frozenset()
    #: For the `notices`: the games that a limit could not judge, and the names that were taken.
    _unjudged: Counter[str] = field(default_factory=Counter, compare=False)
    _names: Counter[str] = field(default_factory=Counter, compare=False)

    @classmethod
    def checked(
        cls,
        min_rating: int | None,
        years: str | None,
        players: Sequence[str],
        speeds: Sequence[str],
    ) -> Self:
        """From options as they were typed. Raises `InputError`."""
        named = frozenset(word.strip().lower() for each in speeds for word in each.split(","))
        if unknown := named - set(SPEEDS):
            raise InputError(
                f"{quoted(min(unknown))} is not one of the speeds: {', '.join(SPEEDS)}"
            )
        if not all(re.search(r"\w", name) for name in players):
            raise InputError("--player needs a name")
        return cls(min_rating, None if years is None else year_range(years), tuple(players), named)

    def passes(self, game: Game) -> bool:
        if self.players:
            names = [
                n
                for n in (game.white, game.black)
                if any(is_called(n, typed) for typed in self.players)
            ]
            if not names:
                return False
            self._names.update(names)
        if self.years and (game.year or -1) not in self.years:
            self._unjudged[_NO_YEAR] += game.year is None
            return False
        rating = min(game.white_elo or 0, game.black_elo or 0)
        if self.min_rating and rating < self.min_rating:
            self._unjudged[_NO_RATING] += not rating
            return False
        if not self.speeds:
            return True
        speed = speed_of(game)
        self._unjudged[_NO_SPEED] += speed is None
        return (speed or "classical") in self.speeds

    def notices(self) -> list[str]:
        """On the games that it has been shown."""
        notices = [text.format(counted(n, "game")) for text, n in self._unjudged.items() if n]
        for typed in self.players:
            names = [name for name in self._names.elements() if is_called(name, typed)]
            notices += spellings_taken(typed, names) if names else [f'No game is by "{typed}".']
        return notices


NO_FILTER = Filter()


def year_range(typed: str) -> range:
    """From "1999", "1990-2000", "1990-" or "-2000". Raises `InputError`."""
    match = _YEARS.fullmatch(typed)
    if match and (match[1] or match[3]):
        first, dash, last = match.groups()
        years = range(int(first or 0), int(last or (_LAST_YEAR if dash else first)) + 1)
        if years:
            return years
    raise InputError(f"years are given as 1999, 1990-2000, 1990- or -2000, not {quoted(typed)}")
