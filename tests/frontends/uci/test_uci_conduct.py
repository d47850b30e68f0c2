"""The UCI engine as a GUI meets it: a process, with pipes."""

import os
import queue
import re
import shutil
import subprocess
import sys
import threading
import time
import tomllib
from contextlib import contextmanager, suppress
from pathlib import Path

import chess
import chess.engine
import chess.syzygy
import pytest
from engine_support import CARLSBAD, REPOSITORY
from match import Pace, play_game

from tabiya.frontends.uci.protocol import read_go

COMMAND = [sys.executable, "-P", "-m", "tabiya.frontends.uci"]
UCI_LINE = re.compile(r"(id|option|info|bestmove) \S.*|uciok|readyok")

# Deadlines are widened, for a loaded machine. Set this to 1 to hold the scripts to the letter.
PATIENCE = float(os.environ.get("TABIYA_UCI_PATIENCE", 10))
START_UP_SECONDS = 60

SCRIPTS = dict(
    re.findall(
        r"^## (\S+)\n.*?```\n(.*?)```",
        Path(__file__).with_name("uci_scripts.md").read_text(encoding="utf-8"),
        re.MULTILINE | re.DOTALL,
    )
)


class Gui:
    def __init__(self, process):
        self.process = process
        self.heard = []
        self._lines = queue.SimpleQueue()
        self.reader = threading.Thread(target=self._read)
        self.reader.start()

    def _read(self):
        for line in self.process.stdout:
            self.heard.append(line.decode().removesuffix("\n"))
            self._lines.put(self.heard[-1])

    def send(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines).encode())
        self.process.stdin.flush()

    def listen(self, pattern, seconds):
        deadline = time.monotonic() + seconds
        with suppress(queue.Empty):
            while True:
                line = self._lines.get(timeout=max(deadline - time.monotonic(), 0))
                if re.match(pattern, line):
                    return line
        return None

    def expect(self, pattern, seconds=2):
        line = self.listen(pattern, seconds * PATIENCE)
        assert line, f"no {pattern!r} after {self.heard[-5:]}"
        return line

    def wait_for_advisor(self):
        deadline = time.monotonic() + START_UP_SECONDS
        while not any(line.startswith("info string Plan") for line in self.heard):
            assert time.monotonic() < deadline
            self.send(f"position fen {CARLSBAD}", "go depth 4")
            self.expect("bestmove")


@contextmanager
def started(*options):
    pipe = subprocess.PIPE
    with subprocess.Popen(COMMAND, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        gui = Gui(process)
        try:
            gui.send("uci", *(f"setoption name {option}" for option in options), "isready")
            assert gui.listen("readyok", START_UP_SECONDS)
            yield gui
            process.stdin.close()
            assert process.wait(2 * PATIENCE) == 0
        finally:
            process.kill()
            gui.reader.join()
        assert process.stderr.read() == b""
    assert all(UCI_LINE.fullmatch(line) for line in gui.heard)


@pytest.fixture
def bare():
    with started("UseAdvisor value false") as gui:
        yield gui


@pytest.fixture
def with_cases(starter_db, monkeypatch):
    monkeypatch.setenv("TABIYA_DB", str(starter_db))


def board_after(command):
    start, _, moves = command.removeprefix("position ").partition(" moves")
    board = chess.Board() if start == "startpos" else chess.Board(start.removeprefix("fen "))
    try:
        for move in moves.split():
            board.push_uci(move)
    except ValueError:
        return None
    return board


def follow(gui, script):
    board, searched, start = chess.Board(), [], len(gui.heard)
    for step in script.splitlines():
        verb, _, rest = step.partition(" ")
        seconds, _, pattern = rest.partition(" ")
        if verb == ">":
            gui.send(rest.replace("\\r", "\r"))
            board = board_after(rest) if rest.startswith("position") else board
            searched += [board] * rest.startswith("go")
        elif verb == "<":
            gui.expect(pattern, float(seconds))
        elif verb == "!":
            assert gui.listen(pattern, float(seconds)) is None
        elif verb == "eof":
            gui.process.stdin.close()
        else:
            assert gui.process.wait(float(seconds) * PATIENCE) == 0
            gui.reader.join()

    answers = [line.split()[1] for line in gui.heard[start:] if line.startswith("bestmove")]
    for board, answer in zip(searched, answers, strict=True):
        legal = [move.uci() for move in board.legal_moves] if board else []
        assert answer in (legal or ["0000"])


def test_every_script_was_read():
    assert len(SCRIPTS) == 25


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_conduct_script_passes_on_first_use(name):
    """With the default options, while the case base is being built."""
    with started() as gui:
        follow(gui, SCRIPTS[name])


@pytest.mark.usefixtures("with_cases")
def test_the_conduct_scripts_pass_with_the_advisor_at_work():
    with started() as gui:
        gui.wait_for_advisor()
        for name, script in SCRIPTS.items():
            if "exit" not in script or name == "eof-in-search":
                gui.send("position startpos")
                follow(gui, script)


def test_the_command_leaves_without_a_word_on_standard_error():
    command = [sys.executable, "-P", "-m", "tabiya", "uci"]
    script = "setoption name UseAdvisor value false\ngo depth 2\nquit\n"
    done = subprocess.run(command, input=script, capture_output=True, text=True, check=True)
    assert "bestmove" in done.stdout
    assert done.stderr == ""


def test_the_options_are_declared(bare):
    names = [re.match("option name (.*) type", line) for line in bare.heard]
    declared = {name[1] for name in names if name}
    assert declared == {
        *("Hash", "Threads", "MultiPV", "Move Overhead", "Ponder"),
        *("UseAdvisor", "Level", "Seed", "UCI_ShowWDL", "SyzygyPath"),
    }
    assert "option name UseAdvisor type check default true" in bare.heard


def test_multipv_gives_distinct_lines_on_several_threads(bare):
    for option in ("MultiPV value 3", "threads value 2", "Hash value 2"):
        bare.send(f"setoption name {option}")
    bare.send("go depth 6")
    answer = bare.expect("bestmove").split()[1]
    last = [re.search(r"multipv (\d) .* pv (\w+)", line).groups() for line in bare.heard[-4:-1]]
    assert [rank for rank, _ in last] == ["1", "2", "3"]
    assert len({move for _, move in last}) == 3
    assert answer == last[0][1]


def test_chances_are_shown_on_request_for_the_side_to_move(bare):
    bare.send("position fen 4k3/pppq4/8/8/8/8/PPP5/4K3 w - - 0 1", "go depth 4")
    bare.expect("bestmove")
    assert "wdl" not in bare.heard[-2]
    bare.send("setoption name UCI_ShowWDL value true", "go depth 4")
    bare.expect("bestmove")
    win, draw, loss = map(int, re.search(r"wdl (\d+) (\d+) (\d+)", bare.heard[-2]).groups())
    assert win + draw + loss == 1000 and loss > 950


def test_a_new_game_repeats_a_search_of_fixed_nodes(bare):
    endings = []
    for _ in range(2):
        bare.send("ucinewgame", "go nodes 20000")
        bare.expect("bestmove")
        endings.append([re.sub(r"(nps|time) \d+", "", line) for line in bare.heard[-2:]])
    assert endings[0] == endings[1]


def test_go_mate_ends_when_the_mate_is_found(bare):
    bare.send("position fen r6k/6pp/8/6N1/2Q5/8/8/6K1 w", "go mate 4")
    assert bare.expect("bestmove").startswith("bestmove g5f7")


@pytest.mark.parametrize(
    ("commands", "cause"),
    [
        (["position fen 8/8/8/8/8/8/8/8 w - - 0 1", "go depth 1"], "missing king"),
        (["position fen nonsense", "go depth 1"], "nonsense"),
        (["position", "go depth 1"], "startpos or fen"),
        (["position startpos moves e2e4 f7f6 d1h5 0000", "go depth 1"], "null move"),
        (["go depth 1 searchmoves e2e5"], "no legal move"),
        (["go movetime soon"], "movetime needs a whole number"),
    ],
)
def test_a_bad_request_is_explained_and_gets_no_move(bare, commands, cause):
    bare.send(*commands)
    bare.expect(f"info string .*{cause}")
    assert bare.expect("bestmove") == "bestmove 0000"


@pytest.mark.parametrize(
    "option", ["Hash value 0", "Threads value many", "Ponder value 2", "Level value 7"]
)
def test_a_bad_option_is_explained_and_changes_nothing(bare, option):
    bare.send(f"setoption name {option}", "go depth 1")
    bare.expect(f"info string {option.split()[0]} must be")
    assert bare.expect("bestmove") != "bestmove 0000"


def test_castling_rights_that_cannot_be_are_dropped(bare):
    bare.send("position fen 6k1/5ppp/8/8/8/8/5PPP/3R2K1 w KQkq e6 0 30", "go depth 2")
    assert bare.expect("bestmove") == "bestmove d1d8"


@pytest.mark.usefixtures("with_cases")
def test_the_advisor_plays_a_candidate_and_the_guard_overrules_it_for_a_tactic(advisor):
    # The Carlsbad again, but Black's queen stands where a pawn can take it.
    blunder = "r3rnk1/1p2bpp1/p1p1bn1p/3p4/1q1P3B/P1NBPN1P/1PQ2PP1/R4RK1 w - - 1 14"
    with started() as gui:
        gui.wait_for_advisor()
        gui.send("setoption name Level value 3", f"position fen {CARLSBAD}", "go depth 8")
        gui.expect("info string Structure: Carlsbad")
        gui.expect("info string .* comes from the cases. It ")
        candidates = advisor.advise(CARLSBAD, engine=False).candidates
        assert gui.expect("bestmove").split()[1] in [candidate.uci for candidate in candidates]

        gui.send(f"position fen {blunder}", "go depth 8")
        assert gui.expect("bestmove").startswith("bestmove a3b4")


@pytest.mark.usefixtures("with_cases")
def test_a_stop_under_the_guard_plays_the_full_searchs_move():
    with started() as gui:
        gui.wait_for_advisor()
        gui.send(f"position fen {CARLSBAD}", "go movetime 600000")
        gui.expect("info depth 12 ")
        before = len(gui.heard)
        gui.send("stop")
        answer = gui.expect("bestmove").split()[1]
        assert f" pv {answer} " in gui.heard[-2]
        assert not any("from the cases" in line for line in gui.heard[before:])


@pytest.mark.usefixtures("with_cases")
def test_the_advisor_plays_every_phase_and_skips_retrieval_on_a_short_clock():
    with started("Level value 3") as gui:
        gui.wait_for_advisor()
        gui.send("position startpos", "go depth 4")
        gui.expect("info string .* comes from the principles. It ")
        # Only Kb1 holds the draw: the defender must be able to take the opposition.
        gui.send("position fen 8/8/8/8/1k6/1p6/1K6/8 w - - 0 60", "go depth 1")
        gui.expect("info string Kb1 comes from the tables")
        gui.send(f"position fen {CARLSBAD}", "go wtime 300 btime 60000")
        gui.expect("info string .* comes from the search. There was no time")


@pytest.mark.usefixtures("with_cases")
def test_syzygy_tables_are_used_from_a_path_with_spaces(shared, tmp_path):
    folder = shutil.copytree(shared / "data" / "syzygy", tmp_path / "end  games value")
    with started() as gui:
        gui.wait_for_advisor()
        gui.send(f"setoption name SyzygyPath value {tmp_path / 'missing'}")
        gui.expect("info string cannot read Syzygy tables")
        position = "position fen 8/8/8/3k4/8/8/1R6/K6n w - - 0 60"
        gui.send(f"setoption name SyzygyPath value {folder}", position, "go depth 2")
        gui.expect("info string .* comes from the tables")
        gui.send("setoption name SyzygyPath value <empty>", "go depth 2")
        gui.expect("info string .* comes from the (principles|search)")


def test_the_tables_give_the_score_and_the_moves_however_the_gui_asks(shared, case_base, tmp_path):
    folder = shutil.copytree(shared / "data" / "syzygy", tmp_path / "tables")
    folder.chmod(0o700)
    (folder / "._KQvK.rtbw").write_bytes(bytes(4096))
    drawn, won = "8/8/8/3k4/8/3b4/8/R3K3 w - - 0 60", "8/8/8/3k4/8/8/8/KBN5 w - - 0 60"
    with (
        chess.syzygy.open_tablebase(shared / "data" / "syzygy") as tables,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("TABIYA_DB", str(case_base.path))
        with started(f"SyzygyPath value {folder}") as gui:
            for fen, score in ((drawn, "cp 0 "), (won, r"cp 19\d\d\d ")):
                for go in ("go depth 4", "go infinite", "go mate 9 depth 4"):
                    gui.heard.clear()
                    gui.send(f"position fen {fen}", go)
                    gui.expect("info depth 3")
                    gui.send(*["stop"] * (go == "go infinite"))
                    board = chess.Board(fen)
                    value = tables.probe_wdl(board)
                    board.push_uci(gui.expect("bestmove").split()[1])
                    assert tables.probe_wdl(board) == -value
                    scored = [line for line in gui.heard if " score " in line]
                    assert all(re.search(f"score {score}", line) for line in scored)


def test_movetime_allows_for_the_overhead():
    assert read_go(["movetime", "1000"], chess.Board(), 300).limits.seconds == 0.7


def test_a_case_base_that_cannot_be_opened_leaves_the_bare_search(tmp_path, monkeypatch):
    (tmp_path / "broken").write_text("not a database")
    monkeypatch.setenv("TABIYA_DB", str(tmp_path / "broken"))
    with started() as gui:
        deadline = time.monotonic() + START_UP_SECONDS
        while not any("advisor cannot be used" in line for line in gui.heard):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        gui.send(f"position fen {CARLSBAD}", "go movetime 50")
        assert gui.expect("bestmove") != "bestmove 0000"


@pytest.mark.usefixtures("with_cases")
def test_a_whole_game_on_the_clock_under_python_chess():
    popen = chess.engine.SimpleEngine.popen_uci
    with popen(COMMAND, timeout=START_UP_SECONDS) as white, popen(COMMAND) as black:
        black.configure({"UseAdvisor": False})
        for player in (white, black):
            player.configure({"Move Overhead": round(10 * PATIENCE)})
        board = chess.Board()
        _, cause = play_game({chess.WHITE: white, chess.BLACK: black}, board, Pace(0.03, clock=4))
    assert cause != "time forfeit"
    assert board.ply() > 20


def test_the_program_for_guis_needs_no_arguments():
    scripts = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"][
        "scripts"
    ]
    code = f"import pkgutil; pkgutil.resolve_name({scripts['tabiya-uci']!r})()"
    said = subprocess.check_output([sys.executable, "-P", "-c", code], input=b"uci\nquit\n")
    assert said.startswith(b"id name Tabiya") and said.endswith(b"uciok\n")
