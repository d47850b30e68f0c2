"""`--explain`: the whole evaluation of a position beside a precedent's, as in ICONCHESS."""

from collections.abc import Callable, Mapping
from typing import Any

import chess
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tabiya.advisor.advice import Advice, Precedent
from tabiya.advisor.features.index import Comparison
from tabiya.common.notation import numbered
from tabiya.frontends.console.diagram import diagram
from tabiya.frontends.console.streams import has_unicode, printable
from tabiya.frontends.wording import game_title

Index = Mapping[str, Any]
_COLOURS = ("white", "black")


def show_explanation(advice: Advice, comparison: Comparison | None, console: Console) -> None:
    console.print(_evaluation(advice, comparison, console))
    notes = Table.grid(padding=(0, 2))
    notes.add_column(style="bold cyan", no_wrap=True)
    notes.add_column()
    if comparison:
        notes.add_row("Precedent", Text(_story(comparison.precedent)))
    for colour in _COLOURS:
        side = colour.capitalize()
        if advice.structure:
            outlook = getattr(advice.structure, colour)
            told = {
                "pieces": outlook.strong_pieces,
                "aims": "; ".join(outlook.objectives),
                "weaknesses": "; ".join(outlook.weaknesses),
            }
            for label, text in told.items():
                if text:
                    notes.add_row(f"{side}'s {label}", printable(text))
        if weaknesses := advice.index["king"][colour]["weaknesses"]:
            notes.add_row(f"{side}'s king", "; ".join(weakness["text"] for weakness in weaknesses))
    if advice.steps:
        steps = (f"{step.piece} to {step.to} {step.probability:.0%}" for step in advice.steps)
        notes.add_row("Likely steps", ", ".join(steps))
        notes.add_row("Candidates", ", ".join(candidate.san for candidate in advice.candidates))
    if notes.rows:
        console.print(notes)


def _evaluation(advice: Advice, comparison: Comparison | None, console: Console) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD if has_unicode() else box.ASCII2, pad_edge=False, collapse_padding=True
    )
    table.add_column(style="bold cyan")
    table.add_column("This position")
    table.add_column("Wt", justify="right", no_wrap=True)
    columns = [(advice.fen, advice.index)]
    if comparison:
        table.add_column(
            "Precedent, colours swapped" if comparison.precedent.reversed else "Precedent"
        )
        table.add_column("Wt", justify="right", no_wrap=True)
        table.add_column("Score", justify="right", no_wrap=True)
        columns.append((comparison.fen, comparison.index))

    bottom = chess.Board(advice.fen).turn
    boards = (Text("\n").join(diagram(chess.Board(fen), bottom, console)) for fen, _ in columns)
    table.add_row("", *(cell for board in boards for cell in (board, "")))
    for factor, describe in _ROWS.items():
        for colour in _COLOURS:
            cells = []
            for _, index in columns:
                shared = index["weights"][factor] if colour == "white" else None
                weight = index["weights"].get(f"{colour}_{factor}", shared)
                cells += [describe(index[factor][colour]), "" if weight is None else f"{weight:g}"]
            if comparison and colour == "white":
                cells.append(f"{comparison.precedent.parts[factor]:.2f}")
            table.add_row(f"{factor.capitalize()} {colour[0].upper()}", *cells)
    maps = [_area_map(index["areas"], bottom) for _, index in columns]
    for factor, shown in (("placement", ["as on the board"] * len(columns)), ("areas", maps)):
        cells = []
        for (_, index), cell in zip(columns, shown, strict=True):
            cells += [cell, f"{index['weights'][factor]:g}"]
        scores = [f"{comparison.precedent.parts[factor]:.2f}"] if comparison else []
        table.add_row(factor.capitalize(), *cells, *scores)
    if comparison:
        table.add_row("Similarity", "", "", "", "", f"{comparison.precedent.similarity:.2f}")
    return table


def _area_map(areas: Index, bottom: chess.Color) -> str:
    """W and B mark the regions that White and Black dominate."""
    marks = {
        square: colour[0].upper()
        for colour in _COLOURS
        for region in areas[colour]
        for square in region
    }
    order = 1 if bottom == chess.WHITE else -1
    return "\n".join(
        " ".join([rank, *(marks.get(file + rank, ".") for file in chess.FILE_NAMES[::order])])
        for rank in chess.RANK_NAMES[::-order]
    )


def _story(precedent: Precedent) -> str:
    moves = numbered(chess.Board(precedent.fen), precedent.continuation)
    return f"{game_title(precedent)}{', went on ' * bool(moves)}{moves}"


def _material(side: Index) -> str:
    return f"{side['value']}, {side['fast_pieces']} fast pieces"


def _pawns(side: Index) -> str:
    return f"{printable(side['table'])} ({side['role'].capitalize()}) {side['closeness']}"


def _king(side: Index) -> str:
    lines = [
        f"{side['square']} ({side['location']}), cover {side['cover']}",
        f"attack {side['attackers']}, defence {side['defenders']}",
        *(weakness["name"] for weakness in side["weaknesses"]),
    ]
    return "\n".join(lines)


def _influence(side: Index) -> str:
    upper, lower = ("".join(f"{count:3}" for count in side[half]) for half in ("upper", "lower"))
    return f"upper{upper}  BK {side['black_king']}\nlower{lower}  WK {side['white_king']}"


_ROWS: dict[str, Callable[[Index], str]] = {
    "material": _material,
    "pawns": _pawns,
    "king": _king,
    "influence": _influence,
}
