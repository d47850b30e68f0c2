"""What the commands share: options, exit statuses, and the way to the case base."""

from typing import TYPE_CHECKING, Annotated

import typer

from tabiya.frontends.console.progress_bar import ProgressBar

if TYPE_CHECKING:
    from tabiya.casebase.casebase import CaseBase

FAILURE, BAD_INPUT = 1, 2

#: The help of an argument that `casebase.pgn.files` reads.
GAMES_HELP = (
    "PGN files, plain or compressed, or their addresses; folders; - ; a link to a Lichess game or "
    "study; or lichess:NAME or chesscom:NAME for a player's latest 200 games (lichess:NAME:500 "
    "takes 500, and lichess:NAME:all every one)."
)

Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="FILE|URL",
        help="The case base to use, in place of TABIYA_DB or the usual one.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="Of text that is not UTF-8, such as windows-1250, in place of a guess."
    ),
]
Syzygy = Annotated[
    str | None,
    typer.Option(metavar="FOLDER", help="Syzygy tables for endings, in place of TABIYA_SYZYGY."),
]

Id = Annotated[
    str,
    typer.Argument(
        metavar="ID", help="A case (k3f9x2ab), a game (1234), or a position in it (1234:40)."
    ),
]
Move = Annotated[
    str | None,
    typer.Option(
        metavar="N", help="In a game, the position before White's move 14, or Black's 14b."
    ),
]
Note = Annotated[str | None, typer.Option(metavar="TEXT", help="What the position teaches.")]
InEditor = Annotated[bool, typer.Option("--edit", help="Go on in your editor.")]


def given(**options: str | list[str] | None) -> dict[str, str | list[str] | tuple[str, ...]]:
    """The options that were used, as facts. An empty one deletes its fact."""
    return {key.replace("_", " "): value for key, value in options.items() if value is not None}


def open_case_base(db: str | None) -> "CaseBase":
    from tabiya.casebase.casebase import CaseBase

    return CaseBase(db, progress=ProgressBar())
