"""Shares the case base and the advisors among the server's threads."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property, partial
from typing import Self

from werkzeug.exceptions import RequestTimeout, ServiceUnavailable

from tabiya.advisor.advice import Advice
from tabiya.advisor.advisor import Advisor
from tabiya.advisor.play.player import Player
from tabiya.advisor.settings import Settings
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.pgn.positions import Position
from tabiya.common.progress import Progress
from tabiya.frontends.play.thinker import Thinker
from tabiya.frontends.web.limits import MAX_QUESTIONS

#: For questions without a search, those with one, moves in a game, and reviews and lessons.
QUEUES = 4

HasLeft = Callable[[], bool]


class _Queue:
    """An advisor, and the short queue before it."""

    def __init__(self, advisor: Advisor) -> None:
        self.advisor = advisor
        self._places = threading.Semaphore(MAX_QUESTIONS)
        self._turn = threading.Lock()

    @contextmanager
    def turn(self, has_left: HasLeft) -> Iterator[Advisor]:
        if not self._places.acquire(blocking=False):
            raise ServiceUnavailable("too many questions are waiting: ask again in a moment")
        try:
            with self._turn:
                give_up_if(has_left)
                yield self.advisor
        finally:
            self._places.release()

    def close(self) -> None:
        """After the work in hand, since Python aborts if it exits during a search."""
        with self._turn:
            self.advisor.close()


def give_up_if(has_left: HasLeft) -> None:
    if has_left():
        raise RequestTimeout("the question was withdrawn")


class AdvisorPool:
    """Each kind of question has its own advisor, so that plans never wait for the engine, nor a
    move for a review. A question is dropped if whoever asked it `has_left` by its turn.

    Raises `CaseBaseError`.
    """

    def __init__(
        self, db: str | os.PathLike[str] | None = None, progress: Progress | None = None
    ) -> None:
        self.db, self.case_base = db, CaseBase(db, progress=progress)
        self._queues = [_Queue(Advisor(db, progress=progress)) for _ in range(QUEUES)]
        self._quick, self._searching, self._playing, self._long = self._queues

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for queue in self._queues:
            queue.close()
        self.case_base.close()

    def answer(
        self,
        position: Position,
        settings: Settings,
        idea: str | None = None,
        has_left: HasLeft = lambda: False,
    ) -> Advice:
        with (self._searching if settings.engine else self._quick).turn(has_left) as advisor:
            return advisor.answer(position, settings, idea)

    def turn_to_search(self, has_left: HasLeft) -> AbstractContextManager[Advisor]:
        return self._searching.turn(has_left)

    def turn_for_long_work(self, has_left: HasLeft) -> AbstractContextManager[Advisor]:
        return self._long.turn(has_left)

    @contextmanager
    def turn_to_play(self, has_left: HasLeft) -> Iterator[Thinker]:
        with self._playing.turn(has_left):
            yield self._thinker

    @cached_property
    def _thinker(self) -> Thinker:
        return Thinker(Player(partial(self._playing.advisor.consult, settings=Settings())))
