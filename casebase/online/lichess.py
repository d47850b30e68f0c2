"""Asks Lichess for a player's games, one game, or a study."""

import os
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from hashlib import sha256

from tabiya.casebase.online.client import Client, RefusedError, Site
from tabiya.casebase.online.history import Selection, SiteGame
from tabiya.casebase.online.sources import LichessGame, LichessStudy
from tabiya.common.errors import FetchError, quoted

ADDRESS, TOKEN = "https://lichess.org", "TABIYA_LICHESS_TOKEN"

#: Naming them all leaves out the variants.
_SPEEDS = ("ultraBullet", "bullet", "blitz", "rapid", "classical", "correspondence")
#: Lichess refuses an earlier time, in milliseconds.
_EARLIEST = 1356998400070
MOST_IDS = 300
_MAX_GAME_BYTES = 4_000_000

#: The clocks show time trouble. The site's evaluations would only clutter the comments.
_CONTENT = {"clocks": "true", "opening": "true", "evals": "false"}

_BETWEEN_GAMES = re.compile(rb"(?:\r?\n){2,}(?=\[\w+ \")")
_LAST_WORD = re.compile(rb"\s(?:1-0|0-1|1/2-1/2|\*)\s*\Z")
_TAG = re.compile(rb'^\[(\w+) "(.*)"\]', re.M)


def site() -> Site:
    headers = {"Accept": "application/x-chess-pgn"}
    if token := _token():
        if not re.fullmatch(r"[!-~]+", token):
            raise FetchError(f"{TOKEN} holds a space or a character that no token has")
        headers["Authorization"] = f"Bearer {token}"
    return Site("Lichess", (os.environ.get("TABIYA_LICHESS_URL") or ADDRESS).rstrip("/"), headers)


def games_of(
    client: Client, name: str, wanted: Selection, *, running_too: bool
) -> Generator[SiteGame]:
    """Newest first, by the time at which they began."""
    speeds = [s for s in _SPEEDS if s.lower().removeprefix("ultra") in wanted.speeds] or _SPEEDS
    fields = {
        "max": wanted.most,
        "since": wanted.since and max(1000 * wanted.since, _EARLIEST),
        "until": wanted.until and max(1000 * wanted.until + 999, _EARLIEST),
        "perfType": ",".join(speeds),
        "ongoing": running_too,
    }
    query = {key: value for key, value in fields.items() if value} | _CONTENT
    try:
        with _token_checked(), client.request(f"/api/games/user/{name}", params=query) as response:
            yield from _games_in(response.iter_bytes())
    except RefusedError as error:
        if error.status in (401, 403):
            raise FetchError(f"Lichess keeps the games of {quoted(name)} back: {_hint()}") from None
        if error.status != 404:
            raise
        # Lichess also gives its "not found" page to a program that it does not want.
        doubt = f". If the name is right, Lichess turned the request away: {_hint()}"
        raise FetchError(
            f"Lichess found no player called {quoted(name)}{doubt * error.is_page}"
        ) from None


def games_by_id(client: Client, ids: Sequence[str]) -> Generator[SiteGame]:
    body = {"content": ",".join(ids), "headers": {"Content-Type": "text/plain"}}
    with (
        _token_checked(),
        client.request("/api/games/export/_ids", "POST", params=_CONTENT, **body) as response,
    ):
        yield from _games_in(response.iter_bytes())


def linked_games(client: Client, link: LichessGame | LichessStudy) -> Generator[bytes]:
    """One game, or a game for each chapter."""
    if isinstance(link, LichessGame):
        kind, path, query = "game", f"/game/export/{link.id}", _CONTENT
    else:
        kind = "study or chapter" if link.chapter else "study"
        path, query = f"/api/study/{'/'.join(filter(None, (link.id, link.chapter)))}.pgn", {}
    try:
        with _token_checked(), client.request(path, params=query) as response:
            # A chapter may have no moves, and so no result at its end.
            yield from _texts_in(response.iter_bytes(), end_in_results=kind == "game")
    except RefusedError as error:
        if error.status == 404:
            raise FetchError(f"Lichess has no {kind} at {link}") from None
        if error.status in (401, 403) and isinstance(link, LichessStudy):
            raise FetchError(
                f"the study {link} is private, or its owner allows no export. To read a private "
                f"one, set {TOKEN} to a member's token with the scope study:read"
            ) from None
        raise


def _token() -> str:
    return os.environ.get(TOKEN, "").strip()


def _hint() -> str:
    return f"check the token in {TOKEN}" if _token() else f"a token in {TOKEN} may help"


@contextmanager
def _token_checked() -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        if error.status == 401 and _token():
            raise FetchError(
                f"Lichess did not accept the token in {TOKEN}: it is wrong, has expired, "
                "or may not read what is private"
            ) from None
        raise


def _games_in(chunks: Iterable[bytes]) -> Iterator[SiteGame]:
    for pgn in _texts_in(chunks, end_in_results=True):
        tags = {name.decode(): value.decode(errors="replace") for name, value in _TAG.findall(pgn)}
        link = re.search(r"/([A-Za-z0-9]{8})$", tags.get("Site", ""))
        time = 0
        with suppress(ValueError):
            began = f"{tags.get('UTCDate')} {tags.get('UTCTime')}"
            time = int(
                datetime.strptime(began, "%Y.%m.%d %H:%M:%S").replace(tzinfo=UTC).timestamp()
            )
        is_running = bool(link) and tags.get("Termination") == "Unterminated"
        yield SiteGame(link[1] if link else sha256(pgn).hexdigest()[:16], time, pgn, is_running)


def _texts_in(chunks: Iterable[bytes], end_in_results: bool) -> Iterator[bytes]:
    """Each game, once it is known to be whole."""
    pending = b""
    try:
        for chunk in chunks:
            *whole, pending = _BETWEEN_GAMES.split(pending + chunk)
            if (whole[0] if whole else pending).lstrip()[:1] in (b"<", b"{"):
                raise FetchError("Lichess sent something other than games: try later")
            yield from filter(bytes.strip, whole)
            if len(pending) > _MAX_GAME_BYTES:
                raise FetchError(f"Lichess sent a game of over {_MAX_GAME_BYTES // 10**6} MB")
    except FetchError:
        if pending.endswith(b"\n") and _LAST_WORD.search(pending[-40:]):
            yield pending
        raise
    if pending.strip():
        if end_in_results and not _LAST_WORD.search(pending[-40:]):
            raise FetchError("the connection to Lichess was cut before the end")
        yield pending
