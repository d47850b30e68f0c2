"""The record of changes, and taking one back. Undoing is itself a change, so nothing is lost."""

from dataclasses import dataclass, replace

import orjson
import sqlalchemy as sa

from tabiya.casebase.curated import store
from tabiya.casebase.curated.game_references import Source, find_games
from tabiya.casebase.curated.ids import IN_A_GAME, entries_by_game, subject_of
from tabiya.casebase.curated.merge import merged
from tabiya.casebase.curated.sharing import IMPORT, absorb
from tabiya.casebase.curated.text import in_order
from tabiya.casebase.game import Game
from tabiya.casebase.store import records
from tabiya.casebase.store.curated_tables import changes, revisions
from tabiya.casebase.store.database import Database
from tabiya.common.errors import InputError

#: No entry's id has a space.
_GAME = "game "


@dataclass(frozen=True)
class RecordedChange:
    number: int
    author: str
    time: str
    summary: str
    undoes: int | None
    undone: bool


@dataclass(frozen=True)
class Difference:
    """What a change did to one entry or game, as lines of text."""

    subject: str
    removed: tuple[str, ...]
    added: tuple[str, ...]


def game_subject(game_id: int) -> str:
    return f"{_GAME}{game_id}"


def packed_game(filed: records.FiledGame) -> str:
    fields = filed.game._asdict() | {"moves": filed.game.moves.hex()}
    return orjson.dumps({"game": fields, "collections": filed.collections}).decode()


def history(
    connection: sa.Connection, typed: str | None, limit: int | None, *, full: bool
) -> list[tuple[RecordedChange, list[Difference]]]:
    """Newest first, and with `full` what each did. `typed` may be the id of something removed."""
    about = sa.true() if typed is None else revisions.c.subject.in_(_subjects(connection, typed))
    found = _records(connection)
    if typed is not None:
        numbers = set(connection.scalars(sa.select(revisions.c.change).where(about)))
        found = [record for record in found if record.number in numbers]

    def done_by(record: RecordedChange) -> list[Difference]:
        rows = _revisions(connection, record.number, about) if full else []
        return [_difference(*row) for row in rows]

    return [(record, done_by(record)) for record in found[:limit]]


def undo(database: Database, number: int | None) -> RecordedChange:
    """Take back a change, by default the author's own latest, and keep what was done since.

    Raises `InputError`.
    """
    with store.changing(database, "undo") as change:
        record = _to_undo(change.connection, number)
        change.undoes = record.number
        change.summary = f"undo {record.number} ({record.summary})"
        for subject, before, after in _revisions(change.connection, record.number, sa.true()):
            if subject.startswith(_GAME):
                _revert_game(change, subject, before)
            else:
                _revert(change, subject, before, after, record.summary.startswith(IMPORT))
    return record


def _records(connection: sa.Connection) -> list[RecordedChange]:
    """Newest first. A change whose undoing was undone stands again."""
    found, undone = [], set()
    for row in connection.execute(sa.select(changes).order_by(changes.c.number.desc())):
        found.append(RecordedChange(**row._asdict(), undone=row.number in undone))
        if row.number not in undone:
            undone.add(row.undoes)
    return found


def _to_undo(connection: sa.Connection, number: int | None) -> RecordedChange:
    author = store.current_author()
    for record in _records(connection):
        if record.number == number and record.undone:
            raise InputError(f"change {number} has been undone already")
        mine = record.author == author and not (record.undone or record.undoes)
        if record.number == number or (number is None and mine):
            return record
    wanted = f"by {author} to undo" if number is None else number
    raise InputError(f"there is no change {wanted}: see `tabiya cases history`")


def _revisions(
    connection: sa.Connection, number: int, about: sa.ColumnElement[bool]
) -> list[tuple[str, str | None, str | None]]:
    query = sa.select(revisions).where(revisions.c.change == number, about)
    return sorted((row.subject, row.before, row.after) for row in connection.execute(query))


def _subjects(connection: sa.Connection, typed: str) -> list[str]:
    typed = typed.strip().lower()
    if match := IN_A_GAME.fullmatch(typed):
        game_id = int(match[1])
        about = (entries_by_game(connection, kind).get(game_id, []) for kind in ("game", "case"))
        return [game_subject(game_id), *(entry.id for some in about for entry in some)]
    if typed.isascii() and store.has_been_here(connection, typed):
        return [typed]
    entry = subject_of(connection, typed).entry
    return [entry.id] if entry else []


def _difference(subject: str, before: str | None, after: str | None) -> Difference:
    def lines(text: str | None) -> list[str]:
        if text and subject.startswith(_GAME):
            game = _unpacked_game(subject, text).game
            return [f"{game.white} - {game.black}, {game.year or '?'}, {game.result}"]
        facts = store.loaded(text).facts if text else {}
        return [f"{key}: {line}" for key in facts for line in facts[key]]

    old, new = lines(before), lines(after)
    both = set(old) & set(new)
    removed, added = (tuple(line for line in some if line not in both) for some in (old, new))
    return Difference(subject, removed, added)


def _revert(
    change: store.Change, entry_id: str, old: str | None, new: str | None, imported: bool
) -> None:
    before, after = (store.loaded(text) if text else None for text in (old, new))
    current = store.entry_by_id(change.connection, entry_id)
    untouched = bool(current and after and current.facts == after.facts)
    if before is None:
        if current and not untouched:
            raise InputError(f"{entry_id} has been changed since: undo that first, or remove it")
        change.delete(entry_id)
    elif after is None:
        absorb(change, before)
    elif current is None:
        raise InputError(f"{entry_id} has been removed since: undo that first")
    elif not untouched:
        change.put(merged(after, current, before))
    elif imported:
        change.put(before)  # It forgets the file's versions, so that it can be imported again.
    else:
        # A new version, so that the undoing reaches whoever has the change.
        change.put(replace(before, versions=in_order(before.versions + current.versions)))


def _revert_game(change: store.Change, subject: str, before: str | None) -> None:
    connection = change.connection
    if before is None:
        filed = records.delete_game(connection, int(subject.removeprefix(_GAME)))
        change.record(subject, filed and packed_game(filed), None)
        return
    filed = _unpacked_game(subject, before)
    likely = find_games(connection, [Source.of(filed.game)]).values()
    # If it has been imported again, with all its notes, there is nothing to bring back.
    if filed.game not in records.games_by_id(connection, [*likely]).values():
        records.restore_game(connection, filed)
        change.record(subject, None, before)


def _unpacked_game(subject: str, text: str) -> records.FiledGame:
    packed = orjson.loads(text)
    game = Game(**packed["game"] | {"moves": bytes.fromhex(packed["game"]["moves"])})
    return records.FiledGame(int(subject.removeprefix(_GAME)), game, tuple(packed["collections"]))
