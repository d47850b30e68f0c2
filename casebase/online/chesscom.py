"""Asks Chess.com for a player's games, which it keeps by the month."""

import os
import re
from calendar import timegm
from collections.abc import Generator
from typing import Any

import orjson

from tabiya.casebase.online.client import CONTACT, Client, RefusedError, Site
from tabiya.casebase.online.history import Selection, SiteGame
from tabiya.common.errors import FetchError, quoted
from tabiya.common.progress import Progress

ADDRESS = "https://api.chess.com/pub"

_MONTH = re.compile(r"/([12][0-9]{3})/(0[1-9]|1[0-2])/?$")
#: The site does not say in which time zone its months begin.
_LEEWAY = 14 * 3600
#: Some forty thousand games.
_MAX_MONTH_BYTES = 200_000_000
_GONE = (404, 410)

_NOT_GAMES = "Chess.com sent something other than games: try later"


def site() -> Site:
    address = os.environ.get("TABIYA_CHESSCOM_URL") or ADDRESS
    return Site("Chess.com", address.rstrip("/"), {"Accept": "application/json"})


class Archive:
    """One player's games. Raises `FetchError`."""

    def __init__(self, client: Client, name: str, progress: Progress) -> None:
        self._client, self._progress = client, progress
        self._path = f"/player/{name.lower()}/games"
        try:
            addresses = self._list_at("archives", "archives")
        except RefusedError as error:
            if error.status in _GONE:
                raise FetchError(f"Chess.com has no player called {quoted(name)}") from None
            raise
        # Only the month is taken from each address, so no answer can lead to another site.
        months = (_MONTH.search(str(address)) for address in addresses)
        self._months = sorted({(int(m[1]), int(m[2])) for m in months if m}, reverse=True)
        self._last_read: tuple[str, list[Any]] = "", []

    def games(self, wanted: Selection) -> Generator[SiteGame]:
        """Those of standard chess, newest first, by the time at which they ended."""
        since, until = wanted.since or 0, wanted.until or float("inf")
        for year, month in self._months:
            start = timegm((year, month, 1, 0, 0, 0))
            end = timegm((year + month // 12, month % 12 + 1, 1, 0, 0, 0))
            if start - _LEEWAY > until or end + _LEEWAY < since:
                continue
            for entry in reversed(self._month(f"{year}/{month:02}")):
                game = _game_in(entry, wanted.speeds)
                if game and since <= game.time <= until:
                    yield game

    def _month(self, month: str) -> list[Any]:
        if self._last_read[0] != month:
            try:
                self._last_read = month, self._list_at(month, "games")
            except RefusedError as error:
                if error.status not in _GONE:
                    raise
                self._progress.note(f"Chess.com no longer has the games of {month}.")
                self._last_read = month, []
        return self._last_read[1]

    def _list_at(self, path: str, key: str) -> list[Any]:
        body = bytearray()
        try:
            with self._client.request(f"{self._path}/{path}") as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > _MAX_MONTH_BYTES:
                        raise FetchError(f"Chess.com sent over {_MAX_MONTH_BYTES // 10**6} MB")
            found = orjson.loads(body)[key]
        except RefusedError as error:
            if error.status != 403:
                raise
            raise FetchError(
                "Chess.com turned the request away. It wants to know whom to contact: "
                f"set {CONTACT} to your e-mail address or your user name there"
            ) from None
        except (orjson.JSONDecodeError, KeyError, TypeError):
            raise FetchError(_NOT_GAMES) from None
        if not isinstance(found, list):
            raise FetchError(_NOT_GAMES)
        return found


def _game_in(entry: Any, speeds: frozenset[str]) -> SiteGame | None:
    match entry:
        case {"pgn": str(pgn), "end_time": int(time)} if entry.get("rules", "chess") == "chess":
            speed = str(entry.get("time_class")).replace("daily", "correspondence")
            if pgn.strip() and (not speeds or speed in speeds):
                return SiteGame(str(entry.get("url") or time), time, pgn.encode())
    return None
