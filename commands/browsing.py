"""`tabiya cases list`, `search`, `show` and `history`: looking at what the case base holds."""

import json
import re
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from tabiya.commands.cases import cases
from tabiya.commands.options import Db, Id, Json, Move, open_case_base
from tabiya.common.errors import InputError
from tabiya.frontends.console.streams import notify

if TYPE_CHECKING:
    from tabiya.casebase.casebase import CaseBase
    from tabiya.casebase.search.cases import Query

Limit = Annotated[
    int, typer.Option(metavar="N", min=0, max=10**9, help="Show at most this many; 0 for all.")
]

_RESULTS = {
    **dict.fromkeys(("1-0", "white"), "1-0"),
    **dict.fromkeys(("0-1", "black"), "0-1"),
    **dict.fromkeys(("1/2-1/2", "1/2", "½-½", "½", "0.5-0.5", "=", "draw"), "1/2-1/2"),
    "*": "*",
}
_DASHES = str.maketrans("–—−:", "----")
_YEARS = re.compile(r"([0-9]{4})?(-|\.\.)?([0-9]{4})?")


@cases.command("search", help="The same as list.")
@cases.command("list")
def cases_list(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TEXT]...", help="Words in titles, notes, comments or PGN tags."),
    ] = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="With either colour.")] = None,
    year: Annotated[
        str | None, typer.Option(metavar="YEARS", help="1972, 1970-1979, 1970- or -1979.")
    ] = None,
    structure: Annotated[
        str | None, typer.Option(metavar="NAME", help="In either colours.")
    ] = None,
    opening: Annotated[
        str | None, typer.Option(metavar="NAME", help="Words of its name, or B90, or B90-B99.")
    ] = None,
    result: Annotated[str | None, typer.Option(metavar="1-0|0-1|draw")] = None,
    tag: Annotated[list[str] | None, typer.Option(metavar="TAG", help="May be repeated.")] = None,
    collection: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    text: Annotated[str, typer.Option(metavar="TEXT", help="The same as giving TEXT.")] = "",
    min_rating: Annotated[int | None, typer.Option(metavar="N", help="Of both players.")] = None,
    curated: Annotated[bool, typer.Option("--curated", help="Only curated cases.")] = False,
    games: Annotated[bool, typer.Option("--games", help="Only games.")] = False,
    disabled: Annotated[bool, typer.Option("--disabled", help="Only what is disabled.")] = False,
    conflicts: Annotated[
        bool, typer.Option("--conflicts", help="Only what two people changed in different ways.")
    ] = False,
    limit: Limit = 20,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """List curated cases and games, or search them."""
    from tabiya.casebase.casebase import structure_called
    from tabiya.casebase.curated.checks import tags_in
    from tabiya.casebase.openings import openings_called
    from tabiya.casebase.scope import Scope
    from tabiya.casebase.search.cases import Query

    with open_case_base(db) as case_base:
        own = case_base.own_structures()
        query = Query(
            scope=Scope(collection=collection, player=player, min_rating=min_rating),
            years=None if year is None else _years(year),
            result=None if result is None else _result(result),
            structure=None if structure is None else structure_called(structure, own),
            openings=None if opening is None else openings_called(opening),
            tags=frozenset(tags_in(tag or [])),
            words=" ".join([*(words or ()), text]).split(),
            disabled=disabled,
            conflicts=conflicts,
        )
        _list(case_base, query, curated or not games, games or not curated, limit, as_json)


@cases.command("show")
def cases_show(
    typed: Id,
    move: Move = None,
    play: Annotated[
        bool, typer.Option("--play", help="Play through its game with the arrow keys.")
    ] = False,
    pgn: Annotated[bool, typer.Option("--pgn", help="Print it as PGN.")] = False,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Show a case or a game, with its board."""
    from tabiya.casebase.origins import at_move
    from tabiya.casebase.pgn.write import game_to_pgn
    from tabiya.frontends.cases.json_fields import subject_data
    from tabiya.frontends.cases.replay import Replay
    from tabiya.frontends.cases.structures import print_structure
    from tabiya.frontends.cases.views import show_subject
    from tabiya.frontends.console.layout import new_console

    if play + pgn + as_json > 1:
        raise InputError("choose one of --play, --pgn and --json")
    with open_case_base(db) as case_base:
        own = case_base.own_structures()
        subject = at_move(case_base.curation.subject(typed), move)
        related = case_base.curation.cases_from(subject.game_id)
        is_case = subject.entry is not None and subject.entry.kind == "case"
        if (play or (pgn and not is_case)) and subject.game is None:
            raise InputError(f"{subject.id} has no game in this case base")
        if subject.entry and subject.entry.kind == "structure":
            print_structure(subject.entry.structure(), subject.entry, [], as_json)
            return
    if pgn and is_case:
        from tabiya.frontends.lesson.curated import case_to_pgn

        sys.stdout.buffer.write(case_to_pgn(subject).encode())
    elif pgn and subject.game:
        sys.stdout.buffer.write(game_to_pgn(subject.game).encode())
    elif play:
        Replay(subject, own, new_console()).run()
    elif as_json:
        print(json.dumps(subject_data(subject, own) | {"cases": [case.id for case in related]}))
    else:
        show_subject(subject, related, own, new_console())


@cases.command("history")
def cases_history(
    typed: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Only the changes to this, in full.")
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Show the lines that changed.")] = False,
    limit: Limit = 20,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """List what has been curated, by whom and when."""
    from tabiya.frontends.cases.views import show_history
    from tabiya.frontends.console.layout import new_console

    full = full or as_json or bool(typed)
    with open_case_base(db) as case_base:
        changes = case_base.curation.history(typed, limit or None, full=full)
    if as_json:
        print(json.dumps([asdict(c) | {"revisions": [*map(asdict, done)]} for c, done in changes]))
    elif changes:
        show_history(changes, new_console())
    else:
        notify("There have been no changes.")


def _list(
    case_base: "CaseBase", query: "Query", curated: bool, games: bool, limit: int, as_json: bool
) -> None:
    from tabiya.frontends.cases.json_fields import entry_data, game_data
    from tabiya.frontends.cases.views import show_cases, show_games
    from tabiya.frontends.console.layout import new_console

    own = case_base.own_structures()
    entries = case_base.find_cases(query) if curated else []
    try:
        found = case_base.find_games(query, limit + 1 if limit else None) if games else []
    except InputError:
        # A player or collection that no game has is no slip if a case has it.
        if not entries:
            raise
        found = []
    if games:
        notify(*case_base.notices_on(query.scope))
    more = 0 < limit < max(len(entries), len(found))
    entries, found = entries[: limit or None], found[: limit or None]
    if as_json:
        listed = {"cases": [entry_data(e, own) for e in entries], "games": [*map(game_data, found)]}
        print(json.dumps(listed | {"more": more}))
        return
    console = new_console()
    show_cases(entries, own, console)
    print(end="\n" * bool(entries and found))
    show_games(found, console)
    sys.stdout.flush()
    if more:
        notify("There are more: narrow the search, or raise --limit.")
    if not (entries or found):
        notify("Nothing was found.")
    for draft in case_base.curation.unfinished_drafts():
        notify(f"There is an unfinished draft: `tabiya cases edit {draft}` goes on with it.")


def _years(text: str) -> range:
    match = _YEARS.fullmatch(text.translate(_DASHES).replace(" ", ""))
    first, dash, last = match.groups() if match else (None, None, None)
    if not (first or last) or (last and not dash):
        raise InputError(f"--year takes 1972, 1970-1979, 1970- or -1979, not {text[:40]!r}")
    years = range(int(first or 0), int(last or (9999 if dash else first or 0)) + 1)
    if not years:
        raise InputError(f"--year {text} ends before it begins")
    return years


def _result(text: str) -> str:
    if result := _RESULTS.get(text.translate(_DASHES).replace(" ", "").lower()):
        return result
    raise InputError(f"--result takes 1-0, 0-1, draw or *, not {text[:40]!r}")
