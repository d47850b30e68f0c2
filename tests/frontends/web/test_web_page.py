"""The advice on the page, in Chromium, against a real server with the starter games."""

import re

import chess
import pytest
from support import CARLSBAD, MINORITY_ATTACK, played
from web_page import (
    after,
    button,
    drag,
    enter,
    expect,
    expect_arrows,
    expect_board,
    held,
    searched,
)
from web_page import visit as visit_at
from web_support import MARKED_GAME, SCHOLARS_MATE, serving

#: e5 forks the bishop and the knight.
FORK = "r1b2rk1/pp1nqppp/2pbpn2/8/2BPP3/2N2N2/PP2QPPP/R1B2RK1 w - - 1 11"


@pytest.fixture(scope="module")
def address(browser, starter_db):
    with serving(starter_db) as served:
        yield served


@pytest.fixture(scope="module")
def advice(advisor):
    return advisor.advise(CARLSBAD, engine=False)


def is_search(body):
    return body.get("engine", True)


def test_plans_come_before_the_verdicts_and_a_choice_outlasts_their_rewording(page, visit, advice):
    search = held(page, "**/api/advice", is_search)
    with page.expect_response("**/api/advice") as first:
        visit(CARLSBAD)
    expect_arrows(page, "white", advice.plans.white[0].route)
    chosen = page.locator(".plan.white > button").first
    chosen.click()
    expect_arrows(page, "white", [])
    chosen.click()
    expect(chosen).to_contain_text("checking")
    second = first.value.json()
    second["plans"]["white"][0] |= {"name": "Renamed", "moves": "another way"}
    second["plans"]["white"].reverse()
    search().fulfill(json=second)
    expect(page.locator(".verdict.pending")).to_have_count(0)
    expect(page.get_by_role("button", name="Renamed", expanded=True)).to_be_focused()
    expect_arrows(page, "white", advice.plans.white[0].route)


def test_the_assessment_and_the_purposes_lead_and_a_purpose_shows_on_the_board(page, address):
    with searched(page) as answer:
        visit_at(page, address, FORK)
    advice = answer.value.json()
    expect(page.locator("#summary > :first-child > :first-child")).to_have_text(
        advice["assessment"]["text"]
    )
    purposes = advice["move"]["purposes"]
    assert purposes
    for purpose in purposes:
        page.locator(".move .purpose", has_text=purpose["text"].removeprefix("It ")).first.hover()
        expect_arrows(page, "yellow", [advice["move"]["uci"]])
        for name in purpose["squares"]:
            expect(page.locator(f"#board .ring[data-square={name}]").first).to_be_attached()
    page.hover("h1")
    expect(page.locator("#board .ring")).to_have_count(0)


def test_a_warning_and_a_threat_show_on_the_board_under_the_pointer_or_the_focus(page, visit):
    search = held(page, "**/api/advice", is_search)
    with page.expect_response("**/api/advice") as first:
        visit(CARLSBAD)
    second = first.value.json()
    second["view"]["warnings"] = [{"text": "Not e4", "marks": [{"move": "e3e4", "ink": "red"}]}]
    second["view"]["threats"] = [{"text": "Mind h3", "marks": [{"move": "e6h3", "ink": "red"}]}]
    search().fulfill(json=second)
    page.get_by_text("Not e4").hover()
    expect_arrows(page, "red", ["e3e4"])
    expect_arrows(page, "white", [])
    page.get_by_text("Mind h3").focus()
    expect_arrows(page, "red", ["e6h3"])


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


def test_a_reversed_game_is_listed_with_the_moves_that_the_second_board_shows(page, visit, advisor):
    fen = chess.Board(CARLSBAD).mirror().fen()
    as_played = advisor.advise(fen, engine=False, idea="b5").trial.models[0].moves
    assert "..." not in as_played
    visit(fen, idea="b5")
    listed, marked = page.locator("#trial .model .quiet").first, "#beside-moves .marked"
    expect(listed).to_have_text(f"{as_played.replace('.b4', '...b5')}, colours swapped")
    expect(page.locator(marked)).to_have_text("b5")
    page.click(marked)
    page.uncheck("#beside-turned")
    expect(listed).to_have_text(f"{as_played}, reversed")
    expect(page.locator(f"{marked}[aria-current]")).to_have_text(as_played)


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


def test_the_second_board_and_the_comparison_follow_a_limit_and_a_weight(page, visit):
    visit(CARLSBAD)
    page.locator("#plan-lists .plan > button").last.click()
    page.locator("#precedents button:not(:has-text('Karpov'))").first.click()
    page.click("#tab-weights")
    enter(page, "#options [name=player]", "Karpov")
    expect(page.locator("#beside-title")).to_contain_text("Karpov")
    with page.expect_response("**/api/advice"):
        page.get_by_role("slider", name="Placement").press("Home")
    expect(page.locator("#advice")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#beside-title")).to_contain_text("Karpov")
    expect(page.locator(".factor:not(.columns) .there").first).to_have_text(re.compile(r"\d"))
    expect(page.locator(".factor:not(.columns) .part").first).to_have_text(re.compile(r"\d%"))


def test_the_second_board_drops_the_game_of_an_earlier_idea(page, visit, advisor):
    assert not advisor.advise(CARLSBAD, engine=False, idea="Bxa6 Bxb7 Bxa8").trial.models
    visit(CARLSBAD, idea="b4")
    page.locator("#trial .model button").last.click()
    expect(page.locator("#beside-board .arrow.yellow")).to_have_count(1)
    enter(page, "#idea-moves", "Bxa6 Bxb7 Bxa8")
    expect(page.locator("#trial h2")).to_contain_text("a6")
    expect(page.locator("#beside-board .arrow")).to_have_count(0)
    expect(page.locator("#precedents button").first).to_have_attribute("aria-current", "true")


def test_a_refused_name_takes_the_old_advice_down_and_points_to_the_weights(page, visit):
    visit(MINORITY_ATTACK, ply=20, player="Karpov")
    page.click("#tab-weights")
    enter(page, "#options [name=player]", "Nobodyatall")
    expect(page.locator("#options-refusal")).to_contain_text("Nobodyatall")
    expect(page.locator("#beside")).not_to_contain_text("Karpov")
    page.click("#tab-plans")
    expect(page.locator("#plan-lists")).to_be_empty()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#summary .error")).to_contain_text("Weights")
    button(page, "Reset them all").click()
    expect(page.locator("#precedents button").first).to_be_visible()


def test_a_failed_search_is_asked_for_again_and_then_left_to_the_user(page, visit):
    search = held(page, "**/api/advice", is_search)
    visit(CARLSBAD)
    search().abort()
    for _ in range(2):
        search().fulfill(status=503, json={"error": "too busy"})
    expect(page.locator("#summary .error")).to_have_text("Too busy.")
    expect(page.locator(".verdict.pending")).to_have_count(0)
    button(page, "Try again").click()
    search().continue_()
    expect(page.locator(".assessment")).to_be_visible()
    expect(page.locator("#summary .error")).to_have_count(0)


def test_a_drawn_idea_gets_the_verdict_of_the_search(page, address):
    visit_at(page, address, CARLSBAD)
    expect(page.locator(".assessment")).to_be_visible()
    with searched(page) as answer:
        drag(page, "b2", "b4", button="right")
    verdict = answer.value.json()["trial"]["verdict"]
    expect(page.locator(f"#trial .verdict.{verdict['status']}")).to_have_text(verdict["label"])
    expect_arrows(page, "yellow", ["b2b4"])


def test_hidden_advice_stays_hidden_and_so_does_the_result(page, visit):
    def expect_nothing_given_away():
        for selector in ("#advice", "#beside", "#moves", "#games"):
            expect(page.locator(selector)).to_be_hidden()
        expect(page.locator("#board .arrow:not(.yellow), #board .hollow")).to_have_count(0)
        expect(page.locator("#caption")).to_have_text("Ann - Ben")
        expect(page).to_have_title("Ann - Ben – Tabiya")

    visit(CARLSBAD)
    enter(page, "#pasted", SCHOLARS_MATE + MARKED_GAME)
    expect(page.locator("#games")).to_contain_text("Ann - Ben, 1-0")
    page.keyboard.press("Shift+ArrowLeft")
    page.click("#hide")
    drag(page, "g1", "f3", button="right")
    expect_arrows(page, "yellow", ["g1f3"])
    page.keyboard.press("i")
    expect(page.locator("#notice")).to_contain_text("hidden")
    expect_nothing_given_away()
    page.reload()
    expect_arrows(page, "yellow", ["g1f3"])
    expect_nothing_given_away()
    page.keyboard.press("h")
    expect(page.locator("#trial h2")).to_be_visible()
    page.keyboard.press("h")
    expect(page.locator("#board .arrow")).to_have_count(0)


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
    page.click("#tab-weights")
    expect(page.locator("#weight-material")).to_have_value("7")
    assert advisor.advise(link, engine=False).fen == after(20).fen()


def test_nothing_overflows_a_phone(page, address):
    page.set_viewport_size({"width": 340, "height": 740})
    visit_at(page, address, MINORITY_ATTACK, ply=20, idea="b4 b5")
    expect(page.locator("#trial .line").first).to_be_visible()
    for control in (*page.get_by_role("tab").all(), page.locator("#set-up")):
        control.click()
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
