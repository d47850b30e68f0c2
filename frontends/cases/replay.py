"""Plays through a game on the terminal, a key a move."""

import re
import sys
from collections.abc import Sequence

import chess
import typer
from rich.console import Console
from rich.text import Text

from tabiya.casebase.curated.ids import Subject
from tabiya.frontends.cases.views import (
    comments_of,
    game_line,
    numbered_moves,
    position_line,
    written_sections,
)
from tabiya.frontends.console.diagram import diagram
from tabiya.frontends.console.layout import beside, labelled, plain, show
from tabiya.fuzzy_tables.structures import Structure

_HELP = "Right/Left: a move   Up/Down: start, end   c: the case   f: flip   q: quit"

#: A key that is held down can send several presses at once.
_KEY = re.compile(r"\x1b[\[O][0-9;]*.|.", re.DOTALL)
_FAR = 10_000
_STEPS = {
    **dict.fromkeys(("\x1b[C", "\x1bOC", " ", "\r", "\n", "n", "l"), 1),
    **dict.fromkeys(("\x1b[D", "\x1bOD", "\x7f", "p", "h"), -1),
    **dict.fromkeys(("\x1b[A", "\x1bOA", "\x1b[H", "\x1bOH", "\x1b[1~"), -_FAR),
    **dict.fromkeys(("\x1b[B", "\x1bOB", "\x1b[F", "\x1bOF", "\x1b[4~"), _FAR),
}
_MOVES_AROUND = 6


class Replay:
    def __init__(self, subject: Subject, own: Sequence[Structure], console: Console) -> None:
        assert subject.game
        self._subject, self._game, self._own, self._console = subject, subject.game, own, console
        self._moves, self._comments = numbered_moves(self._game), comments_of(self._game)
        self._start = subject.ply or 0
        self._bottom = self._game.board(self._start).turn

    def run(self) -> None:
        """Where there are no keys to read, prints each position from the case's to the last."""
        if not (sys.stdin and sys.stdin.isatty() and self._console.is_terminal):
            for ply in range(self._start, self._game.plies + 1):
                show([*self._frame(ply), Text()], self._console)
            return
        with self._console.screen():
            ply = self._step_through()
        show(self._frame(ply), self._console)

    def _step_through(self) -> int:
        ply = self._start
        while True:
            self._console.clear()
            frame = self._frame(ply)[: max(self._console.height - 3, 1)]
            show([*frame, Text(), Text(_HELP, "dim")], self._console)
            try:
                keys = _KEY.findall(typer.getchar())
            except (EOFError, KeyboardInterrupt):
                return ply
            for key in keys or ["q"]:
                if key in ("q", "Q", "\x1b"):
                    return ply
                self._bottom ^= key == "f"
                ply = self._start if key == "c" else ply + _STEPS.get(key, 0)
                ply = min(max(ply, 0), self._game.plies)

    def _frame(self, ply: int) -> list[Text]:
        board, console = self._game.board(ply), self._console
        facts = [
            plain(game_line(self._game), "bold"),
            Text(f"Position {self._subject.game_id}:{ply}."),
            position_line(board, self._own),
            Text(),
            self._moves_around(ply),
        ]
        lines = [*beside(self._diagram(board), facts, console)]
        if ply in self._comments:
            lines += labelled("Comment", [plain(self._comments[ply])], console)
        if self._subject.entry and ply == self._start:
            lines += written_sections(self._subject.entry, console)
        return lines

    def _diagram(self, board: chess.Board) -> list[Text]:
        """With the last move's squares lit."""
        lines = diagram(board, self._bottom, self._console)
        if board.move_stack and self._console.color_system in ("256", "truecolor"):
            for square in (board.peek().from_square, board.peek().to_square):
                rank, file = divmod(square if self._bottom == chess.WHITE else 63 - square, 8)
                lines[7 - rank].stylize("on color(143)", 2 + 2 * file, 4 + 2 * file)
        return lines

    def _moves_around(self, ply: int) -> Text:
        """The move just made is in brackets."""
        first = max(ply - 1 - _MOVES_AROUND, 0)
        words = []
        for number, move in enumerate([*self._moves, self._game.result][first:], first + 1):
            short = move if number == first + 1 else move.rpartition("...")[2]
            words.append(Text(f"[{move}]", "bold yellow") if number == ply else Text(short))
        return Text(" ").join(words[: 2 * _MOVES_AROUND + 1])
