"""Which games of a file an import takes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from tabiya.casebase.game import Game
from tabiya.casebase.players import is_called
from tabiya.common.errors import InputError, quoted

SPEEDS = ("bullet", "blitz", "rapid", "classical", "correspondence")

#: A game is of a speed if each side has less than this many seconds for `_TYPICAL_MOVES`.
_SECONDS = {"bullet": 180, "blitz": 600, "rapid": 3600, "classical": 86400}
_TYPICAL_MOVES = 40

#: Words that give the speed away in an Event tag.
_EVENT_WORDS = {
    "bullet": r"bullet",
    "blitz": r"blitz|\btitled (?:tue|arena)|\barmageddon\b|\bspeed chess\b",
    "rapid": r"\brapid|\bschnellschach",
    "classical": r"\brated classical\b",
    "correspondence": r"\bcorr(?:\b|esp)|\bfernschach|\biccf\b",
}
_EVENT = re.compile("|".join(f"(?P<{s}>{words})" for s, words in _EVENT_WORDS.items()), re.I)

#: The first period of a TimeControl tag: "300+2", "40/7200:3600" or "1/86400".
_CLOCK = re.compile(
    r"\s*(?:\d{1,3}/)?(\d{1,8})(?:\.\d+)?(?:\s*\+\s*(\d{1,6}))?(?:\.\d+)?\s*(?::|$)"
)

#: The same in words: "15 min. + 10 s. per move".
_MINUTES = re.compile(r"\s*(\d{1,4})\s*(?:m|')[^+]*(?:\+\s*(\d{1,3})\s*(?:s|\"|''))?", re.I)

_YEARS = re.compile(r"\s*(\d{4})?\s*(?:([-–:]|\.\.)\s*(\d{4})?\s*)?")
_LAST_YEAR = 9999


@dataclass(frozen=True)
class Filter:
    """A game must pass every limit that is set. One that does not say, does not pass."""

    #: Of both players.
    min_rating: int | None = None
    years: range | None = None
    #: Any of them, with either colour.
    players: tuple[str, ...] = ()
    speeds: frozenset[str] = frozenset()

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
        if self.min_rating and min(game.white_elo or 0, game.black_elo or 0) < self.min_rating:
            return False
        if self.years and (game.year or -1) not in self.years:
            return False
        if self.players and not any(
            is_called(name, typed) for name in (game.white, game.black) for typed in self.players
        ):
            return False
        return not self.speeds or speed_of(game.tags) in self.speeds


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


def speed_of(tags: dict[str, str]) -> str:
    """By the event's name, or else by the clock. A game that gives neither is classical."""
    if named := _EVENT.search(tags.get("Event", "")):
        return str(named.lastgroup)
    for form, unit in ((_CLOCK, 1), (_MINUTES, 60)):
        if clock := form.match(tags.get("TimeControl", "")):
            seconds = unit * int(clock[1]) + _TYPICAL_MOVES * int(clock[2] or 0)
            return next((s for s, limit in _SECONDS.items() if seconds < limit), "correspondence")
    return "classical"
