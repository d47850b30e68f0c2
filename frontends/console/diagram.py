"""A board for the terminal."""

import os

import chess
from rich.console import Console
from rich.text import Text

from tabiya.frontends.console.streams import has_unicode

#: Mid-tones, on which both white and black pieces show.
_LIGHT, _DARK = "on color(180)", "on color(137)"
_INK = {chess.WHITE: "bold color(231)", chess.BLACK: "color(16)"}


def diagram(board: chess.Board, bottom: chess.Color, console: Console) -> list[Text]:
    """Nine lines of equal width. Without colour the pieces are letters, since an outline and a
    solid figure change places on a dark background."""
    coloured = console.color_system in ("256", "truecolor")
    figures = coloured and has_unicode() and os.environ.get("TERM") != "linux"
    files = range(8) if bottom == chess.WHITE else range(7, -1, -1)
    lines = []
    for rank in reversed(files):
        line = Text.assemble((f"{rank + 1} ", "dim"))
        for file in files:
            piece = board.piece_at(chess.square(file, rank))
            shade = _LIGHT if (file + rank) % 2 else _DARK
            if not coloured:
                line.append(f"{piece.symbol() if piece else '.'} ")
            elif piece is None:
                line.append("  ", shade)
            else:
                solid = chess.Piece(piece.piece_type, chess.BLACK).unicode_symbol()
                line.append(
                    f"{solid if figures else piece.symbol()} ", f"{_INK[piece.color]} {shade}"
                )
        lines.append(line)
    return [
        *lines,
        Text.assemble(("  " + "".join(f"{chess.FILE_NAMES[f]} " for f in files), "dim")),
    ]
