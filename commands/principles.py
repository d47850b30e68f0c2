"""`tabiya principles`: the principles of the opening and the ending, and finding more."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from tabiya.commands.options import GAMES_HELP, Db, Encoding, Json
from tabiya.common.errors import InputError
from tabiya.frontends.console.progress_bar import ProgressBar
from tabiya.frontends.console.streams import notify

if TYPE_CHECKING:
    from collections.abc import Iterator

    from tabiya.casebase.game import Game

principles = typer.Typer(
    name="principles",
    help="See the principles of the opening and the ending, and find more in your games.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
)

DEFAULT_GAMES, MOST_GAMES = 1000, 10_000


@principles.command("list")
def principles_list(
    details: Annotated[
        bool, typer.Option("--details", help="Show the signs of each, with their weights.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List the principles, and those that you have adopted."""
    from tabiya.frontends.principles import principles_data, show_principles

    if as_json:
        print(json.dumps(principles_data()))
    else:
        show_principles(details)


@principles.command("propose")
def principles_propose(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="[GAMES...]", help=GAMES_HELP)
    ] = None,
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="Learn from this collection instead.")
    ] = None,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Learn only from this player's moves.")
    ] = None,
    games: Annotated[
        int,
        typer.Option(metavar="N", min=1, max=MOST_GAMES, help="Draw so many, if there are more."),
    ] = DEFAULT_GAMES,
    count: Annotated[
        int, typer.Option(metavar="N", min=1, max=100, help="Test at most so many proposals.")
    ] = 10,
    adopt: Annotated[
        bool, typer.Option("--adopt", help="Use the confirmed ones in advice and play from now on.")
    ] = False,
    encoding: Encoding = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Propose further opening principles from games, and test them."""
    from tabiya.advisor.principles import adopted
    from tabiya.advisor.principles.proposals import propose
    from tabiya.advisor.principles.samples import openings_of
    from tabiya.frontends.principles import proposals_data, show_proposals

    if files and collection is not None:
        raise InputError("give either PGN files or --collection, not both")
    if not files and collection is None and player is None:
        raise InputError(
            "name the games: PGN files, or a --collection or --player of the case base"
        )
    move_filter = adopted.filter_for("opening", has_history=True)
    if files:
        source = _games_in_files(files, player, encoding)
    else:
        source = _games_in_case_base(db, collection, player)
    openings = openings_of(source, player, games)
    proposals = propose(openings, move_filter, count, ProgressBar())
    confirmed = {each.pattern: each.weight for each in proposals if each.verdict == "confirmed"}
    if adopt and confirmed:
        adopted.adopt(confirmed)
    if as_json:
        print(json.dumps(proposals_data(proposals, len(openings), adopt)))
    else:
        show_proposals(proposals, len(openings), adopt)


@principles.command("forget")
def principles_forget(
    numbers: Annotated[
        list[int] | None,
        typer.Argument(metavar="[NUMBER...]", help="As `tabiya principles list` shows them."),
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Forget every one.")] = False,
) -> None:
    """Drop principles that you have adopted."""
    from tabiya.advisor.principles import adopted

    if bool(numbers) == every:
        raise InputError("give the numbers of the principles to forget, or else --all")
    if numbers:
        for pattern, weight in adopted.forget(numbers).items():
            print(f"Forgotten: {pattern.maxim(weight)}.")
    elif backup := adopted.forget_all():
        print(f"Forgotten. The old list is in {backup}.")
    else:
        print("You have adopted no principles.")


def _games_in_files(files: list[str], player: str | None, encoding: str | None) -> "Iterator[Game]":
    from tabiya.casebase.game import Game
    from tabiya.casebase.pgn.files import games_in
    from tabiya.casebase.players import is_called, spellings_taken
    from tabiya.common.encodings import Decoder
    from tabiya.common.english import counted

    first, skipped, decoder, names = None, 0, Decoder(encoding), list[str]()
    for entry in games_in(files, decoder):
        if isinstance(entry, Game):
            names += [n for n in (entry.white, entry.black) if player and is_called(n, player)]
            yield entry
        else:
            first, skipped = first or entry, skipped + 1
    notify(*decoder.notices(), *spellings_taken(player or "", names))
    if first:
        where = f"{first.file}:{first.line}: {first.reason}"
        notify(f"Skipped {counted(skipped, 'game')}{', the first' * (skipped > 1)} at {where}")


def _games_in_case_base(
    db: str | None, collection: str | None, player: str | None
) -> "Iterator[Game]":
    from tabiya.casebase.scope import Scope
    from tabiya.commands.options import open_case_base

    with open_case_base(db) as case_base:
        yield from case_base.games(scope := Scope(collection, player))
        notify(*case_base.notices_on(scope))
