import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from support import (
    CARLSBAD,
    COMMAND,
    INPUTS,
    MINORITY_ATTACK,
    ROOT,
    pgn_of,
    played,
    run,
    tabiya_cases,
)
from systems import IS_WINDOWS

import tabiya
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.curated.lookup import disabled_games
from tabiya.casebase.store import migrations, schema


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_the_migrations_give_the_declared_schema(case_base):
    assert migrations.known_versions()[0] == schema.VERSION
    engine = sa.create_engine(f"sqlite:///{case_base.path}", poolclass=sa.NullPool)
    with engine.connect() as connection:
        context = MigrationContext.configure(
            connection, opts={"version_table": schema.VERSION_TABLE}
        )
        assert compare_metadata(context, schema.metadata) == []


@pytest.mark.parametrize("sample", sorted(INPUTS.glob("format-*.sqlite")), ids=lambda p: p.stem)
def test_a_case_base_of_a_released_format_still_works(sample, any_db, tmp_path):
    def cases(*arguments):
        return tabiya_cases(*arguments, "--db", any_db)

    cases("restore", shutil.copy(sample, tmp_path))
    assert "sound, with 6 games" in cases("check")
    assert "2 cases, 1 structure, 1 disabled game" in cases("stats")
    assert "{ The lever. } 12. b4" in " ".join(cases("export", "--collection", "Models").split())
    assert "Minority attack: Rab1, b4-b5" in cases("export", "--curated")
    assert "0 games; 1 duplicate;" in cases("import", INPUTS / "pgn" / "cp1251.pgn")
    with CaseBase(any_db) as case_base:
        assert len(disabled_games(case_base.database)) == 1
    precedents = tabiya.advise(CARLSBAD, engine=False, db=any_db).precedents
    assert "Hübner, Robert" in [precedent.white for precedent in precedents]
    cases("undo", "5")
    assert "sound, with 7 games" in cases("check")


def test_the_current_format_has_a_sample():
    assert (INPUTS / f"format-{schema.VERSION}.sqlite").exists()


def test_a_newer_format_is_refused_untouched(case_base):
    case_base.close()
    execute(case_base.path, f"UPDATE {schema.VERSION_TABLE} SET version_num = '9999'")
    before = case_base.path.read_bytes()
    with pytest.raises(tabiya.CaseBaseError, match="newer"):
        CaseBase(case_base.path)
    assert case_base.path.read_bytes() == before


def test_other_files_are_refused_untouched(tmp_path):
    (tmp_path / "notes.txt").write_text("not a database at all")
    execute(tmp_path / "other.sqlite", "CREATE TABLE accounts (id)")
    for path in (tmp_path / "notes.txt", tmp_path / "other.sqlite"):
        before = path.read_bytes()
        with pytest.raises(tabiya.CaseBaseError, match=path.name):
            CaseBase(path)
        assert path.read_bytes() == before


def test_a_password_is_not_repeated():
    with pytest.raises(tabiya.InputError) as error:
        CaseBase("mysql://coach:secret@localhost/club")
    assert "secret" not in str(error.value)


@pytest.mark.parametrize("damage", ["deleted", "cut short", "blank"])
def test_a_damaged_index_is_rebuilt(add, case_base, damage):
    add(pgn_of(played(MINORITY_ATTACK)))
    before = tabiya.advise(CARLSBAD, engine=False, db=case_base.path)
    (block,) = case_base.path.parent.glob("*-index/*.block")
    size = block.stat().st_size
    case_base.close()
    block.unlink()
    if damage != "deleted":
        block.write_bytes(bytes(size if damage == "blank" else size // 2))
    assert before.precedents
    assert tabiya.advise(CARLSBAD, engine=False, db=case_base.path) == before


def test_an_open_advisor_sees_what_is_imported_meanwhile(add, case_base):
    with tabiya.Advisor(case_base.path) as advisor:
        empty = advisor.advise(CARLSBAD, engine=False)
        add(pgn_of(played(MINORITY_ATTACK), White="New"))
        filled = advisor.advise(CARLSBAD, engine=False)
    assert empty.precedents == () and "no middlegames" in empty.notices[0] and empty.move
    assert [precedent.white for precedent in filled.precedents] == ["New"]
    assert filled.confidence < 0.2


def test_a_damaged_game_is_reported_and_not_played(add, case_base):
    add(pgn_of(played(MINORITY_ATTACK)))
    execute(case_base.path, "UPDATE games SET moves = x'ffffffff'")
    execute(case_base.path, "UPDATE blocks SET stamp = 'other'")
    with pytest.raises(tabiya.CaseBaseError, match="damaged"):
        case_base.refresh_index()


def test_first_use_survives_being_killed_and_then_raced(home, starter_db):
    def start():
        command = [*COMMAND, "advise", CARLSBAD, "--no-engine", "--json"]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def interrupt_at(pattern, stop):
        process = start()
        while not any(home.glob(pattern)):
            assert process.poll() is None
            time.sleep(0.01)
        stop(process)
        assert "Traceback" not in process.communicate()[1]

    if not IS_WINDOWS:
        interrupt_at("*-draft-journal", lambda process: process.send_signal(signal.SIGINT))
        assert not any(home.glob("*.sqlite"))
    interrupt_at("*-index/*.block", subprocess.Popen.kill)
    racers = [start(), start(), start()]
    while not any(home.glob("*.sqlite")):
        time.sleep(0.01)
        assert racers[0].poll() is None
    racers[0].kill()
    answers = [racer.communicate()[0] for racer in racers]
    clean = run("advise", CARLSBAD, "--no-engine", "--json", "--db", starter_db).stdout
    assert answers[1:] == [clean, clean]
    assert not any(home.rglob("*draft*")) and not any(home.rglob(".v*"))


def test_the_starter_games_are_all_there_and_tidy(starter_db):
    assert (ROOT / "data" / "starter.pgn.zst").stat().st_size <= 15_000_000
    assert execute(starter_db, "SELECT count(*) FROM games")[0][0] > 130_000
    assert execute(starter_db, "SELECT white FROM games WHERE white LIKE '%(%'") == []
    # The packer lets the moves decide, whatever the names, from 54 plies.
    long_copies = (
        "SELECT final_key FROM games WHERE length(moves) >= 108 GROUP BY moves HAVING count(*) > 1"
    )
    assert execute(starter_db, long_copies) == []
