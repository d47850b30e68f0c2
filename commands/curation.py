"""`tabiya cases add`, `edit` and the other commands with which a coach writes."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tabiya.commands.cases import cases
from tabiya.commands.options import Db, Id, Json, Move, open_case_base
from tabiya.common.errors import InputError
from tabiya.frontends.console.streams import notify, printable

if TYPE_CHECKING:
    from tabiya.casebase.curated.actions import NewFacts
    from tabiya.casebase.curated.entries import Entry
    from tabiya.casebase.store.database import Database

Ids = Annotated[
    list[str], typer.Argument(metavar="ID...", help="Cases (k3f9x2ab) or games (1234).")
]
Plans = Annotated[
    list[str] | None,
    typer.Option(
        metavar="PLAN",
        help="Like 'Minority attack: Rab1, b4-b5 if black pawn on c6 -- leave c6 weak'. "
        "Only the moves are needed. May be repeated.",
    ),
]
Numbers = Annotated[
    list[int] | None, typer.Option(metavar="N", help="Delete the plan with this number.")
]
Title = Annotated[str | None, typer.Option(metavar="TEXT")]
Note = Annotated[str | None, typer.Option(metavar="TEXT", help="What the position teaches.")]
Tags = Annotated[list[str] | None, typer.Option(metavar="TAG", help="May be repeated.")]
Collection = Annotated[str | None, typer.Option(metavar="NAME")]
Weight = Annotated[str | None, typer.Option(metavar="0..10", help="1 is the usual weight.")]
InEditor = Annotated[bool, typer.Option("--edit", help="Go on in your editor.")]


@cases.command("add")
def cases_add(
    position: Annotated[
        list[str] | None,
        typer.Argument(metavar="POSITION", help="As for advise, or an id such as 1234:40."),
    ] = None,
    move: Move = None,
    game: Annotated[int | None, typer.Option(metavar="N", help="Which game of a PGN file.")] = None,
    title: Title = None,
    white: Plans = None,
    black: Plans = None,
    note: Note = None,
    tag: Tags = None,
    collection: Collection = None,
    weight: Weight = None,
    in_editor: InEditor = False,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Make a curated case of a position."""
    from tabiya.casebase.curated import actions
    from tabiya.casebase.pgn.positions import WhichMove
    from tabiya.commands.origins import origin_of

    facts = given(title=title, white=white, black=black, note=note, tag=tag, weight=weight)
    with open_case_base(db) as case_base:
        with case_base.database.reading() as connection:
            origin = origin_of(connection, position, WhichMove(game, move))
            if origin.game_id is not None:
                facts["collection"] = actions.first_collection(connection, origin.game_id)
        entry = actions.new_case(origin.board, origin.game, facts | given(collection=collection))
        add_entry(case_base.database, entry, in_editor, as_json)
    if origin.game and origin.game_id is None:
        notify("Its game is not in the case base: import the file to play through it.")


@cases.command("edit")
def cases_edit(
    typed: Id,
    title: Title = None,
    white: Plans = None,
    black: Plans = None,
    drop_white: Numbers = None,
    drop_black: Numbers = None,
    note: Note = None,
    add_note: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Add a line to the note.")
    ] = None,
    fen: Annotated[str | None, typer.Option(metavar="FEN", help="Correct the position.")] = None,
    tag: Tags = None,
    collection: Collection = None,
    weight: Weight = None,
    resolve: Annotated[
        bool, typer.Option("--resolve", help="Delete the conflict lines that a merge left.")
    ] = False,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Change a case, or the note on a game. With no options, opens it in your editor.

    A plan is added to the others, in place of one with the same name.
    """
    from tabiya.casebase.curated import actions

    replaced = given(title=title, note=note, fen=fen, collection=collection, weight=weight)
    plans = {"white": (white, drop_white), "black": (black, drop_black)}

    def alter(entry: "Entry") -> "NewFacts":
        facts = dict(replaced)
        for side, (added, dropped) in plans.items():
            if added or dropped:
                facts[side] = actions.revised_plans(entry, side, added or [], dropped or [])
        if add_note is not None:
            facts["note"] = [*(entry["note"] if note is None else [note]), add_note]
        return facts | given(tag=tag and [*entry["tag"], *tag], conflict=[] if resolve else None)

    others = (white, black, drop_white, drop_black, add_note is not None, tag, resolve)
    with open_case_base(db) as case_base:
        if replaced or any(others):
            revise(case_base.database, [typed], "edit", alter, "Changed", as_json)
        else:
            edit_in_editor(case_base.database, typed, as_json)


@cases.command("tag")
def cases_tag(
    typed: Id,
    tags: Annotated[list[str], typer.Argument(metavar="TAG...")],
    remove: Annotated[bool, typer.Option("--remove", help="Take the tags off.")] = False,
    db: Db = None,
) -> None:
    """Tag a case or a game."""
    from tabiya.casebase.curated.checks import tags_in

    def alter(entry: "Entry") -> "NewFacts":
        had, named = set(entry["tag"]), tags_in(tags)
        return {"tag": had - named if remove else had | named}

    with open_case_base(db) as case_base:
        revise(case_base.database, [typed], "tag", alter, "Untagged" if remove else "Tagged")


@cases.command("weight", context_settings={"ignore_unknown_options": True})
def cases_weight(
    typed: Id,
    weight: Annotated[str, typer.Argument(metavar="0..10", help="1 is the usual weight.")],
    db: Db = None,
) -> None:
    """Set how far a case outranks mined cases that are as similar."""
    with open_case_base(db) as case_base:
        revise(case_base.database, [typed], "weight", lambda _: {"weight": weight}, "Weighted")


@cases.command("disable")
def cases_disable(ids: Ids, db: Db = None) -> None:
    """Keep cases or games out of advice. A position in a game stands for the game."""
    _switch(ids, "disable", "yes", db)


@cases.command("enable")
def cases_enable(ids: Ids, db: Db = None) -> None:
    """Let advice use disabled cases or games again."""
    _switch(ids, "enable", "", db)


@cases.command("remove")
def cases_remove(ids: Ids, db: Db = None) -> None:
    """Remove cases or games. Undo brings them back."""
    with open_case_base(db) as case_base:
        remove(case_base.database, ids)


@cases.command("undo")
def cases_undo(
    number: Annotated[
        int | None, typer.Argument(metavar="[N]", help="A change in `tabiya cases history`.")
    ] = None,
    db: Db = None,
) -> None:
    """Take back your last change, or the one with this number."""
    from tabiya.casebase.curated.history import undo

    with open_case_base(db) as case_base:
        record = undo(case_base.database, number)
    print(printable(f"Undid change {record.number}: {record.summary}."))


@cases.command("share")
def cases_share(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Such as lessons.tabiya, or - .")],
    tag: Tags = None,
    collection: Collection = None,
    db: Db = None,
) -> None:
    """Write curated cases to a file that others can import."""
    from tabiya.casebase.curated import sharing, store
    from tabiya.casebase.curated.checks import tags_in
    from tabiya.casebase.scope import Scope
    from tabiya.casebase.search.cases import in_scope

    tags, scope = tags_in(tag or []), Scope(collection=collection)
    with open_case_base(db) as case_base:
        with case_base.database.reading() as connection:
            every = store.all_entries(connection)
        some = [entry for entry in every if tags <= set(entry["tag"]) and in_scope(entry, scope)]
        if not some and (tags or collection is not None):
            raise InputError("nothing that has been curated has that tag or collection")
        if file == Path("-"):
            sys.stdout.buffer.write(sharing.exchange_text(some).encode())
            return
        sharing.write_file(case_base.database, some, file)
    print(printable(f"Wrote {len(some):,} {'entry' if len(some) == 1 else 'entries'} to {file}."))


def given(**options: str | list[str] | None) -> dict[str, str | list[str] | tuple[str, ...]]:
    """The options that were used, as facts. An empty one deletes its fact."""
    return {key.replace("_", " "): value for key, value in options.items() if value is not None}


def add_entry(database: "Database", entry: "Entry", in_editor: bool, as_json: bool) -> None:
    from tabiya.casebase.curated import actions
    from tabiya.frontends.cases.editor import edit

    if not in_editor:
        entry, is_new = actions.add(database, entry)
        _report(database, entry, "Added" if is_new else "There is already", as_json)
        return
    with database.reading() as connection:
        entry = actions.with_free_id(connection, entry)
    if stored := edit(database, entry, is_new=True):
        _report(database, stored, "Added", as_json)
    else:
        notify("The file was emptied, so nothing was added.")


def edit_in_editor(database: "Database", typed: str, as_json: bool) -> None:
    from tabiya.casebase.curated import actions, store
    from tabiya.casebase.curated.drafts import DraftFile, unfinished
    from tabiya.casebase.curated.ids import subject_of
    from tabiya.frontends.cases.editor import edit

    with database.reading() as connection:
        if is_new := typed in unfinished(database.location):
            entry = DraftFile(database.location, typed).opened()
            is_new = store.entry_by_id(connection, typed) is None
        else:
            entry = actions.entry_for(connection, subject_of(connection, typed))
    if stored := edit(database, entry, is_new=is_new):
        _report(database, stored, "Stored", as_json)
    else:
        _report(database, entry, None, as_json)


def revise(
    database: "Database",
    ids: list[str],
    verb: str,
    alter: Callable[["Entry"], "NewFacts"],
    done: str,
    as_json: bool = False,
) -> None:
    from tabiya.casebase.curated import actions

    for entry, changed in actions.revise(database, ids, verb, alter):
        _report(database, entry, done if changed else None, as_json)
        if changed and entry.kind == "case" and len(entry.versions) == 1:
            notify("The position is now a curated case, with the game's next moves as its plans.")


def remove(database: "Database", ids: list[str]) -> None:
    from tabiya.casebase.curated import actions
    from tabiya.frontends.cases.views import name_of

    for subject in actions.remove(database, ids):
        print(printable(f"Removed {name_of(subject)}."), flush=True)
    notify("`tabiya cases undo` takes this back.")


def _switch(ids: list[str], verb: str, disabled: str, db: str | None) -> None:
    wholes = [typed.partition(":")[0] for typed in ids]
    with open_case_base(db) as case_base:
        done = f"{verb.capitalize()}d"
        revise(case_base.database, wholes, verb, lambda _: {"disabled": disabled}, done)


def _report(database: "Database", entry: "Entry", done: str | None, as_json: bool) -> None:
    """`done` is None if nothing changed."""
    from tabiya.casebase.curated.checks import doubts
    from tabiya.casebase.curated.ids import with_game
    from tabiya.casebase.curated.lookup import own_structures
    from tabiya.frontends.cases.json_fields import subject_data
    from tabiya.frontends.cases.views import name_of

    with database.reading() as connection:
        subject = with_game(connection, entry)
    if as_json:
        print(json.dumps(subject_data(subject, own_structures(database))))
    elif done:
        print(printable(f"{done} {name_of(subject)}."), flush=True)
    else:
        print("Nothing was changed.")
    for doubt in doubts(entry) if done else ():
        notify(doubt)
