"""Recognises copies of a game: transposed, cut short, with a slip, or with the names respelled.

Masters repeat each other's short draws move for move, and beginners repeat the same quick mates,
so the shorter a game is, the more its tags must agree.
"""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import lru_cache

from tabiya.casebase import _native
from tabiya.casebase.game import UNKNOWN_PLAYER, UNKNOWN_RESULT, Game

#: From this many plies, the same moves by the same players are one game, whatever the date says.
MEDIUM_GAME = 40

#: From this many, one player in common is enough.
LONG_GAME = 60

#: Copies with a slip in the moves still share this much of their positions.
NEARLY_ALL = 0.8

#: However they are ordered, copies share this much of their moves: a quick first test.
MOST_MOVES = 0.8

#: Different games may end in the same bare position, but do not share this much on the way.
NO_COINCIDENCE = 0.3

#: A position that more games than this have reached is theory, or a well-known mate, and no sign
#: of a copy. Leaving those games uncompared keeps an import's time linear.
CROWD = 32

#: How alike two spellings of a name must be, from 0 to 1.
ALIKE_SPELLING = 0.75

#: Tags that tell two games of the same players apart.
_OCCASION_TAGS = ("Date", "Round", "UTCTime", "StartTime", "EndTime", "Link", "GameId")

_NUMBER = re.compile(r"\d+")

#: Letters that transliterations of one name disagree on.
_SOUNDS = (("tsch", "ch"), ("sch", "sh"), ("ue", "u"), ("oe", "o"), ("ae", "a"), ("ff", "v"))
_LETTERS = str.maketrans("wjyc", "viik")


def same_game(one: Game, other: Game) -> bool:
    if one.start_fen != other.start_fen:
        return False
    if _native.moves_in_common(one.moves, other.moves) < MOST_MOVES:
        return False
    plies = min(one.plies, other.plies)
    shared, contained = _native.overlap(one.start_fen, one.moves, other.moves)
    if plies < MEDIUM_GAME:
        return contained and players_in_common(one, other) == 2 and same_occasion(one, other)
    if contained and shared >= NO_COINCIDENCE:
        enough = any if plies >= LONG_GAME else all
        return enough(map(_alike, (one.white, one.black), (other.white, other.black)))
    return shared >= NEARLY_ALL and players_in_common(one, other) == 2 and same_occasion(one, other)


def players_in_common(one: Game, other: Game) -> int:
    return _alike(one.white, other.white) + _alike(one.black, other.black)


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
    if UNKNOWN_RESULT not in (one.result, other.result) and one.result != other.result:
        return False
    ours, theirs = one.tags, other.tags
    # A site may date one game differently in two downloads, by the user's time zone.
    if "EndTime" in ours and ours["EndTime"] == theirs.get("EndTime"):
        ours.pop("Date", None)
    for name in _OCCASION_TAGS:
        if name not in ours or ours[name] == theirs.get(name, ours[name]):
            continue
        first, second = (re.findall(r"[^\W_]+", tags[name]) for tags in (ours, theirs))
        # "1999.??.??" agrees with any day of 1999, and round "3" with "3.1".
        if any(a.lstrip("0") != b.lstrip("0") for a, b in zip(first, second, strict=False)):
            return False
    return True


@lru_cache(maxsize=1 << 16)
def _alike(one: str, other: str) -> bool:
    if one == other or UNKNOWN_PLAYER in (one, other):
        return True
    ours, theirs = _surnames(one), _surnames(other)
    numbers = _NUMBER.findall(one), _NUMBER.findall(other)
    if all(numbers) and numbers[0] != numbers[1]:  # "Pupil 1" is not "Pupil 2".
        return False
    return bool(ours & theirs) or any(_spelled_alike(a, b) for a in ours for b in theirs)


def _spelled_alike(one: str, other: str) -> bool:
    """Not for account names, in which every character counts."""
    at_most = 2 * sum(map(other.__contains__, one)) / len(one + other)
    return (
        at_most >= ALIKE_SPELLING
        and (one + other).isalpha()
        and difflib.SequenceMatcher(None, one, other).ratio() >= ALIKE_SPELLING
    )


@lru_cache(maxsize=1 << 16)
def _surnames(name: str) -> frozenset[str]:
    """The words before a comma. Without one, any word may be the surname."""
    plain = unicodedata.normalize("NFKD", re.sub(r"\(.*", "", name.partition(",")[0]).casefold())
    if not plain.isascii():
        plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    for spelling, sound in _SOUNDS:
        plain = plain.replace(spelling, sound)
    words = re.findall(r"\w{2,}", plain.translate(_LETTERS))
    return frozenset(word for word in words if word not in ("van", "von", "de", "der", "den"))
