"""`tabiya prepare`, on games that were made up to show one habit each."""

import json
from types import SimpleNamespace

import chess
import pytest
from stand_in_sites import Played, running_sites
from support import MINORITY_ATTACK, pgn_of, played
from typer.testing import CliRunner

from tabiya.advisor.preparation.result import Favourite
from tabiya.advisor.review.result import Habit
from tabiya.cli import app
from tabiya.common.errors import InputError
from tabiya.frontends.preparation.phrases import habits

NAME = "<b>Bo"
CARLSBAD = " ".join(MINORITY_ATTACK.split()[:26])
#: Black gives away the b-pawn for nothing.
CARELESS = "e4 e5 Nf3 b5 Bxb5 c6"


def games(moves, results, white="Al", black=NAME):
    return "".join(
        pgn_of(played(moves), White=white, Black=black, Result=result, Round=f"{moves[:9]} {n}")
        for n, result in enumerate(results)
    )


@pytest.fixture(scope="module")
def prepare(starter_db):
    """Runs the command in this process. Errors are raised."""

    def invoke(*arguments):
        words = ["prepare", "--time", "0.05", "--last", "1", "--db", starter_db, *arguments]
        result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return invoke


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("opponent")
    (folder / "in.pgn").write_text(
        games(CARLSBAD, ["1-0"] * 10)
        + games("e4 c5 Nf3 d6", ["0-1"] * 8 + ["1-0"] * 2)
        + games(CARELESS, ["0-1"] * 4)
        + games("c4 e5", ["1-0", "0-1"], NAME, "Al")
    )
    return folder


@pytest.fixture(scope="module")
def report(prepare, folder):
    return json.loads(prepare(NAME, folder / "in.pgn", "--json", "--html", folder / "out.html"))


def test_the_tree_counts_each_line_from_the_opponents_side(report):
    e4, d4 = report["as_black"]["openings"]
    assert (e4["moves"], e4["record"]["games"], e4["record"]["wins"]) == ("1.e4", 14, 12)
    sicilian, careless = e4["branches"]
    assert (sicilian["moves"], sicilian["line"][0]) == ("1...c5 2.Nf3 d6", "e4")
    assert "Sicilian" in sicilian["opening"]["name"]
    assert (careless["record"]["games"], careless["verdict"]) == (4, None)
    assert (d4["record"]["losses"], d4["verdict"]) == (10, "worse")


def test_a_structure_that_goes_badly_is_the_one_to_steer_for(report):
    (pointer,) = (each for each in report["as_black"]["pointers"] if each["topic"] == "Carlsbad")
    assert (pointer["kind"], pointer["tentative"]) == ("steer for", False)
    assert "0% in 10 games" in pointer["text"]
    assert "minority attack" in pointer["text"]
    assert chess.Board(pointer["fen"]).turn == chess.WHITE
    assert pointer["model"]["game"]["id"]


def test_a_mistake_that_is_repeated_comes_with_its_answer(report):
    first = report["as_black"]["pointers"][0]
    assert (first["kind"], first["topic"].rstrip("?!")) == ("opening mistake", "1.e4 e5 2.Nf3 b5")
    assert first["answer"][0] in ("Bxb5", "Nxe5")
    assert "in all 4 games" in first["text"]


def test_plans_that_are_liked_or_often_played_get_their_rows():
    report = SimpleNamespace(
        reviewed=12,
        favourites=[Favourite("Outpost", 5, "Nd5"), Favourite("Siege", 3, None)],
        likes=[Habit("Minority attack", offered=10, played=9, support=0.4, example=None)],
        habits=[],
        weaknesses=[],
        time_use=None,
    )
    assert dict(habits(report)) == {
        "Likes": [
            "Minority attack: played in 9 of the 10 games that offered it; "
            "masters would in about 4."
        ],
        "Plays often": [
            "Outpost, most often Nd5: in 5 of the latest 12 games.",
            "Siege: in 3 of the latest 12 games.",
        ],
    }


def test_few_games_are_counted_and_nothing_is_made_of_them(report, prepare, tmp_path):
    assert (report["as_white"]["record"]["games"], report["as_white"]["pointers"]) == (2, [])
    assert (report["reviewed"], report["favourites"], report["weaknesses"]) == (0, [], [])
    (tmp_path / "few.pgn").write_text(games("e4 c5", ["1-0"] * 2, black="Bo\x1b[2J"))
    text = " ".join(prepare("Bo", tmp_path / "few.pgn").split())
    assert "too few" in text
    assert "1.e4 c5 2 +0 =0 -2" in text
    assert not {"%", "\x1b"} & set(text)


def test_the_page_stands_alone_and_fits_a_phone(report, folder, page):
    page.goto((folder / "out.html").as_uri())
    assert page.inner_text("h1") == f"Preparing for {report['player']}"
    assert page.locator("script, img, link, h1 b").count() == 0
    assert page.locator(".moment svg .arrow").count()
    page.set_viewport_size({"width": 360, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_games_may_come_from_the_case_base(prepare, add, case_base):
    add(games("e4 c5", ["1-0"], black="Bo") + games("d4 d5", ["1-0"], black="Cy"))
    found = json.loads(prepare("bo", "--json", "--db", case_base.path))
    assert [each["moves"] for each in found["as_black"]["openings"]] == ["1.e4 c5"]


def test_an_account_is_both_the_name_and_the_games(prepare, monkeypatch):
    with running_sites() as sites:
        sites.games += map(Played, range(5))
        monkeypatch.setenv("TABIYA_LICHESS_URL", sites.address)
        found = json.loads(prepare("lichess:Anna:3", "--json"))
    assert (found["player"], found["record"]["games"]) == ("Anna", 3)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["Zoe", "in.pgn"], "no game is by"),
        ([" ", "in.pgn"], "name is empty"),
        ([NAME, "none.pgn"], "no such file"),
        ([NAME, "in.pgn", "--html", "in.pgn"], "never overwritten"),
        ([NAME, "in.pgn", "--collection", "club"], "of the case base"),
    ],
)
def test_bad_input_is_refused_with_its_cause(prepare, folder, monkeypatch, words, cause):
    monkeypatch.chdir(folder)
    with pytest.raises(InputError, match=cause):
        prepare(*words)
