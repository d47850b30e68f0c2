"""`--batch`: one position a line in, one answer a position out."""

from collections.abc import Iterator
from typing import BinaryIO

from tabiya.casebase.pgn.positions import Position, read_position
from tabiya.common.encodings import Decoder
from tabiya.common.errors import InputError
from tabiya.common.textfiles import peekable

#: A line is a position or a game; the longest game that the rules allow is far shorter.
MAX_LINE = 100_000


def positions_in(stream: BinaryIO, decoder: Decoder) -> Iterator[Position | InputError]:
    """One for every line, so that answers and questions stay side by side. A blank line is an
    error like any other, unless only blank lines follow it."""
    text = decoder.opened(peekable(stream))
    blanks = 0
    while line := text.readline(MAX_LINE + 1):
        if not line.strip():
            blanks += 1
            continue
        yield from [InputError("the line is empty")] * blanks
        blanks = 0
        if len(line.rstrip("\n")) > MAX_LINE:
            while line and not line.endswith("\n"):
                line = text.readline(MAX_LINE)
            yield InputError(f"the line is over {MAX_LINE:,} characters long")
            continue
        try:
            yield read_position(decoder.completed(line))
        except InputError as error:
            yield error
