"""Uses the Tabiya that is installed beside this Python as a newcomer would, on any system.

It runs the installed programs in an empty folder with an awkward name, and needs no test tools.
"""

import json
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from importlib import import_module
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import chess
import chess.engine

CARLSBAD = "r2qrnk1/1p2bpp1/p1p1bn1p/3p4/3P3B/P1NBPN1P/1PQ2PP1/R4RK1 w - - 1 14"
GAME = """[White "Łukasz Żak"]
[Black "Jörg Müller"]
[Result "1-0"]

1.d4 d5 2.c4 e6 3.♘c3 ♘f6 4.cxd5 exd5 5.Bg5 Be7 6.e3 c6 7.Bd3 Nbd7 8.Qc2 O-O 9.Nf3 Re8 10.O-O Nf8
11.Rab1 Ng6 12.b4 a6 13.a4 h6 14.Bxf6 Bxf6 15.b5 axb5 16.axb5 Qd6 17.bxc6 Qxh2+ 18.Kxh2 1-0
"""
SCRIPTS = Path(sysconfig.get_path("scripts"))
PATIENCE = 600


def tabiya(*arguments: str, typed: str = "") -> str:
    done = subprocess.run(
        [SCRIPTS / "tabiya", *arguments],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
    )
    assert done.returncode == 0, f"{arguments} ended with {done.returncode}:\n{done.stderr}"
    return done.stderr + done.stdout


def expect(text: str, *phrases: str) -> None:
    for phrase in phrases:
        assert phrase in " ".join(text.split()), f"{phrase!r} is not in:\n{text}"


@contextmanager
def started(*arguments: str) -> Iterator["subprocess.Popen[str]"]:
    """With an input that stays open and silent."""
    command, pipe = [sys.executable, "-P", "-m", "tabiya", *arguments], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as process:
        try:
            yield process
        finally:
            process.kill()


def first_use() -> None:
    expect(tabiya("advise", CARLSBAD), "Building the case base", "Carlsbad", "minority attack")


def the_engine_is_the_fastest_build() -> None:
    """By the word of NumPy, which asks the processor for itself."""
    from tabiya.engine.compiled import native

    features = import_module("numpy._core._multiarray_umath").__cpu_features__
    print(f"   {native.__name__}")
    assert native.__name__.endswith("_avx2") == features["AVX2"]


def an_import_beside_a_running_server() -> None:
    """The server has the index mapped, which on Windows can be neither replaced nor deleted."""
    Path("club.pgn").write_text(GAME, encoding="utf-8")
    with started("serve", "--port", "0", "--no-browser") as server:
        assert server.stdout
        address, browser = server.stdout.readline().strip(), build_opener(ProxyHandler({}))
        with browser.open(address) as page:
            script = re.findall(r'src="/?([^"]+\.js[^"]*)"', page.read().decode())[0]
        with browser.open(address + script) as module:
            assert module.headers.get_content_type() == "text/javascript"

        tabiya("cases", "import", "club.pgn", "--collection", "club")
        assert json.loads(tabiya("cases", "check", "--json").splitlines()[-1])["index_rebuilt"]

        question = json.dumps({"position": CARLSBAD, "collection": "club"}).encode()
        request = Request(f"{address}api/advice", question, {"Content-Type": "application/json"})
        with browser.open(request) as answer:
            expect(json.dumps(json.load(answer), ensure_ascii=False), "Carlsbad", "Żak")


def a_backup() -> None:
    copy = str(Path("copy.sqlite").absolute())
    tabiya("cases", "init", "--empty", "--db", "small.sqlite")
    tabiya("cases", "import", "club.pgn", "--db", "small.sqlite")
    tabiya("cases", "backup", copy, "--db", "small.sqlite")
    expect(tabiya("cases", "list", "--db", copy), "Jörg Müller")


def a_review() -> None:
    expect(tabiya("review", "club.pgn", "--time", "0.1", "--html", "club.html"), "Żak", "Qxh2+")
    expect(Path("club.html").read_text(encoding="utf-8"), "Łukasz Żak")


def a_short_game() -> None:
    said = tabiya("play", "--time", "0.1", typed="e4\n♘f3\nwhy\nquit\n")
    expect(said, "Tabiya plays 1...", "Tabiya plays 2...", "The game is saved in")
    expect(tabiya("play", "--resume", typed="resign\n\n"), "Black wins")


def a_flag_that_falls() -> None:
    with started("play", "--clock", "0.01") as game:
        assert game.stdin and game.stdout
        assert any("White is out of time" in line for line in game.stdout)
        said, _ = game.communicate("quit\n", PATIENCE)
        assert game.returncode == 0, said


def uci() -> None:
    """The search plays alone until the advisor has loaded."""
    board, limit = chess.Board(CARLSBAD), chess.engine.Limit(time=1)
    program = str(SCRIPTS / "tabiya-uci")
    with chess.engine.SimpleEngine.popen_uci(program, timeout=PATIENCE) as engine:
        for _ in range(PATIENCE):
            played = engine.play(board, limit, info=chess.engine.INFO_ALL)
            assert played.move and board.is_legal(played.move)
            if "comes from" in played.info.get("string", ""):
                return
    raise AssertionError("the advisor never had a say")


def main() -> None:
    steps = (
        first_use,
        the_engine_is_the_fastest_build,
        an_import_beside_a_running_server,
        a_backup,
        a_review,
        a_short_game,
        a_flag_that_falls,
        uci,
    )
    with tempfile.TemporaryDirectory(prefix="Żak's club @ ") as folder:
        os.environ.pop("TABIYA_DB", None)
        os.environ.update(TABIYA_HOME=folder, LC_ALL="C.UTF-8")
        with chdir(folder):
            for step in steps:
                print(step.__name__.replace("_", " "), flush=True)
                step()
    print(f"{len(steps)} passed, 0 failed")


if __name__ == "__main__":
    main()
