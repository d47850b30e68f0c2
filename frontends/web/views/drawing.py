"""Arrows, lines and model games, in the one form in which the page takes each."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

import chess

from tabiya.advisor.advice import Line, Precedent
from tabiya.common.notation import numbered, with_number
from tabiya.frontends.svg import Arrow, Colour
from tabiya.frontends.wording import game_title, score

Data = dict[str, Any]

_NUMBERED = re.compile(r"(\d+)\.(\.\.)?(\S+)")
_OTHER_RANK = str.maketrans("12345678", "87654321")


def marks(arrows: Iterable[Arrow]) -> list[Data]:
    return [
        {
            "move": chess.square_name(arrow.tail) + chess.square_name(arrow.head),
            "ink": arrow.colour,
            "label": arrow.label,
            "hollow": arrow.hollow,
        }
        for arrow in arrows
    ]


def rings(squares: Iterable[str], colour: Colour) -> list[Arrow]:
    return [Arrow(square, square, colour) for square in map(chess.parse_square, squares)]


def moves_view(board: chess.Board, moves: Sequence[str]) -> Data | None:
    """From SAN."""
    if not moves:
        return None
    return {"fen": board.fen(), "moves": moves, "words": numbered(board, moves).split()}


def line_view(board: chess.Board, line: Line | None) -> Data | None:
    view = moves_view(board, line.moves if line else ())
    return view | {"score": score(board, line)} if view and line else None


def model_view(precedent: Precedent, moves: str = "") -> Data:
    """`moves` are numbered as they were played. `swapped` are the same in the other colours."""
    return {
        "precedent": asdict(precedent),
        "title": game_title(precedent),
        "moves": moves,
        "swapped": _NUMBERED.sub(_by_the_other_side, moves),
    }


def _by_the_other_side(move: re.Match[str]) -> str:
    """With the colours swapped Black begins, so every move comes one ply later."""
    ply = 2 * (int(move[1]) - 1) + bool(move[2])
    return with_number(ply + 1, move[3].translate(_OTHER_RANK))
