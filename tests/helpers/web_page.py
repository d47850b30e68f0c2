"""What a player does on the page, and what the tests look at there."""

from urllib.parse import urlencode

import pytest
from support import MINORITY_ATTACK, played

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def visit(page, address, position, **query):
    """Until the first advice is there."""
    page.goto(f"{address}?{urlencode({'position': position, 'time': 0.1, **query})}")
    expect(page.locator("#setting")).to_be_attached()


def without_search(page):
    """Both answers are then those of `--no-engine`, which no busy machine can change."""

    def unsearched(route):
        route.continue_(post_data=route.request.post_data_json | {"engine": False})

    page.route("**/api/advice", unsearched)


def searched(page):
    """A context whose `value` is the next response to a question with a search."""
    return page.expect_response(
        lambda each: "/api/advice" in each.url and "engine" not in each.request.post_data_json
    )


def held(page, pattern, wanted=lambda body: True):
    """Keeps such requests back. Gives a function that waits for the next, and returns its route."""
    routes = []

    def hold(route):
        routes.append(route) if wanted(route.request.post_data_json) else route.fallback()

    def next_one():
        for _ in range(1000):
            if routes:
                return routes.pop(0)
            page.wait_for_timeout(30)
        pytest.fail(f"nothing was asked of {pattern}")

    page.route(pattern, hold)
    return next_one


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def square(page, name):
    return page.locator(f"#board [data-square={name}].square")


def drag(page, source, target, button="left"):
    square(page, source).hover()
    page.mouse.down(button=button)
    square(page, target).hover()
    page.mouse.up(button=button)


def enter(page, field, text):
    page.fill(field, text)
    page.keyboard.press("Enter")


def paste(page, text, into="body"):
    script = """(node, text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text", text);
        const event = { clipboardData, bubbles: true, cancelable: true };
        node.dispatchEvent(new ClipboardEvent("paste", event));
    }"""
    page.locator(into).evaluate(script, text)


def choose_file(page, content):
    page.set_input_files("#file", {"name": "a.pgn", "mimeType": "text/plain", "buffer": content})


def expect_board(page, board, which="#board"):
    expect(page.locator(which)).to_have_attribute("data-fen", board.fen())


def expect_arrows(page, ink, route, which="#board"):
    arrows = page.locator(f"{which} .arrow.{ink}")
    expect(arrows).to_have_count(len(route))
    for number, uci in enumerate(route):
        expect(arrows.nth(number)).to_have_attribute("data-move", uci)


def expect_uncovered(page, locator):
    """It is wholly in the window, and nothing lies over its middle."""
    expect(locator).to_be_in_viewport(ratio=0.99)
    script = """(node) => {
        const { x, y, width, height } = node.getBoundingClientRect();
        return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }"""
    assert locator.evaluate(script)


def after(plies):
    return played(" ".join(MINORITY_ATTACK.split()[:plies]))
