"""The system's Chromium, driven by Playwright, for tests of the page and of reports."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest


@contextmanager
def running_browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("needs Chromium (apt-get install chromium)")
    api = pytest.importorskip("playwright.sync_api", reason="needs Playwright, of the dev extra")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@contextmanager
def watched_page(browser):
    """Fails the test if a script throws, a dialog opens, or another machine is called on."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(20_000)
    faults = []

    def is_foreign(url):
        address = urlsplit(url)
        return address.scheme.startswith("http") and address.hostname != "127.0.0.1"

    def refuse(route):
        faults.append(f"asked for {route.request.url}")
        route.abort()

    def dismiss(dialog):
        faults.append(f"a dialog said {dialog.message!r}")
        dialog.dismiss()

    context.route(is_foreign, refuse)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(f"a script threw {error}"))
    page.on("dialog", dismiss)
    yield page
    context.close()
    assert not faults
