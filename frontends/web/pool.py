"""Shares the case base and the advisors among the server's threads."""

import os
import threading
from collections.abc import Callable
from typing import Self

from werkzeug.exceptions import RequestTimeout, ServiceUnavailable

from tabiya.advisor.advice import Advice
from tabiya.advisor.advisor import Advisor
from tabiya.advisor.settings import Settings
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.pgn.positions import Position
from tabiya.common.progress import Progress
from tabiya.frontends.web.limits import MAX_QUESTIONS


class _Counter:
    """An advisor, and the short queue before it."""

    def __init__(self, advisor: Advisor) -> None:
        self.advisor = advisor
        self.places = threading.Semaphore(MAX_QUESTIONS)
        self.turn = threading.Lock()


class AdvisorPool:
    """Questions with a search and without have an advisor each, so that plans never wait for the
    engine. Raises `CaseBaseError`."""

    def __init__(
        self, db: str | os.PathLike[str] | None = None, progress: Progress | None = None
    ) -> None:
        self.case_base = CaseBase(db, progress=progress)
        self._quick, self._searching = (_Counter(Advisor(db, progress=progress)) for _ in range(2))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._quick.advisor.close()
        self._searching.advisor.close()
        self.case_base.close()

    def answer(
        self,
        position: Position,
        settings: Settings,
        idea: str | None = None,
        has_left: Callable[[], bool] = lambda: False,
    ) -> Advice:
        """A question is dropped if whoever asked it `has_left` by its turn."""
        counter = self._searching if settings.engine else self._quick
        if not counter.places.acquire(blocking=False):
            raise ServiceUnavailable("too many questions are waiting: ask again in a moment")
        try:
            with counter.turn:
                if has_left():
                    raise RequestTimeout("the question was withdrawn")
                return counter.advisor.answer(position, settings, idea)
        finally:
            counter.places.release()
