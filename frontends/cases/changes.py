"""Changes curated entries for a command, and says what was done."""

import json
from collections.abc import Callable

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.curated.actions import NewFacts
from tabiya.casebase.curated.checks import doubts
from tabiya.casebase.curated.entries import Entry
from tabiya.frontends.cases.editor import edit
from tabiya.frontends.cases.json_fields import subject_data
from tabiya.frontends.cases.views import name_of
from tabiya.frontends.console.streams import notify, printable


def add(case_base: CaseBase, entry: Entry, in_editor: bool, as_json: bool) -> None:
    curation = case_base.curation
    if not in_editor:
        entry, is_new = curation.add(entry)
        _report(case_base, entry, "Added" if is_new else "There is already", as_json)
    elif stored := edit(curation, curation.with_free_id(entry), is_new=True):
        _report(case_base, stored, "Added", as_json)
    else:
        notify("The file was emptied, so nothing was added.")


def edit_in_editor(case_base: CaseBase, typed: str, as_json: bool) -> None:
    entry, is_new = case_base.curation.to_edit(typed)
    stored = edit(case_base.curation, entry, is_new=is_new)
    _report(case_base, stored or entry, "Stored" if stored else None, as_json)


def revise(
    case_base: CaseBase,
    ids: list[str],
    verb: str,
    alter: Callable[[Entry], NewFacts],
    done: str,
    as_json: bool = False,
) -> None:
    for entry, changed in case_base.curation.revise(ids, verb, alter):
        _report(case_base, entry, done if changed else None, as_json)
        if changed and entry.kind == "case" and len(entry.versions) == 1:
            notify("The position is now a curated case, with the game's next moves as its plans.")


def remove(case_base: CaseBase, ids: list[str]) -> None:
    for subject in case_base.curation.remove(ids):
        print(printable(f"Removed {name_of(subject)}."), flush=True)
    notify("`tabiya cases undo` takes this back.")


def _report(case_base: CaseBase, entry: Entry, done: str | None, as_json: bool) -> None:
    """`done` is None if nothing changed."""
    subject = case_base.curation.with_game(entry)
    if as_json:
        print(json.dumps(subject_data(subject, case_base.own_structures())))
    elif done:
        print(printable(f"{done} {name_of(subject)}."), flush=True)
    else:
        print("Nothing was changed.")
    for doubt in doubts(entry) if done else ():
        notify(doubt)
