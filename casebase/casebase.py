"""The case base as the rest of Tabiya uses it."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from tabiya.casebase import records
from tabiya.casebase.case import Case, mine_case
from tabiya.casebase.database import Database
from tabiya.casebase.errors import CaseBaseError
from tabiya.casebase.game import Game
from tabiya.casebase.indexer import PositionIndex
from tabiya.casebase.location import has_content, locate
from tabiya.casebase.metric import Metric
from tabiya.casebase.progress import Progress
from tabiya.casebase.search_index import Block, SearchIndex, nearest

if TYPE_CHECKING:
    from tabiya.casebase.importer import ImportReport


@dataclass(frozen=True)
class Match:
    """A retrieved case, with its actions in the colours of the position that was asked about."""

    case: Case
    similarity: float


class CaseBase:
    """Opens a case base, creating it first if there is none. Raises `CaseBaseError`.

    Modules that only creating and importing need are imported there, to keep an answer quick.
    """

    def __init__(
        self,
        db: str | os.PathLike[str] | None = None,
        *,
        empty: bool = False,
        progress: Progress | None = None,
    ) -> None:
        self.path = locate(db)
        self._progress = progress or Progress()
        self.just_created = False
        if not has_content(self.path):
            from tabiya.casebase.first_use import create

            self.just_created = create(self.path, empty=empty, progress=self._progress)
        self._database = Database(self.path)
        self._index = SearchIndex(self.path, self._progress)
        try:
            self._database.require_current_format()
        except CaseBaseError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def count_games(self) -> int:
        with self._database.reading() as connection:
            return records.count_games(connection)

    def games(self) -> Iterator[Game]:
        with self._database.reading() as connection:
            yield from records.all_games(connection)

    def refresh_index(self) -> list[Block]:
        with self._database.reading() as connection:
            return self._index.blocks(connection)

    def import_files(self, files: Sequence[Path]) -> "ImportReport":
        from tabiya.casebase.importer import import_files

        report = import_files(self._database, files, self._progress)
        self.refresh_index()
        return report

    def retrieve(self, index: PositionIndex, metric: Metric, count: int) -> list[Match]:
        """The nearest case of each of the `count` nearest games, direct or colour-reversed."""
        with self._database.reading() as connection:
            hits = nearest(self._index.blocks(connection), metric, count)
            games = records.games_by_id(connection, [game_id for _, game_id, _ in hits])
        try:
            return [
                Match(
                    mine_case(game_id, games[game_id], ply, index.turn), metric.similarity(distance)
                )
                for distance, game_id, ply in hits
            ]
        except (KeyError, ValueError) as error:
            raise CaseBaseError(
                f"the index does not fit the games: delete {self._index.folder} to have it rebuilt"
            ) from error
