"""Brings games into the case base, a batch to a transaction.

An import that is interrupted has stored whole batches, and running it again finds those as
duplicates and goes on.
"""

import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from operator import attrgetter

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from tabiya.casebase.collection import DEFAULT, checked_name
from tabiya.casebase.game import KEYS, Game
from tabiya.casebase.importing.duplicates import CROWD, GamesByKey, are_told_apart
from tabiya.casebase.importing.filters import NO_FILTER, Filter
from tabiya.casebase.importing.merging import merged
from tabiya.casebase.pgn.read import Batch, CollectedGame, Skipped
from tabiya.casebase.store import copies, records
from tabiya.casebase.store.database import Database

#: SQLite keeps no queue of writers: those who wait try again every tenth of a second. So a long
#: import pauses for longer than that, this often.
_TURN_SECONDS, _PAUSE_SECONDS = 5, 0.12

_Keys = dict[str, NDArray[np.int64]]


@dataclass
class CuratedCounts:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    #: The ids of the entries that both sides had changed.
    conflicts: list[str] = field(default_factory=list)

    @property
    def seen(self) -> int:
        return self.added + self.updated + self.unchanged


@dataclass
class ImportReport:
    imported: int = 0
    duplicates: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    #: How many of the duplicates added moves, notes or tags to the stored game.
    improved: int = 0
    #: How many games the filter left out.
    filtered: int = 0
    curated: CuratedCounts = field(default_factory=CuratedCounts)

    @property
    def games_seen(self) -> int:
        return self.imported + self.duplicates + self.filtered


class Importer:
    """Without a `collection`, games go where their file says, or else to the default one."""

    def __init__(
        self, database: Database, collection: str | None = None, wanted: Filter = NO_FILTER
    ) -> None:
        self.report = ImportReport()
        self._database = database
        self._collection = None if collection is None else checked_name(collection)
        self._wanted = wanted
        self._turn_began = time.monotonic()
        with database.reading() as connection:
            self._first_id = records.next_id(connection)
            self._has_merged_before = copies.any_remembered(connection)

    def add(self, batch: Batch) -> None:
        games = [entry for entry in batch if not isinstance(entry, Skipped)]
        if len(games) < len(batch):
            self.report.skipped += [entry for entry in batch if isinstance(entry, Skipped)]
        if self._wanted != NO_FILTER:
            passed = list(filter(self._wanted.passes, games))
            self.report.filtered += len(games) - len(passed)
            games = passed
        if not games:
            return
        if time.monotonic() - self._turn_began > _TURN_SECONDS:
            time.sleep(_PAUSE_SECONDS)
            self._turn_began = time.monotonic()
        with self._database.writing() as connection:
            if self._has_merged_before:
                games = self._without_known_copies(connection, games)
            ids = _store(connection, games, self._first_id, self.report)
            _file(connection, games, ids, self._collection)

    def _without_known_copies(self, connection: sa.Connection, games: list[Game]) -> list[Game]:
        ids = copies.merged_into(connection, games)
        # An earlier release merged some games that its tags told apart. They can come back.
        stored = records.games_by_id(connection, set(filter(None, ids)))
        ids = [
            None if game_id and are_told_apart(stored[game_id], game) else game_id
            for game, game_id in zip(games, ids, strict=True)
        ]
        known = [game for game, game_id in zip(games, ids, strict=True) if game_id]
        _file(connection, known, list(filter(None, ids)), self._collection)
        self.report.duplicates += len(known)
        return [game for game, game_id in zip(games, ids, strict=True) if not game_id]


def _store(
    connection: sa.Connection, games: list[Game], first_id: int, report: ImportReport
) -> list[int]:
    """The id that each game now has: its own, or that of its copy."""
    keys, years = _keys_of(games), _years_of(games)
    stored = records.games_sharing_a_key(connection, keys, years, CROWD)
    by_key = GamesByKey()
    for game_id, game in stored.items():
        by_key.put(game_id, game)
    new: dict[int, Game] = {}
    improved: dict[int, Game] = {}
    merges: list[tuple[Game, int]] = []

    def absorbed(game: Game) -> int | None:
        for game_id in by_key.copies_of(game):
            kept = by_key.games[game_id]
            if game_id >= first_id and _exported_apart(kept, game):
                continue
            if whole := merged(kept, game):
                report.duplicates += 1
                merges.extend((copy, game_id) for copy in (kept, game) if copy != whole)
                if whole != kept:
                    report.improved += 1
                    by_key.put(game_id, whole)
                    (new if game_id in new else improved)[game_id] = whole
                return game_id
        return None

    ids = []
    free_id = records.next_id(connection)
    for game, suspect in zip(games, _suspects(keys, years, stored.values()), strict=True):
        if suspect and (known_id := absorbed(game)):
            ids.append(known_id)
            continue
        if suspect:
            by_key.put(free_id, game)
        new[free_id] = game
        ids.append(free_id)
        free_id += 1

    records.insert_games(connection, new)
    records.replace_games(connection, improved)
    records.restamp(
        connection, [i for i, game in improved.items() if game.moves != stored[i].moves]
    )
    copies.remember(connection, merges)
    report.imported += len(new)
    return ids


def _exported_apart(earlier: Game, game: Game) -> bool:
    """Of two games in one import: what a case base exported as two, with other moves, stays two."""
    in_step = game.moves.startswith(earlier.moves) or earlier.moves.startswith(game.moves)
    return isinstance(game, CollectedGame) and not in_step


def _keys_of(games: Collection[Game]) -> _Keys:
    return {name: np.fromiter(map(attrgetter(name), games), np.int64, len(games)) for name in KEYS}


def _years_of(games: Collection[Game]) -> NDArray[np.int64]:
    return np.array([game.year or 0 for game in games], np.int64)


def _suspects(keys: _Keys, years: NDArray[np.int64], stored: Collection[Game]) -> list[bool]:
    """Whether each game shares a key and a year with another. Most need no closer look."""
    shared, stored_keys, years = [], _keys_of(stored), np.concatenate([years, _years_of(stored)])
    for name, values in keys.items():
        together = records.with_years(np.concatenate([values, stored_keys[name]]), years)
        _, which, times = np.unique(together, return_inverse=True, return_counts=True)
        shared.append(times[which[: len(values)]] > 1)
    suspects: list[bool] = np.any(shared, axis=0).tolist()
    return suspects


def _file(
    connection: sa.Connection, games: list[Game], ids: list[int], collection: str | None
) -> None:
    """A duplicate joins the collection too."""
    members: defaultdict[str, list[int]] = defaultdict(list)
    if collection or CollectedGame not in set(map(type, games)):
        members[collection or DEFAULT] = ids
    else:
        for game, game_id in zip(games, ids, strict=True):
            for name in game.collections if isinstance(game, CollectedGame) else [DEFAULT]:
                members[name].append(game_id)
    known = records.collection_names(connection)
    for name, game_ids in members.items():
        known.append(records.spelled_as_stored(name, known))
        records.file_games(connection, game_ids, known[-1])
