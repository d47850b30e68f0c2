"""Other processes that answer positions of a batch, since Python runs on one core at a time.

They are plain subprocesses that read pickles. Those of `multiprocessing` would outlive a batch that
is killed, and print a traceback at Ctrl-C. A worker reports no error: it stops, and the batch meets
the same error when it answers that position itself.
"""

import gc
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, cast

from tabiya.advisor.advice import Advice
from tabiya.advisor.advisor import Advisor
from tabiya.advisor.settings import Settings
from tabiya.casebase.pgn.positions import Position

#: With so many positions each, they stay busy while the batch answers one of its own.
_QUEUED = 3


class Workers:
    """As many as the system lets it start, up to `count`."""

    def __init__(self, count: int, db: str | None, settings: Settings) -> None:
        self._all: list[_Worker] = []
        self._idle = SimpleQueue[_Worker]()
        with suppress(OSError):
            while len(self._all) < count:
                self._all.append(_Worker(db, settings))
                self._idle.put(self._all[-1])
        self._threads = ThreadPoolExecutor(count)
        self._replies: list[Future[Advice | None]] = []

    def have_room(self) -> bool:
        self._replies = [reply for reply in self._replies if not reply.done()]
        return len(self._replies) < _QUEUED * len(self._all)

    def ask(self, position: Position) -> Future[Advice | None]:
        """The reply is None if the worker has stopped."""
        self._replies.append(self._threads.submit(self._answer, position))
        return self._replies[-1]

    def close(self) -> None:
        for worker in self._all:
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._all:
            worker.close()

    def _answer(self, position: Position) -> Advice | None:
        worker = self._idle.get()
        try:
            return worker.answer(position)
        finally:
            self._idle.put(worker)


class _Worker:
    def __init__(self, db: str | None, settings: Settings) -> None:
        # With -P, no file in the current folder is taken for a module.
        command = [sys.executable, "-P", "-m", __name__]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._questions = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)
        pickle.dump((db, settings, gc.get_threshold()), self._questions)

    def answer(self, position: Position) -> Advice | None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            _send(position, self._questions)
            return cast(Advice, pickle.load(self._answers))
        self.kill()  # Whatever it sent next could be taken for the answer to another position.
        return None

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self._process.wait()
        self._answers.close()
        with suppress(OSError):  # A question may be left that it can no longer read.
            self._questions.close()


def _send(message: object, stream: IO[bytes]) -> None:
    pickle.dump(message, stream)
    stream.flush()


def _serve(questions: IO[bytes], answers: IO[bytes]) -> None:
    db, settings, threshold = pickle.load(questions)
    gc.set_threshold(*threshold)
    with Advisor(db) as advisor, suppress(EOFError):
        while True:
            _send(advisor.answer(pickle.load(questions), settings), answers)


if __name__ == "__main__":
    _serve(sys.stdin.buffer, sys.stdout.buffer)
