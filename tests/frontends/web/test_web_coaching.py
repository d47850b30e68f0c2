"""Reviews, lessons, games against Tabiya and cases on the page, in Chromium."""

import json

import chess
import pytest
from stand_in_sites import Played, running_sites
from support import CARLSBAD, MINORITY_ATTACK, played, tabiya_cases
from web_page import (
    after,
    button,
    drag,
    enter,
    expect,
    expect_arrows,
    expect_board,
    held,
    paste,
)
from web_support import BACK_RANK, COMMENTED, MARKUP, SCHOLARS_MATE, club_base, serving

BEFORE_THE_BLUNDER = "e4 e5 Qh5 Nc6 Bc4"


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return club_base(tmp_path_factory.mktemp("coaching"))


@pytest.fixture(scope="module")
def address(browser, db):
    with running_sites() as sites, pytest.MonkeyPatch.context() as patch:
        sites.games += map(Played, range(2))
        patch.setenv("TABIYA_LICHESS_URL", sites.address)
        with serving(db) as served:
            yield served


@pytest.fixture
def cases(db):
    """Gives the cases that the command line lists, by title. Those that a test adds go again."""

    def listed():
        found = json.loads(tabiya_cases("list", "--curated", "--json", "--db", db))["cases"]
        return [case for case in found if case["title"] != "Back rank"]

    yield listed
    for case in listed():
        tabiya_cases("remove", case["id"], "--db", db)


def reviewed(page):
    """Gives what the server answered."""
    review = held(page, "**/api/review")
    page.click("#tab-review")
    button(page, "Review the game").click()
    expect(page.locator("#review-progress progress")).to_be_visible()
    response = (route := review()).fetch()
    route.fulfill(response=response)
    expect(page.locator("#review-progress")).to_be_hidden()
    return json.loads(response.text().splitlines()[-1])["answer"]


def test_a_dropped_game_is_reviewed_and_its_mistake_is_tried_again(page, visit):
    visit(CARLSBAD, time=0.3)
    script = """(text) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "game.pgn"));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(script, SCHOLARS_MATE)
    expect(page.locator("#caption")).to_contain_text("Ann")
    (blunder,) = (each for each in reviewed(page)["moments"] if each["plies"] == [5])
    expect(page.locator("#moves .marked", has_text="Nf6")).to_have_text("Nf6??")
    page.locator(".graph .number", has_text=blunder["label"]).click()
    expect_board(page, played(BEFORE_THE_BLUNDER))
    expect(page.locator(".moment.drawn")).to_contain_text(blunder["text"])
    expect_arrows(page, "yellow", ["g8f6"])
    page.keyboard.press("ArrowRight")
    expect_arrows(page, "red", ["h5f7"])

    page.locator(".moment.drawn").get_by_text("Try again").click()
    expect_board(page, played(BEFORE_THE_BLUNDER))
    expect(page.locator("#board .arrow")).to_have_count(0)
    expect(page.locator("#review")).not_to_contain_text(blunder["text"])
    for source, target in (("g8", "f6"), ("a7", "a6")):
        drag(page, source, target)
        expect(page.locator("#story .error")).to_contain_text(
            f"3...{'N' * (source == 'g8')}{target}"
        )
        expect_arrows(page, "red", ["h5f7"])
        button(page, "Try again").click()
        expect_board(page, played(BEFORE_THE_BLUNDER))
    enter(page, "#typed-move", blunder["task"]["line"]["moves"][0])
    expect(page.locator("#story .success")).to_be_visible()
    page.reload()
    button(page, "Back to the review").click()
    expect(page.locator("#side-lines button")).to_have_count(0)
    expect(page.locator(".moment.drawn")).to_contain_text(blunder["text"])


def test_a_fetched_game_has_its_chapters_and_its_graph_a_click_from_their_positions(page, visit):
    visit("lichess:anna", time=0.02)
    review = reviewed(page)
    expect(page.locator("#review-summary")).to_have_text(review["summary"])
    assert len(review["chapters"]) > 1
    for number, chapter in enumerate(review["chapters"]):
        page.locator(".chapter .entry").nth(number).click()
        expect_board(page, after(chapter["ply"]))
        expect(page.locator(".chapter.drawn")).to_contain_text(chapter["title"])
    box = page.locator(".graph > svg").bounding_box()
    page.locator(".graph > svg").click(position={"x": box["width"] / 4, "y": box["height"] - 3})
    expect_board(page, after(11))
    page.select_option("#games", "2")
    expect(page.locator(".graph")).to_have_count(0)


def test_a_review_is_called_off_by_stop_or_by_another_game(page, visit):
    review = held(page, "**/api/review")
    visit(MINORITY_ATTACK)
    page.click("#tab-review")
    for leave in (button(page, "Stop").click, lambda: paste(page, SCHOLARS_MATE)):
        button(page, "Review the game").click()
        review()
        with page.expect_event("requestfailed", lambda request: "review" in request.url):
            leave()
        expect(page.locator("#review-progress")).to_be_hidden()


def test_a_lessons_exercise_is_missed_then_solved_and_the_lesson_outlasts_a_reload(page, visit):
    visit(CARLSBAD, time=0.05)
    page.click("#tab-lesson")
    page.select_option("#lesson-form [name=subject]", "player")
    enter(page, "#lesson-form [name=player]", "Nobodyatall")
    expect(page.locator("#lesson-error")).to_contain_text("Nobodyatall")
    page.select_option("#lesson-form [name=subject]", "tag")
    expect(page.locator("#lesson-form [name=tag]")).to_have_value("mates")
    button(page, "Build the lesson").click()
    button(page, "Exercises").click()
    expect_board(page, chess.Board(BACK_RANK))
    expect(page.locator("#board .arrow, #precedents li")).to_have_count(0)
    drag(page, "h2", "h3")
    expect(page.locator("#lesson .marking .error")).to_contain_text("30.h3")
    expect(page.locator("#lesson")).not_to_contain_text("Rd8")
    button(page, "Try again").click()
    drag(page, "d1", "d8")
    expect(page.locator(".solution")).to_contain_text("30.Rd8#")
    page.reload()
    expect(page.locator("#lesson")).to_contain_text("You solved 1 of 1 exercise.")
    button(page, "Exercise 1, solved").click()
    button(page, "Show the solution").click()
    expect_arrows(page, "green", ["d1d8"])


def test_tabiya_plays_on_at_the_chosen_level_says_why_and_lets_a_move_be_taken_back(page, visit):
    reply = held(page, "**/page/reply")
    visit(MINORITY_ATTACK, ply=20, time=0.02)
    page.click("#tab-play")
    page.select_option("#play-form [name=level]", "casual")
    button(page, "Play from here").click()
    drag(page, "h2", "h3")
    route = reply()
    assert route.request.post_data_json["level"] == "casual"
    enter(page, "#typed-move", "h6")
    expect(page.locator("#error")).to_contain_text("Tabiya’s move")
    answer = route.fetch().json()
    route.fulfill(json=answer)
    board = after(20)
    for san in ("h3", answer["position"]["san"]):
        board.push_san(san)
    expect_board(page, board)
    page.get_by_text(f"Why {answer['position']['numbered']}?").click()
    for text in (answer["standing"], answer["reasons"][0]["text"]):
        expect(page.locator(".why").get_by_text(text)).to_be_visible()
    button(page, "Take back").click()
    expect_board(page, after(20))
    button(page, "Back to the game").click()
    expect(page.locator("#moves button")).to_have_count(44)
    expect(button(page, "Play from here")).to_be_visible()


def test_a_game_against_tabiya_ends_and_is_reviewed(page, visit):
    visit(BACK_RANK, time=0.02)
    page.click("#tab-play")
    page.select_option("#play-form [name=colour]", "black")
    button(page, "Play from here").click()
    expect(page.locator("#sparring")).to_contain_text("Checkmate. White wins.")
    page.locator("#sparring").get_by_text("Review").click()
    expect(page.locator(".graph")).to_be_visible()
    expect(page.locator("#caption")).to_have_text("Tabiya (club) - You")


def begin_case(page):
    page.click("#tab-cases")
    page.click("#new-case")


def test_a_case_is_saved_and_names_and_comments_stay_text(page, visit, cases):
    visit(f"1:{COMMENTED}")
    for selector in ("#caption", "#comment", "#beside-comment"):
        expect(page.locator(selector)).to_contain_text(MARKUP)
    expect(page.locator("#precedents")).to_contain_text("<b>Bold</b>")
    begin_case(page)
    page.fill("#case [name=title]", MARKUP)
    page.fill("#case [name=white]", f"{MARKUP}: a4, b5")
    button(page, "Save the case").click()
    for selector in ("#saved", "#open-case", "#case-list", "#plan-lists"):
        expect(page.locator(selector)).to_contain_text(MARKUP)
    expect(page.locator("b, img[src=x]")).to_have_count(0)
    (case,) = cases()
    assert (case["title"], case["fen"]) == (MARKUP, after(COMMENTED).fen())
    assert case["plans"]["white"][0]["moves"] == "a4, b5"


def test_a_draft_is_saved_once_when_asked_and_at_its_own_position(page, visit, cases):
    visit("1:20")
    begin_case(page)
    button(page, "Save the case").click()
    expect(page.locator("#case-refusal")).to_contain_text("first")
    page.keyboard.type("The lever\nb4-b5")
    expect(page.locator("#case [name=white]")).to_have_value("b4-b5")
    button(page, "Forward in the game").click()
    expect(page.locator("#case-position")).to_contain_text("after 10...Nf8")
    page.reload()
    button(page, "Save the case").hover()
    for _ in range(2):
        page.mouse.down()
        page.mouse.up()
        page.wait_for_timeout(250)
    expect(page.locator("#case")).to_be_hidden()
    (case,) = cases()
    assert (case["title"], case["fen"]) == ("The lever", after(20).fen())
    assert [plan["moves"] for plan in case["plans"]["white"]] == ["b4-b5"]


def test_each_of_two_cases_on_a_position_is_opened_by_any_form_of_its_id(page, visit, cases, db):
    plans = {"First": ("b4", "b2b4"), "Second": ("g4", "g2g4")}
    for title, (plan, _) in plans.items():
        tabiya_cases("add", CARLSBAD, "--title", title, "--white", f"{title}: {plan}", "--db", db)
    visit(chess.STARTING_FEN)
    first, second = cases()
    for case, typed in ((first, first["id"][:6]), (second, second["id"].upper())):
        enter(page, "#pasted", typed)
        expect(page.locator("#open-case h2")).to_have_text(case["title"])
        page.click("#tab-plans")
        expect(page.locator("#beside-title")).to_have_text(case["title"])
        expect_arrows(page, "white", [plans[case["title"]][1]])


def test_a_listed_case_is_edited_and_removed_and_each_is_undone(page, visit, cases, db):
    def notes():
        return [case["note"] for case in cases()]

    tabiya_cases("add", CARLSBAD, "--title", "The lever", "--note", "Old", "--db", db)
    visit(chess.STARTING_FEN)
    page.click("#tab-cases")
    page.fill("#case-words", "lever")
    expect(page.locator("#case-list > ul > li")).to_have_count(1)
    page.locator("#case-list > ul button").click()
    expect_board(page, chess.Board(CARLSBAD))
    button(page, "Edit").click()
    page.fill("#case [name=note]", "New")
    button(page, "Cancel").click()
    button(page, "Bring the draft back").click()
    button(page, "Save the case").click()
    expect(page.locator("#open-case")).to_contain_text("New")
    assert notes() == ["New"]
    button(page, "Remove").click()
    expect(page.locator("#case-list > ul > li")).to_have_count(0)
    assert notes() == []
    page.locator("#saved").get_by_text("Undo").click()
    expect(page.locator("#open-case")).to_contain_text("New")
    page.get_by_text("Latest changes").click()
    page.locator(".changes li", has_text="Edit").first.get_by_text("Undo").click()
    expect(page.locator("#open-case")).to_contain_text("Old")
    assert notes() == ["Old"]
