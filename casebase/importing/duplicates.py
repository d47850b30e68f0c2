"""Recognises copies of a game: transposed, cut short, with a slip, or with the names respelled.

Masters repeat each other's draws move for move, and beginners repeat the same quick mates. So the
moves alone never make two games one: where the tags tell of two, both are kept.
"""

import re
from calendar import monthrange
from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from datetime import date
from functools import lru_cache

from tabiya.casebase import _native
from tabiya.casebase.game import UNKNOWN_RESULT, Game
from tabiya.casebase.players import may_be_one

#: From this many plies, the same moves to the same end are no accident, and a copy's round may be
#: numbered otherwise, or its date be a day out.
MEDIUM_GAME = 40

#: Copies with a slip in the moves still share this much of their positions.
NEARLY_ALL = 0.8

#: However they are ordered, copies share this much of their moves: a quick first test.
MOST_MOVES = 0.8

#: Different games may end in the same bare position, but do not share this much on the way.
NO_COINCIDENCE = 0.3

#: A position that more games than this have reached is theory, or a well-known mate, and no sign
#: of a copy. Leaving those games uncompared keeps an import's time linear.
CROWD = 32

#: Tags that tell two games of the same players on one day apart.
_TIMES = frozenset(("UTCTime", "StartTime", "EndTime"))

_LINK_TAGS = ("Site", "Link", "GameURL")
#: The part of an address that names the game: the id in its query, or the end of its path.
_LINK = re.compile(
    r"(?i)(?:https?://)?[\w-]+(?:\.[\w-]+)+/"
    r"(?:\S*?[?&]\w*id=([\w-]+)|(?:[^\s?#]*?/)??([^\s/?#]+)(?:/white|/black)?/?(?:[?#]|$))"
)

_DATE = re.compile(r"(\d{4})\D?(\d\d?|\?\?)\D?(\d\d?|\?\?)?")
_DATE_WITH_YEAR_LAST = re.compile(r"(\d\d?)\D(\d\d?)\D(\d{4})")


def same_game(one: Game, other: Game) -> bool:
    if one.start_fen != other.start_fen:
        return False
    if _native.moves_in_common(one.moves, other.moves) < MOST_MOVES:
        return False
    shared, contained = _native.overlap(one.start_fen, one.moves, other.moves)
    is_short = min(one.plies, other.plies) < MEDIUM_GAME
    moves_agree = contained if is_short else shared >= (NO_COINCIDENCE if contained else NEARLY_ALL)
    if not moves_agree or are_told_apart(one, other):
        return False
    return (one.final_key == other.final_key and not is_short) or same_occasion(one, other)


def are_told_apart(one: Game, other: Game) -> bool:
    """Whether the players, results, dates, times or links are those of two games."""
    if UNKNOWN_RESULT not in (one.result, other.result) and one.result != other.result:
        return True
    if one.year and other.year and one.year != other.year:
        return True
    if not (may_be_one(one.white, other.white) and may_be_one(one.black, other.black)):
        return True
    ours, theirs = one.tags, other.tags
    if not _TIMES.isdisjoint(ours) and any(_differ(ours, theirs, name) for name in _TIMES):
        return True
    if (links := _links(ours)) and links.isdisjoint(_links(theirs) or links):
        return True
    return _days_between(ours, theirs) > 1


def stored_keys(game: Game) -> tuple[Hashable, ...]:
    return (game.final_key, game.tags_json), game.opening_key, game.middle_key, game.final_key


class GamesByKey:
    """Games by id, arranged so that a game is compared only with those that share a key with it."""

    def __init__(
        self,
        same: Callable[[Game, Game], bool] = same_game,
        keys: Callable[[Game], tuple[Hashable, ...]] = stored_keys,
        crowd: float = CROWD,
    ) -> None:
        self.games: dict[int, Game] = {}
        self._same = same
        self._keys = keys
        self._crowd = crowd
        self._by_key: defaultdict[Hashable, set[int]] = defaultdict(set)

    def put(self, game_id: int, game: Game) -> None:
        self.games[game_id] = game
        for key in self._keys(game):
            self._by_key[key].add(game_id)

    def copies_of(self, game: Game) -> list[int]:
        """A game's first key counts however many share it, so an exact copy is always found."""
        first, *others = self._keys(game)
        ids = set(self._by_key.get(first, ()))
        for game_id in ids:
            if self.games[game_id] == game:
                return [game_id]
        for group in map(self._by_key.get, others):
            if group and len(group) <= self._crowd:
                ids.update(group)
        return [game_id for game_id in sorted(ids) if self._same(self.games[game_id], game)]


def same_occasion(one: Game, other: Game) -> bool:
    """Whether the round and the very day agree, as far as both games give them."""
    ours, theirs = one.tags, other.tags
    # A site may date one game differently in two downloads, by the user's time zone.
    same_moment = "EndTime" in ours and ours["EndTime"] == theirs.get("EndTime")
    return not _differ(ours, theirs, "Round") and (same_moment or not _days_between(ours, theirs))


def _differ(ours: dict[str, str], theirs: dict[str, str], name: str) -> bool:
    """Round "3" agrees with "3.1", and with "?"."""
    if name not in ours or ours[name] == theirs.get(name, ours[name]):
        return False
    first, second = (re.findall(r"[^\W_]+", tags[name]) for tags in (ours, theirs))
    return any(a.lstrip("0") != b.lstrip("0") for a, b in zip(first, second, strict=False))


def _links(tags: dict[str, str]) -> set[str]:
    """Lichess gives each player an address with four more letters."""
    ids = {tags["GameId"]} - {"?", ""} if "GameId" in tags else set()
    for name in _LINK_TAGS:
        if "/" in tags.get(name, "") and (link := _LINK.match(tags[name])):
            ids.add((link[1] or link[2])[: 8 if "lichess" in link[0] else None])
    return ids


def _days_between(ours: dict[str, str], theirs: dict[str, str]) -> int:
    """The fewest that the two dates allow: "1999.??.??" may be any day of 1999."""
    one, other = ours.get("Date", ""), theirs.get("Date", "")
    if one == other:
        return 0
    gaps = (max(a.start - b[-1], b.start - a[-1], 0) for a in _days(one) for b in _days(other))
    return min(gaps, default=0)


@lru_cache(maxsize=1 << 14)
def _days(text: str) -> tuple[range, ...]:
    """For each way of reading a date, the days that it may mean."""
    readings: list[tuple[str | None, ...]] = []
    if match := _DATE_WITH_YEAR_LAST.search(text):
        readings = [match.group(3, 2, 1), match.group(3, 1, 2)]
    elif match := _DATE.search(text):
        readings = [match.groups()]
    spans = []
    for reading in readings:
        year, month, day = (int(part) if part and part.isdigit() else 0 for part in reading)
        with suppress(ValueError):
            first = date(year, month or 1, (month and day) or 1).toordinal()
            length = 1 if month and day else monthrange(year, month)[1] if month else 366
            spans.append(range(first, first + length))
    return tuple(spans)
