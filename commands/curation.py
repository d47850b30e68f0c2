"""`tabiya cases add`, `edit` and the other commands with which a coach writes."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tabiya.commands.cases import cases
from tabiya.commands.options import (
    Db,
    Encoding,
    Id,
    InEditor,
    Json,
    Move,
    Note,
    given,
    open_case_base,
)
from tabiya.common.errors import InputError
from tabiya.frontends.console.streams import notify, printable

if TYPE_CHECKING:
    from tabiya.casebase.curated.actions import NewFacts
    from tabiya.casebase.curated.entries import Entry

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
Tags = Annotated[list[str] | None, typer.Option(metavar="TAG", help="May be repeated.")]
Collection = Annotated[str | None, typer.Option(metavar="NAME")]
Weight = Annotated[str | None, typer.Option(metavar="0..10", help="1 is the usual weight.")]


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
    encoding: Encoding = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Make a curated case of a position."""
    from tabiya.casebase.pgn.positions import WhichMove
    from tabiya.commands.positions import origin_from
    from tabiya.frontends.cases import changes

    facts = given(title=title, white=white, black=black, note=note, tag=tag, weight=weight)
    facts |= given(collection=collection)
    with open_case_base(db) as case_base:
        origin = origin_from(case_base, position, WhichMove(game, move), encoding)
        entry = case_base.curation.new_case(origin.board, origin.source, origin.game_id, facts)
        changes.add(case_base, entry, in_editor, as_json)
    if origin.source and origin.game_id is None:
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
    from tabiya.frontends.cases import changes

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
            changes.revise(case_base, [typed], "edit", alter, "Changed", as_json)
        else:
            changes.edit_in_editor(case_base, typed, as_json)


@cases.command("tag")
def cases_tag(
    typed: Id,
    tags: Annotated[list[str], typer.Argument(metavar="TAG...")],
    remove: Annotated[bool, typer.Option("--remove", help="Take the tags off.")] = False,
    db: Db = None,
) -> None:
    """Tag a case or a game."""
    from tabiya.casebase.curated.checks import tags_in
    from tabiya.frontends.cases import changes

    def alter(entry: "Entry") -> "NewFacts":
        had, named = set(entry["tag"]), tags_in(tags)
        return {"tag": had - named if remove else had | named}

    with open_case_base(db) as case_base:
        changes.revise(case_base, [typed], "tag", alter, "Untagged" if remove else "Tagged")


@cases.command("weight", context_settings={"ignore_unknown_options": True})
def cases_weight(
    typed: Id,
    weight: Annotated[str, typer.Argument(metavar="0..10", help="1 is the usual weight.")],
    db: Db = None,
) -> None:
    """Set how far a case outranks mined cases that are as similar."""
    from tabiya.frontends.cases import changes

    with open_case_base(db) as case_base:
        changes.revise(case_base, [typed], "weight", lambda _: {"weight": weight}, "Weighted")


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
    from tabiya.frontends.cases import changes

    with open_case_base(db) as case_base:
        changes.remove(case_base, ids)


@cases.command("undo")
def cases_undo(
    number: Annotated[
        int | None, typer.Argument(metavar="[N]", help="A change in `tabiya cases history`.")
    ] = None,
    db: Db = None,
) -> None:
    """Take back your last change, or the one with this number."""
    with open_case_base(db) as case_base:
        record = case_base.curation.undo(number)
    print(printable(f"Undid change {record.number}: {record.summary}."))


@cases.command("share")
def cases_share(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Such as lessons.tabiya, or - .")],
    tag: Tags = None,
    collection: Collection = None,
    db: Db = None,
) -> None:
    """Write curated cases to a file that others can import."""
    from tabiya.casebase.curated import sharing
    from tabiya.casebase.curated.checks import tags_in
    from tabiya.casebase.scope import Scope
    from tabiya.casebase.search.cases import in_scope

    tags, scope = tags_in(tag or []), Scope(collection=collection)
    with open_case_base(db) as case_base:
        every = case_base.curation.entries()
        some = [entry for entry in every if tags <= set(entry["tag"]) and in_scope(entry, scope)]
        if not some and (tags or collection is not None):
            raise InputError("nothing that has been curated has that tag or collection")
        if file == Path("-"):
            sys.stdout.buffer.write(sharing.exchange_text(some).encode())
            return
        case_base.curation.share(some, file)
    print(printable(f"Wrote {len(some):,} {'entry' if len(some) == 1 else 'entries'} to {file}."))


def _switch(ids: list[str], verb: str, disabled: str, db: str | None) -> None:
    from tabiya.frontends.cases import changes

    wholes = [typed.partition(":")[0] for typed in ids]
    with open_case_base(db) as case_base:
        done = f"{verb.capitalize()}d"
        changes.revise(case_base, wholes, verb, lambda _: {"disabled": disabled}, done)
