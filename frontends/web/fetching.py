"""Online games for the page. The last few lists are kept, so that choosing another game from the
menu asks the site nothing, and its number still means the same game."""

import threading
from typing import NamedTuple

from tabiya.casebase.online.sources import OnlineSource, SiteAccount
from tabiya.common.errors import InputError
from tabiya.common.progress import Progress
from tabiya.frontends.web.limits import MAX_FETCHED_GAMES, MAX_TEXT

_KEPT = 4


class Fetched(NamedTuple):
    pgn: bytes
    notices: tuple[str, ...]


_kept: dict[OnlineSource, Fetched] = {}
_lock = threading.Lock()


def fetch_games(source: OnlineSource, may_be_old: bool) -> Fetched:
    """Raises `InputError`."""
    from tabiya.casebase.online.download import Downloader

    if may_be_old and (fetched := _kept.get(source)):
        return fetched
    if isinstance(source, SiteAccount) and (source.latest or 0) > MAX_FETCHED_GAMES:
        raise InputError(
            f"the page opens at most {MAX_FETCHED_GAMES} of a player's games: "
            "`tabiya cases import` takes more"
        )
    with Downloader(Progress(), patient=False, max_bytes=MAX_TEXT).download(source) as download:
        if not download.size:
            raise download.stop or InputError(f"{source} has no games")
        notices = (f"Warning: {download.shortfall}.",) if download.stop else ()
        fetched = Fetched(download.file.read(), notices)
    with _lock:
        _kept.pop(source, None)
        _kept[source] = fetched
        if len(_kept) > _KEPT:
            del _kept[next(iter(_kept))]
    return fetched
