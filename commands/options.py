"""What the commands share: options and exit statuses."""

from typing import Annotated

import typer

FAILURE, BAD_INPUT = 1, 2

Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="FILE|URL",
        help="The case base to use, in place of TABIYA_DB or the usual one.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Syzygy = Annotated[
    str | None,
    typer.Option(metavar="FOLDER", help="Syzygy tables for endings, in place of TABIYA_SYZYGY."),
]
