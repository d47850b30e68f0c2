import doctest
import json
import os
import subprocess

import pytest
from support import CARLSBAD, COMMAND, INPUTS, MINORITY_ATTACK, ROOT, pgn_of, played, run
from systems import IS_WINDOWS, uses_a_terminal

from tabiya.casebase.pgn.read import read_pgn_text


@pytest.fixture
def starter(starter_db, monkeypatch):
    monkeypatch.setenv("TABIYA_DB", str(starter_db))
    monkeypatch.setenv("COLUMNS", "80")


def on_a_terminal(*arguments, **env):
    ours, theirs = os.openpty()
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    env = inherited | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"} | env
    with subprocess.Popen([*COMMAND, *arguments], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        output = b""
        try:
            while piece := os.read(ours, 4096):
                output += piece
        except OSError:  # How Linux says that the other end has closed.
            pass
    os.close(ours)
    return output.decode()


def test_the_answer_fits_one_screen_and_is_plain_in_a_pipe(starter):
    result = run("advise", *CARLSBAD.split(), "--time", "0.2")
    lines = result.stdout.splitlines()
    assert (result.returncode, result.stderr) == (0, "")
    assert len(lines) <= 24 and max(map(len, lines)) <= 80 and "\x1b" not in result.stdout
    for part in (
        "Structure: Carlsbad",
        "Minority attack",
        "b4-b5",
        "Black wants",
        "Game ",
        "Move   14.",
    ):
        assert part in result.stdout


@uses_a_terminal
def test_colour_and_figures_follow_the_terminal(starter):
    question = ("advise", CARLSBAD, "--no-engine", "--explain")
    assert all(part in on_a_terminal(*question) for part in ("♞", "48;5;"))
    assert "\x1b" not in on_a_terminal(*question, NO_COLOR="1")
    assert on_a_terminal(*question, LC_ALL="C").isascii()


@uses_a_terminal
def test_first_use_shows_a_bar():
    output = on_a_terminal("cases", "init")
    assert all(part in output for part in ("Building", "Indexing", "%", "is ready"))


def test_explain_sets_the_whole_evaluation_beside_a_precedents(starter):
    output = run("advise", CARLSBAD, "--no-engine", "--explain", "--weight", "king=7.5").stdout
    for part in (
        "Precedent",
        "Material W",
        "Pawns B",
        "King W",
        "Influence B",
        "Similarity",
        "7.5",
    ):
        assert part in output
    answer = json.loads(run("advise", CARLSBAD, "--no-engine", "--json", "--precedent", 3).stdout)
    assert answer["comparison"]["precedent"] == answer["precedents"][2]["id"]
    assert answer["comparison"]["index"].keys() == answer["index"].keys()


def test_json_has_the_fields_of_the_contract(starter):
    answer = json.loads(run("advise", "-", "--json", "--time", "0.1", input=CARLSBAD).stdout)
    assert (answer["fen"], answer["phase"], answer["notices"]) == (CARLSBAD, "middlegame", [])
    for value, fields in (
        (answer["structure"], "name closeness reversed"),
        (answer["index"], "material pawns king influence weights"),
        (answer["precedents"][0], "id white black year result fen reversed similarity parts"),
        (answer["plans"]["white"][0], "name steps support precedents chance sources"),
        (answer["steps"][0], "piece to probability"),
        (answer["candidates"][0], "uci san"),
        (answer["move"], "uci san source"),
    ):
        assert set(fields.split()) <= set(value)


def test_a_batch_answers_line_for_line(starter, tmp_path):
    lines = [CARLSBAD, "nonsense", "", "f3 e5 g4 Qh4", "x" * 200_000, CARLSBAD, "", ""]
    (tmp_path / "list.txt").write_bytes("\r\n".join(lines).encode("utf-16"))
    result = run("advise", "--batch", tmp_path / "list.txt", "--json", "--no-engine")
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.returncode == 0
    assert ["error" in answer for answer in answers] == [False, True, True, False, True, False]
    assert answers[0] == answers[5] and answers[3]["move"] is None


def test_a_batch_can_be_a_conversation_and_may_be_cut_off(starter):
    command = [*COMMAND, "advise", "--batch", "-", "--json", "--no-engine"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        print(CARLSBAD, file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["fen"] == CARLSBAD
        process.stdout.close()
        print(CARLSBAD, file=process.stdin, flush=True)
        process.stdin.close()
        assert process.stderr.read() == ""


def test_a_pgn_file_with_a_move_number(starter, tmp_path):
    (tmp_path / "game.pgn").write_text(pgn_of(played(MINORITY_ATTACK)))
    result = run("advise", tmp_path / "game.pgn", "--move", "12b", "--no-engine", "--json")
    assert json.loads(result.stdout)["fen"] == played(" ".join(MINORITY_ATTACK.split()[:23])).fen()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["advise", "8/8/8/8/8/8/8/8 w - -"], "king"),
        (["advise", "missing.pgn"], "missing.pgn"),
        (["advise"], "empty"),
        (["advise", CARLSBAD, "--weight", "king"], "king=6"),
        (["advise", "--batch", "missing.txt"], "missing.txt"),
        (["cases", "import", "missing.pgn"], "missing.pgn"),
        (["cases", "init", "--db", "."], "folder"),
    ],
)
def test_bad_input_gets_status_2_and_one_message(arguments, cause, home):
    result = run(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr and len(result.stderr.splitlines()) == 1
    assert not home.exists()


def test_init_import_and_export():
    file = INPUTS / "pgn" / "illegal_move_in_middle_game.pgn"
    assert "0 games" in run("cases", "init", "--empty").stdout
    assert json.loads(run("cases", "import", file, "--json").stdout) == {
        "imported": 2,
        "duplicates": 0,
        "skipped": [{"file": str(file), "line": 14, "reason": "13. Qh8 is illegal"}],
        "improved": 0,
        "filtered": 0,
        "curated": {"added": 0, "updated": 0, "unchanged": 0, "conflicts": []},
    }
    assert "2 duplicates" in run("cases", "import", "-", input=file.read_text()).stdout
    assert "already exists, with 2 games" in run("cases", "init").stdout
    first, _, third = read_pgn_text(file.read_text(), "")
    assert read_pgn_text(run("cases", "export").stdout, "") == [first, third]


def test_a_players_name_stays_text():
    run("cases", "init", "--empty")
    name = "[red]x\x1b]0;owned\x07 Ö"
    run("cases", "import", "-", input=pgn_of(played(MINORITY_ATTACK), White=name))
    only_ascii = {"PYTHONIOENCODING": "ascii"} if IS_WINDOWS else {"LC_ALL": "C"}
    output = run("advise", CARLSBAD, "--no-engine", "--explain", env=only_ascii).stdout
    assert "[red]x ]0;owned O" in output and "\x1b" not in output


def test_an_answer_imports_none_of_the_slow_libraries(starter):
    result = run("advise", CARLSBAD, "--no-engine", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "numpy" in imported and not {"alembic", "httpx", "scipy", "skfuzzy"} & imported


def test_the_documented_examples_run(starter):
    result = doctest.testfile(str(ROOT / "docs" / "api.md"), module_relative=False)
    assert result.attempted and not result.failed
