"""Threads that work ahead of an import without taking the core from the one that stores."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

#: The niceness of work that will be needed next, and of work that can wait until the end.
SOON, LATER = 4, 12


def background_threads(count: int, niceness: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count, initializer=_give_way, initargs=(niceness,))


def _give_way(niceness: int) -> None:
    """Only on Linux does a thread have a priority of its own."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(niceness)
