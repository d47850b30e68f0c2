"""Streams an online source into a temporary file, so that no connection waits on its reader."""

import os
import re
import tempfile
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO
from urllib.parse import urlsplit

from tabiya.casebase.online import chesscom, lichess
from tabiya.casebase.online.client import Client, RefusedError, Site
from tabiya.casebase.online.history import EVERYTHING, History, Selection
from tabiya.casebase.online.sources import (
    CHESSCOM,
    DEFAULT_GAMES,
    MOST_GAMES,
    LichessGame,
    OnlineSource,
    SiteAccount,
    WebFile,
)
from tabiya.common.english import counted
from tabiya.common.errors import FetchError
from tabiya.common.progress import Progress

#: Some two million games as plain text, or ten million packed.
MAX_BYTES = 2_000_000_000

_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|head|\?xml|!--)", re.I)
_PLAIN_PGN = re.compile(rb'(?:\xef\xbb\xbf)?[^\0-\x08]*?\[\w+ "')
_GAME_START = re.compile(rb'\n\r?\n(?=\[\w+ ")')
_GLANCE, _LONGEST_GAME = 4096, 4_000_000


@dataclass
class Download:
    name: str
    file: BinaryIO
    size: int = 0
    #: Not known of a file.
    games: int | None = None
    #: Why it ended early. The file then holds the games that had arrived whole.
    stop: FetchError | KeyboardInterrupt | None = None

    @property
    def shortfall(self) -> str:
        """Why it ended early, and what is left."""
        if not self.size:
            return str(self.stop)
        arrived = "part of it" if self.games is None else counted(self.games, "game")
        return f"{self.stop}; {self.name} gave only {arrived}"


@dataclass(frozen=True)
class Downloader:
    progress: Progress
    #: Whether to sit out the pause that a site asks for.
    patient: bool = True
    max_bytes: int = MAX_BYTES

    @contextmanager
    def download(
        self, source: OnlineSource, history: History | None = None, within: Selection = EVERYTHING
    ) -> Iterator[Download]:
        """With an account's `history`, only the games that it lacks, which are added to it."""
        with tempfile.TemporaryFile() as file:
            download = Download(str(source), file)
            try:
                with closing(Client(_site_of(source), self.progress, self.patient)) as client:
                    if isinstance(source, WebFile):
                        self._fetch_file(client, source, download)
                    elif isinstance(source, SiteAccount):
                        games = self._games_of(client, source, history, within)
                        self._store(games, download, _expected(source, history))
                    else:
                        total = 1 if isinstance(source, LichessGame) else None
                        self._store(lichess.linked_games(client, source), download, total)
            except (FetchError, KeyboardInterrupt) as error:
                download.stop = error
                if isinstance(source, WebFile):
                    _drop_last_game(download)
            file.seek(0)
            yield download

    def _games_of(
        self, client: Client, account: SiteAccount, history: History | None, within: Selection
    ) -> Generator[bytes]:
        if account.site == CHESSCOM:
            archive = chesscom.Archive(client, account.name, self.progress)
            yield from (history or History()).missing(archive.games, within, account.latest)
            return
        # Lichess orders games by their start. One that ends after later ones is asked for by id.
        listing = partial(lichess.games_of, client, account.name, running_too=history is not None)
        history = history or History()
        were_running = history.running[: lichess.MOST_IDS]
        yield from history.missing(listing, within, account.latest)
        if were_running:
            over = set(were_running)  # An aborted game is not sent at all.
            with closing(lichess.games_by_id(client, were_running)) as games:
                for game in games:
                    if game.is_running:
                        over.discard(game.id)
                    else:
                        yield game.pgn
            history.running = [each for each in history.running if each not in over]

    def _store(self, games: Generator[bytes], download: Download, total: int | None) -> None:
        download.games = 0
        with self.progress.task(f"Fetching {download.name}", total) as advance, closing(games):
            for pgn in games:
                self._write(download, pgn.strip() + b"\n\n")
                download.games += 1
                advance(1)

    def _fetch_file(self, client: Client, source: WebFile, download: Download) -> None:
        path = source.address.removeprefix(lichess.ADDRESS if client.site.address else "")
        try:
            with client.request(path) as response:
                length = response.headers.get("Content-Length", "")
                total = int(length) if length.isdecimal() else None
                self._require_room(download, total or 0)
                with self.progress.task(f"Fetching {download.name}", total) as advance:
                    done = 0
                    for chunk in response.iter_bytes():
                        if not download.size and _PAGE.match(chunk):
                            raise FetchError(
                                f"{source} is a web page: give the address of the PGN file itself"
                            )
                        self._write(download, chunk)
                        advance(response.num_bytes_downloaded - done)
                        done = response.num_bytes_downloaded
        except RefusedError as error:
            if error.status in (404, 410):
                raise FetchError(f"there is no file at {source}") from None
            raise

    def _write(self, download: Download, data: bytes) -> None:
        self._require_room(download, download.size + len(data))
        download.file.write(data)
        download.size += len(data)

    def _require_room(self, download: Download, size: int) -> None:
        if size > self.max_bytes:
            raise FetchError(
                f"{download.name} is over {self.max_bytes // 10**6:,} MB long, which is more than "
                "is fetched at once: download it yourself, and import the file"
            )


def _site_of(source: OnlineSource) -> Site:
    if isinstance(source, WebFile) and not source.address.startswith(f"{lichess.ADDRESS}/"):
        try:
            return Site(urlsplit(source.address).hostname or str(source))
        except ValueError:
            raise FetchError(f"{source} is not a valid web address") from None
    is_chesscom = isinstance(source, SiteAccount) and source.site == CHESSCOM
    return chesscom.site() if is_chesscom else lichess.site()


def _expected(account: SiteAccount, history: History | None) -> int | None:
    if account.latest == MOST_GAMES or (history and history.periods):
        return None
    return account.latest or DEFAULT_GAMES


def _drop_last_game(download: Download) -> None:
    """Of plain text that was cut, since it could pass for a shorter game. A packed file shows its
    own cut."""
    file = download.file
    file.seek(0)
    if _PLAIN_PGN.match(file.read(_GLANCE)):
        start = file.seek(max(file.seek(0, os.SEEK_END) - _LONGEST_GAME, 0))
        ends = [found.end() for found in _GAME_START.finditer(file.read())]
        download.size = file.truncate(start + ends[-1] if ends else start)
