"""`tabiya cases`: filling the case base and looking after it."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from tabiya.commands.options import Db, Json
from tabiya.frontends.progress_bar import ProgressBar
from tabiya.frontends.streams import notify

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
    from tabiya.frontends.reports import show_case_base

    with CaseBase(db, empty=empty, progress=ProgressBar()) as case_base:
        case_base.refresh_index()
        show_case_base(case_base)


@cases.command("import")
def cases_import(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="PGN files, plain or compressed; folders; or - ."),
    ],
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Add games to the case base."""
    from tabiya.casebase.casebase import CaseBase
    from tabiya.casebase.importer import pgn_files
    from tabiya.frontends.reports import show_import

    sources = pgn_files(files)
    with CaseBase(db, progress=ProgressBar()) as case_base:
        report = case_base.import_files(sources)
    if not report.imported and not report.duplicates:
        notify("No usable games were found.")
    if as_json:
        print(json.dumps(asdict(report)))
    else:
        show_import(report)


@cases.command("export")
def cases_export(db: Db = None) -> None:
    """Print every game as PGN, in UTF-8."""
    from tabiya.casebase.casebase import CaseBase
    from tabiya.casebase.export import game_to_pgn

    with CaseBase(db, progress=ProgressBar()) as case_base:
        sys.stdout.buffer.writelines(game_to_pgn(game).encode() for game in case_base.games())
        sys.stdout.buffer.flush()
