"""`cases stats`, `check`, `backup` and `restore`, on both databases."""

import json
from pathlib import Path

import pytest
import sqlalchemy as sa
from support import INPUTS, MINORITY_ATTACK, import_text, pgn_of, played, random_game, tabiya_cases

from tabiya import InputError
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.index import block_files
from tabiya.casebase.pgn.read import read_pgn_text
from tabiya.casebase.store import records, schema

CURATED = INPUTS / "lessons.tabiya"
MODEL = pgn_of(
    played(MINORITY_ATTACK), White="Anna", Black="Ben", Date="1999.??.??", Result="1-0"
).replace("b4", "b4 {The minority attack.}")
OTHER = pgn_of(random_game(1, 60), White="Ben", Black="Cleo", Date="2024.01.01")


@pytest.fixture
def filled(any_case_base):
    import_text(any_case_base, MODEL, collection="Models")
    import_text(any_case_base, OTHER)
    assert any_case_base.import_files([CURATED]).curated.added == 1
    return any_case_base


def contents(db):
    with CaseBase(db) as case_base, case_base.database.reading() as connection:
        return {
            table.name: sorted(map(tuple, connection.execute(table.select())))
            for table in schema.metadata.sorted_tables
            if table is not schema.counters
        }


def test_stats_count_what_is_there(filled, any_db):
    stats = json.loads(tabiya_cases("stats", "--json", "--db", any_db))
    counts = [stats[name] for name in ("games", "players", "games_with_notes")]
    assert (counts, stats["first_year"], stats["last_year"]) == ([2, 3, 1], 1999, 2024)
    assert stats["results"] == {"1-0": 1, "1/2-1/2": 0, "0-1": 0, "*": 1}
    assert 44 - 22 < stats["positions"] < 44 + 60
    assert stats["collections"] == [
        {"name": "imported", "games": 1, "cases": 0},
        {"name": "Lessons", "games": 0, "cases": 1},
        {"name": "Models", "games": 1, "cases": 0},
    ]
    assert "2, 1999 to 2024; 1 with notes" in tabiya_cases("stats", "--db", any_db)


def test_an_empty_case_base_has_stats_and_is_sound(case_base):
    for command, words in [("stats", "Games        0"), ("check", "sound"), ("collections", "no")]:
        assert words in tabiya_cases(command, "--db", case_base.path)


def test_curated_entries_survive_export_and_import(filled, any_db, case_base):
    text = tabiya_cases("export", "--curated", "--db", any_db)
    assert import_text(case_base, text).curated.added == 1
    assert import_text(case_base, text).curated.unchanged == 1
    assert tabiya_cases("export", "--curated", "--db", case_base.path) == text


def test_check_rebuilds_an_index_that_only_looks_sound(filled, any_db):
    (file,) = filled.index.folder.glob("*.block")
    sound = file.read_bytes()
    filled.close()
    file.write_bytes(sound[:-100] + bytes(100))
    report = json.loads(tabiya_cases("check", "--json", "--db", any_db))
    assert (report["problems"], report["index_files_mended"]) == ([], 1)
    assert file.read_bytes() == sound


def test_the_index_is_kept_up_while_another_reader_has_it_mapped(add, case_base):
    """Windows neither replaces nor deletes such a file."""
    add(MODEL)
    [first] = case_base.index.folder.glob("*.block")
    mapped, identity = block_files.read(first), first.stat().st_ino
    report = json.loads(tabiya_cases("check", "--json", "--db", case_base.path))
    assert (report["index_rebuilt"], first.stat().st_ino) == (True, identity)

    add(OTHER)
    [second] = set(case_base.index.folder.glob("*.block")) - {first}
    cases = [block_files.count_cases(file.block) for file in (mapped, block_files.read(second))]
    assert 0 < cases[0] < cases[1]


def test_an_index_file_is_the_same_whether_updated_or_built_afresh(tmp_path):
    text = "".join(pgn_of(random_game(seed % 30, 70)) for seed in range(40))
    games = [(i, None, game.moves) for i, game in enumerate(read_pgn_text(text, ""), 1)]
    earlier = [(i, fen, moves[:80] if i % 7 == 0 else moves) for i, fen, moves in games[:35]]
    block_files.write(tmp_path / "earlier", block_files.build(earlier))
    block_files.write(tmp_path / "updated", block_files.build(games[3:], tmp_path / "earlier"))
    block_files.write(tmp_path / "afresh", block_files.build(games[3:]))
    assert (tmp_path / "updated").read_bytes() == (tmp_path / "afresh").read_bytes()


DAMAGE = {
    "is damaged: a stored game": schema.games.update().values(moves=b"\xff\xff"),
    "is damaged: its first position": schema.games.update().values(start_fen="8/8/8 w - - 0 1"),
    "is damaged: its tags": schema.games.update().values(tags_json="[]"),
    "not filed": schema.games.update().values(year=1066, final_key=1),
    "no collection": schema.members.delete(),
    "is missing": schema.games.delete(),
    "left out of the index": schema.blocks.delete(),
    "last game id": schema.counters.delete(),
    "curated entry": sa.text("UPDATE curated SET text = 'lost'"),
}


@pytest.mark.parametrize("problem", DAMAGE)
def test_check_finds_damage_and_repairs_it_after_a_backup(filled, any_db, problem):
    with filled.database.writing() as connection:
        connection.execute(DAMAGE[problem])
    damaged = contents(any_db)
    assert problem in tabiya_cases("check", "--db", any_db, status=1)
    assert contents(any_db) == damaged

    report = json.loads(tabiya_cases("check", "--repair", "--json", "--db", any_db))
    assert problem in str(report["repaired"]) and contents(report["backup"]) == damaged
    import_text(filled, MODEL + OTHER)
    assert list(filled.games()) == read_pgn_text(MODEL + OTHER, "")
    assert "sound, with 2 games" in tabiya_cases("check", "--db", any_db)


def test_check_reports_a_damaged_file(add, case_base):
    add("".join(pgn_of(random_game(seed, 20)) for seed in range(60)))
    case_base.close()
    whole = case_base.path.read_bytes()
    case_base.path.write_bytes(whole[:-4096] + bytes(4096))
    assert "restore" in tabiya_cases("check", "--db", case_base.path, status=1)


def test_a_backup_has_everything_and_replaces_nothing(filled, any_db, tmp_path):
    folder = tmp_path / "backups"
    for _ in range(2):
        tabiya_cases("backup", f"{folder}/", "--db", any_db)
    first, _ = folder.iterdir()
    assert contents(first) == contents(any_db)
    before = first.read_bytes()
    for taken in (first, any_db):
        with pytest.raises(InputError, match="exists"):
            tabiya_cases("backup", taken, "--db", any_db)
    assert first.read_bytes() == before


def test_a_backup_leaves_out_what_is_not_committed(filled, any_db, tmp_path):
    with filled.database.writing() as connection:
        records.delete_game(connection, 1)
        assert "2 games" in tabiya_cases("backup", tmp_path / "copy.sqlite", "--db", any_db)


def test_a_case_base_moves_to_a_server_and_back(add, case_base, server_db, tmp_path):
    add(MODEL + OTHER)
    case_base.import_files([CURATED])
    tabiya_cases("backup", server_db, "--db", case_base.path)
    tabiya_cases("restore", server_db, "--db", tmp_path / "back.sqlite")
    assert contents(tmp_path / "back.sqlite") == contents(case_base.path)


def test_a_restore_can_itself_be_undone(filled, any_db, tmp_path):
    backup = tmp_path / "copy.sqlite"
    tabiya_cases("backup", backup, "--db", any_db)
    import_text(filled, pgn_of(random_game(2)))
    later = contents(any_db)
    said = tabiya_cases("restore", backup, "--db", any_db)
    assert contents(any_db) == contents(backup)
    assert contents(Path(said.split()[-1].rstrip("."))) == later

    import_text(filled, pgn_of(random_game(3)))
    assert [row[0] for row in contents(any_db)["games"]] == [1, 2, 4]
    with pytest.raises(InputError, match="no case base"):
        tabiya_cases("restore", tmp_path / "missing.sqlite", "--db", any_db)
