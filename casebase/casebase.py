"""The case base as the rest of Tabiya uses it."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import chess
import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from tabiya.casebase.curated.lookup import CuratedLookup, disabled_games, lookup_of
from tabiya.casebase.game import Game
from tabiya.casebase.index.metric import Metric
from tabiya.casebase.index.search_index import Block, SearchIndex, nearest
from tabiya.casebase.scope import EVERY_GAME, Scope
from tabiya.casebase.search.explorer import Played, moves_played
from tabiya.casebase.store import records
from tabiya.casebase.store.database import Database
from tabiya.casebase.store.location import File, locate
from tabiya.common.encodings import Decoder
from tabiya.common.errors import CaseBaseError, InputError
from tabiya.common.progress import Progress
from tabiya.fuzzy_tables.structures import Structure, find_structure

if TYPE_CHECKING:
    from tabiya.casebase.curated.entries import Entry
    from tabiya.casebase.curated.ids import Subject
    from tabiya.casebase.curation import Curation
    from tabiya.casebase.importing.filters import Filter
    from tabiya.casebase.importing.importer import ImportReport
    from tabiya.casebase.search.cases import Query
    from tabiya.casebase.search.discovery import Discovery
    from tabiya.casebase.search.model_games import TypicalGame

_INDEX_AT_ODDS = "the index does not fit the games: `tabiya cases check` rebuilds it"


class Hit(NamedTuple):
    """A position in a stored game, and its distance by the `Metric`."""

    distance: int
    game_id: int
    ply: int
    game: Game


def structure_called(name: str, own: Sequence[Structure]) -> Structure:
    """Raises `InputError`."""
    try:
        return find_structure(name, own)
    except LookupError as error:
        raise InputError(str(error)) from None


class CaseBase:
    """Opens a case base, creating it first if there is none. Raises `CaseBaseError`.

    Modules that advice does not need are imported where they are used, to keep an answer quick.
    """

    def __init__(
        self,
        db: str | os.PathLike[str] | None = None,
        *,
        empty: bool = False,
        progress: Progress | None = None,
    ) -> None:
        self.location = locate(db)
        self.progress = progress or Progress()
        self.database = Database(self.location)
        self.index = SearchIndex(self.location.index_folder, self.progress)
        self.just_created = False
        self._bitmap: tuple[object, NDArray[np.uint8]] | None = None
        self._notices: tuple[object, list[str]] | None = None
        try:
            if not self.database.exists():
                from tabiya.casebase.importing.first_use import create

                self.just_created = create(self.location, empty=empty, progress=self.progress)
            self.database.require_current_format()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def path(self) -> Path | None:
        """None on a server."""
        return self.location.path if isinstance(self.location, File) else None

    def close(self) -> None:
        self.database.close()
        self.index.close()

    def count_games(self) -> int:
        with self.database.reading() as connection:
            return records.count_games(connection)

    def games(self, scope: Scope = EVERY_GAME) -> Iterator[Game]:
        from tabiya.casebase.search.conditions import within

        with self.database.reading() as connection:
            yield from (f.game for f in records.filed_games(connection, *within(connection, scope)))

    @cached_property
    def curation(self) -> "Curation":
        from tabiya.casebase.curation import Curation

        return Curation(self.database)

    def curated_lookup(self) -> CuratedLookup:
        return lookup_of(self.database)

    def own_structures(self) -> tuple[Structure, ...]:
        """Those that users added."""
        return self.curated_lookup().structures

    def find_cases(self, query: "Query") -> list["Entry"]:
        from tabiya.casebase.search.cases import find_cases

        own = self.own_structures()
        with self.database.reading() as connection:
            return find_cases(connection, query, own)

    def find_games(self, query: "Query", limit: int | None) -> list["Subject"]:
        """Raises `InputError` if the query names an unknown collection or player."""
        from tabiya.casebase.search.cases import find_games

        own = self.own_structures()
        with self.database.reading() as connection:
            return find_games(connection, query, own, limit)

    def typical_games(self, structure: Structure, count: int) -> list["TypicalGame"]:
        from tabiya.casebase.search.model_games import typical_games

        return typical_games(self.database, structure, self.own_structures(), count)

    def discover_structures(self, count: int, collection: str | None) -> "Discovery":
        from tabiya.casebase.search.discovery import discover

        return discover(self.database, self.own_structures(), count, collection, self.progress)

    def refresh_index(self) -> list[Block]:
        with self.database.reading() as connection:
            return list(self.index.blocks(connection).values())

    def import_files(
        self,
        files: Sequence[str | Path],
        collection: str | None = None,
        wanted: "Filter | None" = None,
        decoder: Decoder | None = None,
    ) -> "ImportReport":
        """Whatever stops it, the case base is sound, and the same call completes the import.

        Online sources may stand among the files. Raises `IncompleteImportError` if one fails.
        """
        from tabiya.casebase.importing.files import import_files
        from tabiya.casebase.importing.filters import NO_FILTER

        wanted = wanted or NO_FILTER
        return import_files(
            self.database, self.index, files, collection, wanted, self.progress, decoder
        )

    def import_text(self, pgn: str, collection: str | None = None) -> "ImportReport":
        """For a game or a few. The index catches up when it is next used."""
        from tabiya.casebase.importing.importer import Importer
        from tabiya.casebase.pgn.read import read_pgn_text

        importer = Importer(self.database, collection)
        importer.add(read_pgn_text(pgn, ""))
        return importer.report

    def export(self, scope: Scope = EVERY_GAME) -> Iterator[str]:
        """Each game as PGN, with its collections."""
        from tabiya.casebase.pgn.write import game_to_pgn
        from tabiya.casebase.search.conditions import within

        with self.database.reading() as connection:
            for filed in records.filed_games(connection, *within(connection, scope)):
                try:
                    yield game_to_pgn(filed.game, filed.collections)
                except (ValueError, TypeError, AttributeError) as error:
                    raise CaseBaseError(
                        f"game {filed.id} is damaged: run `tabiya cases check`"
                    ) from error

    def nearest(self, metric: Metric, count: int, scope: Scope = EVERY_GAME) -> list[Hit]:
        """The nearest position of each of the `count` nearest games in the scope, nearest first.

        Disabled games are left out.
        Raises `InputError` if the scope names an unknown collection or player.
        """
        disabled = disabled_games(self.database)
        with self.database.reading() as connection:
            allowed = self._allowed(connection, scope, disabled)
            hits = nearest(self.index.blocks(connection).values(), metric, count, allowed)
            games = records.games_by_id(connection, [game_id for _, game_id, _ in hits])
        if len(games) < len(hits):
            raise CaseBaseError(_INDEX_AT_ODDS)
        return [Hit(distance, game_id, ply, games[game_id]) for distance, game_id, ply in hits]

    def moves_played(self, board: chess.Board, scope: Scope = EVERY_GAME) -> list[Played]:
        """In the games that had this very position early on, the commonest move first."""
        disabled = disabled_games(self.database)
        with self.database.reading() as connection:
            allowed = self._allowed(connection, scope, disabled)
            return moves_played(connection, self.index.blocks(connection), board, allowed)

    def require_scope(self, scope: Scope) -> None:
        """Raises `InputError` if it names an unknown collection or player."""
        if scope != EVERY_GAME:
            disabled = disabled_games(self.database)
            with self.database.reading() as connection:
                self._allowed(connection, scope, disabled)

    def notices_on(self, scope: Scope) -> list[str]:
        """How its player was understood, and which games its rating cannot judge."""
        if scope.player is None and scope.min_rating is None:
            return []
        from tabiya.casebase.search.conditions import notices_on

        with self.database.reading() as connection:
            occasion = scope, records.edition(connection)
            if not self._notices or self._notices[0] != occasion:
                self._notices = occasion, notices_on(connection, scope)
        return self._notices[1]

    def _allowed(
        self, connection: sa.Connection, scope: Scope, disabled: frozenset[int]
    ) -> NDArray[np.uint8] | None:
        """Worked out once for a batch of questions, and again if the games change."""
        if scope == EVERY_GAME and not disabled:
            return None
        from tabiya.casebase.search.conditions import bitmap

        occasion = scope, disabled, records.edition(connection)
        if not self._bitmap or self._bitmap[0] != occasion:
            self._bitmap = occasion, bitmap(connection, scope, disabled)
        return self._bitmap[1]
