"""Giving the page positions, games, moves and ideas, in Chromium."""

import re

import chess
import pytest
from chromium import watched_page
from support import CARLSBAD, MINORITY_ATTACK, played
from web_page import (
    PHONE,
    after,
    button,
    choose_file,
    drag,
    enter,
    expect,
    expect_arrows,
    expect_board,
    expect_uncovered,
    paste,
    square,
    without_search,
)
from web_page import visit as visit_at
from web_support import COMMENTED, MARKED_GAME, SCHOLARS_MATE, club_base, serving

BLACK_MAY_CASTLE = "r3k2r/pp1qbppp/2n1pn2/2pp4/3P1B2/2P1PN2/PPQN1PPP/R3K2R b kq - 4 12"


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    with serving(club_base(tmp_path_factory.mktemp("input"))) as served:
        yield served


@pytest.fixture
def phone(browser):
    with watched_page(browser, **PHONE) as page:
        without_search(page)
        yield page


def test_men_move_by_dragging_and_by_clicks_and_only_legally(page, visit):
    visit(chess.STARTING_FEN)
    drag(page, "e2", "e5")
    drag(page, "e2", "e4")
    expect_board(page, played("e4"))
    for name in ("g8", "f6"):
        square(page, name).click()
    expect_board(page, played("e4 Nf6"))
    expect(page.locator("#moves button")).to_have_text(["1.e4", "Nf6"])


def test_a_king_dragged_onto_its_rook_castles(page, visit):
    visit(BLACK_MAY_CASTLE)
    drag(page, "e8", "a8")
    expect(page.locator("#moves button")).to_have_text(["12...O-O-O"])


def test_the_keyboard_alone_reaches_the_board_and_moves(page, visit):
    visit(chess.STARTING_FEN)
    page.focus("#show-keys")
    for key in ("Tab", "Enter", "ArrowUp", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect_board(page, played("e4"))
    page.keyboard.type("mc5\nNf3\n")
    expect_board(page, played("e4 c5 Nf3"))
    for key in ("Escape", "ArrowLeft", "h"):
        page.keyboard.press(key)
    expect_board(page, played("e4 c5"))
    expect(page.locator("#advice")).to_be_hidden()


def test_a_tap_on_the_last_rank_only_asks_and_the_question_can_be_declined(phone, address):
    fen = "7k/8/8/8/8/8/4p3/K7 b - - 0 1"
    visit_at(phone, address, fen, side="white")
    # The dialog opens in the middle of the window, which is to be under the finger.
    spot = square(phone, "e1").bounding_box()
    phone.set_viewport_size({"width": 360, "height": round(2 * spot["y"] + spot["height"]) + 40})

    def ask():
        for name in ("e2", "e1"):
            square(phone, name).tap()

    ask()
    box, spot = phone.locator("#promotion").bounding_box(), square(phone, "e1").bounding_box()
    assert box["y"] < spot["y"] + spot["height"] / 2 < box["y"] + box["height"]
    button(phone, "Cancel").tap()
    ask()
    phone.touchscreen.tap(5, 5)
    expect(phone.locator("#promotion")).to_be_hidden()
    expect_board(phone, chess.Board(fen))
    ask()
    button(phone, "black knight").tap()
    expect(square(phone, "e1")).to_have_attribute("data-man", "n")


def test_a_promotion_is_drawn_as_the_last_step_of_an_idea(page, visit):
    visit("7k/7p/P7/8/8/8/8/K7 w - - 0 1")
    drag(page, "a6", "a7", button="right")
    drag(page, "a7", "a8", button="right")
    button(page, "white rook").click()
    expect_arrows(page, "yellow", ["a6a7", "a7a8r"])
    expect(page.locator("#trial h2")).to_contain_text("a8=R")


def test_a_wrong_arrow_leaves_the_good_steps_which_can_be_undone_or_cleared(page, visit):
    visit(CARLSBAD)
    for source, target in (("a1", "b1"), ("b2", "b4"), ("d3", "d8")):
        drag(page, source, target, button="right")
    expect(page.locator("#idea-error")).to_contain_text("d8")
    expect_arrows(page, "yellow", ["a1b1", "b2b4"])
    drag(page, "b4", "b5", button="right")
    expect(page.locator("#idea-moves")).to_have_value("Rab1, b4-b5")
    expect(page.locator("#idea-error")).to_be_hidden()
    button(page, "Undo the last step").click()
    expect_arrows(page, "yellow", ["a1b1", "b2b4"])
    page.keyboard.press("Backspace")
    expect(page.locator("#trial h2")).to_have_text("Rab1")
    button(page, "Clear").click()
    expect(page.locator("#trial")).to_be_empty()


def test_a_pasted_game_is_stepped_through_left_and_rejoined(page, visit):
    visit(CARLSBAD)
    paste(page, MARKED_GAME)
    page.locator("#moves button").nth(COMMENTED - 2).click()
    page.keyboard.press("ArrowRight")
    expect_board(page, after(COMMENTED))
    drag(page, "h2", "h3")
    expect(page.locator("#moves .own")).to_have_text("13.h3")
    page.click("#rejoin")
    page.keyboard.press("Shift+ArrowRight")
    expect_board(page, played(MINORITY_ATTACK))
    page.go_back()
    expect_board(page, chess.Board(CARLSBAD))


def test_another_move_in_a_game_entered_by_hand_is_a_side_line_and_nothing_is_lost(page, visit):
    moves = page.locator("#moves button")
    visit(chess.STARTING_FEN)
    page.keyboard.type("me4\ne5\nNf3\nNc6\n")
    expect(moves).to_have_count(4)
    expect(page.locator("#rejoin")).to_be_hidden()
    moves.nth(1).click()
    drag(page, "f1", "c4")
    expect(moves).to_have_text(["1.e4", "e5", "2.Bc4"])
    button(page, "Back to the game").click()
    expect(moves).to_have_text(["1.e4", "e5", "2.Nf3", "Nc6"])
    page.reload()
    page.locator("#side-lines").get_by_text("2.Bc4").click()
    button(page, "Make this the game").click()
    expect(page.locator("#rejoin")).to_be_hidden()
    expect(moves).to_have_text(["1.e4", "e5", "2.Bc4"])
    expect(page.locator("#side-lines button")).to_have_text(["2.Nf3"])


def test_a_files_menu_leaves_the_arrows_to_the_game_and_outlasts_reload_and_back(page, visit):
    visit(CARLSBAD)
    choose_file(page, f'{SCHOLARS_MATE}{MARKED_GAME}[White "Réti"]\n\n1. Nf3 *'.encode("cp1252"))
    page.focus("#games")
    page.select_option("#games", "2")
    expect(page.locator("#moves button")).to_have_count(44)
    page.keyboard.press("Shift+ArrowLeft")
    page.keyboard.press("ArrowRight")
    expect_board(page, after(1))
    page.reload()
    page.select_option("#games", label="3. Réti - ?")
    expect_board(page, played("Nf3"))
    page.go_back()
    expect(page.locator("#games")).to_have_value("2")
    page.select_option("#games", "1")
    expect(page).to_have_title(re.compile("Ann - Ben"))


def test_a_file_of_up_to_4_mb_opens(page, visit):
    def file_of(size):
        game = SCHOLARS_MATE.replace("2. Qh5", f"{{{'words ' * 15_000}}} 2. Qh5").encode()
        return game * (size // len(game))

    visit(CARLSBAD)
    choose_file(page, file_of(4_200_000))
    expect(page.locator("#error")).to_contain_text("over 4 MB")
    choose_file(page, file_of(2_300_000))
    expect(page.locator("#games option")).to_have_count(25)


def test_what_is_refused_is_explained_and_kept_but_the_next_is_not_added_to_it(page, visit):
    visit(CARLSBAD)
    paste(page, "1.e4 e5 2.Ke3", into="#pasted")
    expect(page.locator("#error")).to_contain_text("Ke3")
    expect(page.locator("#pasted")).to_have_value("1.e4 e5 2.Ke3")
    expect_board(page, chess.Board(CARLSBAD))
    page.press("#pasted", "End")
    paste(page, "1.e4 e5", into="#pasted")
    expect_board(page, played("e4 e5"))
    enter(page, "#typed-move", "Ke3")
    expect(page.locator("#error")).to_contain_text("Ke3")
    expect(page.locator("#typed-move")).to_have_value("Ke3")
    page.keyboard.press("End")
    page.keyboard.type("Nf3\n")
    expect_board(page, played("e4 e5 Nf3"))


def test_a_message_goes_with_its_position(page, visit):
    visit(MINORITY_ATTACK, ply=20)
    page.click("#tab-idea")
    for field, message in (("#typed-move", "#error"), ("#idea-moves", "#idea-error")):
        enter(page, field, "Ke5")
        expect(page.locator(message)).to_contain_text("Ke5")
        button(page, "Forward in the game").click()
        expect(page.locator(message)).to_be_hidden()


def test_the_pages_own_link_is_pasted_with_its_moves_and_its_side(page, visit):
    visit(MINORITY_ATTACK, ply=20, side="black")
    page.wait_for_url(re.compile("moves="))
    link = page.url
    button(page, "New game").click()
    expect_board(page, chess.Board())
    paste(page, link, into="#pasted")
    expect_board(page, after(20))
    expect(page.locator("#moves button")).to_have_count(44)
    expect(page.locator("#board .square").first).to_have_attribute("data-square", "h1")


def test_a_position_is_set_up_man_by_man(page, visit):
    visit(CARLSBAD)
    page.click("#set-up")
    button(page, "Clear").click()
    for man, name in (("white king", "e1"), ("white rook", "h1"), ("black king", "e2")):
        page.get_by_role("radio", name=man).check()
        square(page, name).click()
    button(page, "Done").click()
    expect(page.locator("#set-up-error")).to_have_text("The two kings stand next to each other.")
    drag(page, "e2", "c7")
    expect(page.locator("#set-up-error")).to_be_hidden()
    button(page, "Done").click()
    expect_board(page, chess.Board("8/2k5/8/8/8/8/8/4K2R w K - 0 1"))


def test_set_up_keeps_each_right_to_castle_and_links_to_what_it_shows(page, visit):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(BLACK_MAY_CASTLE)
    page.click("#set-up")
    drag(page, "h2", "h3")
    moved = BLACK_MAY_CASTLE.replace("PN2/PPQN1PPP", "PN1P/PPQN1PP1").replace("- 4", "- 0")
    button(page, "Flip").click()
    page.click("#copy-link")
    expect(page.locator("#notice")).to_contain_text("copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert f"fen={moved.replace(' ', '_')}&side=white" in copied
    button(page, "Done").click()
    expect_board(page, chess.Board(moved))
    page.click("#set-up")
    page.get_by_label("White O-O", exact=True).check()
    page.get_by_label("Black O-O-O").uncheck()
    enter(page, "#setting-up [name=number]", "20")
    expect_board(page, chess.Board(moved.replace("kq - 0 12", "Kk - 0 20")))


def test_set_up_keeps_en_passant(page, visit):
    visit("e4 a6 e5 d5")
    page.click("#set-up")
    drag(page, "h2", "h3")
    button(page, "Done").click()
    expect(page.locator("#board")).to_have_attribute("data-fen", re.compile("7P/.* KQkq d6 0 3"))


@pytest.mark.parametrize(("width", "height"), [(1280, 800), (1366, 650)])
def test_the_buttons_that_lead_on_are_in_view_and_no_error_covers_them(page, visit, width, height):
    page.set_viewport_size({"width": width, "height": height})
    visit(MINORITY_ATTACK, ply=20)
    drag(page, "h2", "h3")
    expect_uncovered(page, button(page, "Back to the game"))
    page.click("#set-up")
    button(page, "Clear").click()
    button(page, "Done").click()
    expect_uncovered(page, page.locator("#set-up-error"))
    for name in ("Done", "Cancel", "Clear"):
        expect_uncovered(page, button(page, name))
    assert page.evaluate("scrollY") == 0


def test_on_a_phone_a_refused_field_is_in_view_with_the_cause(phone, address):
    visit_at(phone, address, CARLSBAD)
    phone.tap("#tab-cases")
    phone.tap("#new-case")
    phone.fill("#case [name=white]", "a2")
    phone.fill("#case [name=collection]", "Lessons")
    button(phone, "Save the case").tap()
    expect(phone.locator("#case [aria-invalid]")).to_have_attribute("name", "white")
    for selector in ("#case [aria-invalid]", "#case-refusal"):
        expect_uncovered(phone, phone.locator(selector))
