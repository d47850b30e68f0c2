"""The loop of a game: whose turn it is, what was typed, and saving after every move."""

import difflib
import time
from collections.abc import Callable, Iterable

import chess
from rich.console import Console
from rich.text import Text

from tabiya.advisor.advice import Advice
from tabiya.advisor.play.draws import answer_to_offer
from tabiya.advisor.play.player import Player
from tabiya.common.english import side
from tabiya.common.errors import InputError, TabiyaError
from tabiya.common.notation import numbered, with_number
from tabiya.common.rules import Event
from tabiya.common.typed_moves import read_move
from tabiya.engine import Limits
from tabiya.frontends.console.layout import folded, show
from tabiya.frontends.console.streams import printable
from tabiya.frontends.play import views
from tabiya.frontends.play.autosave import Autosave
from tabiya.frontends.play.clocks import clock_face
from tabiya.frontends.play.game import LiveGame, Ply
from tabiya.frontends.play.keyboard import FlagFallError, read_line
from tabiya.frontends.play.pgn import to_pgn
from tabiya.frontends.play.thinker import Thinker, untimed

COMMANDS = {
    "hint": "a good move, and the reason for it",
    "plan": "the plans in this position, yours and Tabiya's",
    "why": "the reason for Tabiya's last move",
    "undo": "take back your last move",
    "flip": "turn the board round",
    "board": "show the board again",
    "moves": "the game so far",
    "fen": "the position as a FEN",
    "draw": "offer a draw",
    "resign": "give up the game",
    "save": "say where the game is saved; `save FILE` writes a copy",
    "retain": "add the game to the case base, as a precedent",
    "help": "this list",
    "quit": "leave; `tabiya play --resume` goes on",
}
_SYNONYMS = {"?": "help", "exit": "quit", "q": "quit", "plans": "plan", "takeback": "undo"}
_WHILE_PLAYING = ("hint", "plan", "draw", "resign")

#: Tabiya plays as if its clock showed these seconds less.
_RESERVE = 0.5


class GameLoop:
    """Where the game is played. `advise` answers for the human, and `retain` stores PGN."""

    def __init__(
        self,
        game: LiveGame,
        player: Player,
        advise: Callable[[chess.Board], Advice],
        retain: Callable[[str], str],
        console: Console,
        autosave: Autosave,
    ) -> None:
        self._game, self._thinker, self._console = game, Thinker(player), console
        self._advise, self._retain, self._autosave = advise, retain, autosave
        self._bottom = game.terms.human is not chess.BLACK
        self._advice: Advice | None = None
        self._turn_began = time.monotonic()
        self._is_leaving = False

    def run(self) -> None:
        """Until the human leaves, or a game without one ends. Ctrl-C saves, and is passed on."""
        game, human = self._game, self._game.terms.human
        self._say(f"Level {game.terms.level.name}, seed {game.terms.seed}.", style="dim")
        if human is not None:
            self._say(f"You have {side(human)}. Type a move such as e4, Nf3 or g1f3, or help.")
        try:
            self._do_board()
            while not self._is_leaving and not (human is None and game.ending):
                if game.ending or game.board.turn == human:
                    self._listen()
                else:
                    self._think()
        finally:
            self._autosave.finish()

    def _think(self) -> None:
        game, board = self._game, self._game.board
        self._turn_began = time.monotonic()
        turn = self._thinker.choose(board, self._limits(), game.intention_of(board.turn))
        clock, played = self._clock_after_move(), numbered(board, [turn.move.san])
        move = self._thinker.explained(board, turn)
        ply = Ply(
            chess.Move.from_uci(move.uci),
            clock,
            move.reason,
            turn.intention,
            move.line,
            move.overruled,
        )
        if self._make(ply) and game.terms.human is None:
            self._say(f"{played}  {move.reason}", bold=played)
        elif game.event is None:
            self._say(f"Tabiya plays {played}", bold=played)
        self._announce_ending()

    def _limits(self) -> Limits:
        terms, clock = self._game.terms, self._game.seconds_of(self._game.board.turn)
        if terms.control and clock is not None:
            left = max(clock - _RESERVE, clock / 2)
            return Limits(seconds=terms.seconds, clock=left, increment=terms.control.increment)
        return untimed(terms.seconds)

    def _listen(self) -> None:
        game, left = self._game, self._seconds_left()
        prompt = "Game over"
        if not game.ending:
            prompt = with_number(game.board.ply(), "")
            prompt += "" if left is None else f" ({clock_face(left)})"
        try:
            self._obey(read_line(f"{prompt} > ", left))
        except EOFError:
            self._is_leaving = True
        except FlagFallError:
            self._end_by("time")
        except TabiyaError as error:
            self._say(f"{error}.", style="yellow")

    def _obey(self, line: str) -> None:
        word, _, rest = line.replace("\t", " ").partition(" ")
        name = _SYNONYMS.get(word.lower(), word.lower())
        if self._game.ending and not line:
            self._is_leaving = True
        elif self._game.ending and (name not in COMMANDS or name in _WHILE_PLAYING):
            raise InputError("The game is over: type why, undo, save, retain or quit")
        elif name == "save":
            self._autosave.save_as(rest.strip())
        elif name in COMMANDS and rest.strip():
            raise InputError(f"Type {name} with nothing after it")
        elif name in COMMANDS:
            getattr(self, f"_do_{name}")()
        elif line:
            self._make(Ply(self._move_typed(line), self._clock_after_move()))
            self._announce_ending()

    def _move_typed(self, line: str) -> chess.Move:
        try:
            return read_move(self._game.board, line)
        except InputError:
            for meant in difflib.get_close_matches(line.lower(), COMMANDS, 1, cutoff=0.7):
                message = f"That is neither a legal move nor a command. Perhaps: {meant}"
                raise InputError(message) from None
            raise

    def _seconds_left(self) -> float | None:
        seconds = self._game.seconds_of(self._game.board.turn)
        if seconds is None or self._game.ending:
            return None
        return seconds - (time.monotonic() - self._turn_began)

    def _clock_after_move(self) -> float | None:
        """Below nought if the flag has fallen."""
        left, control = self._seconds_left(), self._game.terms.control
        if left is None or control is None or left < 0:
            return left
        return round(left + control.increment, 1)

    def _make(self, ply: Ply) -> bool:
        """False if it came too late."""
        game = self._game
        if ply.clock is not None and ply.clock < 0:
            game.event = "time"
        else:
            game.push(ply)
        self._autosave.save()
        # After the human's move the board waits for the reply, unless that may be long in coming.
        is_brief = game.terms.level.depth is not None and game.board.turn != game.terms.human
        if game.ending or game.terms.human is None or not is_brief:
            self._do_board()
        return game.event is None

    def _end_by(self, event: Event) -> None:
        self._game.event = event
        self._autosave.save()
        self._do_board()
        self._announce_ending()

    def _announce_ending(self) -> None:
        if self._game.ending and self._game.terms.human is not None:
            self._say("Type why, undo, save or retain, or press Enter to leave.")
        self._turn_began = time.monotonic()

    def _do_hint(self) -> None:
        self._show(views.hint(self._game.board, self._advised(), self._console.width))

    def _do_plan(self) -> None:
        self._show(views.plans(self._game, self._advised(), self._console.width))

    def _advised(self) -> Advice:
        if self._advice is None or self._advice.fen != self._game.board.fen():
            self._advice = self._advise(self._game.board.copy())
        return self._advice

    def _do_why(self) -> None:
        if (last := self._game.last_ply_of(not self._game.terms.human)) is None:
            raise InputError("Tabiya has not moved yet")
        self._show(views.why(*last, self._console.width))

    def _do_undo(self) -> None:
        game = self._game
        if game.event and game.board.turn == game.terms.human:
            game.event = None
            news = "The game goes on."
        elif count := game.take_back():
            game.event = None
            news = f"Took back your move{' and the reply' * (count > 1)}."
        else:
            raise InputError("You have no move to take back")
        self._autosave.save()
        self._do_board()
        self._say(news)
        self._turn_began = time.monotonic()

    def _do_flip(self) -> None:
        self._bottom = not self._bottom
        self._do_board()

    def _do_board(self) -> None:
        self._show(views.position(self._game, self._bottom, self._console))

    def _do_moves(self) -> None:
        self._show(views.all_moves(self._game.board, self._console.width))

    def _do_fen(self) -> None:
        print(self._game.board.fen())

    def _do_draw(self) -> None:
        accepts, reason = answer_to_offer(self._thinker.engine, self._game.board)
        self._say(f"Tabiya {'accepts' if accepts else 'declines'} the draw: {reason}.")
        if accepts:
            self._end_by("agreement")

    def _do_resign(self) -> None:
        self._end_by("resignation")

    def _do_retain(self) -> None:
        if not self._game.plies:
            raise InputError("No move has been played yet")
        self._say(self._retain(to_pgn(self._game)))

    def _do_help(self) -> None:
        self._say("Type a move as Nf3, exd5, e8=Q, O-O or g1f3, in either case. Or:")
        for name, meaning in COMMANDS.items():
            self._show(views.said(name, [meaning], self._console.width))

    def _do_quit(self) -> None:
        self._is_leaving = True

    def _say(self, sentence: str, bold: str = "", style: str = "") -> None:
        lines = folded(printable(sentence), self._console.width, bold)
        self._show(Text.assemble(line, style=style) for line in lines)

    def _show(self, lines: Iterable[Text]) -> None:
        show(lines, self._console)
