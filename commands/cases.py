"""`tabiya cases`: filling the case base and looking after it."""

import os
import sys
from typing import Annotated

import typer

from tabiya.commands.options import FAILURE, GAMES_HELP, Db, Encoding, Json, open_case_base
from tabiya.common.encodings import Decoder
from tabiya.common.errors import InputError
from tabiya.frontends.console.progress_bar import ProgressBar
from tabiya.frontends.console.streams import notify

MinRating = Annotated[
    int | None,
    typer.Option(metavar="ELO", min=1, help="Only games with both players rated this or more."),
]

cases = typer.Typer(
    name="cases",
    help="Fill, curate and look after the case base.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
)


@cases.command("init")
def cases_init(
    empty: Annotated[bool, typer.Option("--empty", help="Leave out the starter games.")] = False,
    db: Db = None,
) -> None:
    """Create the case base. One that exists is left as it is."""
    from tabiya.casebase.casebase import CaseBase
    from tabiya.frontends.cases.reports import show_case_base

    with CaseBase(db, empty=empty, progress=ProgressBar()) as case_base:
        case_base.refresh_index()
        show_case_base(case_base)


@cases.command("import")
def cases_import(
    files: Annotated[list[str], typer.Argument(metavar="GAMES...", help=GAMES_HELP)],
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="Put the games into this collection.")
    ] = None,
    min_rating: MinRating = None,
    year: Annotated[
        str | None,
        typer.Option(metavar="YEARS", help="Only games of 1999, 1990-2000, 1990- or -2000."),
    ] = None,
    player: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only games of this player. May be repeated."),
    ] = None,
    speed: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME,...",
            help="Only bullet, blitz, rapid, classical or correspondence games.",
        ),
    ] = None,
    encoding: Encoding = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Add games, or a file of curated cases."""
    from tabiya.casebase.collection import checked_name
    from tabiya.casebase.importing.files import COMPLETE_IT, IncompleteImportError
    from tabiya.casebase.importing.filters import NO_FILTER, Filter
    from tabiya.casebase.pgn.files import pgn_files, source_named
    from tabiya.frontends.cases.reports import show_import, show_json

    # A slip is refused before a first use spends its time.
    wanted = Filter.checked(min_rating, year, player or (), speed or ())
    name = None if collection is None else checked_name(collection)
    sources, decoder = pgn_files(files), Decoder(encoding)
    with open_case_base(db) as case_base:
        try:
            report = case_base.import_files(sources, name, wanted, decoder)
        except KeyboardInterrupt:
            notify(f"Stopped. {COMPLETE_IT}")
            raise
        except IncompleteImportError as error:
            if error.report.games_seen or error.report.skipped or error.report.curated.seen:
                notify(*decoder.notices(), *wanted.notices())
                (show_json if as_json else show_import)(error.report)
            raise
    notify(*decoder.notices(), *wanted.notices())
    if report.curated.seen and (wanted != NO_FILTER or name):
        notify(
            "Filters and --collection apply to games only: every curated entry was read as it is."
        )
    is_up_to_date = all(map(source_named, files)) and not (report.filtered or report.skipped)
    if not (report.imported or report.duplicates or report.curated.seen or is_up_to_date):
        notify("No game passed the filters." if report.filtered else "No usable games were found.")
    (show_json if as_json else show_import)(report)


@cases.command("export")
def cases_export(
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this collection.")
    ] = None,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only games of this player.")
    ] = None,
    min_rating: MinRating = None,
    curated: Annotated[
        bool,
        typer.Option("--curated", help="Print all curated entries as text, in place of games."),
    ] = False,
    pgn: Annotated[
        bool, typer.Option("--pgn", help="With --curated: print the curated cases as PGN.")
    ] = False,
    db: Db = None,
) -> None:
    """Print the games as PGN, in UTF-8. A collection has its curated cases too."""
    from tabiya.casebase.scope import EVERY_GAME, Scope
    from tabiya.frontends.lesson.curated import exported

    scope = Scope(collection, player, min_rating)
    if curated and not pgn and scope != EVERY_GAME:
        raise InputError("--curated prints every entry: `tabiya cases share` writes a selection")
    with open_case_base(db) as case_base:
        is_text = curated and not pgn
        texts = (
            [case_base.curation.export_text()] if is_text else exported(case_base, scope, curated)
        )
        sys.stdout.buffer.writelines(text.encode() for text in texts)
        sys.stdout.buffer.flush()
        notify(*case_base.notices_on(scope))


@cases.command("collections")
def cases_collections(as_json: Json = False, db: Db = None) -> None:
    """List the collections."""
    from tabiya.casebase.upkeep.stats import collections_of
    from tabiya.frontends.cases.reports import show_collections, show_json

    with open_case_base(db) as case_base:
        (show_json if as_json else show_collections)(collections_of(case_base))


@cases.command("stats")
def cases_stats(as_json: Json = False, db: Db = None) -> None:
    """Say what the case base holds."""
    from tabiya.casebase.upkeep.stats import stats_of
    from tabiya.frontends.cases.reports import show_json, show_stats

    with open_case_base(db) as case_base:
        (show_json if as_json else show_stats)(stats_of(case_base))


@cases.command("check")
def cases_check(
    repair: Annotated[
        bool, typer.Option("--repair", help="Make a backup, then mend what can be mended.")
    ] = False,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Verify the case base, and rebuild its index.

    The exit status is 1 if a problem remains.
    """
    from tabiya.casebase.upkeep.check import check
    from tabiya.frontends.cases.reports import show_check, show_json

    with open_case_base(db) as case_base:
        report = check(case_base, repair=repair)
    (show_json if as_json else show_check)(report)
    if report.problems:
        raise typer.Exit(FAILURE)


@cases.command("backup")
def cases_backup(
    target: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE|FOLDER|URL]",
            help="A new file, a folder to put a dated file in, or an empty database on a server.",
        ),
    ] = None,
    db: Db = None,
) -> None:
    """Copy the whole case base, even while it is in use."""
    from tabiya.casebase.store.location import File, locate
    from tabiya.casebase.upkeep.backup import back_up, dated_file
    from tabiya.common.english import counted
    from tabiya.frontends.cases.reports import say

    copy = locate(target) if target else dated_file(locate(db).backup_folder)
    if target and isinstance(copy, File) and (target.endswith("/") or os.path.isdir(copy.path)):  # noqa: PTH112
        copy = dated_file(copy.path)
    with open_case_base(db) as case_base:
        games = back_up(case_base, copy)
    say(f"Backed up {counted(games, 'game')} and all curated entries to {copy}.")


@cases.command("restore")
def cases_restore(
    backup: Annotated[str, typer.Argument(metavar="FILE|URL", help="A backup.")], db: Db = None
) -> None:
    """Go back to a backup, after saving what is there now."""
    from tabiya.casebase.store.location import locate
    from tabiya.casebase.upkeep.backup import restore
    from tabiya.common.english import counted
    from tabiya.frontends.cases.reports import say

    games, saved = restore(locate(backup), locate(db), ProgressBar())
    say(f"Restored {counted(games, 'game')} and all curated entries to {locate(db)}.")
    if saved:
        say(f"What was there before is in {saved}.")
