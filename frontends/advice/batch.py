"""`--batch`: one position a line in, one answer a position out."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tabiya.advisor.advice import Advice
from tabiya.advisor.advisor import Advisor
from tabiya.advisor.settings import Settings
from tabiya.casebase.pgn.positions import Position, read_position
from tabiya.common.encodings import Decoder
from tabiya.common.errors import InputError, TabiyaError
from tabiya.common.textfiles import STANDARD_INPUT, open_input, peekable
from tabiya.frontends.advice.workers import Workers

#: A line is a position or a game; the longest game that the rules allow is far shorter.
MAX_LINE = 100_000

#: A worker starts in the time of some thirty answers, whose FENs take this many bytes.
BYTES_PER_WORKER = 2000

#: Each holds about 100 MB. They all share the mapped index.
_MAX_WORKERS = 15

#: So many answers may be held back while an earlier one is awaited.
_MAX_WAITING = 200

_Entry = Position | InputError
_Answer = Advice | InputError


class _Asked(NamedTuple):
    position: Position
    reply: Future[Advice | None]


def answers_to(
    file: Path, decoder: Decoder, advisor: Advisor, settings: Settings, db: str | None
) -> Generator[_Answer]:
    """In the order of the lines, and the same however many cores work on them."""
    answer = partial(advisor.answer, settings=settings)
    with open_input(file) as stream:
        entries, count = positions_in(stream, decoder), _workers_for(file, settings)
        for entry in entries:
            yield entry if isinstance(entry, InputError) else answer(entry)
            # By now the case base has been built, and the options have proved usable.
            if count and isinstance(entry, Position):
                with closing(Workers(count, db, settings)) as workers:
                    yield from _shared_with(workers, entries, answer)


def _workers_for(file: Path, settings: Settings) -> int:
    """A search has its own use for the other cores, and a pipe may be a conversation."""
    if settings.engine or file == STANDARD_INPUT or not file.is_file():
        return 0
    return min((os.cpu_count() or 1) - 1, file.stat().st_size // BYTES_PER_WORKER, _MAX_WORKERS)


def _shared_with(
    workers: Workers, entries: Iterator[_Entry], answer: Callable[[Position], Advice]
) -> Iterator[_Answer]:
    waiting = deque[_Answer | _Asked]()

    def is_ready(item: _Answer | _Asked) -> bool:
        return not isinstance(item, _Asked) or item.reply.done()

    def awaited(item: _Answer | _Asked) -> _Answer:
        return (item.reply.result() or answer(item.position)) if isinstance(item, _Asked) else item

    while True:
        try:
            if (entry := next(entries, None)) is None:
                break
            if isinstance(entry, InputError):
                waiting.append(entry)
            elif workers.have_room():
                waiting.append(_Asked(entry, workers.ask(entry)))
            else:
                waiting.append(answer(entry))
        except TabiyaError:  # It ends the batch, but only after the lines before it.
            yield from map(awaited, waiting)
            raise
        while waiting and (is_ready(waiting[0]) or len(waiting) > _MAX_WAITING):
            yield awaited(waiting.popleft())
    yield from map(awaited, waiting)


def positions_in(stream: BinaryIO, decoder: Decoder) -> Iterator[_Entry]:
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
