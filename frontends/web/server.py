"""Runs the application under Waitress, on the loopback address alone."""

import errno
import logging
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from waitress.server import BaseWSGIServer, create_server
from waitress.wasyncore import close_all, loop

from tabiya.advisor.settings import Settings
from tabiya.casebase.pgn.positions import read_position
from tabiya.common.errors import InputError
from tabiya.frontends.web.app import create_app
from tabiya.frontends.web.limits import MAX_FILE_BYTES, MAX_QUESTIONS
from tabiya.frontends.web.pool import QUEUES, AdvisorPool

HOST = "127.0.0.1"

#: TABI on a telephone's keys. It is fixed so that links last.
USUAL_PORT = 8224

#: With all queues of questions full, some are left for everything else.
_THREADS = QUEUES * MAX_QUESTIONS + 4

_MIDDLEGAME = "r2qrnk1/1p2bpp1/p1p1bn1p/3p4/3P3B/P1NBPN1P/1PQ2PP1/R4RK1 w - - 1 14"


def listening_socket(port: int | None) -> socket.socket:
    """On the usual port or, if that is taken, any; or on the one given. Raises `InputError`."""
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((HOST, 0))
        cause = "it is in use" if error.errno == errno.EADDRINUSE else "that is not permitted"
        raise InputError(f"cannot listen on port {port}: {cause}. Choose another") from error


@contextmanager
def server_on(listener: socket.socket, pool: AdvisorPool) -> Iterator[Callable[[], None]]:
    """Gives a function that serves until Ctrl-C."""
    # This builds a missing index where its progress shows, and makes the first answer quick.
    pool.answer(read_position(_MIDDLEGAME), Settings(engine=False))
    logging.getLogger("waitress").setLevel(logging.ERROR)
    channels: dict[int, Any] = {}
    server = create_server(
        create_app(pool),
        map=channels,
        sockets=[listener],
        threads=_THREADS,
        ident="Tabiya",
        # Waitress cuts off what is far too large. Below that, the application says why.
        max_request_body_size=2 * MAX_FILE_BYTES,
        # Reading on while a request waits is how it learns that the page has moved on.
        channel_request_lookahead=1,
    )
    assert isinstance(server, BaseWSGIServer)

    def run() -> None:
        with suppress(KeyboardInterrupt):
            loop(server.adj.asyncore_loop_timeout, map=channels)

    try:
        yield run
    finally:
        # Waitress's own `run` would wait for a review first. With its connection closed, that ends.
        close_all(channels)
        server.task_dispatcher.shutdown()
