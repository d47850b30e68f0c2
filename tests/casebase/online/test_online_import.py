import gzip
import io
import shutil
import zipfile

import pytest
from stand_in_sites import START, TOKEN, Played, running_sites

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.importing.files import IncompleteImportError
from tabiya.casebase.importing.filters import Filter
from tabiya.casebase.online import client
from tabiya.casebase.scope import Scope
from tabiya.casebase.store import records

both_sites = pytest.mark.parametrize("anna", ["lichess:Anna", "chesscom:Anna"])


def numbers_in(case_base, **scope):
    return sorted(int(game.black.removeprefix("rival")) for game in case_base.games(Scope(**scope)))


def counts(case_base, *names, **options):
    report = case_base.import_files(names, **options)
    assert not report.skipped
    return report.imported, report.duplicates


def failure(case_base, *names):
    with pytest.raises(IncompleteImportError) as caught:
        case_base.import_files(names)
    return str(caught.value)


def text_of(sites):
    return "".join(game.pgn() for game in sites.games).encode()


@both_sites
def test_the_latest_200_come_first_and_then_only_what_is_missing(anna, sites, case_base):
    sites.games += [*map(Played, range(30, 230)), Played(230, rules="atomic")]
    assert counts(case_base, anna) == (200, 0)
    assert numbers_in(case_base) == list(range(30, 230))
    assert counts(case_base, anna) == (0, 0)
    sites.games += map(Played, range(231, 441))
    assert counts(case_base, anna) == (210, 0)
    assert counts(case_base, f"{anna}:420") == (10, 0)
    assert counts(case_base, f"{anna}:all") == (20, 0)


def test_a_second_import_spares_lichess(sites, any_case_base):
    counts(any_case_base, "lichess:anna")
    sites.games += [Played(30), Played(31)]
    sites.games_sent, sites.requests = 0, []
    assert counts(any_case_base, "lichess:ANNA") == (2, 0)
    assert (sites.games_sent, len(sites.requests)) == (3, 1)


def test_a_second_import_spares_chesscom_its_old_months(sites, case_base):
    sites.games += map(Played, range(30, 140))
    counts(case_base, "chesscom:anna")
    sites.requests.clear()
    counts(case_base, "chesscom:anna")
    assert [request.path.partition("games/")[2] for request in sites.requests] == [
        "archives",
        "2024/03",
    ]


def test_cut_streams_keep_what_arrived_and_the_next_import_fills_the_gaps(sites, case_base):
    sites.mishaps = [("cut", 0.35)]
    assert "cut before the end; lichess:anna gave only 10 games" in failure(
        case_base, "lichess:anna"
    )
    assert numbers_in(case_base) == list(range(20, 30))
    sites.games += map(Played, range(30, 50))
    sites.mishaps = [("cut", 0.5)]
    failure(case_base, "lichess:anna")
    assert counts(case_base, "lichess:anna") == (30, 0)
    assert numbers_in(case_base) == list(range(50))


def test_a_month_that_is_cut_is_fetched_again(sites, case_base):
    sites.games += map(Played, range(30, 70))
    sites.mishaps = [None, None, ("cut", 0.5)]
    assert "gave only 8 games" in failure(case_base, "chesscom:anna")
    assert counts(case_base, "chesscom:anna") == (62, 0)


@both_sites
def test_games_of_one_second_are_not_lost_between_imports(anna, sites, case_base):
    sites.games = [Played(number, time=START) for number in range(6)]
    assert counts(case_base, f"{anna}:2") == (2, 0)
    assert counts(case_base, anna) == (4, 0)


@both_sites
def test_a_game_that_came_with_an_opponents_hides_none(anna, sites, case_base):
    sites.games.append(Played(30, black="Ben"))
    assert counts(case_base, anna.replace("Anna", "Ben")) == (1, 0)
    assert counts(case_base, anna) == (30, 1)


def test_a_game_that_was_running_comes_when_it_has_ended(sites, case_base):
    sites.games[5].is_running = True
    assert counts(case_base, "lichess:anna") == (29, 0)
    assert counts(case_base, "lichess:anna") == (0, 0)
    sites.games[5].is_running = False
    assert counts(case_base, "lichess:anna") == (1, 0)
    assert counts(case_base, "lichess:anna") == (0, 0)


@both_sites
def test_filters_choose_the_latest_and_hide_nothing_from_a_later_import(anna, sites, case_base):
    sites.games[3].speed = sites.games[4].speed = "rapid"
    sites.games[0].time = sites.games[1].time = START - 10
    assert counts(case_base, f"{anna}:2", wanted=Filter.checked(None, None, [], ["rapid"]))[0] == 2
    assert counts(case_base, f"{anna}:2", wanted=Filter.checked(None, "2023", [], []))[0] == 2
    assert numbers_in(case_base) == [0, 1, 3, 4]
    assert counts(case_base, anna) == (26, 4)
    assert counts(case_base, anna, collection="Anna") == (0, 30)


def test_games_that_have_gone_from_the_case_base_are_fetched_again(case_base, tmp_path):
    counts(case_base, "lichess:anna")
    with case_base.database.writing() as connection:
        records.delete_game(connection, 7)
    assert counts(case_base, "lichess:anna") == (1, 29)
    shutil.copytree(case_base.location.index_folder, tmp_path / "new.sqlite-index")
    with CaseBase(tmp_path / "new.sqlite", empty=True) as new:
        assert counts(new, "lichess:anna") == (30, 0)


def test_a_damaged_record_costs_only_a_download(case_base):
    counts(case_base, "lichess:anna")
    (record,) = case_base.location.index_folder.glob("accounts/*")
    record.write_text("[")
    assert counts(case_base, "lichess:anna") == (0, 30)


@pytest.mark.parametrize("packing", ["plain", "gzip", "zip"])
def test_a_file_is_fetched_packed_or_not_and_through_a_redirect(packing, sites, case_base):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("week.pgn", text_of(sites))
    forms = {"plain": text_of(sites), "gzip": gzip.compress(text_of(sites))}
    sites.files["/week"] = forms.get(packing, archive.getvalue())
    sites.mishaps = [(302, {"Location": "/week"})]
    assert counts(case_base, f"{sites.address}/latest") == (30, 0)


def test_a_cut_file_gives_no_half_game(sites, case_base):
    sites.games = [Played(number, is_running=True) for number in range(4)]
    sites.files["/a.pgn"], sites.mishaps = text_of(sites), [("cut", 0.7)]
    assert "gave only part of it" in failure(case_base, f"{sites.address}/a.pgn")
    assert [game.plies for game in case_base.games()] == [44, 44]


@pytest.mark.parametrize(
    ("source", "mishap", "cause"),
    [
        ("lichess:nobody", None, "no player called 'nobody'. If the name is right"),
        ("chesscom:nobody", None, "no player called 'nobody'$"),
        ("lichess.org/zzzzzzzz", None, "no game at lichess.org/zzzzzzzz"),
        ("lichess.org/study/zzzzzzzz", None, "no study at"),
        ("lichess.org/study/private1", None, "is private.*study:read"),
        ("lichess:anna", (503, {}), "503 Service Unavailable: try later"),
        ("lichess:anna", ("stall", 0), "timed out"),
        ("chesscom:anna", (200, {}), "something other than games"),
        ("{}/none.pgn?key=secret", None, r"no file at http://[\d.:]+/none.pgn$"),
        ("{}/page", None, "is a web page"),
        ("{}/huge.pgn", (200, {"Content-Length": 10**11}), "over 2,000 MB"),
        ("http://[", None, "not a valid web address"),
    ],
)
def test_a_failure_names_its_cause(source, mishap, cause, sites, case_base, monkeypatch):
    if mishap == ("stall", 0):
        monkeypatch.setattr(client, "TIMEOUT", 0.1)
    sites.private, sites.mishaps = {"private1"}, [mishap]
    sites.files["/page"] = b"<!DOCTYPE html><p>1. e4 e5"
    with pytest.raises(IncompleteImportError, match=cause):
        case_base.import_files([source.format(sites.address)])
    assert case_base.count_games() == 0


def test_with_no_network_the_other_sources_still_come(case_base, offline, monkeypatch):
    monkeypatch.setenv("TABIYA_LICHESS_URL", offline)
    said = failure(case_base, "lichess:anna", "lichess:ben", "chesscom:anna")
    assert said.count("cannot reach Lichess") == 1
    assert case_base.count_games() == 30


def test_chesscom_is_told_whom_to_contact(sites, case_base, monkeypatch):
    counts(case_base, "chesscom:anna")
    assert sites.requests[0].headers["User-Agent"].endswith("contact: coach@club.example)")
    monkeypatch.delenv("TABIYA_CONTACT")
    assert "set TABIYA_CONTACT" in failure(case_base, "chesscom:anna")


def test_a_429_is_waited_out_and_slows_the_later_requests(sites, case_base, pauses):
    sites.mishaps = [(429, {}), (429, {"Retry-After": "7"})]
    assert counts(case_base, "chesscom:anna") == (30, 0)
    assert pauses == [60, 7, 1]


@pytest.mark.parametrize(
    ("headers", "waited", "again"),
    [({}, [60, 120], "2 minutes"), ({"Retry-After": "3600"}, [], "60 minutes")],
)
def test_a_site_that_stays_busy_is_left_alone(headers, waited, again, sites, case_base, pauses):
    sites.mishaps = [(429, headers)] * 3
    assert failure(case_base, "lichess:anna").endswith(f"too many requests: try again in {again}")
    assert (pauses, len(sites.requests)) == (waited, len(waited) + 1)


def test_the_token_goes_to_lichess_alone(sites, case_base, monkeypatch):
    monkeypatch.setenv("TABIYA_LICHESS_TOKEN", TOKEN)
    sites.studies["private1"], sites.private = {"chapter1": Played(99).pgn()}, {"private1"}
    sites.files["/a.pgn"] = Played(98).pgn().encode()
    names = "lichess.org/study/private1", "chesscom:anna", f"{sites.address}/a.pgn"
    assert counts(case_base, *names) == (32, 0)
    with_token = [each.path for each in sites.requests if "Authorization" in each.headers]
    assert with_token == ["/api/study/private1.pgn"]
    with running_sites() as other:
        sites.mishaps = [(301, {"Location": other.address})]
        assert "another site" in failure(case_base, "lichess:anna")
        assert not other.requests


@pytest.mark.parametrize("token", ["lip_wrong", "lip_wrong\nline", "lip_wrongé"])
def test_a_bad_token_is_named_but_not_shown(token, case_base, monkeypatch):
    monkeypatch.setenv("TABIYA_LICHESS_TOKEN", token)
    said = failure(case_base, "lichess:anna")
    assert "TABIYA_LICHESS_TOKEN" in said and "lip_" not in said
