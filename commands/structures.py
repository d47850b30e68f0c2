"""`tabiya structures`: the named pawn structures, and adding to them."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from tabiya.commands.options import Db, Encoding, InEditor, Json, Note, given, open_case_base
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
    from tabiya.frontends.cases.json_fields import structure_data
    from tabiya.frontends.cases.structures import show_structures
    from tabiya.frontends.console.layout import new_console
    from tabiya.fuzzy_tables import structures as shipped

    with open_case_base(db) as case_base:
        every = (*shipped.structures(), *case_base.own_structures())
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
    """Show what each side wants in a structure, model games, and its fuzzy tables."""
    from tabiya.advisor.lessons.listing import model_games
    from tabiya.frontends.cases.structures import print_structure

    with open_case_base(db) as case_base:
        structure, entry = _with_entry(case_base, name)
        print_structure(structure, entry, model_games(case_base, structure, games), as_json)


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
    encoding: Encoding = None,
    in_editor: InEditor = False,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Add a structure, learned from example positions."""
    from tabiya.casebase.curated.entries import Entry
    from tabiya.casebase.curated.examples import patterns_from
    from tabiya.casebase.curated.store import current_author
    from tabiya.frontends.cases import changes

    patterns = given(white_pawns=white_pawns, black_pawns=black_pawns)
    if not examples and len(patterns) < 2 and not in_editor:
        raise InputError("give example positions, or both --white-pawns and --black-pawns")
    facts = given(name=name, white_wants=white_wants, black_wants=black_wants, note=note)
    with open_case_base(db) as case_base:
        fens = _fens(case_base, examples or [], encoding)
        facts |= {"author": current_author(), "example": fens, **patterns_from(fens), **patterns}
        changes.add(case_base, Entry("structure", "").changed(facts), in_editor, as_json)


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
    encoding: Encoding = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Change a structure of your own. With no options, opens it in your editor."""
    from tabiya.casebase.curated.examples import patterns_from
    from tabiya.frontends.cases import changes

    facts = given(name=rename, white_wants=white_wants, black_wants=black_wants, note=note)
    facts |= given(white_pawns=white_pawns, black_pawns=black_pawns)
    with open_case_base(db) as case_base:
        entry_id, added = _own_id(case_base, name), _fens(case_base, example or [], encoding)

        def alter(entry: "Entry") -> "NewFacts":
            fens = [*entry["example"], *added]
            return {"example": fens, **patterns_from(fens if added else []), **facts}

        if facts or added:
            changes.revise(case_base, [entry_id], "edit", alter, "Changed", as_json)
        else:
            changes.edit_in_editor(case_base, entry_id, as_json)


@structures.command("remove")
def structures_remove(name: Name, db: Db = None) -> None:
    """Remove a structure of your own. `tabiya cases undo` brings it back."""
    from tabiya.frontends.cases import changes

    with open_case_base(db) as case_base:
        changes.remove(case_base, [_own_id(case_base, name)])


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
    from tabiya.frontends.cases.structures import show_discovery
    from tabiya.frontends.console.layout import new_console

    with open_case_base(db) as case_base:
        found = case_base.discover_structures(count, collection)
    if as_json:
        print(json.dumps(asdict(found)))
    else:
        show_discovery(found, new_console())


def _with_entry(case_base: "CaseBase", name: list[str]) -> tuple["Structure", "Entry | None"]:
    """Those that come with Tabiya have no entry."""
    from tabiya.casebase.casebase import structure_called

    entries = {entry.structure(): entry for entry in case_base.curation.entries("structure")}
    structure = structure_called(" ".join(name), [*entries])
    return structure, entries.get(structure)


def _own_id(case_base: "CaseBase", name: list[str]) -> str:
    structure, entry = _with_entry(case_base, name)
    if entry is None:
        raise InputError(
            f"{structure.name} comes with Tabiya and cannot be changed. "
            "Add one of your own: it will name a position before this does"
        )
    return entry.id


def _fens(case_base: "CaseBase", examples: list[str], encoding: str | None) -> list[str]:
    from tabiya.commands.positions import example_fens

    return [fen for each in examples for fen in example_fens(case_base, each, encoding)]
