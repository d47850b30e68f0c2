"""The names of the openings. They belong to positions, so a transposition keeps its name."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import chess

from tabiya.casebase import _native
from tabiya.casebase.game import Game, stored_moves
from tabiya.casebase.pgn.read import read_pgn_text
from tabiya.casebase.players import plain
from tabiya.common.errors import InputError, quoted

#: No named line is longer, even when a transposition loses a few moves on the way.
_NAMED_PLIES = 44


@dataclass(frozen=True)
class Opening:
    eco: str
    name: str

    def __str__(self) -> str:
        return f"{self.name} ({self.eco})"


class _Line(NamedTuple):
    opening: Opening
    #: Of the first position, and of the one after each move.
    keys: list[int]


def opening_of(board: chess.Board) -> Opening | None:
    """Of the position, or else of the last named one among the moves that led to it."""
    if not all(board.move_stack):
        board = board.copy(stack=False)
    moves = stored_moves(board.move_stack[:_NAMED_PLIES])
    return _last_named([*_native.position_keys(board.root().fen(), moves), _key(board)])


def opening_of_game(game: Game) -> Opening | None:
    return _last_named(_native.position_keys(game.start_fen, game.moves[: 2 * _NAMED_PLIES]))


def book_moves(board: chess.Board) -> list[chess.Move]:
    """The moves that lead to a position of a named line. Not every such line is sound."""
    book = _book()
    if _key(board) not in book:
        return []
    fen = board.fen()
    return [
        move
        for move in board.legal_moves
        if _native.position_keys(fen, stored_moves([move]))[1] in book
    ]


def openings_called(typed: str) -> frozenset[Opening]:
    """By an ECO code, its first letters, a range of codes, or words of the name in any order.

    Raises `InputError` if there is none.
    """
    known = _named().values()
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


def _key(board: chess.Board) -> int:
    return _native.position_keys(board.fen(), b"")[0]


def _last_named(keys: Sequence[int]) -> Opening | None:
    named = _named()
    return next((named[key] for key in reversed(keys) if key in named), None)


@cache
def _named() -> dict[int, Opening]:
    return {line.keys[-1]: line.opening for line in _lines()}


@cache
def _book() -> frozenset[int]:
    return frozenset(key for line in _lines() for key in line.keys)


@cache
def _lines() -> list[_Line]:
    table = files("tabiya.data").joinpath("openings.tsv").read_text(encoding="utf-8")
    rows = [row.split("\t") for row in table.splitlines()[1:]]
    games = read_pgn_text("".join(f"{moves} *\n\n" for _, _, moves in rows), "openings.tsv")
    return [
        _Line(Opening(eco, name), _native.position_keys(None, game.moves))
        for (eco, name, _), game in zip(rows, games, strict=True)
        if isinstance(game, Game)
    ]
