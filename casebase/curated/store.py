"""Reads and writes entries in SQL. Every write belongs to a recorded change."""

import getpass
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from tabiya.casebase.curated.entries import Entry, Kind, one_line
from tabiya.casebase.curated.text import LineError, entry_text, stored_entry
from tabiya.casebase.store.curated_tables import changes, entries, revisions
from tabiya.casebase.store.database import Database
from tabiya.common.errors import CaseBaseError


def current_author() -> str:
    try:
        return one_line(os.environ.get("TABIYA_AUTHOR", "")) or getpass.getuser()
    except (KeyError, OSError):  # A container may run under a user with no name.
        return "unknown"


def all_entries(connection: sa.Connection, kind: Kind | None = None) -> list[Entry]:
    """In order of id, which no database's collation may alter."""
    query = sa.select(entries.c.text).where(entries.c.kind == kind if kind else sa.true())
    return sorted(map(loaded, connection.scalars(query)), key=lambda entry: entry.id)


def entry_by_id(connection: sa.Connection, entry_id: str) -> Entry | None:
    text = connection.scalar(sa.select(entries.c.text).where(entries.c.id == entry_id))
    return None if text is None else loaded(text)


def past_version(connection: sa.Connection, entry_id: str, version: str) -> Entry | None:
    """The entry as it was then, if that version has ever been in this case base."""
    query = sa.select(revisions.c.after).where(
        revisions.c.subject == entry_id, revisions.c.after.endswith(f"{version}\n")
    )
    text = connection.scalar(query.limit(1))
    return None if text is None else loaded(text)


def has_been_here(connection: sa.Connection, entry_id: str, version: str = "") -> bool:
    """Whether the history holds this entry; with `version`, at that one or a later."""
    query = sa.select(revisions.c.change).where(
        revisions.c.subject == entry_id, revisions.c.after.contains(version)
    )
    return connection.scalar(query.limit(1)) is not None


def loaded(text: str) -> Entry:
    try:
        return stored_entry(text)
    except LineError as error:
        raise CaseBaseError(
            f"a curated entry is damaged ({error}): run `tabiya cases check`"
        ) from error


def row_of(entry: Entry) -> dict[str, Any]:
    row = {"id": entry.id, "kind": entry.kind, "text": entry_text(entry), "enabled": entry.enabled}
    is_case = entry.kind == "case"
    return row | {"weight": entry.weight if is_case else None, "fen": entry.text("fen") or None}


class Change:
    """What one command does, as one transaction that can later be undone."""

    def __init__(self, connection: sa.Connection, summary: str) -> None:
        self.connection = connection
        self.summary = summary
        self.undoes: int | None = None
        #: By subject: its text before and after.
        self.revised: dict[str, tuple[str | None, str | None]] = {}

    def put(self, entry: Entry) -> Entry:
        """Store an entry that has been checked, and return it with its new version."""
        entry = entry.versioned()
        row = row_of(entry)
        before = self._take_out(entry.id)
        self.connection.execute(entries.insert(), row)
        self.record(entry.id, before, row["text"])
        return entry

    def delete(self, entry_id: str) -> None:
        self.record(entry_id, self._take_out(entry_id), None)

    def record(self, subject: str, before: str | None, after: str | None) -> None:
        before, _ = self.revised.pop(subject, (before, None))
        if before != after:
            self.revised[subject] = before, after

    def _take_out(self, entry_id: str) -> str | None:
        text: str | None = self.connection.scalar(_DELETE, {"entry_id": entry_id})
        return text


_DELETE = entries.delete().where(entries.c.id == sa.bindparam("entry_id")).returning(entries.c.text)


@contextmanager
def changing(database: Database, summary: str) -> Iterator[Change]:
    """A change that alters nothing leaves no trace, unless it settles an undo."""
    with database.writing() as connection:
        change = Change(connection, summary)
        yield change
        if not (change.revised or change.undoes):
            return
        number = (connection.scalar(sa.select(sa.func.max(changes.c.number))) or 0) + 1
        connection.execute(
            changes.insert().values(
                number=number,
                author=current_author(),
                time=datetime.now(UTC).isoformat(timespec="seconds"),
                summary=one_line(change.summary),
                undoes=change.undoes,
            )
        )
        rows = [
            {"change": number, "subject": subject, "before": before, "after": after}
            for subject, (before, after) in change.revised.items()
        ]
        if rows:
            connection.execute(revisions.insert(), rows)
