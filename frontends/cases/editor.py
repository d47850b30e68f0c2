"""Edits an entry in the user's editor. What was typed stays on disk until it is stored."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import typer

from tabiya.casebase.curated.drafts import DraftFile
from tabiya.casebase.curated.entries import Entry
from tabiya.casebase.curated.text import LineError
from tabiya.casebase.curation import Curation
from tabiya.common.errors import InputError, TabiyaError
from tabiya.frontends.console.shell_words import split_command
from tabiya.frontends.console.streams import notify

_FALLBACKS = ("editor", "nano", "vi", "notepad")

#: In seconds: nobody has read a case and closed it in less.
_TOO_QUICK = 1


def edit(curation: Curation, entry: Entry, *, is_new: bool = False) -> Entry | None:
    """Returns what was stored, if anything. An unfinished draft of the entry is taken up again.

    With `is_new`, the entry is stored even if the editor changes nothing.
    """
    command, draft = _editor(), curation.draft(entry.id)
    with draft.held():
        if draft.exists():
            notify(f"Going on with the unfinished draft of {entry.id}.")
        else:
            draft.begin(entry)
        try:
            edited, opened = _edited(command, draft), draft.opened()
            differs = edited and (is_new or edited.facts != opened.facts)
            stored = curation.save_edited(opened, edited) if edited and differs else None
        except TabiyaError as error:
            if not draft.exists() or (draft.is_untouched() and not is_new):
                draft.path.unlink(missing_ok=True)
                raise
            raise InputError(
                f"{error}. Your text is kept in {draft.path}: "
                f"`tabiya cases edit {entry.id}` goes on with it"
            ) from error
        if kept := draft.finish():
            notify(f"Your lines that begin with # are not stored. They are kept in {kept}.")
    return stored


def _edited(command: list[str], draft: DraftFile) -> Entry | None:
    while True:
        started = time.monotonic()
        _run(command, draft.path)
        if time.monotonic() - started < _TOO_QUICK and _is_attended() and draft.is_untouched():
            notify("The editor returned at once. If it opens a window, add its option to wait.")
        try:
            return draft.entry()
        except LineError as error:
            if not (_is_attended() and _wants_another_try(error)):
                raise
            draft.point_at(error)


def _wants_another_try(error: LineError) -> bool:
    notify(f"{error}.")
    try:
        return typer.confirm("Edit again?", default=True, err=True)
    except typer.Abort:
        return False


def _editor() -> list[str]:
    named = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if not named:
        found = next(filter(shutil.which, _FALLBACKS), None) if _is_attended() else None
        if found is None:
            raise InputError("there is no editor to open: set EDITOR, or give options (see --help)")
        return [found]
    try:
        # A path may have spaces in it, and no quotes.
        return [named] if shutil.which(named) else split_command(named)
    except ValueError as error:
        raise InputError(f"cannot read the editor's command {named!r}: {error}") from None


def _run(command: list[str], file: Path) -> None:
    # Windows itself would not find `code`, which is code.cmd.
    program = shutil.which(command[0]) or command[0]
    try:
        status = subprocess.run([program, *command[1:], file.absolute()], check=False).returncode
    except OSError as error:
        raise InputError(f"cannot run the editor {command[0]!r}: {error.strerror}") from error
    if status:
        raise InputError(f"the editor ended with status {status}, so nothing was stored")


def _is_attended() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())
