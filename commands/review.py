"""`tabiya review`: the story of a game, or a report on a player."""

from pathlib import Path
from typing import Annotated

import typer

from tabiya.advisor.defaults import DEFAULT_TIME
from tabiya.commands.options import GAMES_HELP, Db, Encoding, Json, Syzygy
from tabiya.common.errors import InputError

DEFAULT_LAST = 30


def review(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[GAMES]...",
            help=f"{GAMES_HELP} With none, the games of --player in the case base.",
        ),
    ] = None,
    game: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Review only the Nth game.")
    ] = None,
    pgn: Annotated[
        Path | None,
        typer.Option(metavar="OUT", help="Write the games with comments, variations and arrows."),
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write a page with diagrams and a graph.")
    ] = None,
    player: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Report on this player's structures and habits, and judge only that player's "
            "moves.",
        ),
    ] = None,
    collection: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="With --player: only this collection of the case base."),
    ] = None,
    last: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help=f"With --player: search only the latest N games.  [default: {DEFAULT_LAST}]",
        ),
    ] = None,
    time: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long to search a position that matters.")
    ] = DEFAULT_TIME,
    syzygy: Syzygy = None,
    encoding: Encoding = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Tell a game's story by its plans, or report on a player's games."""
    from tabiya.advisor.settings import Settings
    from tabiya.casebase.store.location import File, locate
    from tabiya.frontends.review.inputs import GameInput
    from tabiya.frontends.review.outputs import Outputs
    from tabiya.frontends.review.session import ReviewRun

    if last is not None and (player is None or game is not None):
        raise InputError("--last goes with --player, and not with --game")
    settings, case_base = Settings(time, syzygy=syzygy), locate(db)
    given = GameInput.named(files or [], player, collection, db, encoding)
    outputs = Outputs(pgn, html, as_json)
    outputs.check(given.files, case_base.path if isinstance(case_base, File) else None)
    with ReviewRun(db, settings, outputs, given.decoder) as session:
        if given.player is None or game is not None:
            session.review_games(given, game)
        else:
            session.report_on(given, given.player, last or DEFAULT_LAST)
