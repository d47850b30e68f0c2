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

#: Different games may end in the same bare position, but do not share this much on the way.
NO_COINCIDENCE = 0.3

#: How alike two spellings of a name must be, from 0 to 1.
ALIKE_SPELLING = 0.75

#: Tags that tell two games of the same players apart.
_OCCASION_TAGS = ("Date", "Round", "UTCTime", "StartTime", "EndTime", "Link", "GameId")

#: Letters that transliterations of one name disagree on.
_SOUNDS = (("tsch", "ch"), ("sch", "sh"), ("ue", "u"), ("oe", "o"), ("ae", "a"), ("ff", "v"))
_LETTERS = str.maketrans("wjyc", "viik")


def same_game(one: Game, other: Game) -> bool:
    if one.start_fen != other.start_fen:
        return False
    players = players_in_common(one, other)
    plies = min(one.plies, other.plies)
    if players < (1 if plies >= LONG_GAME else 2):
        return False
    shared, contained = _native.overlap(one.start_fen, one.moves, other.moves)
    if plies < MEDIUM_GAME:
        return contained and same_occasion(one, other)
    if contained and shared >= NO_COINCIDENCE:
        return True
    return players == 2 and shared >= NEARLY_ALL and same_occasion(one, other)


def players_in_common(one: Game, other: Game) -> int:
    return _alike(one.white, other.white) + _alike(one.black, other.black)


def better_copy(kept: Game, new: Game) -> Game | None:
    """The one copy that holds all that either has to say; None if it takes both."""
    if new.plies <= kept.plies and new.notes in (None, kept.notes):
        return kept
    if new.plies >= kept.plies and kept.notes in (None, new.notes):
        spare_tags = {name: value for name, value in kept.tags.items() if name not in new.tags}
        spare_tags.pop("PlyCount", None)
        return new.with_tags(new.tags | spare_tags)
    return None


def stored_keys(game: Game) -> tuple[Hashable, ...]:
    return game.middle_key, game.final_key


class Shelf:
    """Games by id, arranged so that a game is compared only with those that share a key with it."""

    def __init__(
        self,
        same: Callable[[Game, Game], bool] = same_game,
        keys: Callable[[Game], tuple[Hashable, ...]] = stored_keys,
    ) -> None:
        self.games: dict[int, Game] = {}
        self._same = same
        self._keys = keys
        self._by_key: defaultdict[Hashable, list[int]] = defaultdict(list)

    def put(self, game_id: int, game: Game) -> None:
        self.games[game_id] = game
        for key in self._keys(game):
            self._by_key[key].append(game_id)

    def copies_of(self, game: Game) -> list[int]:
        ids = {game_id for key in self._keys(game) for game_id in self._by_key.get(key, ())}
        return [i for i in sorted(ids) if self._same(self.games[i], game)]


def same_occasion(one: Game, other: Game) -> bool:
    if UNKNOWN_RESULT not in (one.result, other.result) and one.result != other.result:
        return False
    for name in _OCCASION_TAGS:
        first, second = (re.findall(r"[^\W_]+", game.tags.get(name, "")) for game in (one, other))
        # "1999.??.??" agrees with any day of 1999, and round "3" with "3.1".
        if any(a.lstrip("0") != b.lstrip("0") for a, b in zip(first, second, strict=False)):
            return False
    return True


@lru_cache(maxsize=1 << 16)
def _alike(one: str, other: str) -> bool:
    if one == other or UNKNOWN_PLAYER in (one, other):
        return True
    # The surname comes before a comma, or else first or last.
    for a in _surnames(one):
        for b in _surnames(other):
            if a == b or (
                (a + b).isalpha() and difflib.SequenceMatcher(None, a, b).ratio() >= ALIKE_SPELLING
            ):
                return True
    return False


@lru_cache(maxsize=1 << 16)
def _surnames(name: str) -> frozenset[str]:
    plain = unicodedata.normalize("NFKD", re.sub(r"\(.*", "", name.partition(",")[0]).casefold())
    plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    for spelling, sound in _SOUNDS:
        plain = plain.replace(spelling, sound)
    words = re.findall(r"\w{2,}", plain.translate(_LETTERS))
    return frozenset(word for word in words if word not in ("van", "von", "de", "der", "den"))
