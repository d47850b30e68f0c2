"""Fetches what an import needs of an online source."""

from collections.abc import Iterator
from contextlib import contextmanager

from tabiya.casebase.importing.accounts import AccountRecord
from tabiya.casebase.importing.filters import NO_FILTER, Filter
from tabiya.casebase.online.download import Download, Downloader
from tabiya.casebase.online.sources import DEFAULT_GAMES, OnlineSource, SiteAccount
from tabiya.casebase.store.database import Database
from tabiya.common.progress import Progress


@contextmanager
def fetched(
    source: OnlineSource,
    database: Database,
    collection: str | None,
    wanted: Filter,
    progress: Progress,
) -> Iterator[Download]:
    """What the case base lacks of it. The caller stores the games before it leaves the block."""
    if not isinstance(source, SiteAccount):
        with Downloader(progress).download(source) as download:
            yield download
        if not (download.size or download.stop):
            progress.note(f"{source} has no games.")
        return
    record = AccountRecord(database, source, collection, wanted)
    is_first = not record.history.periods
    with Downloader(progress).download(source, record.history, record.selection) as download:
        yield download
    if record.history.times:
        record.save()
    if download.stop:
        return
    if not download.games:
        kind = "new games" if not is_first else "games" if wanted == NO_FILTER else "such games"
        progress.note(f"{source} has no {kind}.")
    elif is_first and source.latest is None and len(record.history.times) == DEFAULT_GAMES:
        progress.note(
            f"Took the latest {DEFAULT_GAMES} games: {source}:1000 or {source}:all takes more."
        )
