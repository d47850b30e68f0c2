import json
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from stand_in_sites import Played
from support import CARLSBAD, COMMAND, MINORITY_ATTACK, played, run, tabiya_cases
from systems import sends_ctrl_c

import tabiya
from tabiya.casebase.online import client
from tabiya.casebase.pgn.files import games_in
from tabiya.casebase.pgn.positions import WhichMove, read_position
from tabiya.commands.positions import position_from
from tabiya.frontends.web.app import create_app
from tabiya.frontends.web.pool import AdvisorPool

GAME = "https://lichess.org/g0000007"


def after(plies):
    return played(" ".join(MINORITY_ATTACK.split()[:plies])).fen()


@pytest.fixture
def post(case_base):
    with AdvisorPool(case_base.path) as pool:
        browser = create_app(pool).test_client()
        yield lambda route, **body: browser.post(f"/api/{route}", json=body).json


def test_games_are_read_from_sources_and_files_in_the_order_given(sites, tmp_path):
    (file := tmp_path / "a.pgn").write_text(Played(99).pgn())
    games = games_in([Path("chesscom:anna:2"), file, Path(GAME)])
    assert [game.black for game in games] == ["rival29", "rival28", "rival99", "rival7"]


def test_a_cut_download_is_reviewed_as_far_as_it_came(sites, case_base):
    sites.mishaps = [("cut", 0.75)]
    result = run("review", "lichess:anna:2", "--time", "0.01", "--json", "--db", case_base.path)
    assert [json.loads(line)["game"] for line in result.stdout.splitlines()] == [1]
    assert "cut before the end; lichess:anna gave only 1 game." in result.stderr


def test_an_import_that_fails_reports_what_it_kept(sites, case_base):
    result = run("cases", "import", "lichess:nobody", GAME, "--json", "--db", case_base.path)
    assert (result.returncode, json.loads(result.stdout)["imported"]) == (2, 1)
    assert result.stderr.splitlines()[-1].startswith("tabiya: Lichess found no player")


@sends_ctrl_c
def test_ctrl_c_keeps_what_arrived(sites, case_base):
    sites.mishaps = [("stall", 0.35)]
    command = [*COMMAND, "cases", "import", "lichess:anna", "--db", case_base.path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not sites.games_sent and process.poll() is None:
            time.sleep(0.05)
        time.sleep(1.5)
        process.send_signal(signal.SIGINT)
        assert "Stopped." in process.communicate(timeout=60)[1]
    assert case_base.count_games() == 10
    assert "Imported 20 games; 0 dup" in tabiya_cases("import", "lichess:anna", "--db", command[-1])


def test_a_position_is_taken_from_one_game(sites):
    assert read_position(f"{GAME}/black#20").board.fen() == after(20)
    assert read_position(f"{GAME}#20", WhichMove(move="3b")).board.fen() == after(5)
    assert read_position("lichess:anna").game.black == "rival29"
    assert sites.requests[-1].query["max"] == "1"
    assert read_position("chesscom:anna", WhichMove(game=3)).game.black == "rival27"


def test_a_chapter_may_be_a_bare_position(sites, post):
    bare = f'[Event "Plans: Carlsbad"]\n[Result "*"]\n[FEN "{CARLSBAD}"]\n[SetUp "1"]\n\n *'
    sites.studies["study001"] = {"chapter1": Played(1).pgn().strip(), "chapter2": bare}
    link = "https://lichess.org/study/study001"
    assert read_position(f"{link}/chapter2").board.fen() == CARLSBAD
    assert read_position(link, WhichMove(game=2)).board.fen() == CARLSBAD
    assert post("game", position=link, game=2)["positions"][0]["fen"] == CARLSBAD


def test_a_case_is_made_of_a_linked_game(case_base):
    made = json.loads(tabiya_cases("add", f"{GAME}#26", "--json", "--db", case_base.path))
    assert after(26) in json.dumps(made) and "rival7" in json.dumps(made)


def test_only_the_command_line_fetches_a_file(sites, case_base, post):
    sites.files["/a.pgn"], address = Played(5).pgn().encode(), f"{sites.address}/a.pgn"
    for route in ("game", "advice", "cases"):
        assert "only Lichess" in post(route, position=address)["error"]
    with pytest.raises(tabiya.InputError, match="only Lichess"):
        tabiya.advise(address, db=case_base.path)
    read_position(f"https://lichess.org/analysis/{CARLSBAD.replace(' ', '_')}")
    assert not sites.requests
    assert position_from([address], WhichMove(move="11"), None).board.fen() == after(20)


def test_the_page_lists_an_account_and_asks_once(sites, post):
    assert len(post("game", position="lichess:anna")["games"]) == 30
    sites.games.append(Played(30))
    assert "rival27" in post("game", position="lichess:anna", game=3)["title"]
    assert len(sites.requests) == 1
    assert "rival30" in post("game", position="lichess:anna")["title"]
    assert post("game", position=f"{GAME}#9")["ply"] == 9
    assert "at most 500" in post("game", position="lichess:anna:all")["error"]


def test_the_page_reports_a_pause_and_keeps_it(sites, post, pauses):
    sites.mishaps = [(429, {})]
    for _ in range(2):
        assert post("game", position=GAME)["error"].endswith("try again in 60 seconds")
    assert (len(sites.requests), pauses) == (1, [])


def test_a_request_waits_for_the_one_before_it(sites, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT", 20)
    sites.mishaps = [("stall", 0)]
    with ThreadPoolExecutor(2) as threads:
        asked = [threads.submit(read_position, GAME) for _ in range(2)]
        while not sites.requests:
            time.sleep(0.01)
        time.sleep(0.3)
        assert len(sites.requests) == 1
        sites.ended.set()
        assert sorted(each.exception() is None for each in asked) == [False, True]
