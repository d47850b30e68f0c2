"""Writes a stored game as PGN, with its tags and notes as they were imported."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tabiya.casebase import _native
from tabiya.casebase.game import Game

LINE_WIDTH = 79

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_BRACES = str.maketrans("{}", "()")
_SUFFIXES = {"!", "?", "!!", "??", "!?", "?!"}


def game_to_pgn(game: Game) -> str:
    lines = [f'[{name} "{_escaped(value)}"]' for name, value in game.tags.items()]
    if lines:
        lines.append("")
    line = ""
    for word in _movetext(game):
        if line and len(line) + 1 + len(word) > LINE_WIDTH:
            lines.append(line)
            line = word
        else:
            line = f"{line} {word}" if line else word
    return _CONTROLS.sub(" ", "\n".join([*lines, line, "", ""]))


def _movetext(game: Game) -> Iterator[str]:
    notes = defaultdict(list)
    for ply, text in game.notes or ():
        notes[ply].append(_standard(text))
    first = 0  # in plies from the usual start
    if game.start_fen:
        _, side, *_, number = game.start_fen.split()
        first = 2 * int(number) - 2 + (side == "b")

    yield from notes[0]
    interrupted = True
    for ply, san in enumerate(_native.san_moves(game.start_fen, game.moves)):
        number_before, black = divmod(first + ply, 2)
        if interrupted or not black:
            san = f"{number_before + 1}{'...' if black else '.'} {san}"
        after = notes.get(ply + 1, [])
        if after and after[0] in _SUFFIXES:
            san += after.pop(0)
        yield san
        yield from after
        interrupted = bool(after)
    yield game.result


def _standard(note: str) -> str:
    """A comment in plain braces, which every reader takes; anything else as it is."""
    if note[0] in "{;":
        return "{" + (note[1:-1] if note[0] == "{" else note[1:]).translate(_BRACES) + "}"
    return note


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace('"', '\\"')
