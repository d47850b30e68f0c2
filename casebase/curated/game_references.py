"""How an entry names a game, so that it is found again in anyone's case base.

Game ids differ from one case base to the next, so a game goes by its players and position keys.
"""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from tabiya.casebase.game import Game
from tabiya.casebase.store.schema import games
from tabiya.common.errors import InputError

_LINE = re.compile(
    r"([^|]*)\|([^|]*)\| ?(\d{1,4}|\?) ?\|([^|]*)\| ?(\d{1,5}|\?) ?\| ?(\d{1,5}|\?) ?\| ?"
    r"([0-9a-f]{32})"
)
_KEYS_PER_QUERY = 2000
_LONGEST_NAME = 200


class Source(NamedTuple):
    """Its fields are those of `Game` with the same names."""

    white: str
    black: str
    year: int | None
    result: str
    white_elo: int | None
    black_elo: int | None
    middle_key: int
    final_key: int

    @classmethod
    def of(cls, game: Game) -> "Source":
        return cls._make(getattr(game, field) for field in cls._fields)

    @classmethod
    def read(cls, line: str) -> "Source":
        """The reverse of `str`. Raises `InputError`."""
        match = _LINE.fullmatch(line)
        if match is None:
            raise InputError("Tabiya writes this line to find the game: put it back, or delete it")
        year, white_elo, black_elo = (None if n == "?" else int(n) for n in match.group(3, 5, 6))
        white, black, result = (text.strip() for text in match.group(1, 2, 4))
        keys = bytes.fromhex(match[7])
        middle, final = (int.from_bytes(key, signed=True) for key in (keys[:8], keys[8:]))
        return cls(white, black, year, result, white_elo, black_elo, middle, final)

    def __str__(self) -> str:
        *facts, middle, final = self
        keys = middle.to_bytes(8, signed=True) + final.to_bytes(8, signed=True)
        words = (
            " ".join(str(fact or "?")[:_LONGEST_NAME].replace("|", "/").split()) for fact in facts
        )
        return " | ".join([*words, keys.hex()])


def find_games(connection: sa.Connection, sources: Collection[Source]) -> dict[Source, int]:
    """The id of each of these games that is in the case base, perhaps as a better copy."""
    columns = [games.c[field] for field in Source._fields]
    by_key = defaultdict(list)
    wanted = list(sources)
    for start in range(0, len(wanted), _KEYS_PER_QUERY):
        some = wanted[start : start + _KEYS_PER_QUERY]
        query = sa.select(games.c.id, *columns).where(
            games.c.middle_key.in_({source.middle_key for source in some})
            | games.c.final_key.in_({source.final_key for source in some})
        )
        for game_id, *row in connection.execute(query.order_by(games.c.id)):
            stored = Source._make(row)
            for key in {stored.middle_key, stored.final_key}:
                by_key[key].append((game_id, stored))
    found = {}
    for source in wanted:
        candidates = by_key[source.final_key] + by_key[source.middle_key]
        scored = [(_agreement(source, stored), -game_id) for game_id, stored in candidates]
        if scored and (best := max(scored))[0] >= _ENOUGH:
            found[source] = -best[1]
    return found


#: The same end and one player, or the same move 15, players, year and result.
_ENOUGH = 6


def _agreement(one: Source, other: Source) -> int:
    players = sum(_surname(a) == _surname(b) for a, b in zip(one[:2], other[:2], strict=True))
    return (
        4 * (one.final_key == other.final_key) * bool(players)
        + 2 * players
        + (one.year == other.year)
        + (one.result == other.result or "*" in (one.result, other.result))
    )


def _surname(name: str) -> str:
    return re.sub(r"\W", "", name.partition(",")[0].casefold())
