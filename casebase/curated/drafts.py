"""The file that a coach edits. It stays until what it says is in the case base."""

import os
import textwrap
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from tabiya.casebase.curated.conditions import EXAMPLES
from tabiya.casebase.curated.entries import FIELDS, ID, Entry, Kind
from tabiya.casebase.curated.plans import FORM
from tabiya.casebase.curated.sharing import checked_draft
from tabiya.casebase.curated.text import LineError, entry_text, read_draft, sections, stored_entry
from tabiya.casebase.store.location import Location, home
from tabiya.common.errors import InputError
from tabiya.common.files import read_text, replace_text

_UNPROMPTED = ("game", "disabled", "conflict", "example")
_COMPLAINT = "# ^^^ "

_HELP: dict[Kind, str] = {
    "case": f"""\
A plan is one line, and a side may have several: {FORM}
  white: Minority attack: Rab1, b4-b5 if black pawn on c6 -- leave c6 weak
Only the moves are needed. Preconditions are joined by "and", and are like:
{textwrap.fill(EXAMPLES, 76, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)}
""",
    "game": "",
    "structure": """\
In pawns, d4 is a pawn there, c2/c3 one on either square, -e no e-pawn,
+f any f-pawn, and (g3) typical but not required.
""",
}
_GENERAL_HELP = """\
Indent a line to go on from the one above. Lines that begin with # are not stored.
To give up, empty the file.
"""


def draft_folder(location: Location) -> Path:
    """Each case base has its own."""
    return home() / "drafts" / f"{zlib.crc32(os.fsencode(str(location))):08x}"


def unfinished(location: Location) -> list[str]:
    """The ids of the drafts that were never stored."""
    files = draft_folder(location).glob("*.txt")
    return sorted(f.stem for f in files if ID.fullmatch(f.stem) and f.with_suffix(".old").exists())


class DraftFile:
    """Beside it lies the entry as it was opened, against which others' changes are merged."""

    def __init__(self, location: Location, entry_id: str) -> None:
        self.id = entry_id
        self.path = draft_folder(location) / f"{entry_id}.txt"
        self._opened = self.path.with_suffix(".old")

    def exists(self) -> bool:
        return self.path.exists() and self._opened.exists()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Two editors on one file would overwrite each other. Raises `InputError`."""
        from filelock import FileLock, Timeout

        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.path.with_suffix(".lock"), blocking=False):
                yield
        except Timeout:
            raise InputError(f"{self.id} is open in another editor") from None

    def begin(self, entry: Entry) -> None:
        replace_text(self._opened, entry_text(entry))
        replace_text(self.path, _form(entry))

    def opened(self) -> Entry:
        return stored_entry(read_text(self._opened))

    def is_untouched(self) -> bool:
        return self._lines() == _form(self.opened()).split("\n")

    def entry(self) -> Entry | None:
        """What it says now, checked, or None if it was emptied. Raises `LineError`."""
        found = list(sections(enumerate(read_text(self.path).split("\n"), 1)))
        if not found:
            return None
        if len(found) > 1:
            raise LineError(found[1][0][0], "there must be one heading, before all other lines")
        draft, kind = read_draft(found[0]), self.opened().kind
        if draft.entry.kind != kind or draft.entry.id not in ("", self.id):
            raise LineError(found[0][0][0], f"the heading must stay [{kind} {self.id}]")
        return checked_draft(draft)

    def point_at(self, error: LineError) -> None:
        """Write the complaint under its line, in place of any earlier one."""
        lines = []
        for number, line in enumerate(read_text(self.path).split("\n"), 1):
            lines += [line] * (not line.startswith(_COMPLAINT))
            lines += [_COMPLAINT + error.reason] * (number == error.line)
        replace_text(self.path, "\n".join(lines))

    def finish(self) -> Path | None:
        """Delete it. If the coach wrote comments in it, it is moved instead: returns where to."""
        ours = set(_form(self.opened()).split("\n"))
        if any(line.startswith("#") and line not in ours for line in self._lines()):
            kept = self.path.with_name(f"{self.id}.{datetime.now():%Y%m%d-%H%M%S-%f}.txt")
            return self.path.replace(kept)
        # The opened entry stays. An editor that returned at once may yet save the file again.
        self.path.unlink()
        return None

    def _lines(self) -> list[str]:
        lines = read_text(self.path).split("\n")
        return [line for line in lines if not line.startswith(_COMPLAINT)]


def _form(entry: Entry) -> str:
    """The entry with a prompt for each fact that it lacks, then its board and how to write."""
    lines = [f"[{entry.kind} {entry.id}]"]
    for key in FIELDS[entry.kind]:
        lines += [f"{key}: {line}" for line in entry[key] or [""] * (key not in _UNPROMPTED)]
    board = f"{entry.board()}\n\n" if entry["fen"] else ""
    comments = f"{board}{_HELP[entry.kind]}{_GENERAL_HELP}".splitlines()
    return "\n".join([*lines, "", *(f"# {line}".rstrip() for line in comments), ""])
