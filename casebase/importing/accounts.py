"""Remembers what each account has given, so that the next import fetches only what is missing.

The stored games cannot tell that: a pupil's newest game may have come with an opponent's, and a
cut download leaves a gap behind the newest. The record lies beside the index, and is as easily
done without: if it is lost, or games have gone from the case base, they are fetched again.
"""

from calendar import timegm
from contextlib import suppress
from hashlib import sha256

import orjson
import sqlalchemy as sa

from tabiya.casebase.collection import DEFAULT
from tabiya.casebase.importing.filters import Filter
from tabiya.casebase.online.history import History, Selection
from tabiya.casebase.online.sources import SiteAccount
from tabiya.casebase.store import records
from tabiya.casebase.store.database import Database
from tabiya.casebase.store.schema import games, members
from tabiya.common.files import replacing

_SITES_YEARS = range(2000, 3000)


class AccountRecord:
    """One for each account, collection and filter, since each takes other games."""

    def __init__(
        self, database: Database, account: SiteAccount, collection: str | None, wanted: Filter
    ) -> None:
        self._database = database
        self._name, self._collection = account.name.lower(), collection or DEFAULT
        limits = wanted.min_rating, wanted.years, sorted(wanted.players), sorted(wanted.speeds)
        key = sha256(repr((self._collection.casefold(), limits)).encode()).hexdigest()[:16]
        folder = database.location.index_folder / "accounts"
        self._file = folder / f"{account.site}-{self._name}-{key}.json"
        self.selection = _selection(wanted)
        self.history = self._read()

    def save(self) -> None:
        """Once the games are stored."""
        with self._database.reading() as connection:
            next_id = records.next_id(connection)
        record = {"next_id": next_id, "stored": self._stored(next_id), "history": self.history}
        with suppress(OSError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._file) as stream:
                stream.write(orjson.dumps(record))

    def _read(self) -> History:
        with suppress(OSError, ValueError, TypeError, KeyError):
            record = orjson.loads(self._file.read_bytes())
            if self._stored(int(record["next_id"])) >= record["stored"]:
                return History(**record["history"])
        return History()

    def _stored(self, next_id: int) -> int:
        """How many of the account's games the collection has, with ids below this one."""
        is_theirs = (sa.func.lower(side) == self._name for side in (games.c.white, games.c.black))
        with self._database.reading() as connection:
            name = records.spelled_as_stored(self._collection, records.collection_names(connection))
            query = (
                sa.select(sa.func.count())
                .join_from(members, games, members.c.game_id == games.c.id)
                .where(members.c.collection == name, games.c.id < next_id, sa.or_(*is_theirs))
            )
            return connection.scalar(query) or 0


def _selection(wanted: Filter) -> Selection:
    """The part of a filter that the sites can apply, so that the latest games are wanted ones."""
    since = until = None
    if wanted.years and wanted.years.start in _SITES_YEARS:
        since = timegm((wanted.years.start, 1, 1, 0, 0, 0))
    if wanted.years and wanted.years.stop < _SITES_YEARS.stop:
        until = timegm((max(wanted.years.stop, _SITES_YEARS.start), 1, 1, 0, 0, 0)) - 1
    return Selection(since, until, speeds=wanted.speeds)
