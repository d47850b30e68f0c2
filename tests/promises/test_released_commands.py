"""Command lines, exit statuses and UCI, as each release had them."""

import shutil
import signal
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import pytest
from released_games import MINORITY_ATTACK, OTHERS
from released_interfaces import uci_options
from released_user import COMMAND, RELEASES, User, recorded

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def scripts():
    for release in RELEASES:
        _, *paragraphs = (release / "calls.txt").read_text(encoding="utf-8").split("\n\n")
        for number, paragraph in enumerate(paragraphs, 1):
            yield pytest.param(release, paragraph.splitlines(), id=f"{release.name}-{number}")


@pytest.fixture
def user(tmp_path):
    user = User(tmp_path / "user")
    user.run("cases init --empty")
    return user


def test_the_command_is_installed():
    [script] = entry_points(group="console_scripts", name="tabiya")
    assert script.value == "tabiya.cli:main"


@each_release
def test_every_command_takes_every_option_that_it_took(release, tmp_path):
    """The parser refuses an unknown option before it heeds --help. A hidden one passes."""
    user, refused = User(tmp_path), {}
    for command, options in recorded(release, "commands.json").items():
        given = [f"{each}1" if each.endswith("=") else each for each in options.split()]
        done = user.attempt(" ".join([*command.split()[1:], "--help", *given]))
        if done.returncode or f"Usage: {command}" not in done.stdout:
            refused[command] = done.stderr
    assert not refused


@pytest.mark.parametrize(("release", "calls"), list(scripts()))
def test_a_script_gets_the_same_exit_statuses(release, calls, tmp_path):
    user = User(tmp_path)
    for name in ("cases.sqlite", "principles.json", "lessons.tabiya"):
        shutil.copy(release / name, tmp_path)
    user.write("games.pgn", MINORITY_ATTACK + OTHERS)
    entries = recorded(release, "held.json")["cases.sqlite"]["contents"]["entries"].values()
    [case] = [each["id"] for each in entries if each.get("title") == "The lever"]
    for call in calls:
        status, _, rest = call.replace("$CASE", case).partition(" ")
        line, _, typed = rest.partition(" < ")
        user.run(line, typed and f"{typed}\n", int(status))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_that_cannot_be_written_gives_status_1():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, "principles", "list", "--json"], stdout=full)
    assert done.returncode == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_an_interruption_gives_status_130(user):
    with user.started("advise --batch - --no-engine --json") as process:
        print("e4", file=process.stdin, flush=True)
        assert process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130


@each_release
def test_uci_options_keep_their_types_defaults_and_ranges(release, user):
    options = uci_options(user)
    for name, was in recorded(release, "uci.json").items():
        now = options[name]
        assert (now["type"], now["default"]) == (was["type"], was["default"]), name
        if "min" in was:
            assert now["min"] <= was["min"] <= was["max"] <= now["max"], name


def test_uci_answers_every_kind_of_go(user):
    searches = {
        "depth 2": "",
        "nodes 500": "",
        "movetime 10": "",
        "mate 1": "",
        "wtime 300 btime 300 winc 10 binc 10 movestogo 20": "",
        "depth 2 searchmoves d8h4 a7a6": "",
        "infinite": "stop",
        "ponder movetime 10": "ponderhit",
    }
    with user.started("uci") as engine:

        def answer(lines, word):
            print(*lines, sep="\n", file=engine.stdin, flush=True)
            return next(line for line in engine.stdout if line.startswith(word)).split()

        answer(["uci"], "uciok")
        answer(["setoption name Move Overhead value 0", "ucinewgame", "isready"], "readyok")
        for limits, ending in searches.items():
            lines = ["position startpos moves f2f3 e7e5 g2g4", f"go {limits}", ending]
            best = answer(lines, "bestmove")[1]
            assert best == "d8h4" or (ending and best != "0000"), limits
        assert answer(["position fen nonsense", "go depth 1"], "bestmove")[1] == "0000"
        print("quit", file=engine.stdin, flush=True)
        assert engine.wait(60) == 0
