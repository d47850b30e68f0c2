"""Which of an account's games have been fetched, and so which to ask for next."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tabiya.casebase.online.sources import DEFAULT_GAMES


class SiteGame(NamedTuple):
    id: str
    #: In seconds since 1970: the time by which the site orders its games.
    time: int
    pgn: bytes
    is_running: bool = False


@dataclass(frozen=True)
class Selection:
    """What a site is asked for. Both times are included."""

    since: int | None = None
    until: int | None = None
    most: int | None = None
    #: Empty for all.
    speeds: frozenset[str] = frozenset()


EVERYTHING = Selection()

#: Gives a selection's games, newest first.
Listing = Callable[[Selection], Generator[SiteGame]]


@dataclass
class History:
    """It is true at every moment, so a download may stop anywhere and go on another day."""

    #: The first and last time of each period whose games all came, newest first. One that begins
    #: at 0 goes back to the account's first game.
    periods: list[list[int]] = field(default_factory=list)
    #: The time of each game that came, by its id.
    times: dict[str, int] = field(default_factory=dict)
    #: The ids of those that were still being played.
    running: list[str] = field(default_factory=list)

    def missing(self, listing: Listing, within: Selection, latest: int | None) -> Iterator[bytes]:
        """The games that it lacks of the `latest` so many, newest first.

        If the user gave no number, that is also every game since the earlier downloads.
        """
        earlier, self.periods = self.periods, list(self.periods)
        reached: list[int] = []  # The period that runs up to the present.

        def reach(first: int, last: int) -> None:
            """All games from this time on have now come."""
            reached[:] = min([first, *reached]), max([last, *reached])
            self.periods = [reached, *(each for each in earlier if each[1] < reached[0])]
            if joined := [each[0] for each in earlier if each[0] < reached[0] <= each[1]]:
                reach(min(joined), last)

        for period in (*earlier, None):
            if reached and (not reached[0] or (period and period[0] >= reached[0])):
                continue
            # A second may hold several games, so the seconds at both ends are asked for again.
            until = reached[0] if reached else None
            had = [time for time in self.times.values() if until is not None and time >= until]
            lacking = None if period and not latest else (latest or DEFAULT_GAMES) - len(had)
            if lacking is not None and lacking <= 0:
                return
            most = lacking and lacking + had.count(until or 0)
            since = period[1] if period else within.since
            gap = replace(within, since=since, until=until or within.until, most=most)
            count = 0
            with closing(listing(gap)) as games:
                for count, game in enumerate(games, 1):
                    if game.id not in self.times:
                        if game.is_running:
                            self.running.append(game.id)
                        else:
                            yield game.pgn
                        self.times[game.id] = game.time
                    if game.time:
                        reach(game.time, game.time)
                    if count == most:
                        break
            if count == most:
                return
            if period or reached:
                reach(*(period or (0, 0)))
