"""The names of the openings. They belong to positions, so a transposition keeps its name."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import chess

from tabiya import data
from tabiya.casebase import _native
from tabiya.casebase.game import Game, stored_moves
from tabiya.casebase.players import plain
from tabiya.common.errors import InputError, quoted
from tabiya.common.geometry import after

#: Each line has an ECO code, a name, and the key of its position.
NAMES_FILE = Path(data.__file__).with_name("openings.tsv")

#: No named line is longer, even when a transposition loses a few moves on the way.
_NAMED_PLIES = 44


@dataclass(frozen=True)
class Opening:
    eco: str
    name: str

    def __str__(self) -> str:
        return f"{self.name} ({self.eco})"


def opening_of(board: chess.Board) -> Opening | None:
    """Of the position, or else of the last named one among the moves that led to it."""
    if not all(board.move_stack):
        board = board.copy(stack=False)
    moves = stored_moves(board.move_stack[:_NAMED_PLIES])
    return _last_named([*_native.position_keys(board.root().fen(), moves), key_of(board)])


def opening_of_game(game: Game) -> Opening | None:
    return _last_named(_native.position_keys(game.start_fen, game.moves[: 2 * _NAMED_PLIES]))


def book_moves(board: chess.Board) -> list[chess.Move]:
    """The moves that lead to a named position. Not every one of them is sound."""
    return [move for move in board.legal_moves if key_of(after(board, [move])) in _named()]


def openings_called(typed: str) -> frozenset[Opening]:
    """By an ECO code, its first letters, a range of codes, or words of the name in any order.

    Raises `InputError` if there is none.
    """
    known = [Opening(*each) for each in _named().values()]
    first, _, last = typed.upper().replace(" ", "").partition("-")
    last = last or first
    if all(any(each.eco.startswith(code) for each in known) for code in (first, last)) and first:
        found = {each for each in known if first <= each.eco and each.eco[: len(last)] <= last}
    else:
        words = _words(typed)
        found = {each for each in known if words and words <= _words(each.name)}
    if not found:
        raise InputError(
            f"no opening is called {quoted(typed)}: give words of its name, such as Najdorf, "
            "or ECO codes, such as B90 or B90-B99"
        )
    return frozenset(found)


def _words(name: str) -> set[str]:
    """So that "Kings Indian Defence" is "King's Indian Defense", and "Ruy López" is found."""
    text = plain(name.replace("'", "").replace("’", "")).replace("defence", "defense")
    text = text.replace("centre", "center").replace("gruenfeld", "grunfeld")
    letters = "".join(letter if letter.isalnum() else " " for letter in text)
    return {word.removesuffix("s") for word in letters.split()}


def key_of(board: chess.Board) -> int:
    """The same for positions that are the same under the rule of repetition."""
    return _native.position_keys(board.fen(), b"")[0]


def _last_named(keys: Sequence[int]) -> Opening | None:
    named = _named()
    return next((Opening(*named[key]) for key in reversed(keys) if key in named), None)


@cache
def _named() -> dict[int, tuple[str, str]]:
    rows = (row.split("\t") for row in NAMES_FILE.read_text(encoding="utf-8").splitlines())
    return {int(key): (eco, name) for eco, name, key in rows}
