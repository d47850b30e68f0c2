"""Entries as text: a heading such as ``[case k3f9x2ab]``, and then one fact a line."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import cast

from tabiya.casebase.curated.entries import FIELDS, ID, Entry, Kind, Shape, one_line
from tabiya.common.errors import InputError, quoted

HEADING = re.compile(r"\[\s*(case|game|structure)(?:\s+([^\s\]\"]+))?\s*\]", re.IGNORECASE)
_VERSION = re.compile(r"[0-9]{1,9}-[0-9a-f]{8}")
_SYNONYMS = {"tags": "tag", "notes": "note", "position": "fen"}

_MOST_LINES = 60_000

#: A line's number in its file, and the line.
Line = tuple[int, str]


class LineError(InputError):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f"line {line}: {reason}")
        self.line, self.reason = line, reason


@dataclass(frozen=True)
class UncheckedEntry:
    """An entry as it was read, not yet checked. Its id is empty if the heading gave none."""

    entry: Entry
    lines: list[Line]

    def line_of(self, key: str, value: str) -> int:
        """Where a fact was written; failing that, the heading."""
        named = [(n, line) for n, line in self.lines if line.lower().lstrip().startswith(key)]
        exact = [(n, line) for n, line in named if value and value[:200] in one_line(line)]
        return (exact or named or self.lines)[0][0]


def entry_text(entry: Entry) -> str:
    facts = [f"{key}: {line}".rstrip() for key, lines in entry.facts.items() for line in lines]
    versions = [f"versions: {' '.join(entry.versions)}"] if entry.versions else []
    return "\n".join([f"[{entry.kind} {entry.id}]", *facts, *versions, ""])


def stored_entry(text: str) -> Entry:
    """The reverse of `entry_text`. Raises `LineError`."""
    return read_draft(next(sections(enumerate(text.split("\n"), 1)), [(1, "")])).entry


def sections(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """The lines from each heading to the next, less blank lines and comments."""
    section: list[Line] = []
    for number, raw in lines:
        line = raw.lstrip("\ufeff").rstrip("\x1a").rstrip()
        if section and HEADING.fullmatch(line.strip()):
            yield section
            section = []
        if line and not line.startswith("#"):
            section.append((number, line))
    if section:
        yield section


def read_draft(section: list[Line]) -> UncheckedEntry:
    """Raises `LineError`."""
    (start, first), *body = section
    heading = HEADING.fullmatch(first.strip())
    if heading is None:
        raise LineError(start, f"{quoted(first)} comes before any heading, such as [case]")
    if len(body) > _MOST_LINES:
        raise LineError(start, f"an entry has at most {_MOST_LINES:,} lines")
    kind, entry_id = cast(Kind, heading[1].lower()), (heading[2] or "").lower()
    if entry_id and not ID.fullmatch(entry_id):
        raise LineError(start, "an id is 3 to 40 letters, digits and dashes, the first a letter")

    facts: dict[str, list[str]] = defaultdict(list)
    versions: list[str] = []
    key, key_indent, previous = None, 0, start
    for number, line in body:
        indent = len(line) - len(line.lstrip())
        name, colon, value = line.partition(":")
        name = " ".join(name.lower().split())
        name = _SYNONYMS.get(name, name)
        if key and indent > key_indent and FIELDS[kind][key] is Shape.TEXT:
            new_paragraph = number > previous + 1
            facts[key] += [""] * new_paragraph + [line.strip()]
        elif colon and name == "versions":
            versions += value.split()
            if not all(map(_VERSION.fullmatch, value.split())):
                raise LineError(number, "Tabiya writes the versions line: put it back as it was")
        elif colon and name in FIELDS[kind]:
            key, key_indent = name, indent
            facts[key].append(value[1:] if value[:1].isspace() else value)
        elif key and indent > key_indent:
            facts[key][-1] += line
        else:
            raise LineError(number, _unknown(kind, name if colon else None, line))
        previous = number
    return UncheckedEntry(
        Entry(kind, entry_id, versions=in_order(versions)).changed(facts), section
    )


def in_order(versions: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(versions), key=lambda version: (int(version.split("-")[0]), version)))


def _unknown(kind: Kind, name: str | None, line: str) -> str:
    if name is None:
        return f"{quoted(line)} has no name before a colon. To go on from the line above, indent it"
    likely = difflib.get_close_matches(name[:40], FIELDS[kind], 1) or FIELDS[kind]
    return f"a {kind} has no {quoted(name)}. Choose from: {', '.join(likely)}"
