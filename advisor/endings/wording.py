"""Fills the blanks of an ending's sentences with the sides and squares of the real board."""

import re
from collections.abc import Callable

import chess

from tabiya.advisor.endings.conditions import known_place
from tabiya.advisor.endings.places import Diagram
from tabiya.common.english import side
from tabiya.common.geometry import shade_of
from tabiya.common.notation import file_name, name_on, wing_name

_BLANK = re.compile(r"\{([\w ]+)(?::(\w+))?\}")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")

_FORMS: dict[str | None, Callable[[chess.Square], str]] = {
    None: chess.square_name,
    "file": file_name,
    "letter": lambda square: chess.FILE_NAMES[square % 8],
    "rank": lambda square: f"{_ORDINALS[square // 8]} rank",
    "wing": wing_name,
    "colour": lambda square: "light" if shade_of(square) == chess.BB_LIGHT_SQUARES else "dark",
}


def checked(text: str) -> str:
    """On one line. Raises `ValueError` for a blank that could not be filled."""
    text = " ".join(text.split())
    for name, form in _BLANK.findall(text):
        if name not in ("White", "Black", "move"):
            known_place(name)
        if form not in ("", "man", *_FORMS):
            raise ValueError(f'"{form}" is no way to name a square')
    return text


def filled(text: str, diagram: Diagram, move: str = "") -> str | None:
    """None if it speaks of a square that this position does not have."""
    words = {"White": side(diagram.white), "Black": side(not diagram.white), "move": move}
    if any(n not in words and diagram.place(n) is None for n, _ in _BLANK.findall(text)):
        return None

    def fill(blank: re.Match[str]) -> str:
        if blank[1] in words:
            return words[blank[1]]
        square = diagram.place(blank[1]) or 0
        if blank[2] == "man":
            return name_on(diagram.board, square)
        return _FORMS[blank[2]](square ^ diagram.flip)

    return _BLANK.sub(fill, text)
