"""The arrangements that the terminal's views share. Users' text stays plain."""

import os
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Literal

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from tabiya.frontends.console.streams import printable

#: Where the text of an answer starts, after its label.
MARGIN = 7

_LABEL = 9
_GUTTER = 3
_WIDEST = 100
_NARROWEST = 60


def new_console() -> Console:
    """Under NO_COLOR it writes no escape codes at all, not even for bold."""
    colours: Literal["auto"] | None = None if os.environ.get("NO_COLOR") else "auto"
    console = Console(color_system=colours, highlight=False, markup=False, emoji=False)
    console.width = min(max(console.width, _NARROWEST), _WIDEST)
    return console


def folded(sentence: str, width: int, bold: str = "", most: int | None = None) -> list[Text]:
    """In at most `most` lines, if that is given. A route such as Nd2-f1-g3 is not broken."""
    lines = textwrap.wrap(
        sentence, width, break_on_hyphens=False, max_lines=most, placeholder=" ..."
    )
    texts = list(map(Text, lines))
    if bold and lines and (start := lines[0].find(bold)) >= 0:
        texts[0].stylize("bold", start, start + len(bold))
    return texts


def hanging(label: str, lines: Iterable[Text], indent: int = MARGIN) -> Iterator[Text]:
    for number, line in enumerate(lines):
        yield Text.assemble((f"{'' if number else label:{indent}}", "bold cyan"), line)


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text.expandtabs(4)), style)


def wrapped(paragraphs: Iterable[Text], width: int, console: Console) -> list[Text]:
    return [line for paragraph in paragraphs for line in paragraph.wrap(console, width)]


def beside(left: Sequence[Text], paragraphs: Iterable[Text], console: Console) -> Iterator[Text]:
    indent = max(line.cell_len for line in left) + _GUTTER
    right = wrapped(paragraphs, console.width - indent, console)
    for one, other in zip_longest(left, right, fillvalue=Text()):
        yield Text.assemble(one, " " * (indent - one.cell_len), other)


def labelled(label: str, paragraphs: Iterable[Text], console: Console) -> Iterator[Text]:
    return hanging(label, wrapped(paragraphs, console.width - _LABEL, console), _LABEL)


def show(lines: Iterable[Text], console: Console) -> None:
    kept = list(lines)
    for line in kept:
        line.rstrip()
    console.print(Text("\n").join(kept), soft_wrap=True)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[str]], console: Console) -> None:
    """One line a row. On a terminal, the widest columns are cut until it fits; never the first."""
    table = [[printable(cell) for cell in row] for row in (headings, *rows)]
    filled = [column for column in zip(*table, strict=True) if any(column[1:])]
    widths = [max(map(cell_len, column)) for column in filled]
    while console.is_terminal and sum(widths) + 2 * (len(widths) - 1) > console.width:
        if max(widths[1:], default=0) <= _GUTTER:
            break
        widths[widths.index(max(widths[1:]), 1)] -= 1
    for number, row in enumerate(zip(*filled, strict=True)):
        line = "  ".join(map(_fitted, row, widths)).rstrip()
        if number:
            print(line)  # Rich would take minutes over a whole case base.
        else:
            console.print(Text(line, "dim"), soft_wrap=True)


def _fitted(cell: str, width: int) -> str:
    too_long = cell_len(cell) > width
    return set_cell_size(cell, width - 2) + ".." if too_long else set_cell_size(cell, width)
