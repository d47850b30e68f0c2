"""The page's own routes for curated cases: listing, writing, removing and undoing."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from flask import Blueprint

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.curated.actions import NewFacts
from tabiya.casebase.curated.checks import checked, doubts
from tabiya.casebase.curated.entries import Entry
from tabiya.casebase.curated.text import entry_text, stored_entry
from tabiya.casebase.search.cases import Query, structure_name
from tabiya.common.errors import InputError
from tabiya.frontends.cases.views import game_line
from tabiya.frontends.lesson.curated import case_arrows
from tabiya.frontends.web.positions import open_text
from tabiya.frontends.web.request_fields import (
    COUNT,
    FLAG,
    NUMBER,
    POSITION,
    TEXT,
    TEXTS,
    read_body,
)
from tabiya.frontends.web.views.drawing import Data, marks

FACTS = {
    "title": TEXT,
    "white": TEXTS,
    "black": TEXTS,
    "note": TEXT,
    "tags": TEXTS,
    "collection": TEXT,
    "weight": NUMBER,
}
WHERE = {"game": COUNT, "ply": COUNT}

#: A list has so many cases, and so many of the latest changes.
_LISTED, _CHANGES = 200, 8

_NOT_IMPORTED = "Its game is not in the case base: import it to play through it from the case."


def add_case(case_base: CaseBase, body: Mapping[str, Any]) -> tuple[Entry, bool, list[str]]:
    """With whether it is new, and what is doubtful in it. Raises `InputError`."""
    opened = open_text(case_base, body["position"], body.get("game"))
    board = opened.board_at(body.get("ply", opened.ply))
    curation, game = case_base.curation, opened.origin.source
    entry, is_new = curation.add(
        curation.new_case(board, game, opened.origin.game_id, _facts_in(body))
    )
    is_missing = bool(game and not curation.with_game(entry).game)
    return entry, is_new, doubts(entry) + [_NOT_IMPORTED] * is_missing


def case_view(entry: Entry) -> Data:
    """`stored` comes back with an edit, which is merged with whatever others did meanwhile."""
    texts = ("title", "white", "black", "note", "collection", "weight")
    return {
        "id": entry.id,
        "title": entry.title,
        "fen": entry.text("fen"),
        "author": entry.text("author"),
        "source": entry.source and game_line(entry.source),
        "fields": {name: entry.text(name) for name in texts}
        | {"tags": ", ".join(entry["tag"]), "disabled": not entry.enabled},
        "conflicts": entry["conflict"],
        "marks": marks(case_arrows(entry)),
        "stored": entry_text(entry),
    }


def case_routes(case_base: CaseBase) -> Blueprint:
    """What changes anything gives the number of its `change`, or null if nothing changed."""
    routes = Blueprint("cases", __name__, url_prefix="/page/cases")
    curation = case_base.curation

    def latest_change() -> int | None:
        return next((change.number for change, _ in curation.history(None, 1, full=False)), None)

    @contextmanager
    def numbered_change() -> Iterator[Data]:
        answer: Data = {}
        before = latest_change()
        yield answer
        answer["change"] = after if (after := latest_change()) != before else None

    @routes.post("/list")
    def list_cases() -> Data:
        words = read_body({}, {"words": TEXT}).get("words", "").split()
        found, own = case_base.find_cases(Query(words=words)), case_base.own_structures()
        return {
            "cases": [
                {
                    "id": entry.id,
                    "title": entry.title,
                    "marks": [structure_name(entry, own), *entry["tag"]],
                    "enabled": entry.enabled,
                }
                for entry in found[:_LISTED]
            ],
            "more": len(found[_LISTED:]),
            "tags": sorted({tag for entry in curation.entries() for tag in entry["tag"]}),
            "changes": [asdict(each) for each, _ in curation.history(None, _CHANGES, full=False)],
        }

    @routes.post("/show")
    def show() -> Data:
        return {"case": case_view(_case_called(case_base, read_body({"id": TEXT}, {})["id"]))}

    @routes.post("/add")
    def add() -> Data:
        body = read_body(POSITION, FACTS | WHERE)
        with numbered_change() as answer:
            entry, _, notices = add_case(case_base, body)
        return answer | {"case": case_view(entry), "notices": notices}

    @routes.post("/edit")
    def edit() -> Data:
        others = {"fen": TEXT, "disabled": FLAG, "resolve": FLAG}
        body = read_body({"stored": TEXT}, FACTS | others)
        opened = stored_entry(body["stored"])
        if not curation.is_id(opened.id):
            raise InputError("this case is from another case base")
        facts = dict.fromkeys(FACTS.keys() - {"tags"}, "") | dict(_facts_in(body))
        facts |= {
            "fen": body.get("fen", opened["fen"]),
            "disabled": "yes" * body.get("disabled", 0),
        }
        facts |= {"conflict": () if body.get("resolve") else opened["conflict"]}
        with numbered_change() as answer:
            entry = curation.save_edited(opened, checked(opened.changed(facts)))
        return answer | {"case": case_view(entry), "notices": doubts(entry)}

    @routes.post("/remove")
    def remove() -> Data:
        entry = _case_called(case_base, read_body({"id": TEXT}, {})["id"])
        with numbered_change() as answer:
            curation.remove([entry.id])
        return answer

    @routes.post("/undo")
    def undo() -> Data:
        number = read_body({"change": COUNT}, {})["change"]
        with numbered_change() as answer:
            answer["summary"] = curation.undo(number).summary
        return answer

    return routes


def _case_called(case_base: CaseBase, typed: str) -> Entry:
    entry = case_base.curation.subject(typed).entry
    if entry is None or entry.kind != "case":
        raise InputError(f"{typed} is no curated case")
    return entry


def _facts_in(body: Mapping[str, Any]) -> NewFacts:
    facts = {name: body[name] for name in FACTS if name in body}
    facts["tag"] = facts.pop("tags", [])
    if "weight" in facts:
        facts["weight"] = f"{facts['weight']:.2f}"
    return facts
