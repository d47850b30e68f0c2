"""The page, in Chromium, against a real server."""

import json
import re
from urllib.parse import urlencode

import chess
import pytest
from support import CARLSBAD, MINORITY_ATTACK, import_text, played, run
from web_support import COMMENTED, MARKED_GAME, MARKUP, serving

from tabiya.casebase.casebase import CaseBase

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect


@pytest.fixture(scope="module")
def address(browser, starter_db):
    with serving(starter_db) as served:
        yield served


@pytest.fixture(scope="module")
def advice(advisor):
    return advisor.advise(CARLSBAD, engine=False)


@pytest.fixture
def visit(page, address):
    def visit(position, **query):
        page.goto(f"{address}?{urlencode({'position': position, 'time': 0.1, **query})}")
        expect(page.locator("#summary h2")).to_be_attached()

    return visit


def square(page, name):
    return page.locator(f"#board [data-square={name}].square")


def drag(page, source, target, button="left"):
    square(page, source).hover()
    page.mouse.down(button=button)
    square(page, target).hover()
    page.mouse.up(button=button)


def expect_board(page, board, which="#board"):
    expect(page.locator(which)).to_have_attribute("data-fen", board.fen())


def expect_arrows(page, ink, route):
    arrows = page.locator(f"#board .arrow.{ink}")
    expect(arrows).to_have_count(len(route))
    for arrow, uci in zip(arrows.all(), route, strict=True):
        expect(arrow).to_have_attribute("data-move", uci)


def after(plies):
    return played(" ".join(MINORITY_ATTACK.split()[:plies]))


def test_plans_come_before_the_verdicts_and_a_choice_outlasts_their_rewording(page, visit, advice):
    held = []

    def hold_searches(route):
        if route.request.post_data_json.get("engine", True):
            held.append(route)
        else:
            route.continue_()

    page.route("**/api/advice", hold_searches)
    with page.expect_response("**/api/advice") as first:
        visit(CARLSBAD)
    expect_arrows(page, "white", advice.plans.white[0].route)
    chosen = page.locator(".plan.white > button").first
    chosen.click()
    expect_arrows(page, "white", [])
    chosen.click()
    while not held:
        page.wait_for_timeout(50)
    expect(chosen).to_contain_text("checking")
    second = first.value.json()
    second["plans"]["white"][0] |= {"name": "Renamed", "moves": "another way"}
    second["plans"]["white"].reverse()
    held[0].fulfill(json=second)
    expect(page.locator(".verdict.pending")).to_have_count(0)
    expect(page.get_by_role("button", name="Renamed", expanded=True)).to_be_focused()
    expect_arrows(page, "white", advice.plans.white[0].route)


def test_an_opening_shows_the_principles_of_its_move(page, visit):
    visit(chess.STARTING_FEN)
    expect(page.locator(".remark.follows").first).to_be_visible()
    page.locator(".chips").get_by_role("button", name="e4").click()
    expect(page.locator("#trial .remark.follows").first).to_contain_text("centre")


def test_a_theoretical_ending_shows_its_method_once(page, visit):
    visit("1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1")
    expect(page.locator(".move strong")).to_contain_text("Rd1+")
    expect(page.locator("#principles")).to_contain_text("Lucena position")
    expect(page.locator("#principles .remark")).to_have_count(0)


def test_king_and_pawn_show_their_goals_and_key_squares(page, visit):
    visit("8/8/8/4k3/8/8/3PK3/8 w - - 0 1")
    expect(page.locator("#principles")).to_contain_text("c4, d4, e4")
    expect(page.locator(".goal .goal").first).to_be_visible()
    expect(page.locator("#board .ring")).to_have_count(3)


def test_men_move_by_dragging_and_by_clicks_and_only_legally(page, visit):
    visit(chess.STARTING_FEN)
    drag(page, "e2", "e5")
    drag(page, "e2", "e4")
    expect_board(page, played("e4"))
    for name in ("g8", "f6"):
        square(page, name).click()
    expect_board(page, played("e4 Nf6"))
    expect(page.locator("#moves button")).to_have_text(["1.e4", "Nf6"])


def test_a_pawn_promotes_to_what_is_chosen(page, visit):
    visit("7k/P6p/8/8/8/8/8/K7 w - - 0 1")
    drag(page, "a7", "a8")
    page.get_by_role("button", name="white knight").click()
    expect(square(page, "a8")).to_have_attribute("data-man", "N")


def test_a_pasted_game_is_stepped_through_left_and_rejoined(page, visit):
    visit(CARLSBAD)
    page.fill("#pasted", MARKED_GAME)
    page.keyboard.press("Enter")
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


def test_a_file_offers_its_games(page, visit):
    visit(CARLSBAD)
    text = f'{MARKED_GAME}[White "Réti"]\n\n1. Nf3 *'
    file = {"name": "club.pgn", "mimeType": "text/plain", "buffer": text.encode("cp1252")}
    page.set_input_files("#file", file)
    page.select_option("#games", label="2. Réti - ?")
    expect_board(page, played("Nf3"))


def test_bad_input_is_explained_and_kept(page, visit):
    visit(CARLSBAD)
    page.fill("#pasted", "1.e4 e5 2.Ke3")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Ke3")
    expect(page.locator("#pasted")).to_have_value("1.e4 e5 2.Ke3")
    expect_board(page, chess.Board(CARLSBAD))


def test_a_position_is_set_up_man_by_man(page, visit):
    visit(CARLSBAD)
    page.click("#set-up")
    page.get_by_role("button", name="Clear").click()
    for man, name in (("white king", "e1"), ("white rook", "h1"), ("black king", "a8")):
        page.get_by_role("radio", name=man).check()
        square(page, name).click()
    drag(page, "a8", "c7")
    page.get_by_role("button", name="Done").click()
    expect_board(page, chess.Board("8/2k5/8/8/8/8/8/4K2R w K - 0 14"))


def test_the_overlays_show_the_index(page, visit, advice):
    visit(CARLSBAD)
    page.get_by_role("radio", name="Influence").check()
    for colour, counts in advice.index["influence"].items():
        expected = [str(count) for count in counts["lower"] + counts["upper"]]
        expect(page.locator(f"#board .badge.{colour}")).to_have_text(expected)
    # In the Carlsbad, White has a pawn on d4 and none on the c-file; Black has d5 and no e-pawn.
    for label, pawn, file in (("White’s table", "d4", "c"), ("Black’s table", "d5", "e")):
        page.get_by_role("radio", name=label).check()
        expect(page.locator(f".grade[data-square={pawn}]")).to_have_text("100")
        expect(page.locator(f".grade[data-square^={file}]")).to_have_count(0)


def test_a_reversed_precedent_is_turned_round_and_steps(page, visit, advisor):
    fen = chess.Board(CARLSBAD).mirror().fen()
    nearest = advisor.advise(fen, engine=False).precedents[0]
    assert nearest.reversed
    visit(fen)
    page.locator("#precedents button").first.click()
    board, beside = chess.Board(nearest.fen), page.locator("#beside-board")
    expect(beside).to_have_attribute("data-fen", re.compile(board.mirror().board_fen()))
    page.keyboard.press(".")
    board.push_san(nearest.continuation[0])
    expect(beside).to_have_attribute("data-fen", re.compile(board.mirror().board_fen()))
    page.uncheck("#beside-turned")
    expect_board(page, board, "#beside-board")
    page.click("#beside-take")
    expect_board(page, board)


def test_a_slider_changes_the_precedents(page, visit, advisor, advice):
    ids = [
        p.id for p in advisor.advise(CARLSBAD, engine=False, weights={"placement": 0}).precedents
    ]
    assert ids[:10] != [precedent.id for precedent in advice.precedents[:10]]
    visit(CARLSBAD)
    page.click("#tab-weights")
    page.get_by_role("slider", name="Placement").press("Home")
    for number, wanted in enumerate(ids[:10]):
        expect(page.locator("#precedents button").nth(number)).to_have_attribute("data-key", wanted)
    page.get_by_role("button", name="Reset all").click()
    expect(page.locator(".factor.set")).to_have_count(0)


def test_an_idea_is_drawn_or_typed_and_gets_a_verdict(page, visit):
    visit(CARLSBAD)
    drag(page, "b2", "b4", button="right")
    expect_arrows(page, "yellow", ["b2b4"])
    drag(page, "b4", "b5", button="right")
    expect(page.locator("#trial h2")).to_have_text("b4-b5")
    for typed, shown in (("Bxa6", ".verdict.refuted"), ("Ke8", ".error")):
        page.fill("#idea-moves", typed)
        page.keyboard.press("Enter")
        expect(page.locator(f"#trial {shown}")).to_be_visible()


def test_a_link_restores_the_position_the_weights_and_the_idea(page, visit, advisor):
    visit(MINORITY_ATTACK, **{"weight.material": 7})
    page.locator("#moves button").nth(19).click()
    page.keyboard.press("f")
    page.keyboard.press("i")
    page.keyboard.type("b4\n")
    page.wait_for_url(re.compile("idea=b4"))
    link = page.url
    page.goto("about:blank")
    page.goto(link)
    expect_board(page, after(20))
    expect(page.locator("#moves button")).to_have_count(44)
    expect(page.locator("#board .square").first).to_have_attribute("data-square", "h1")
    expect(page.locator("#trial h2")).to_have_text("b4")
    expect(page.locator("#weight-material")).to_have_value("7")
    assert advisor.advise(link, engine=False).fen == after(20).fen()


def test_the_keyboard_alone_reaches_the_board_and_moves(page, visit):
    visit(chess.STARTING_FEN)
    page.focus("#show-keys")
    for key in ("Tab", "Enter", "ArrowUp", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect_board(page, played("e4"))
    page.keyboard.type("mc5\n")
    expect_board(page, played("e4 c5"))
    for key in ("Escape", "ArrowLeft", "h"):
        page.keyboard.press(key)
    expect_board(page, played("e4"))
    expect(page.locator("#advice")).to_be_hidden()


def test_nothing_overflows_a_phone(page, visit):
    page.set_viewport_size({"width": 340, "height": 740})
    visit(MINORITY_ATTACK, ply=20, idea="b4 b5")
    expect(page.locator("#trial .line").first).to_be_visible()
    for tab in page.get_by_role("tab").all():
        tab.click()
        assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert page.locator("#board").bounding_box()["width"] > 300


def test_another_sites_page_can_link_to_a_position_but_not_ask(page, address, tmp_path):
    lesson = tmp_path / "lesson.html"
    lesson.write_text(f'<a href="{address}?position=e4&time=0.1">A lesson</a>')
    page.goto(lesson.as_uri())
    with page.expect_event("requestfailed"):
        script = "url => fetch(url, {mode: 'no-cors'}).catch(() => {})"
        page.evaluate(script, f"{address}api/structures")
    page.click("a")
    expect_board(page, played("e4"))


def test_a_case_is_saved_and_names_and_comments_stay_text(page, tmp_path):
    db = tmp_path / "club.sqlite"
    with CaseBase(db, empty=True) as case_base:
        import_text(case_base, MARKED_GAME)
    with serving(db) as address:
        page.goto(f"{address}?position=1:{COMMENTED}&time=0.1")
        for selector in ("#caption", "#comment", "#beside-comment"):
            expect(page.locator(selector)).to_contain_text(MARKUP)
        expect(page.locator("#precedents")).to_contain_text("<b>Bold</b>")

        page.click("#tab-save")
        page.get_by_label("Title").fill(MARKUP)
        page.get_by_role("textbox", name="White’s plans").fill("a2")
        page.get_by_role("button", name="Save the case").click()
        expect(page.locator("#case [aria-invalid]")).to_have_attribute("name", "white")
        page.get_by_role("textbox", name="White’s plans").fill(f"{MARKUP}: a4, b5")
        page.get_by_role("button", name="Save the case").click()
        expect(page.locator("#saved .success")).to_contain_text(MARKUP)
        expect(page.locator("#plan-lists")).to_contain_text(MARKUP)
        expect(page.locator("#advice")).to_have_attribute("aria-busy", "false")
        expect(page.locator("b, img[src=x]")).to_have_count(0)
    (case,) = json.loads(run("cases", "list", "--curated", "--json", "--db", db).stdout)["cases"]
    assert (case["title"], case["fen"]) == (MARKUP, after(COMMENTED).fen())
    assert case["plans"]["white"][0]["moves"] == "a4, b5"
