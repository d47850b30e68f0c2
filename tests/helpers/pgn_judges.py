"""Two other programs that read PGN, as judges of what Tabiya writes."""

import os
import shutil
import subprocess

import pytest

from tabiya.casebase.pgn.read import read_pgn_text

_SCID_COPIES = """
set base [sc_base create MEMORY judged]
puts stderr [lindex [sc_base import $base [lindex $argv 0]] 1]
for {set n 1} {$n <= [sc_base numGames $base]} {incr n} {
    sc_game load $n
    puts [sc_game pgn -comments 0 -variations 0]
}
exit
"""


def _program(name):
    found = shutil.which(name) or shutil.which(name, path="/usr/games")
    if not found:
        # CI installs them, and there their absence must not pass for success.
        (pytest.fail if os.environ.get("TABIYA_TEST_JUDGES") else pytest.skip)(f"needs {name}")
    return found


def _main_lines(text):
    return [(game.start_fen, game.moves, game.result) for game in read_pgn_text(text, "")]


def assert_others_read(file):
    """Scid and pgn-extract find every game of it, whole and with no complaint."""
    script = file.with_suffix(".tcl")
    script.write_text(_SCID_COPIES)
    expected = _main_lines(file.read_text(encoding="utf-8"))
    assert expected
    for command in (
        [_program("pgn-extract"), "--quiet", "-s", "-C", "-V", file],
        [_program("tkscid"), script, file],
    ):
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        assert done.stderr.strip() == ""
        assert _main_lines(done.stdout) == expected
