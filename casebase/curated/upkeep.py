"""The curated entries' part in `cases stats` and `cases check`."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from tabiya.casebase.curated import store
from tabiya.casebase.curated.checks import checked
from tabiya.casebase.curated.entries import Entry
from tabiya.casebase.curated.text import stored_entry
from tabiya.casebase.store.curated_tables import entries, revisions
from tabiya.common.errors import InputError


def counts(connection: sa.Connection) -> dict[str, int]:
    case, disabled = entries.c.kind == "case", ~entries.c.enabled
    conditions = {
        "cases": case,
        "disabled_cases": case & disabled,
        "structures": entries.c.kind == "structure",
        "disabled_games": (entries.c.kind == "game") & disabled,
        "conflicts": entries.c.text.contains("\nconflict: "),
    }
    count = sa.select(sa.func.count()).select_from(entries)
    return {name: connection.scalar(count.where(test)) or 0 for name, test in conditions.items()}


def problems(connection: sa.Connection) -> list[str]:
    return [f"curated entry {entry_id}: {problem}" for entry_id, problem, _ in _faults(connection)]


def repair(connection: sa.Connection) -> None:
    """Write each faulty row again from its text, or else from the history."""
    for entry_id, _, entry in list(_faults(connection)):
        newest = sa.select(revisions.c.after).where(revisions.c.subject == entry_id)
        text = connection.scalar(newest.order_by(revisions.c.change.desc()).limit(1))
        try:
            row = store.row_of(entry or checked(stored_entry(text or "")))
        except InputError:
            continue  # It stays, and stays reported, rather than be lost.
        connection.execute(entries.update().where(entries.c.id == entry_id).values(row))


def _faults(connection: sa.Connection) -> Iterator[tuple[str, str, Entry | None]]:
    """Each with the entry, if its text is sound."""
    for row in connection.execute(sa.select(entries)).all():
        stored: dict[str, Any] = row._asdict()
        try:
            entry = checked(stored_entry(row.text))
        except InputError as error:
            yield row.id, str(error), None
        else:
            if store.row_of(entry) != stored:
                yield row.id, "its columns do not agree with its text", entry
