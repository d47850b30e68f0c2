"""`tabiya prepare`: a report on an opponent, for the one who will face them."""

from pathlib import Path
from typing import Annotated

import typer

from tabiya.advisor.defaults import DEFAULT_TIME
from tabiya.commands.options import GAMES_HELP, Db, Encoding, Json

DEFAULT_LAST = 20


def prepare(
    name: Annotated[
        str,
        typer.Argument(
            metavar="NAME",
            help="The opponent. lichess:NAME and chesscom:NAME also fetch the games.",
        ),
    ],
    games: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[GAMES]...",
            help=f"{GAMES_HELP} With none, the opponent's games in the case base.",
        ),
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write a page with diagrams.")
    ] = None,
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this collection of the case base.")
    ] = None,
    last: Annotated[
        int, typer.Option(metavar="N", min=1, help="Search only the latest N games move by move.")
    ] = DEFAULT_LAST,
    time: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long to search a position that matters.")
    ] = DEFAULT_TIME,
    encoding: Encoding = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Report on an opponent: openings, structures, habits, and what to steer for."""
    from tabiya.advisor.settings import Settings
    from tabiya.casebase.store.location import File, locate
    from tabiya.frontends.preparation.session import run_preparation
    from tabiya.frontends.review.inputs import GameInput
    from tabiya.frontends.review.outputs import Outputs

    settings, case_base = Settings(time), locate(db)
    given = GameInput.named(games or [], name, collection, db, encoding)
    outputs = Outputs(None, html, as_json)
    outputs.check(given.files, case_base.path if isinstance(case_base, File) else None)
    run_preparation(given, settings, outputs, last)
