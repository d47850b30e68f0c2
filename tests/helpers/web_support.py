"""A running `tabiya serve`, and a game whose every text is markup."""

import signal
import subprocess
from contextlib import contextmanager

from support import COMMAND, MINORITY_ATTACK
from systems import IS_WINDOWS

MARKUP = "<img src=x onerror=alert(1)>"

#: The position of `MARKED_GAME` that has the comment, in plies.
COMMENTED = 24

_MOVES = MINORITY_ATTACK.split()
MARKED_GAME = (
    f'[White "<b>Bold</b>"]\n[Black "{MARKUP}"]\n[Date "1990.??.??"]\n[Result "1-0"]\n\n'
    f"{' '.join(_MOVES[:COMMENTED])} {{{MARKUP}}} {' '.join(_MOVES[COMMENTED:])} 1-0\n\n"
)


@contextmanager
def serving(db):
    """Gives the address. The server must have nothing to complain of, and stop at Ctrl-C."""
    command = [*COMMAND, "serve", "--port", "0", "--no-browser", "--db", str(db)]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as server:
        try:
            address = server.stdout.readline().strip()
            assert address, server.stderr.read()
            yield address
            server.kill() if IS_WINDOWS else server.send_signal(signal.SIGINT)
            _, said = server.communicate(timeout=30)
        finally:
            server.kill()
    assert "Traceback" not in said, said
    assert IS_WINDOWS or server.returncode == 0
