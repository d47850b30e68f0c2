"""Imports that are stopped or that run beside others, and what is particular to a server."""

import json
import signal
import subprocess
import time

import pytest
from postgresql_server import PASSWORD
from support import CARLSBAD, COMMAND, MINORITY_ATTACK, ROOT, pgn_of, played, run, tabiya_cases
from systems import limit, sends_ctrl_c, sets_limits

import tabiya
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.pgn.files import games_in
from tabiya.casebase.pgn.read import read_pgn_text
from tabiya.casebase.pgn.write import game_to_pgn
from tabiya.casebase.store import records, schema

MODEL = pgn_of(played(MINORITY_ATTACK), White="Model")
GAMES = 1500


@pytest.fixture(scope="module")
def texts():
    """Distinct games, padded so that an import takes them in several batches."""
    starter = games_in([ROOT / "data" / "starter.pgn.zst"])
    padding = [(0, "{" + "x" * 6000 + "}")]
    return [game_to_pgn(next(starter).with_notes(padding)) for _ in range(GAMES)]


def start_import(db, *arguments):
    command = [*COMMAND, "cases", "import", *arguments, "--json", "--db", db]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, encoding="utf-8", **pipes)


def exported(case_base):
    return list(map(game_to_pgn, case_base.games()))


@pytest.mark.parametrize("how", ["kill", pytest.param("ctrl-c", marks=sends_ctrl_c)])
def test_advice_works_during_an_import_which_is_then_stopped_and_completed(
    any_case_base, any_db, texts, how
):
    process = start_import(any_db, "-")
    process.stdin.write("".join(texts[:1000]))
    process.stdin.flush()
    while not any_case_base.count_games():
        assert process.poll() is None
        time.sleep(0.02)
    assert tabiya.advise(CARLSBAD, engine=False, db=any_db).precedents
    process.stdin.write("".join(texts[1000:]))
    process.kill() if how == "kill" else process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]

    assert 0 < any_case_base.count_games() < GAMES
    assert "sound" in tabiya_cases("check", "--db", any_db)
    any_case_base.import_text("".join(texts))
    assert exported(any_case_base) == texts


@sets_limits
@pytest.mark.parametrize("full_at", ["games", "index"])
def test_a_full_disk_leaves_a_sound_case_base(case_base, tmp_path, texts, full_at):
    """A limit on the size of files stands in for it."""
    if full_at == "index":
        texts = [game_to_pgn(game.with_notes(None)) for game in read_pgn_text("".join(texts), "")]
    file = tmp_path / "games.pgn"
    file.write_text("".join(texts), encoding="utf-8")
    case_base.close()
    limited = limit("RLIMIT_FSIZE", 7_000_000 if full_at == "games" else 2_000_000)
    stopped = run("cases", "import", file, "--db", case_base.path, preexec_fn=limited)
    assert stopped.returncode == 2 and "import again" in stopped.stderr
    assert not any(tmp_path.rglob(".v*"))
    stored = case_base.count_games()
    assert 0 < stored < GAMES if full_at == "games" else stored == GAMES
    assert "sound" in tabiya_cases("check", "--db", case_base.path)
    assert case_base.import_files([file]).imported == GAMES - stored
    assert exported(case_base) == texts


def test_two_writers_store_each_game_once(any_case_base, any_db, tmp_path, texts):
    for name, some in (("a", texts[:1200]), ("b", texts[:300:-1])):
        (tmp_path / name).write_text("".join(some), encoding="utf-8")
    writers = [start_import(any_db, tmp_path / name, "--collection", name) for name in "ab"]
    reports = [json.loads(writer.communicate()[0]) for writer in writers]
    assert sum(report["imported"] for report in reports) == GAMES
    assert sorted(exported(any_case_base)) == sorted(texts)
    listed = json.loads(tabiya_cases("collections", "--json", "--db", any_db))
    assert [each["games"] for each in listed] == [1200, 1199]


def test_advice_does_not_wait_for_a_writer_or_see_its_work(any_case_base, any_db):
    any_case_base.import_text(MODEL)
    with any_case_base.database.writing() as connection:
        records.delete_game(connection, 1)
        assert tabiya.advise(CARLSBAD, engine=False, db=any_db).precedents[0].white == "Model"


def test_each_client_keeps_its_own_index_up_to_date(server_db, tmp_path, monkeypatch):
    monkeypatch.setenv("TABIYA_HOME", str(tmp_path / "coach"))
    with CaseBase(server_db, empty=True) as coach:
        monkeypatch.setenv("TABIYA_HOME", str(tmp_path / "pupil"))
        with tabiya.Advisor(server_db) as pupil:
            assert not pupil.advise(CARLSBAD, engine=False).precedents
            coach.import_text(MODEL)
            assert pupil.advise(CARLSBAD, engine=False).precedents[0].white == "Model"
            with coach.database.writing() as connection:
                records.delete_game(connection, 1)
            assert not pupil.advise(CARLSBAD, engine=False).precedents
    (block,) = tmp_path.rglob("*.block")
    assert block.is_relative_to(tmp_path / "pupil") and PASSWORD not in str(block)


def test_a_newer_format_on_a_server_is_refused_untouched(server, server_db, tmp_path):
    CaseBase(server_db, empty=True).close()
    server.execute(server_db, f"UPDATE {schema.VERSION_TABLE} SET version_num = '9999'")
    (tmp_path / "a.pgn").write_text(MODEL)
    tabiya_cases("init", "--empty")
    tabiya_cases("backup", tmp_path / "copy")
    for command in (["import", tmp_path / "a.pgn"], ["check"], ["restore", tmp_path / "copy"]):
        with pytest.raises(tabiya.CaseBaseError, match="newer"):
            tabiya_cases(*command, "--db", server_db)
    everything = f"SELECT * FROM counters, {schema.VERSION_TABLE}"
    assert server.execute(server_db, everything) == [(0, 0, "9999")]


def test_another_programs_database_is_refused_untouched(server, server_db):
    server.execute(server_db, "CREATE TABLE accounts (id int)")
    with pytest.raises(tabiya.CaseBaseError, match="not a Tabiya case base"):
        CaseBase(server_db)
    tables = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
    assert server.execute(server_db, tables) == [("accounts",)]


@pytest.mark.parametrize(
    "secret", ["hunter2", "hunter2@x", "a/hunter2", "hunter2%zz", "a b#hunter2"]
)
def test_a_wrong_password_is_not_repeated(server, secret):
    as_parameter = server.address("postgres", "") + f"&password={secret}"
    for address in (server.address("postgres", secret), as_parameter):
        with pytest.raises(tabiya.CaseBaseError, match="authentication failed") as error:
            CaseBase(address)
        assert "hunter2" not in f"{error.value} {error.value.__cause__}"


def test_no_message_shows_the_password(server, server_db, tmp_path):
    said = tabiya_cases("init", "--empty", "--db", server_db)
    for command in (["stats"], ["stats", "--json"], ["backup"]):
        said += tabiya_cases(*command, "--db", server_db)
    for mistake in (
        ["stats", server_db],
        ["import", server_db],
        ["stats", "--db", server.address("no")],
    ):
        result = run("cases", *mistake)
        assert result.returncode == 2
        said += result.stdout + result.stderr
    assert "coach" in said and PASSWORD not in said
