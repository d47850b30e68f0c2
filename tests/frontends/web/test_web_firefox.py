"""The page's main paths in Firefox."""

import json
from urllib.parse import urlencode

import chess
import pytest
from firefox import running_firefox
from support import CARLSBAD, played, tabiya_cases
from web_support import BACK_RANK, SCHOLARS_MATE, club_base, serving

#: In WebDriver's codes.
ENTER, END, RIGHT_BUTTON = "\ue007", "\ue010", 2


@pytest.fixture(scope="module")
def firefox(tmp_path_factory, offline):
    with running_firefox(tmp_path_factory.mktemp("profile"), offline) as started:
        yield started


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return club_base(tmp_path_factory.mktemp("firefox"))


@pytest.fixture(scope="module")
def visit(firefox, db):
    with serving(db) as address:

        def visit(fen, time=0.02):
            firefox.driver.navigate(f"{address}?{urlencode({'fen': fen, 'time': time})}")
            firefox.see(".assessment")

        yield visit


def see_board(firefox, board):
    return firefox.see(f'#board[data-fen="{board.fen()}"]')


def test_advice_an_idea_and_a_move_that_tabiya_answers(firefox, visit):
    visit(CARLSBAD)
    firefox.click(".move strong")
    firefox.see("#board .arrow.yellow")
    firefox.drag("b2", "b4", RIGHT_BUTTON)
    firefox.see("#trial .verdict:not(.pending)")
    firefox.click("#tab-play")
    firefox.click("button", "Play from here")
    firefox.type("#typed-move", f"Ke3{ENTER}")
    firefox.see("#typed-move[aria-invalid]")
    firefox.type("#typed-move", f"{END}g3{ENTER}")
    firefox.click(".why summary")
    assert firefox.see(".why .purpose").text
    assert firefox.see("#moves").text.startswith("14.g3")


def test_a_files_game_is_reviewed_and_its_mistake_tried_again(firefox, visit, tmp_path):
    (file := tmp_path / "games.pgn").write_text(SCHOLARS_MATE * 2)
    visit(chess.STARTING_FEN, time=0.3)
    firefox.driver.find_element("id", "file").send_keys(str(file))
    firefox.see("#games", "2. Ann - Ben")
    firefox.click("#tab-review")
    firefox.click("button", "Review the game")
    firefox.click(".moment .entry", "Nf6??")
    firefox.driver.refresh()
    firefox.see("#games", "2. Ann - Ben")
    firefox.click(".moment.drawn button", "Try again")
    see_board(firefox, played("e4 e5 Qh5 Nc6 Bc4"))
    firefox.drag("g8", "f6")
    assert "3...Nf6" in firefox.see("#story .error").text


def test_a_lessons_exercise_is_solved(firefox, visit):
    visit(CARLSBAD)
    firefox.click("#tab-lesson")
    firefox.click("#lesson-form [name=subject]")
    firefox.driver.find_element("css selector", "option[value=tag]").click()
    firefox.see("#lesson-form [name=tag]", "mates")
    firefox.click("button", "Build the lesson")
    firefox.click("button", "Exercises")
    see_board(firefox, chess.Board(BACK_RANK))
    firefox.drag("d1", "d8")
    assert "30.Rd8#" in firefox.see(".solution").text


def test_a_position_is_set_up_a_pawn_promotes_and_a_case_is_saved_and_undone(firefox, visit, db):
    def titles():
        found = json.loads(tabiya_cases("list", "--curated", "--json", "--db", db))["cases"]
        return [case["title"] for case in found]

    visit("7k/7p/8/8/8/8/P7/K7 w - - 0 1")
    firefox.click("#set-up")
    firefox.drag("a2", "a7")
    firefox.click("button", "Done")
    see_board(firefox, chess.Board("7k/P6p/8/8/8/8/8/K7 w - - 0 1"))
    firefox.drag("a7", "a8")
    firefox.click("#promotion [value=r]")
    firefox.see("#moves", "1.a8=R+")
    firefox.click("#tab-cases")
    firefox.click("#new-case")
    firefox.type("#case [name=title]", f"Promoted{ENTER}")
    firefox.click("button", "Save the case")
    firefox.see("#open-case", "Promoted")
    assert titles() == ["Back rank", "Promoted"]
    firefox.click("#saved button", "Undo")
    firefox.see("#saved", "Undone")
    assert titles() == ["Back rank"]
