"""Work that takes many seconds. It tells the page how far it is, and ends once nobody waits."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from queue import SimpleQueue

import orjson
from flask import Response
from werkzeug.exceptions import HTTPException

from tabiya.common.errors import TabiyaError, without_passwords
from tabiya.common.progress import Progress
from tabiya.frontends.web.pool import HasLeft, give_up_if
from tabiya.frontends.web.request_fields import departure
from tabiya.frontends.web.views.drawing import Data


@dataclass
class RequestProgress(Progress):
    has_left: HasLeft
    tell: Callable[[Data], None] = lambda news: None

    @contextmanager
    def task(self, label: str, total: int | None) -> Iterator[Callable[[int], None]]:
        done = 0

        def advance(amount: int) -> None:
            nonlocal done
            give_up_if(self.has_left)
            done += amount
            self.tell({"progress": {"label": label, "share": done / total if total else None}})

        advance(0)
        yield advance


def with_progress(work: Callable[[RequestProgress], Data]) -> Response:
    """One object a line: each has a `progress`, but the last has the `answer` or an `error`."""
    news: SimpleQueue[Data | None] = SimpleQueue()
    progress = RequestProgress(departure(), news.put)

    def run() -> None:
        try:
            news.put({"answer": work(progress)})
        except TabiyaError as error:
            news.put({"error": without_passwords(str(error))})
        except HTTPException as error:
            news.put({"error": error.description})
        finally:
            news.put(None)

    threading.Thread(target=run, name="long work", daemon=True).start()
    lines = (orjson.dumps(each, default=float) + b"\n" for each in iter(news.get, None))
    return Response(lines, mimetype="application/x-ndjson")
