"""`tabiya structures`: the named pawn structures, and adding to them."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from tabiya.commands import curation
from tabiya.commands.curation import InEditor, Note, given
from tabiya.commands.options import Db, Json, open_case_base
from tabiya.common.errors import InputError
from tabiya.frontends.console.streams import notify

if TYPE_CHECKING:
    from tabiya.casebase.casebase import CaseBase
    from tabiya.casebase.curated.actions import NewFacts
    from tabiya.casebase.curated.entries import Entry
    from tabiya.fuzzy_tables.structures import Structure

structures = typer.Typer(
    name="structures",
    help="Look at the named pawn structures, and add your own.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
)

Name = Annotated[
    list[str], typer.Argument(metavar="NAME", help="Or a part of it that no other has.")
]
Pattern = Annotated[
    str | None,
    typer.Option(metavar="PATTERN", help="Like 'd4 e2/e3 -c (b4)', in place of what is learned."),
]
Aims = Annotated[
    list[str] | None, typer.Option(metavar="TEXT", help="An objective. May be repeated.")
]


@structures.command("list")
def structures_list(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[TEXT]", help="Only names that have this.")
    ] = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """List the structures, with the pawns that define them."""
    from tabiya.casebase.curated.lookup import own_structures
    from tabiya.frontends.cases.json_fields import structure_data
    from tabiya.frontends.cases.structures import show_structures
    from tabiya.frontends.console.layout import new_console
    from tabiya.fuzzy_tables import structures as shipped

    with open_case_base(db) as case_base:
        every = (*shipped.structures(), *own_structures(case_base.database))
    part = shipped.name_key("".join(words or ()))
    some = [structure for structure in every if part in shipped.name_key(structure.name)]
    if as_json:
        print(json.dumps([*map(structure_data, some)]))
    elif some:
        show_structures(some, new_console())
    else:
        notify("No structure has that in its name.")


@structures.command("show")
def structures_show(
    name: Name,
    games: Annotated[
        int, typer.Option(metavar="N", min=0, max=100, help="Model games for each side.")
    ] = 3,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Show a structure's fuzzy tables, what each side wants, and model games."""
    from tabiya.casebase.curated import store

    with open_case_base(db) as case_base:
        with case_base.database.reading() as connection:
            entries = {e.structure(): e for e in store.all_entries(connection, "structure")}
        structure = structure_called(" ".join(name), [*entries])
        print_structure(case_base, structure, entries.get(structure), games, as_json)


@structures.command("add")
def structures_add(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    examples: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="EXAMPLE...",
            help="Positions in quotes, ids such as 1234:40, or files with a position a line.",
        ),
    ] = None,
    white_pawns: Pattern = None,
    black_pawns: Pattern = None,
    white_wants: Aims = None,
    black_wants: Aims = None,
    note: Note = None,
    in_editor: InEditor = False,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Add a structure, learned from example positions."""
    from tabiya.casebase.curated.entries import Entry
    from tabiya.casebase.curated.examples import patterns_from
    from tabiya.casebase.curated.store import current_author

    patterns = given(white_pawns=white_pawns, black_pawns=black_pawns)
    if not examples and len(patterns) < 2 and not in_editor:
        raise InputError("give example positions, or both --white-pawns and --black-pawns")
    facts = given(name=name, white_wants=white_wants, black_wants=black_wants, note=note)
    with open_case_base(db) as case_base:
        fens = _fens(case_base, examples or [])
        facts |= {"author": current_author(), "example": fens, **patterns_from(fens), **patterns}
        curation.add_entry(
            case_base.database, Entry("structure", "").changed(facts), in_editor, as_json
        )


@structures.command("edit")
def structures_edit(
    name: Name,
    rename: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    example: Annotated[
        list[str] | None,
        typer.Option(metavar="EXAMPLE", help="Add an example, and learn from them all again."),
    ] = None,
    white_pawns: Pattern = None,
    black_pawns: Pattern = None,
    white_wants: Aims = None,
    black_wants: Aims = None,
    note: Note = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Change a structure of your own. With no options, opens it in your editor."""
    from tabiya.casebase.curated.examples import patterns_from

    facts = given(name=rename, white_wants=white_wants, black_wants=black_wants, note=note)
    facts |= given(white_pawns=white_pawns, black_pawns=black_pawns)
    with open_case_base(db) as case_base:
        entry_id, added = _own_id(case_base, name), _fens(case_base, example or [])

        def alter(entry: "Entry") -> "NewFacts":
            fens = [*entry["example"], *added]
            return {"example": fens, **patterns_from(fens if added else []), **facts}

        if facts or added:
            curation.revise(case_base.database, [entry_id], "edit", alter, "Changed", as_json)
        else:
            curation.edit_in_editor(case_base.database, entry_id, as_json)


@structures.command("remove")
def structures_remove(name: Name, db: Db = None) -> None:
    """Remove a structure of your own. `tabiya cases undo` brings it back."""
    with open_case_base(db) as case_base:
        curation.remove(case_base.database, [_own_id(case_base, name)])


@structures.command("discover")
def structures_discover(
    count: Annotated[int, typer.Option(metavar="N", min=1, help="How many to propose.")] = 5,
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="Look only at these games.")
    ] = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Propose frequent structures that have no name yet."""
    from tabiya.casebase.curated.lookup import own_structures
    from tabiya.casebase.search.discovery import discover
    from tabiya.frontends.cases.structures import show_discovery
    from tabiya.frontends.console.layout import new_console

    with open_case_base(db) as case_base:
        own = own_structures(case_base.database)
        found = discover(case_base.database, own, count, collection, case_base.progress)
    if as_json:
        print(json.dumps(asdict(found)))
    else:
        show_discovery(found, new_console())


def structure_called(name: str, own: Sequence["Structure"]) -> "Structure":
    from tabiya.fuzzy_tables.structures import find_structure

    try:
        return find_structure(name, own)
    except LookupError as error:
        raise InputError(str(error)) from None


def print_structure(
    case_base: "CaseBase", structure: "Structure", entry: "Entry | None", games: int, as_json: bool
) -> None:
    from tabiya.casebase.curated.lookup import own_structures
    from tabiya.casebase.search.model_games import model_games
    from tabiya.frontends.cases.json_fields import model_data, structure_data
    from tabiya.frontends.cases.structures import show_structure
    from tabiya.frontends.console.layout import new_console

    own = own_structures(case_base.database)
    models = model_games(case_base.database, structure, own, games) if games else []
    if as_json:
        written = {"note": entry.text("note"), "examples": entry["example"]} if entry else {}
        print(
            json.dumps(structure_data(structure) | written | {"games": [*map(model_data, models)]})
        )
    else:
        show_structure(structure, entry, models, new_console())


def _own_id(case_base: "CaseBase", name: list[str]) -> str:
    from tabiya.casebase.curated import store

    with case_base.database.reading() as connection:
        entries = {e.structure(): e for e in store.all_entries(connection, "structure")}
    structure = structure_called(" ".join(name), [*entries])
    if structure not in entries:
        raise InputError(
            f"{structure.name} comes with Tabiya and cannot be changed. "
            "Add one of your own: it will name a position before this does"
        )
    return entries[structure].id


def _fens(case_base: "CaseBase", examples: list[str]) -> list[str]:
    from tabiya.commands.origins import example_boards

    with case_base.database.reading() as connection:
        return [board.fen() for each in examples for board in example_boards(connection, each)]
