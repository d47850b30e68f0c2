"""A running `tabiya serve`, and games for it."""

import signal
import subprocess
import sys
from contextlib import contextmanager

from support import MINORITY_ATTACK, import_text, tabiya_cases
from systems import IS_WINDOWS

from tabiya.casebase.casebase import CaseBase

MARKUP = "<img src=x onerror=alert(1)>"

#: The position of `MARKED_GAME` that has the comment, in plies.
COMMENTED = 24

_MOVES = MINORITY_ATTACK.split()
MARKED_GAME = (
    f'[White "<b>Bold</b>"]\n[Black "{MARKUP}"]\n[Date "1990.??.??"]\n[Result "1-0"]\n\n'
    f"{' '.join(_MOVES[:COMMENTED])} {{{MARKUP}}} {' '.join(_MOVES[COMMENTED:])} 1-0\n\n"
)

#: Black's third move allows mate in one, which no search is too short to see.
SCHOLARS_MATE = (
    '[White "Ann"]\n[Black "Ben"]\n[Result "1-0"]\n\n'
    "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n"
)

#: Rd8 mates.
BACK_RANK = "6k1/5ppp/8/8/8/8/r4PPP/3R2K1 w - - 0 30"

#: The command line, with every search getting all its nodes however busy the machine is.
_UNHURRIED = """
from tabiya.advisor.search import analyst
from tabiya.cli import main

analyst.SLACK = 10**6
main()
"""


def club_base(folder):
    """A case base that may be written to. Its game 1 is `MARKED_GAME`, and its one case, which has
    the tag "mates", is `BACK_RANK`."""
    db = folder / "club.sqlite"
    with CaseBase(db, empty=True) as case_base:
        import_text(case_base, MARKED_GAME)
    tabiya_cases("add", BACK_RANK, "--title", "Back rank", "--tag", "mates", "--db", db)
    return db


@contextmanager
def serving(db):
    """Gives the address. The server must have nothing to complain of, and stop at Ctrl-C."""
    command = [
        sys.executable,
        "-P",
        "-c",
        _UNHURRIED,
        "serve",
        "--port",
        "0",
        "--no-browser",
        "--db",
        str(db),
    ]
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
