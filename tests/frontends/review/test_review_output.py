"""`tabiya review` as a command: what it reads, and the text, PGN and page that it writes."""

import gzip
import io
import json
import lzma
import os

import chess
import chess.pgn
import pytest
from pgn_judges import assert_others_read
from support import INPUTS, run
from systems import symlink
from typer.testing import CliRunner

from tabiya.cli import app
from tabiya.common.errors import InputError

TRAP = """[White "Ann"]
[Black "Bob"]
[Result "0-1"]

1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. Bg5 Nbd7 5. cxd5 exd5 6. Nxd5 Nxd5 7. Bxd8 Bb4+ 0-1

"""
NOTED = """[Event "<script>alert(1)</script>"]
[White "Ann } [%cal Ra1h8] \x1b[2J"]
[Black "<img src=x onerror=alert(1)>"]
[Result "0-1"]
[Mine "kept"]

{Before <b>all</b>.} 1. d4 {[%clk 0:05:00] [%eval 0.11]} d5 2. c4 e6 3. Nc3 Nf6 4. cxd5 exd5 5. Bg5
Be7 6. e3 c6 7. Bd3 Nbd7 8. Qc2 O-O 9. Nf3 Re8 10. O-O Nf8 $10 {Schön. [%cal Gb2b4]} 11. Rab1 Ng6
12. b4 a6 13. Ne4!? {My idea.} (13. a4 {Safer.}
13... Ne4 (13... Bd6)) 13... dxe4 14. Bxe4 Nxe4 0-1
"""
ILLEGAL = '[White "Cy"]\n[Result "1-0"]\n\n1. e4 e5 2. Ke3 1-0\n\n'


@pytest.fixture(scope="module")
def review(starter_db):
    """Runs the command in this process. Errors are raised."""

    def invoke(*arguments):
        words = ["review", "--time", "0.05", "--db", starter_db, *arguments]
        result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    return invoke


@pytest.fixture(scope="module")
def noted(review, tmp_path_factory):
    """What is printed for NOTED, and the folder with out.pgn and out.html."""
    folder = tmp_path_factory.mktemp("noted")
    (folder / "in.pgn").write_text(NOTED.replace("{Safer.}", "{Safer.}\n"), encoding="utf-8")
    result = review(folder / "in.pgn", "--pgn", folder / "out.pgn", "--html", folder / "out.html")
    return result.stdout, folder


@pytest.fixture
def trap(tmp_path):
    (tmp_path / "trap.pgn").write_text(TRAP)
    return tmp_path / "trap.pgn"


def read(text):
    game = chess.pgn.read_game(io.StringIO(text))
    assert not game.errors
    return game


def test_the_summary_tells_the_structure_the_plan_and_the_mistake(noted):
    text = " ".join(noted[0].split())
    for words in ("Carlsbad", "Minority attack: 11.Rab1 and 12.b4", "Tactical mistake: 13.Ne4??"):
        assert words in text
    assert "\x1b" not in text


def test_the_pgn_keeps_all_that_the_user_wrote(noted):
    before, after = read(NOTED), read((noted[1] / "out.pgn").read_text(encoding="utf-8"))
    assert after.headers["Mine"] == "kept"

    def assert_kept(old, new):
        assert old.move == new.move
        assert not old.nags or old.nags == new.nags
        assert new.comments[: len(old.comments)] == old.comments
        assert len(new.variations) >= len(old.variations)
        for pair in zip(old.variations, new.variations, strict=False):
            assert_kept(*pair)

    assert_kept(before, after)
    assert " ".join(after.next().comments).count("%eval") == 1


def test_the_pgn_has_arrows_scores_and_the_better_line(noted):
    nodes = list(read((noted[1] / "out.pgn").read_text(encoding="utf-8")).mainline())
    blunder = nodes[24]
    assert (chess.D5, chess.E4, "red") in [(a.tail, a.head, a.color) for a in blunder.arrows()]
    assert len(blunder.parent.variations) == 3
    assert blunder.eval().white().score() < -150
    assert any(arrow.head == chess.B5 for node in nodes for arrow in node.arrows())


def test_a_second_review_does_not_repeat_the_first(review, trap, tmp_path):
    review(trap, "--pgn", tmp_path / "once.pgn")
    again = review(tmp_path / "once.pgn", "--pgn", "-").stdout
    assert again.split() == (tmp_path / "once.pgn").read_text().split()
    assert list(read(again).mainline())[10].nags & {chess.pgn.NAG_MISTAKE, chess.pgn.NAG_BLUNDER}


def test_comments_have_no_line_breaks_and_each_keeps_its_author(review, noted, trap):
    text = (noted[1] / "out.pgn").read_text(encoding="utf-8")
    game = read(text)
    comments = [each for node in (game, *game.mainline()) for each in node.comments]
    assert max(map(len, comments)) > 80
    assert not any("\n" in each for each in comments)
    assert "Annotator" not in game.headers
    assert "My idea." in comments
    assert any("Tabiya: Tactical mistake" in each for each in comments)
    alone = review(trap, "--pgn", "-").stdout
    assert read(alone).headers["Annotator"] == "Tabiya"
    assert "Tabiya:" not in alone


def test_a_comment_added_to_a_review_is_not_credited_to_tabiya(review, trap):
    trap.write_text(review(trap, "--pgn", "-").stdout.replace("1. d4", "1. d4 {Mine.}"))
    again = review(trap, "--pgn", "-").stdout
    assert "Annotator" not in read(again).headers
    assert again.count("Tactical mistake") == 1


def test_a_players_games_may_come_from_the_case_base(review, add, case_base):
    add(TRAP + TRAP.replace("Ann", "Cy").replace("Bob", "Di").replace("7. Bxd8 Bb4+ ", ""))
    report = json.loads(review("--player", "ann", "--json", "--db", case_base.path).stdout)
    (told,) = report["reviews"]
    assert (report["record"]["losses"], told["player"]) == (1, "white")
    assert [each["moves"] for each in told["moments"]] == ["6.Nxd5"]
    with pytest.raises(InputError, match="no game has a player called"):
        review("--player", "Zoe", "--db", case_base.path)
    with pytest.raises(InputError, match="name some games"):
        review()


def test_with_a_player_one_game_has_only_that_players_moments(review, trap):
    told = json.loads(review(trap, "--player", "Bob", "--game", 1, "--json").stdout)
    assert (told["player"], told["moments"], told["swings"]) == ("black", [], [])
    assert "turned on" not in told["summary"]


def test_the_page_stands_alone_and_names_stay_text(noted, page):
    page.goto((noted[1] / "out.html").as_uri())
    assert "<img src=x onerror=alert(1)>" in page.inner_text("h1")
    assert page.locator("script, img, link, iframe").count() == 0
    assert "Before <b>all</b>." in page.inner_text(".score")
    assert len(page.get_attribute(".plot polyline", "points").split()) == 29
    assert page.locator(".moment svg .arrow").count()
    page.locator(".mark").last.click()
    assert page.locator(".moment:target").count() == 1


def test_the_page_fits_a_phone_and_paper(noted, page):
    page.goto((noted[1] / "out.html").as_uri())
    for media, width in (("screen", 320), ("print", 680)):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator(".panel svg").first.bounding_box()["width"] > 200


def test_it_goes_on_past_a_bad_game_in_an_awkward_file(review, tmp_path):
    file = tmp_path / "games.pgn.gz"
    file.write_bytes(gzip.compress((ILLEGAL + TRAP).replace("\n", "\r\n").encode("utf-16")))
    result = review(file, "--json")
    bad, good = map(json.loads, result.stdout.splitlines())
    assert (bad["game"], good["game"], good["white"]) == (1, 2, "Ann")
    assert "Ke3" in bad["error"]
    assert "skipped" in result.stderr
    assert json.loads(review(file, "--json", "--game", 2).stdout)["moves"] == good["moves"]


@pytest.mark.parametrize("option", ["--pgn", "--html"])
def test_the_input_is_never_overwritten_by_any_name(review, trap, tmp_path, option):
    os.link(trap, tmp_path / "hard")
    for source, out in ((trap, trap), (trap, "hard"), (tmp_path, trap), (trap, "soft")):
        if out == "soft":
            symlink(tmp_path / out, trap)
        with pytest.raises(InputError, match="never overwritten"):
            review(source, option, tmp_path / out)
    assert trap.read_text() == TRAP


def test_nor_is_it_when_it_comes_by_standard_input(trap):
    with trap.open() as stream:
        result = run("review", "-", "--pgn", trap, input=None, stdin=stream)
    assert (result.returncode, trap.read_text()) == (2, TRAP)
    assert "never overwritten" in result.stderr


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", [], "empty"),
        (ILLEGAL, [], "Ke3"),
        (ILLEGAL * 2, [], "no game could be reviewed"),
        ("Nf3 Nf6 Ng1 Ng8 " * 251 + "*", [], "over 500 moves"),
        (TRAP, ["--game", 2], "there is no game 2"),
        (TRAP, ["--player", "Zoe"], "no game is by"),
        (TRAP, ["--last", 5], "goes with --player"),
        (TRAP, ["--html", "/no/such/page.html"], "no such folder"),
        (TRAP, ["--pgn", "same", "--html", "same"], "a file each"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_bad_input_is_refused_with_its_cause(review, tmp_path, text, options, cause):
    (tmp_path / "in.pgn").write_text(text)
    with pytest.raises(InputError, match=cause):
        review(tmp_path / "in.pgn", *options)


def test_too_few_games_are_called_so_and_a_copy_counts_once(review, trap):
    trap.write_text(TRAP * 12)
    text = " ".join(review(trap, "--player", "bob").stdout.split())
    assert "Bob has 1 game here, which is too few" in text
    assert "What to study" not in text


def test_a_report_on_club_games_adds_up(review, shared, tmp_path, page):
    text = lzma.decompress((shared / "data/club/chesscom.pgn.xz").read_bytes()).decode()
    games = list(dict.fromkeys(f"[Event {game}" for game in text.split("[Event ")[1:21]))
    (tmp_path / "in.pgn").write_text("".join(games))
    out = tmp_path / "out.html"
    result = review(tmp_path / "in.pgn", "--player=player1", "--last=3", "--json", "--html", out)
    profile = json.loads(result.stdout)
    assert profile["record"]["games"] == len(games)
    assert profile["record"]["wins"] == sum('"player1 won' in game for game in games)
    assert profile["reviewed"] == 3
    page.goto(out.as_uri())
    assert profile["structures"][0]["name"] in page.inner_text("table")


def test_scid_and_pgn_extract_read_a_review(review, noted, tmp_path):
    assert_others_read(noted[1] / "out.pgn")
    review(INPUTS / "faults" / "odd-notes.pgn", "--pgn", tmp_path / "odd.pgn")
    assert_others_read(tmp_path / "odd.pgn")


@pytest.mark.parametrize("option", ["--pgn", "--html"])
def test_a_review_does_not_replace_a_backup(review, noted, case_base, option):
    before = case_base.path.read_bytes()
    with pytest.raises(InputError, match="left as it is"):
        review(noted[1] / "in.pgn", option, case_base.path)
    assert case_base.path.read_bytes() == before
