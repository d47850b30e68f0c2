"""`tabiya lesson`: an idea, model games and exercises, to hand to a pupil."""

from pathlib import Path
from typing import Annotated

import typer

from tabiya.advisor.defaults import DEFAULT_TIME
from tabiya.commands.options import GAMES_HELP, Db, Encoding, Json, open_case_base
from tabiya.common.errors import InputError


def lesson(
    games: Annotated[
        list[str] | None, typer.Argument(metavar="[GAMES]...", help=f"With --player: {GAMES_HELP}")
    ] = None,
    structure: Annotated[
        str | None, typer.Option(metavar="NAME", help="Teach this pawn structure.")
    ] = None,
    tag: Annotated[
        str | None,
        typer.Option("--tag", metavar="TAG", help="Teach the curated cases that have this tag."),
    ] = None,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Teach from this player's mistakes.")
    ] = None,
    pgn: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write chapters for a Lichess study.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write a worksheet to print.")
    ] = None,
    time: Annotated[
        float,
        typer.Option(metavar="SECONDS", help="As in advise. A solution gets 2.5 times as long."),
    ] = DEFAULT_TIME,
    encoding: Encoding = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Build a lesson on a structure, on curated cases, or on a player's mistakes."""
    from tabiya.advisor.lessons.from_cases import lesson_on_tag
    from tabiya.advisor.lessons.from_mistakes import lesson_for_player
    from tabiya.advisor.lessons.teacher import Teacher
    from tabiya.advisor.settings import Settings
    from tabiya.casebase.casebase import structure_called
    from tabiya.casebase.store.location import File, locate
    from tabiya.frontends.console.streams import notify
    from tabiya.frontends.lesson.delivery import deliver
    from tabiya.frontends.lesson.pupil import games_of_pupil
    from tabiya.frontends.review.inputs import GameInput
    from tabiya.frontends.review.outputs import Outputs

    if games and player is None:
        raise InputError("GAMES go with --player: tabiya lesson games.pgn --player NAME")
    if [structure, tag, player].count(None) != 2:
        raise InputError("choose one of --structure NAME, --tag TAG and GAMES --player NAME")
    settings, location, outputs = Settings(time), locate(db), Outputs(pgn, html, as_json)
    given = None if player is None else GameInput.named(games or [], player, None, db, encoding)
    outputs.check(
        given.files if given else [], location.path if isinstance(location, File) else None
    )
    with open_case_base(db) as case_base:
        teacher, own = Teacher(case_base, settings.time), case_base.own_structures()
        if given:
            pupil = games_of_pupil(given.games(case_base.progress), given.player or "", case_base)
            notify(*given.decoder.notices())
            built = lesson_for_player(teacher, *pupil)
        elif structure is not None:
            built = teacher.on_structure(structure_called(structure, own))
        else:
            built = lesson_on_tag(teacher, tag or "")
    deliver(built, outputs)
