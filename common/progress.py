"""How slow work tells a front end what it is doing. The case base itself prints nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar


class Progress:
    """Reports nothing; a front end overrides `task` and `note`."""

    #: For a download whose caller gave no `Progress`. The command line puts its bar here.
    usual: ClassVar["Progress"]

    def note(self, message: str) -> None:
        """Something that the user should know, though the work goes on."""

    @contextmanager
    def task(self, label: str, total: int | None) -> Iterator[Callable[[int], None]]:
        """Spans a piece of work, and gives a function to call with each amount done."""
        yield lambda amount: None


Progress.usual = Progress()


@contextmanager
def exclusive(lock_file: Path, progress: Progress) -> Iterator[None]:
    """Keeps other processes out. The system lifts the lock if this one is killed."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        with progress.task("Waiting for another Tabiya to finish building", None):
            lock.acquire()
    try:
        yield
    finally:
        lock.release()
