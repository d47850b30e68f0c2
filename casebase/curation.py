"""All that a coach does to a case base. Each method is one transaction, and raises `InputError`."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import chess

from tabiya.casebase.curated import actions, history, ids, sharing, store
from tabiya.casebase.curated.actions import NewFacts
from tabiya.casebase.curated.drafts import DraftFile, unfinished
from tabiya.casebase.curated.entries import ID, Entry, Kind
from tabiya.casebase.curated.game_references import Source, find_games
from tabiya.casebase.curated.history import Difference, RecordedChange
from tabiya.casebase.curated.ids import Subject
from tabiya.casebase.game import Game
from tabiya.casebase.store.database import Database


class Curation:
    def __init__(self, database: Database) -> None:
        self._database = database

    def entries(self, kind: Kind | None = None) -> list[Entry]:
        with self._database.reading() as connection:
            return store.all_entries(connection, kind)

    def is_id(self, text: str) -> bool:
        """An entry's id must be whole here, since its beginning could be a move."""
        with self._database.reading() as connection:
            is_entry = ID.fullmatch(text) and store.has_been_here(connection, text)
        return bool(is_entry or ids.IN_A_GAME.fullmatch(text))

    def subject(self, typed: str) -> Subject:
        with self._database.reading() as connection:
            return ids.subject_of(connection, typed)

    def with_game(self, entry: Entry) -> Subject:
        with self._database.reading() as connection:
            return ids.with_game(connection, entry)

    def id_of(self, game: Game) -> int | None:
        """None if neither it nor a better copy of it is in the case base."""
        with self._database.reading() as connection:
            return next(iter(find_games(connection, [Source.of(game)]).values()), None)

    def cases_from(self, game_id: int | None) -> list[Entry]:
        with self._database.reading() as connection:
            return ids.entries_by_game(connection, "case").get(game_id or -1, [])

    def new_case(
        self, board: chess.Board, game: Game | None, game_id: int | None, facts: NewFacts
    ) -> Entry:
        """Not yet stored. It is in its game's collection, unless the facts name another."""
        if game_id is not None:
            with self._database.reading() as connection:
                facts = {"collection": actions.first_collection(connection, game_id), **facts}
        return actions.new_case(board, game, facts)

    def add(self, entry: Entry) -> tuple[Entry, bool]:
        return actions.add(self._database, entry)

    def revise(
        self, typed: Sequence[str], verb: str, alter: Callable[[Entry], NewFacts]
    ) -> list[tuple[Entry, bool]]:
        return actions.revise(self._database, typed, verb, alter)

    def remove(self, typed: Sequence[str]) -> list[Subject]:
        return actions.remove(self._database, typed)

    def with_free_id(self, entry: Entry) -> Entry:
        with self._database.reading() as connection:
            return actions.with_free_id(connection, entry)

    def draft(self, entry_id: str) -> DraftFile:
        return DraftFile(self._database.location, entry_id)

    def unfinished_drafts(self) -> list[str]:
        return unfinished(self._database.location)

    def to_edit(self, typed: str) -> tuple[Entry, bool]:
        """The entry that an editor opens, and whether it is an unfinished addition."""
        with self._database.reading() as connection:
            if typed in self.unfinished_drafts():
                return self.draft(typed).opened(), store.entry_by_id(connection, typed) is None
            return actions.entry_for(connection, ids.subject_of(connection, typed)), False

    def save_edited(self, opened: Entry, edited: Entry) -> Entry:
        return actions.save_edited(self._database, opened, edited)

    def history(
        self, typed: str | None, limit: int | None, *, full: bool
    ) -> list[tuple[RecordedChange, list[Difference]]]:
        with self._database.reading() as connection:
            return history.history(connection, typed, limit, full=full)

    def undo(self, number: int | None) -> RecordedChange:
        return history.undo(self._database, number)

    def export_text(self) -> str:
        return sharing.exchange_text(self.entries())

    def share(self, some: Iterable[Entry], file: Path) -> None:
        sharing.write_file(self._database, some, file)
