"""Progress on standard error: a bar on a terminal, and one line a task anywhere else."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tabiya.common.progress import Progress
from tabiya.frontends.console.streams import notify, printable


class ProgressBar(Progress):
    def note(self, message: str) -> None:
        notify(message)

    @contextmanager
    def task(self, label: str, total: int | None) -> Iterator[Callable[[int], None]]:
        if not sys.stderr.isatty():
            notify(f"{label}...")
            yield lambda amount: None
            return

        from rich import progress
        from rich.console import Console

        with progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        ) as bar:
            task = bar.add_task(printable(label), total=total)
            yield lambda amount: bar.advance(task, amount)
