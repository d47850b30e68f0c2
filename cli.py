"""The `tabiya` command: parse, call, set the exit status.

Each command imports what it needs, since most of an answer's time is Python starting up.
"""

import gc
import os
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from tabiya.advisor.defaults import DEFAULT_MARGIN, DEFAULT_TIME
from tabiya.commands.groups import LazyGroups
from tabiya.commands.options import BAD_INPUT, FAILURE, Db, Encoding, Json, Syzygy
from tabiya.common.encodings import Decoder
from tabiya.common.errors import InputError, TabiyaError
from tabiya.common.memory import limit_idle_memory
from tabiya.common.progress import Progress
from tabiya.frontends.console.progress_bar import ProgressBar
from tabiya.frontends.console.streams import discard_output, is_closed_pipe, notify, prepare_streams

app = typer.Typer(
    cls=LazyGroups,
    help="A chess middlegame advisor: the plan, who played it, and whether it works here.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"tabiya {version('tabiya')}")
        raise typer.Exit


@app.callback()
def _common(
    db: Db = None,
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    if db:
        os.environ["TABIYA_DB"] = db


@app.command()
def advise(
    position: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="POSITION",
            help="A FEN, EPD, link, list of moves or PGN file; lichess:NAME or chesscom:NAME for a "
            "player's latest game; or - for standard input.",
        ),
    ] = None,
    move: Annotated[
        str | None,
        typer.Option(
            metavar="N", help="In a game, the position before White's move 14, or Black's 14b."
        ),
    ] = None,
    game: Annotated[int | None, typer.Option(metavar="N", help="Which game of a PGN file.")] = None,
    batch: Annotated[
        str | None, typer.Option(metavar="FILE", help="Advise on each line of a file, or of - .")
    ] = None,
    as_json: Json = False,
    time: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long to search.")
    ] = DEFAULT_TIME,
    no_engine: Annotated[
        bool, typer.Option("--no-engine", help="Do not search; the move is then unchecked.")
    ] = False,
    margin: Annotated[
        int,
        typer.Option(
            metavar="CENTIPAWNS",
            help="How much worse than the search's move the precedents' may be.",
        ),
    ] = DEFAULT_MARGIN,
    idea: Annotated[
        str | None,
        typer.Option("--try", metavar="MOVES", help='Test an idea: a move, or steps like "b4 b5".'),
    ] = None,
    details: Annotated[
        bool, typer.Option("--details", help="Show every plan with all its evidence.")
    ] = False,
    svg: Annotated[
        Path | None,
        typer.Option(metavar="OUT", help="Also write a diagram with the plans' arrows."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the whole evaluation beside a precedent's.")
    ] = False,
    precedent: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Explain with the Nth nearest precedent.")
    ] = None,
    weight: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=0..10",
            help="Set the weight of material, pawns, king, influence, placement or areas, or of "
            "one side's: white_pawns, black_king. May be repeated.",
        ),
    ] = None,
    structure: Annotated[
        str | None, typer.Option(metavar="NAME", help="Look for games with this pawn structure.")
    ] = None,
    metric: Annotated[
        str, typer.Option(metavar="learned|paper", help="Which measure of similarity to use.")
    ] = "learned",
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="Draw only on this collection.")
    ] = None,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Draw only on this player's games.")
    ] = None,
    min_rating: Annotated[
        int | None,
        typer.Option(metavar="ELO", help="Draw only on games with both players rated so."),
    ] = None,
    syzygy: Syzygy = None,
    encoding: Encoding = None,
    db: Db = None,
) -> None:
    """Say what the plans are, who played them, and which move to play."""
    from tabiya.advisor.advisor import Advisor
    from tabiya.advisor.settings import Settings
    from tabiya.casebase.pgn.positions import WhichMove
    from tabiya.casebase.scope import Scope
    from tabiya.commands.positions import position_from
    from tabiya.frontends.advice.printer import Printer

    scope = Scope(collection, player, min_rating)
    settings = Settings(
        time, not no_engine, margin, _weights(weight or []), structure, metric, scope, syzygy
    )
    printer = Printer(as_json, details, precedent or (1 if explain else None), metric)
    with Advisor(db, progress=ProgressBar()) as advisor:
        if batch is None:
            given = position_from(position, WhichMove(game, move), encoding)
            advice = advisor.answer(given, settings, idea)
            if svg:
                from tabiya.frontends.svg import write_advice_svg

                write_advice_svg(advice, svg)
            printer.advice(advice)
            return
        if position or svg or {move, game, idea} != {None}:
            raise InputError(
                "--batch cannot be used with a POSITION, --move, --game, --try or --svg"
            )
        from tabiya.frontends.advice.batch import answers_to

        with closing(answers_to(Path(batch), Decoder(encoding), advisor, settings, db)) as answers:
            for line, answer in enumerate(answers, 1):
                if isinstance(answer, InputError):
                    printer.error(line, answer)
                else:
                    printer.advice(answer)
    if printer.errors:
        notify(f"Lines with no usable position: {printer.errors}.")


@app.command()
def uci(db: Db = None) -> None:
    """Speak UCI, as an engine in a chess GUI."""
    from tabiya.frontends.uci import session as uci

    _common(db)
    raise typer.Exit(uci.main())


def _weights(options: list[str]) -> dict[str, float]:
    weights = {}
    for option in (part for each in options for part in each.split(",")):
        name, _, value = option.partition("=")
        try:
            weights[name] = float(value)
        except ValueError:
            raise InputError(
                f"--weight takes a name and a number, like king=6, not {option!r}"
            ) from None
    return weights


def _tune_interpreter() -> None:
    """Settings for the whole process, which the library must leave to the program that uses it."""
    # Importing modules or games makes a great many objects and next to no cycles.
    gc.set_threshold(200_000)
    # The thread that reads PGN needs the GIL often and briefly; the usual 5 ms wait starves it.
    sys.setswitchinterval(0.0002)
    # NumPy would start a spinning thread on each core, and the matrices here are small.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    limit_idle_memory()


def main(arguments: list[str] | None = None) -> None:
    _tune_interpreter()
    prepare_streams()
    Progress.usual = ProgressBar()
    try:
        app(arguments, prog_name="tabiya")
    except TabiyaError as error:
        notify(f"tabiya: {error}")
        sys.exit(BAD_INPUT)
    except OSError as error:
        if is_closed_pipe(error):
            discard_output()
        else:
            notify(f"tabiya: {error.strerror or error}")
        sys.exit(FAILURE)
    except MemoryError:
        notify("tabiya: there is not enough memory")
        sys.exit(FAILURE)
    finally:
        gc.freeze()  # Spares Python a last walk over every object as it exits.


def uci_main() -> None:
    """`tabiya-uci`, for the GUIs that take only a program with no arguments."""
    main(["uci", *sys.argv[1:]])
