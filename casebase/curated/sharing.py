"""The text file in which entries move between people, and can be kept in git."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from pathlib import Path

from tabiya.casebase.curated import store
from tabiya.casebase.curated.checks import FactError, checked
from tabiya.casebase.curated.entries import Entry, Kind, id_from
from tabiya.casebase.curated.merge import merged
from tabiya.casebase.curated.text import (
    HEADING,
    Line,
    LineError,
    UncheckedEntry,
    entry_text,
    read_draft,
    sections,
)
from tabiya.casebase.pgn.read import Skipped
from tabiya.casebase.store.database import Database
from tabiya.common.errors import InputError
from tabiya.common.files import MAX_BYTES, read_text, replace_text, require_kind
from tabiya.fuzzy_tables.structures import name_key

FORMAT = 1

#: How the history's summary of an import begins.
IMPORT = "import"

_TITLE = re.compile(r"# Tabiya curated cases, format ([0-9]{1,9})")
_PREAMBLE = f"""\
# Tabiya curated cases, format {FORMAT}
# Read it with `tabiya cases import FILE`, even with git's conflict marks in it.
# Each author adds under a letter of their own, which lets git merge additions.
"""
_TELLING_LINE = re.compile(
    rf"^[\ufeff \t\r\xa0]*(?:{_TITLE.pattern}|{HEADING.pattern}[^\S\n]*$|"
    r'(?P<pgn>\[\w+\s+"|1\.\s*[a-hN][a-h1-8]\d?\s))',
    re.IGNORECASE | re.MULTILINE,
)
_TEXT = re.compile(r"\S.*")

#: Far more than `MAX_BYTES` of cases have. They bound the memory and time that any file takes.
_MOST_LINES, _MOST_UNSOUND = 2_000_000, 10_000
_CONFLICT_MARK = re.compile(r"(<{7}|\|{7}|={7}|>{7})(?: |$)")


@dataclass
class ExchangeReport:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    #: The ids of the entries that gained `conflict` lines.
    conflicts: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def exchange_text(some: Iterable[Entry]) -> str:
    """The entries in order of id, under a line for each letter.

    Git cannot merge two additions at the same place. The letters are lines that every copy of the
    file has, so additions under different letters are never at the same place.
    """
    ordered = sorted(some, key=lambda entry: entry.id)
    by_letter = {letter: list(group) for letter, group in groupby(ordered, lambda e: e.id[0])}
    parts = [_PREAMBLE, "\n"]
    for letter in "abcdefghijklmnopqrstuvwxyz":
        parts += [f"# {letter}\n", *(f"{entry_text(each)}\n" for each in by_letter.get(letter, []))]
    return "".join([*parts, "# end\n"])


def is_exchange(start: str) -> bool | None:
    """Whether a text that begins so is an exchange file or PGN. None if it is too soon to say."""
    found = _TELLING_LINE.search(start)
    return found and not found["pgn"]


def import_text(database: Database, pieces: Iterable[str], name: str) -> ExchangeReport:
    """Add or merge each sound entry and report the others, as one change. Nothing is removed.

    Raises `InputError` if the file as a whole cannot be used.
    """
    report = ExchangeReport()
    incoming = _read(_whole(pieces, name), name, report.skipped)
    with store.changing(database, f"{IMPORT} {name}") as change:
        met = set()
        for line, entry in incoming:
            before = store.entry_by_id(change.connection, entry.id)
            try:
                after = absorb(change, entry)
            except InputError as error:
                report.skipped.append(Skipped(name, line, str(error)))
                continue
            met.add(entry.id)
            known = {*entry["conflict"], *(before["conflict"] if before else ())}
            if set(after["conflict"]) - known and entry.id not in report.conflicts:
                report.conflicts.append(entry.id)
        report.added = sum(before is None for before, _ in change.revised.values())
        report.updated = len(change.revised) - report.added
        report.unchanged = len(met) - len(change.revised)
    return report


def write_file(database: Database, some: Iterable[Entry], file: Path) -> None:
    """Whole or not at all. Raises `InputError` rather than overwrite what is only in that file."""
    if file.exists() and not file.is_file():
        raise InputError(f"cannot write {file}: it is not a plain file")
    require_kind(file, "curated")
    if file.exists() and file.stat().st_size:
        unsound: list[Skipped] = []
        there = [entry.versioned() for _, entry in _read(read_text(file), str(file), unsound)]
        with database.reading() as connection:
            known = all(store.has_been_here(connection, e.id, e.versions[-1]) for e in there)
        if unsound or not known:
            raise InputError(
                f"{file} holds writing that this case base lacks: import it first, "
                "or choose another name"
            )
    replace_text(file, exchange_text(some))


def checked_draft(draft: UncheckedEntry) -> Entry:
    """Raises `LineError`."""
    try:
        entry = checked(draft.entry)
    except FactError as error:
        raise LineError(draft.line_of(error.key, error.value), str(error)) from None
    return entry if entry.id else replace(entry, id=natural_id(entry))


def natural_id(entry: Entry) -> str:
    """For an entry with none: the same whoever makes it, so that it is never there twice."""
    seeds: dict[Kind, str] = {
        "case": "\n".join(entry.text(key) for key in ("fen", "title", "author")),
        "game": entry.text("game"),
        "structure": name_key(entry.text("name")),
    }
    return id_from(f"{entry.kind} {seeds[entry.kind]}")


def absorb(change: store.Change, incoming: Entry) -> Entry:
    """Store a checked entry from elsewhere, joined with the one of its id here. Returns that."""
    ours = store.entry_by_id(change.connection, incoming.id)
    theirs = incoming.versioned()  # It has a new version if it was edited as text.
    if ours is None:
        return change.put(theirs)
    if ours.kind != theirs.kind:
        raise InputError(f"the id {ours.id} is that of a {ours.kind} here, not a {theirs.kind}")
    if theirs.versions[-1] in ours.versions:
        return ours
    if ours.versions[-1] in theirs.versions:
        return change.put(theirs)
    common = [version for version in ours.versions if version in theirs.versions]
    base = store.past_version(change.connection, ours.id, common[-1]) if common else None
    return change.put(merged(base, ours, theirs))


def _whole(pieces: Iterable[str], name: str) -> str:
    kept, size = [], 0
    for piece in pieces:
        kept.append(piece)
        size += len(piece)
        if size > MAX_BYTES:
            raise InputError(f"{name} is over {MAX_BYTES // 10**6} MB long")
    return "".join(kept)


def _read(text: str, name: str, skipped: list[Skipped]) -> list[tuple[int, Entry]]:
    """Each sound entry, after the number of its first line."""
    title = re.search(f"(?m)^{_TITLE.pattern}", text)
    if title and int(title[1]) > FORMAT:
        raise InputError(f"{name} has format {title[1]}, from a newer Tabiya. Upgrade to read it")
    if not title and not HEADING.search(text):
        raise InputError(f"{name} is not a file of curated cases: it has no heading such as [case]")
    found = []
    for section in _sections_of(text, name):
        try:
            found.append((section[0][0], checked_draft(read_draft(section))))
        except LineError as error:
            skipped.append(Skipped(name, error.line, error.reason))
            if len(skipped) > _MOST_UNSOUND:
                raise InputError(f"{name} has over {_MOST_UNSOUND:,} unusable entries") from None
    return found


def _sections_of(text: str, name: str) -> Iterator[list[Line]]:
    """Where git left a conflict, both versions of each entry in it."""
    ours: list[Line] = []
    theirs: list[Line] = []
    sides = {"<": [ours], "|": [], "=": [theirs], ">": [ours, theirs]}
    side = sides[">"]
    for numbered in _lines_of(text, name):
        mark = _CONFLICT_MARK.match(line := numbered[1])
        if mark and (line[0] == "<" or side is not sides[">"]):
            side = sides[line[0]]
        else:
            for lines in side:
                lines.append(numbered)
    if ours == theirs:
        return sections(ours)
    both = chain(sections(ours), sections(theirs))
    return map(list, dict.fromkeys(map(tuple, both)))


def _lines_of(text: str, name: str) -> Iterator[Line]:
    """Those that are not blank."""
    number, end = 1, 0
    for count, found in enumerate(_TEXT.finditer(text)):
        if count == _MOST_LINES:
            raise InputError(f"{name} has over {_MOST_LINES:,} lines")
        number += text.count("\n", end, found.start())
        start, end = text.rfind("\n", end, found.start()) + 1, found.end()
        yield number, text[start:end]
