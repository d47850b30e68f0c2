"""`tabiya play`: a game against Tabiya, or Tabiya against itself."""

import random
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tabiya.advisor.defaults import DEFAULT_TIME
from tabiya.commands.options import Db, Encoding, Syzygy
from tabiya.common.errors import InputError
from tabiya.frontends.console.progress_bar import ProgressBar
from tabiya.frontends.console.streams import notify

if TYPE_CHECKING:
    import chess

    from tabiya.advisor.settings import Settings
    from tabiya.frontends.play.game import LiveGame, Terms
    from tabiya.frontends.play.saved_games import GameFile

COLLECTION = "played"
INTERRUPTED = 130

#: A seed that is not given is drawn from below this, to be short enough to type again.
_SEEDS = 1_000_000


def play(
    position: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[POSITION]",
            help="Start from a FEN, a link, a list of moves, a PGN file or lichess:NAME. "
            "With --resume, the saved game.",
        ),
    ] = None,
    colour: Annotated[
        str | None,
        typer.Option(
            "--colour",
            "--color",
            metavar="white|black|random",
            help="Your side. By default, the side to move.",
        ),
    ] = None,
    itself: Annotated[bool, typer.Option("--self", help="Watch Tabiya play itself.")] = False,
    level: Annotated[
        str | None,
        typer.Option(
            metavar="1..6|NAME",
            help="beginner, casual, club (the default), strong, expert or full.",
        ),
    ] = None,
    structure: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Practise a typical position of this pawn structure."),
    ] = None,
    move: Annotated[
        str | None,
        typer.Option(metavar="N", help="In a game, start before White's move 14, or Black's 14b."),
    ] = None,
    game: Annotated[int | None, typer.Option(metavar="N", help="Which game of a PGN file.")] = None,
    clock: Annotated[
        str | None,
        typer.Option(metavar="MINUTES+SECONDS", help="Play with clocks, such as 10 or 5+3."),
    ] = None,
    time: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            help="About the longest that Tabiya thinks. Without clocks, 1 by default.",
        ),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=2**63, help="Repeat the game that had this seed."),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the last unfinished game.")
    ] = False,
    pgn: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep a copy of the game in this new file.")
    ] = None,
    retain: Annotated[
        bool, typer.Option("--retain", help="Add the game to the case base when it is over.")
    ] = False,
    syzygy: Syzygy = None,
    encoding: Encoding = None,
    db: Db = None,
) -> None:
    """Play a game against Tabiya, which can always say why."""
    from tabiya.advisor.play.levels import USUAL_LEVEL, level_called
    from tabiya.advisor.settings import Settings
    from tabiya.frontends.play.clocks import TimeControl
    from tabiya.frontends.play.game import Terms
    from tabiya.frontends.play.saved_games import GameFile

    settings = Settings(DEFAULT_TIME if time is None else time, syzygy=syzygy)
    copy, sheet = GameFile(pgn.absolute()) if pgn else None, None
    if copy:
        copy.check()
    if resume:
        if itself or any(each is not None for each in (colour, structure, move, game, clock, seed)):
            raise InputError(
                "--resume goes on as the game began: only --level and --time can change"
            )
        played, sheet = _resumed(position, encoding)
        terms = played.terms
        strength = terms.level if level is None else level_called(level)
        played.terms = replace(terms, level=strength, seconds=time or terms.seconds)
    else:
        if itself and colour is not None:
            raise InputError("with --self Tabiya has both sides, so give no --colour")
        terms = Terms(
            human=None,
            level=USUAL_LEVEL if level is None else level_called(level),
            seed=random.randrange(_SEEDS) if seed is None else seed,
            seconds=time,
            control=None if clock is None else TimeControl.read(clock),
        )
        human = _colour_called(colour, terms.seed)
        played = _new_game(terms, position, move, game, structure, encoding, db)
        if not itself:
            played.terms = replace(
                played.terms, human=played.board.turn if human is None else human
            )
    _sit_down(played, settings, db, sheet, copy)
    if retain and played.ending:
        from tabiya.frontends.play.pgn import to_pgn

        print(_retain(db, to_pgn(played)))


def _colour_called(text: str | None, seed: int) -> "chess.Color | None":
    from tabiya.common.errors import quoted

    colours = {"white": True, "black": False, "random": random.Random(seed).random() < 0.5}
    if text is None:
        return None
    for name, colour in colours.items():
        if text.strip().lower() in (name, name[0]):
            return colour
    raise InputError(f"the colour is white, black or random, not {quoted(text)}")


def _resumed(words: list[str] | None, encoding: str | None) -> tuple["LiveGame", "GameFile"]:
    from tabiya.casebase.pgn.files import source_named
    from tabiya.frontends.play.saved_games import last_unfinished, saved_game

    if words and source_named(" ".join(words)):
        raise InputError("--resume takes a saved game: leave it out to play on from an online one")
    return saved_game(Path(" ".join(words)).absolute(), encoding) if words else last_unfinished()


def _new_game(
    terms: "Terms",
    words: list[str] | None,
    move: str | None,
    number: int | None,
    structure: str | None,
    encoding: str | None,
    db: str | None,
) -> "LiveGame":
    import chess

    from tabiya.advisor.play.practice import typical_position
    from tabiya.casebase.casebase import CaseBase
    from tabiya.casebase.curated.store import current_author
    from tabiya.casebase.pgn.positions import WhichMove
    from tabiya.commands.positions import position_from
    from tabiya.frontends.cases.views import game_line
    from tabiya.frontends.play.game import LiveGame

    board, terms = chess.Board(), replace(terms, name=current_author())
    if words and structure is not None:
        raise InputError("--structure chooses the position itself: give no POSITION")
    if words == ["-"]:
        raise InputError("standard input is for the moves: give the position itself, or a file")
    if words:
        position = position_from(words, WhichMove(number, move), encoding)
        board = position.board
        for notice in position.notices:
            notify(notice)
    elif move is not None or number is not None:
        raise InputError("--move and --game choose a position in a game: give its PGN file")
    elif structure is not None:
        with CaseBase(db, progress=ProgressBar()) as case_base:
            name, board, source = typical_position(case_base, structure, terms.seed)
        terms = replace(terms, title=f"Practice: {name}")
        notify(f"{name}, from {game_line(source)}")
    game = LiveGame(terms, board)
    if ending := game.ending:
        raise InputError(f"there is nothing left to play from that position. {ending.text}")
    return game


def _sit_down(
    game: "LiveGame",
    settings: "Settings",
    db: str | None,
    sheet: "GameFile | None",
    copy: "GameFile | None",
) -> None:
    from tabiya.advisor.advisor import Advisor
    from tabiya.advisor.play.player import Player
    from tabiya.casebase.pgn.positions import Position
    from tabiya.frontends.console.layout import new_console
    from tabiya.frontends.play.autosave import Autosave
    from tabiya.frontends.play.keyboard import prepare_keyboard
    from tabiya.frontends.play.loop import GameLoop

    terms = game.terms
    # The player consults in a thread of its own, so hints come from a second advisor.
    with Advisor(db, progress=ProgressBar()) as advisor, Advisor(db) as second:
        player = Player(partial(advisor.consult, settings=settings), terms.level, terms.seed)
        player.warm_up()
        prepare_keyboard()
        table = GameLoop(
            game,
            player,
            lambda board: second.answer(Position(board), settings),
            partial(_retain, db),
            new_console(),
            Autosave(game, sheet, copy),
        )
        try:
            table.run()
        except KeyboardInterrupt:
            raise typer.Exit(INTERRUPTED) from None


def _retain(db: str | None, pgn: str) -> str:
    from tabiya.casebase.casebase import CaseBase

    with CaseBase(db, progress=ProgressBar()) as case_base:
        report = case_base.import_text(pgn, COLLECTION)
        case_base.refresh_index()
    if report.skipped:
        return f"The game cannot be retained: {report.skipped[0].reason}."
    if report.imported or report.improved:
        return f'The game is now in the case base, in the collection "{COLLECTION}".'
    return "The case base has this game already."
