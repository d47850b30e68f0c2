import gzip
import io
import json
import lzma
import random
import zipfile

import pytest
from support import (
    INPUTS,
    MINORITY_ATTACK,
    import_text,
    pgn_of,
    played,
    random_game,
    run,
    tabiya_cases,
)

from tabiya import InputError
from tabiya.casebase import _native
from tabiya.casebase.importing.duplicates import CROWD
from tabiya.casebase.pgn.files import pgn_files
from tabiya.casebase.pgn.read import read_pgn_text
from tabiya.casebase.pgn.write import game_to_pgn
from tabiya.casebase.scope import Scope

NAMES = {"White": "Korchnoi, Viktor", "Black": "Huebner, Robert", "Date": "1980.??.??"}
ORIGINAL = pgn_of(played(MINORITY_ATTACK), **NAMES)
TRANSPOSED = MINORITY_ATTACK.replace("d4 d5 c4 e6", "c4 e6 d4 d5")


def first(plies):
    return played(" ".join(MINORITY_ATTACK.split()[:plies]))


@pytest.mark.parametrize(
    "copy",
    [
        ORIGINAL,
        pgn_of(played(TRANSPOSED), **NAMES),
        pgn_of(first(34), **NAMES),
        pgn_of(first(9), **NAMES),
        pgn_of(first(20), White="Korchnoi V", Black="HUEBNER, R.", Date="1980.12.24", Round="3"),
        pgn_of(played(MINORITY_ATTACK.replace("Rfc1", "Rbc1")), **NAMES),
        pgn_of(played(MINORITY_ATTACK), White="Kortschnoj V (SUI)", Black="Robert Hübner"),
    ],
    ids=[
        "same",
        "transposed",
        "cut short",
        "cut early",
        "cut early and retagged",
        "slip",
        "respelled",
    ],
)
def test_a_copy_is_counted_and_not_stored(add, case_base, copy):
    add(ORIGINAL)
    report = add(copy)
    assert (report.imported, report.duplicates, case_base.count_games()) == (0, 1, 1)


def test_copies_in_one_file_are_found(add):
    report = add(ORIGINAL * 3)
    assert (report.imported, report.duplicates) == (1, 2)


@pytest.mark.parametrize(
    "other", [{"Date": "2024.03.02"}, {"Black": "pupil3"}, {"White": "Somebody, Else"}]
)
def test_the_same_short_game_on_another_occasion_is_another_game(add, other):
    mate = played("e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7")
    tags = {"White": "pupil1", "Black": "pupil2", "Date": "2024.03.01"}
    assert add(pgn_of(mate, **tags) + pgn_of(mate, **tags | other)).imported == 2


def test_a_file_imported_again_adds_nothing_though_its_copies_have_been_outgrown(add, case_base):
    respelled = NAMES | {"White": "Kortschnoj V"}
    text = pgn_of(first(20), **NAMES) + pgn_of(first(34), **NAMES) + pgn_of(first(44), **respelled)
    assert [add(text).imported, add(text, collection="again").imported] == [1, 0]
    tabiya_cases("remove", 1, "--db", case_base.path)
    assert [add(text).imported, add(text).imported] == [1, 0]


def test_games_that_were_exported_as_two_stay_two(add):
    games = read_pgn_text(ORIGINAL + pgn_of(played(TRANSPOSED), **NAMES), "")
    assert add("".join(game_to_pgn(game, ("Models",)) for game in games * 2)).imported == 2


def test_numbered_players_are_different_people(add):
    assert add("".join(pgn_of(first(20), White=f"Pupil {n}") for n in (1, 2, 1))).imported == 2


def test_a_game_downloaded_in_two_time_zones_is_one(add):
    tags = {"White": "pupil1", "Black": "pupil2", "EndTime": "22:07:11 PST"}
    copies = (pgn_of(first(20), Date=day, **tags) for day in ("2024.02.13", "2024.02.14"))
    assert add("".join(copies)).duplicates == 1


def test_two_long_games_may_end_in_the_same_position(add):
    def wandering(piece_moves):
        return pgn_of(played(f"{piece_moves} " * 16 + "e4"), White="pupil1")

    assert (
        add(
            wandering("Nf3 Nf6 Ng5 Ng4 Nh3 Nh6 Ng1 Ng8")
            + wandering("Nc3 Nc6 Nb5 Nb4 Na3 Na6 Nb1 Nb8")
        ).imported
        == 2
    )


def test_a_longer_copy_replaces_the_stored_one(add, case_base):
    add(pgn_of(first(34), Annotator="kept", **NAMES))
    assert add(ORIGINAL).duplicates == 1
    (game,) = case_base.games()
    assert (game.plies, game.tags["Annotator"]) == (44, "kept")


def test_nobodys_notes_are_lost_to_a_duplicate(add, case_base):
    mine = pgn_of(first(34), Annotator="Me", **NAMES).replace("b4", "b4 {mine} (12. h3)")
    yours = pgn_of(played(MINORITY_ATTACK), Annotator="You", **NAMES)
    reports = [add(text) for text in (ORIGINAL, mine, yours.replace("b4", "b4! {yours}")) * 2]
    (game,) = case_base.games()
    assert (game.plies, game.tags["Annotator"]) == (44, "Me; You")
    assert game.notes == [(23, "!"), (23, "{mine}"), (23, "{yours}"), (23, "(12. h3)")]
    assert [report.improved for report in reports] == [0, 1, 1, 0, 0, 0]


def test_a_note_stays_on_its_move_when_the_copy_is_transposed(add, case_base):
    add(ORIGINAL)
    short = played(" ".join(TRANSPOSED.split()[:34]))
    add(pgn_of(short, **NAMES).replace("c4", "c4 {English}"))
    (game,) = case_base.games()
    assert game.board(44).move_stack == played(TRANSPOSED).move_stack
    assert game.notes == [(1, "{English}")]


def test_both_copies_are_kept_when_their_notes_need_different_moves(add, case_base):
    texts = (
        ORIGINAL.replace("1. d4", "1. d4 {Queen's pawn}"),
        pgn_of(played(TRANSPOSED), **NAMES).replace("c4", "c4 {English}"),
    )
    assert [add(text).imported for text in texts * 2] == [1, 1, 0, 0]
    assert [len(game.notes) for game in case_base.games()] == [1, 1]


def test_a_copy_fills_in_what_the_stored_one_does_not_know(add, case_base):
    add(ORIGINAL)
    add(pgn_of(first(34), **NAMES | {"Date": "1980.12.24", "WhiteElo": "2695", "Result": "1-0"}))
    (game,) = case_base.games()
    assert (game.plies, game.white_elo, game.result) == (44, 2695, "1-0")
    assert game.tags["Date"] == "1980.12.24"


def test_a_crowd_of_like_games_is_not_compared_pair_by_pair(add, monkeypatch):
    """As in an engine match: the same names, year and opening throughout."""
    games = []
    for seed in range(10 * CROWD):
        board, chooser = first(8), random.Random(seed)
        for _ in range(4 * (seed % 2)):
            board.push(chooser.choice(list(board.legal_moves)))
        games.append(pgn_of(board, White="A", Black="B", Round=str(seed)))
    compared = []
    monkeypatch.setattr(_native, "moves_in_common", lambda *pair: compared.append(pair) or 0)
    assert add("".join(games)).imported == len(games)
    assert len(compared) < 3 * CROWD**2
    assert add("".join(games)).duplicates == len(games)


def test_a_duplicate_joins_the_collection_too(add, case_base):
    add(ORIGINAL, collection="Juniors")
    add(ORIGINAL + pgn_of(random_game(1)), collection=" juniors")
    add(ORIGINAL, collection="Models")
    listed = json.loads(tabiya_cases("collections", "--json", "--db", case_base.path))
    assert [(each["name"], each["games"]) for each in listed] == [("Juniors", 2), ("Models", 1)]


FILTERED = [
    {"White": "Tal, Mikhail", "Date": "1960.03.15", "WhiteElo": "2700", "BlackElo": "2690"},
    {"Black": "Tal M", "Date": "1988.??.??", "Event": "World Blitz", "WhiteElo": "2750"},
    {"White": "pupil1", "Date": "2024.01.02", "TimeControl": "600+5"},
    {"White": "pupil2", "TimeControl": "60+0", "WhiteElo": "1500", "BlackElo": "1400"},
    {"Black": "pupil1", "Date": "2023.05.06", "TimeControl": "1/86400"},
    {"White": "Ju, Wenjun", "TimeControl": "15 min. + 10 s. per move"},
]


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ("--min-rating 1400", [0, 3]),
        ("--year 1988", [1]),
        ("--year 1961-", [1, 2, 4]),
        ("--year -2023", [0, 1, 4]),
        ("--player tal --player PUPIL2", [0, 1, 3]),
        ("--speed classical", [0]),
        ("--speed rapid,Blitz", [1, 2, 5]),
        ("--speed bullet --speed correspondence --player pupil1", [4]),
    ],
)
def test_filters(case_base, tmp_path, options, kept):
    file = tmp_path / "games.pgn"
    file.write_text(
        "".join(pgn_of(random_game(i, 20), Round=str(i), **tags) for i, tags in enumerate(FILTERED))
    )
    report = tabiya_cases("import", file, "--json", "--db", case_base.path, *options.split())
    assert json.loads(report)["filtered"] == len(FILTERED) - len(kept)
    assert [int(game.tags["Round"]) for game in case_base.games()] == kept


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--year", "2000-1990"], "years"),
        (["--speed", "fast"], "fast"),
        (["--player", " "], "name"),
        (["--collection", "a\x1bb"], "printable"),
        (["missing.pgn"], "no such file"),
        (["-"], "once"),
    ],
)
def test_a_slip_is_refused_before_anything_is_made(home, options, cause):
    with pytest.raises(InputError, match=cause):
        tabiya_cases("import", "-", *options)
    assert not home.exists()


def test_folders_are_searched_for_games_in_any_packing(case_base, tmp_path):
    folder = tmp_path / "downloads"
    (folder / "old").mkdir(parents=True)
    texts = [pgn_of(random_game(seed, 20)).encode() for seed in range(5)]
    (folder / "A.PGN").write_bytes(texts[0])
    (folder / "old" / "b.pgn.xz").write_bytes(lzma.compress(texts[1]))
    (folder / "old" / "c.gz").write_bytes(gzip.compress(texts[2]))
    (folder / "._A.PGN").write_bytes(bytes(9))
    (folder / "notes.txt").write_text("Not a game.")
    with zipfile.ZipFile(folder / "d.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("one.pgn", texts[3])
        archive.writestr("deep/two.pgn", texts[4] + b"1. e5 *")
    report = case_base.import_files(pgn_files([folder]))
    assert report.imported == 5
    assert [each.file for each in report.skipped] == [f"{folder / 'd.zip'}:deep/two.pgn"]


def test_a_packed_file_is_read_from_a_pipe(case_base):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("game.pgn", ORIGINAL)
    options = {"input": packed.getvalue(), "encoding": None}
    assert (
        b"Imported 1 game;" in run("cases", "import", "-", "--db", case_base.path, **options).stdout
    )


def test_export_then_import_loses_nothing(any_db, any_case_base, case_base):
    any_case_base.import_files(pgn_files([INPUTS / "pgn"]), "awkward")
    odd = pgn_of(random_game(1), White="Robert'); DROP TABLE games; --", Site="C:\\\\")
    for collection in (None, 'Anna\'s "best"', "Ü12"):
        any_case_base.import_text(odd, collection)
    any_case_base.import_text("1. h4 h5 *")
    exported = tabiya_cases("export", "--db", any_db)

    report = import_text(case_base, exported)
    assert (report.imported, report.skipped) == (any_case_base.count_games(), [])
    assert tabiya_cases("export", "--db", case_base.path) == exported
    for before, after in zip(any_case_base.games(), case_base.games(), strict=True):
        assert before.with_notes(None).with_tags({}) == after.with_notes(None).with_tags({})
        assert len(before.notes or ()) == len(after.notes or ())
        lost = {name for name, value in before.tags.items() if after.tags.get(name) != value}
        assert lost <= {"Result", "Fen", "Setup"}
    again = import_text(any_case_base, exported)
    assert (again.imported, again.improved) == (0, 0)
    assert len(read_pgn_text("".join(case_base.export(Scope(collection="ü12"))), "")) == 1
