"""Disks that are read-only or full, files that are damaged, and addresses that mislead."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock
from support import (
    CARLSBAD,
    COMMAND,
    INPUTS,
    MINORITY_ATTACK,
    import_text,
    pgn_of,
    played,
    random_game,
    run,
    tabiya_cases,
)
from systems import limit, sets_limits

import tabiya
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.store import sqlite

MODEL = pgn_of(played(MINORITY_ATTACK), White="Anna")
MANY = "".join(pgn_of(random_game(seed, 20)) for seed in range(60))

#: Shell commands that make the folder $D so.
DISKS = {
    "read-only": 'mount --bind -o ro "$D" "$D"',
    "full": 'cp -r "$D" "$D.was" && mount -t tmpfs -o size=2m none "$D" && cp -r "$D.was/." "$D"'
    ' && { cat /dev/zero >"$D/filler" 2>/dev/null; true; }',
}


def on_disk(disk, folder, *commands):
    """What some commands print, in a mount namespace of their own."""
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("needs unshare, and the right to mount in a namespace")
    lines = [DISKS[disk], *(shlex.join([*COMMAND, *map(str, words)]) for words in commands)]
    shell = ["unshare", "-rm", "sh", "-c", " && ".join(lines)]
    done = subprocess.run(
        shell, env=os.environ | {"D": str(folder)}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("has_log", [False, True])
@pytest.mark.parametrize("disk", DISKS)
def test_reading_needs_no_write(home, tmp_path, disk, has_log):
    """With no index either. A log is what a killed writer leaves, and holds the only game."""
    home.mkdir()
    with CaseBase(tmp_path / "live.sqlite", empty=True) as live:
        import_text(live, MODEL)
        if not has_log:
            live.close()
        for suffix in ("", "-wal")[: 1 + has_log]:
            shutil.copy(f"{live.path}{suffix}", home / f"cases.sqlite{suffix}")
    printed = on_disk(
        disk,
        home,
        ["advise", CARLSBAD, "--no-engine", "--json"],
        ["cases", "export"],
        ["cases", "check"],
        ["cases", "backup", tmp_path / "copy.sqlite"],
        ["cases", "restore", home / "cases.sqlite", "--db", tmp_path / "back.sqlite"],
    )
    for words in ('"white": "Anna"', '[White "Anna"]', "sound", "Backed up 1", "Restored 1"):
        assert words in printed


def test_an_older_backup_is_restored_without_being_touched(tmp_path):
    backup = Path(shutil.copy(INPUTS / "format-0002.sqlite", tmp_path))
    assert "6 games" in tabiya_cases("restore", backup)
    assert backup.read_bytes() == (INPUTS / "format-0002.sqlite").read_bytes()


@pytest.mark.parametrize("share", [0, 0.5, 0.97, 0.99, 0.9999])
def test_an_index_that_is_damaged_inside_is_rebuilt(add, case_base, share):
    add(MODEL)
    before = tabiya.advise(CARLSBAD, engine=False, db=case_base.path)
    (block,) = case_base.index.folder.glob("*.block")
    sound = block.read_bytes()
    damaged = bytearray(sound)
    damaged[int(share * len(sound))] ^= 1
    case_base.close()
    block.write_bytes(damaged)
    assert tabiya.advise(CARLSBAD, engine=False, db=case_base.path) == before
    assert block.read_bytes() == sound


DAMAGE = {
    "emptied": lambda whole: b"",
    "one byte": lambda whole: whole[:1],
    "halved": lambda whole: whole[: len(whole) // 2],
    "overwritten at the start": lambda whole: bytes(100) + whole[100:],
    "overwritten at the end": lambda whole: whole[:-16384] + bytes(16384),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_case_base_names_a_remedy_that_works(add, case_base, tmp_path, damage):
    add(MANY)
    db = ["--db", case_base.path]
    tabiya_cases("backup", *db)
    case_base.close()
    (backup,) = case_base.location.backup_folder.iterdir()
    case_base.path.write_bytes(damaged := DAMAGE[damage](case_base.path.read_bytes()))
    for command in (["export"], ["backup", tmp_path / "copy.sqlite"]):
        with pytest.raises(tabiya.CaseBaseError, match=r"own\.sqlite is damaged.*restore") as error:
            tabiya_cases(*command, *db)
        assert str(backup) in str(error.value)
    assert not any(tmp_path.glob("copy*")) and case_base.path.read_bytes() == damaged

    assert "Restored 60 games" in tabiya_cases("restore", backup, *db)
    (aside,) = case_base.location.backup_folder.glob("damaged-*.sqlite")
    assert aside.read_bytes() == damaged
    assert "sound, with 60 games" in tabiya_cases("check", *db)


@pytest.mark.parametrize("damage", ["halved", "overwritten at the end"])
def test_a_damaged_backup_is_named_and_replaces_nothing(add, case_base, tmp_path, damage):
    add(MANY)
    tabiya_cases("backup", backup := tmp_path / "copy.sqlite", "--db", case_base.path)
    backup.write_bytes(DAMAGE[damage](backup.read_bytes()))
    for target in (case_base.path, tmp_path / "new.sqlite"):
        with pytest.raises(tabiya.CaseBaseError, match=r"backup .*copy\.sqlite is damaged"):
            tabiya_cases("restore", backup, "--db", target)
    assert case_base.count_games() == 60 and not any(tmp_path.glob("new*"))


def test_a_restore_replaces_no_file_of_another_kind(case_base, tmp_path):
    (tmp_path / "games.pgn").write_text(MANY)
    with pytest.raises(tabiya.CaseBaseError, match="not a Tabiya case base"):
        tabiya_cases("restore", case_base.path, "--db", tmp_path / "games.pgn")
    assert (tmp_path / "games.pgn").read_text() == MANY


def test_an_empty_file_is_a_first_use_only_where_there_has_been_no_case_base(home, tmp_path):
    home.mkdir()
    for file in (home / "cases.sqlite", tmp_path / "made-by-mktemp"):
        file.touch()
    assert "is ready" in tabiya_cases("init", "--empty", "--db", tmp_path / "made-by-mktemp")
    with pytest.raises(tabiya.CaseBaseError, match="the file is empty"):
        tabiya_cases("init", "--empty")


def test_a_backup_clears_away_what_killed_ones_left_and_nothing_else(case_base, tmp_path):
    folder = tmp_path / "usb"
    folder.mkdir()
    left = {"a.sqlite-draft": sqlite.MARK, "a.sqlite-draft-journal": b"x", "a.sqlite-lock": b""}
    kept = {"essay-draft": b"Dear", "essay-lock": b"", "busy.sqlite-draft": sqlite.MARK}
    for name, content in (left | kept | {"b.sqlite-lock": b""}).items():
        (folder / name).write_bytes(content)
    with FileLock(folder / "busy.sqlite-lock"):
        tabiya_cases("backup", folder / "new.sqlite", "--db", case_base.path)
        assert {each.name for each in folder.iterdir()} == {*kept, "busy.sqlite-lock", "new.sqlite"}


@pytest.mark.parametrize("address", ["host=localhost dbname=club", "dbname = club", "Server=a;"])
def test_keywords_for_a_server_are_not_taken_for_a_file(tmp_path, monkeypatch, address):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(tabiya.InputError, match="postgresql://"):
        CaseBase(address, empty=True)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("form", [str, Path.as_posix])
def test_a_path_with_an_at_sign_is_not_taken_for_a_login(tmp_path, form):
    r"""As C:\Users\ann@club might be."""
    path = tmp_path / "ann@club #1 50%" / "cases.sqlite"
    with CaseBase(form(path), empty=True) as case_base:
        import_text(case_base, MODEL)
    with sqlite.engine_that_writes_nothing(path).connect() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM games").scalar() == 1


def test_a_database_that_cannot_hold_every_letter_is_refused_at_once(server):
    create = "CREATE DATABASE western ENCODING 'LATIN1' TEMPLATE template0"
    server.execute(server.address("postgres"), create)
    with pytest.raises(tabiya.CaseBaseError, match=r"LATIN1.*UTF8"):
        CaseBase(server.address("western"), empty=True)


def test_one_that_was_made_earlier_opens_and_names_the_remedy(server):
    address = server.new_database()
    CaseBase(address, empty=True).close()
    server.execute(
        address,
        "UPDATE pg_database SET encoding = pg_char_to_encoding('LATIN1') "
        "WHERE datname = current_database()",
    )
    with CaseBase(address) as western:
        assert import_text(western, MODEL).imported == 1
        with pytest.raises(tabiya.CaseBaseError, match=r"UTF8.*cases backup`$"):
            import_text(western, pgn_of(random_game(1), White="Карпов"))


@sets_limits
@pytest.mark.parametrize("line", ["\n", "x\n", "[case]\n", " x\n"], ids=repr)
def test_a_file_of_countless_lines_is_refused_in_little_memory(case_base, tmp_path, line):
    file = tmp_path / "huge.tabiya"
    file.write_text("[case]\ntitle: t\n" + line * (45_000_000 // len(line)))
    limited = limit("RLIMIT_DATA", 900_000_000)
    done = run("cases", "import", file, "--db", case_base.path, preexec_fn=limited)
    assert (done.returncode, done.stdout.count("skipped:")) == (0, 1), done.stderr


@pytest.mark.parametrize("more", [0, 20_000])
def test_curated_cases_are_known_after_any_preamble(add, more):
    text = (INPUTS / "faults" / "long-preamble.tabiya").read_text()
    report = add("# a further remark by the coach\n" * more + text)
    assert (report.curated.added, report.skipped) == (2, [])
