"""Has glibc hand back memory that was freed. Other C libraries do so unasked.

Otherwise a first answer would map the search index on top of all that building it had taken.
"""

import ctypes
import sys

#: The settings of `mallopt`, from <malloc.h>.
_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3

#: Larger allocations come straight from the system, and go straight back.
_LARGEST_IN_A_HEAP = 3 << 20


def limit_idle_memory() -> None:
    """For the whole process. By itself, glibc lets each thread's heap keep up to 64 MB."""
    _call("mallopt", _MMAP_THRESHOLD, _LARGEST_IN_A_HEAP)
    _call("mallopt", _TRIM_THRESHOLD, 2 * _LARGEST_IN_A_HEAP)


def give_back_memory() -> None:
    """The gaps inside the heaps."""
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
