"""Work that is done beside the search, and that nobody has to wait for."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

_T = TypeVar("_T")

#: How often a wait looks whether it has been told to stop.
_POLL_SECONDS = 0.005


class BackgroundJob(Generic[_T]):
    """Starts at once, in a thread that does not keep the program alive."""

    def __init__(self, work: Callable[[], _T]) -> None:
        self._future: Future[_T] = Future()
        self._started = time.monotonic()
        #: How long it took, once it is done.
        self.seconds = 0.0
        threading.Thread(target=self._run, args=(work,), name="advisor", daemon=True).start()

    @property
    def is_done(self) -> bool:
        return self._future.done()

    def result(self, seconds: float, stop: threading.Event | None = None) -> _T | None:
        """None if it is not done within the seconds, or before `stop`. Raises what the work did."""
        deadline = time.monotonic() + seconds
        while not self.is_done:
            left = deadline - time.monotonic()
            if left <= 0 or (stop and stop.is_set()):
                return None
            wait([self._future], min(left, _POLL_SECONDS))
        return self._future.result()

    def _run(self, work: Callable[[], _T]) -> None:
        try:
            result = work()
            self.seconds = time.monotonic() - self._started
            self._future.set_result(result)
        except Exception as error:
            self._future.set_exception(error)
