"""The system's Chromium, driven by Playwright, for tests of the page and of reports.

They skip without it, unless TABIYA_TEST_CHROMIUM is set, as it is in CI.
"""

import os
import re
import shutil
from contextlib import contextmanager
from importlib.util import find_spec

import pytest

PATIENCE_MS = 30_000

_FOREIGN = re.compile(r"^https?://(?!127\.0\.0\.1[:/])")


@contextmanager
def running_browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None or find_spec("playwright") is None:
        give_up = pytest.fail if os.environ.get("TABIYA_TEST_CHROMIUM") else pytest.skip
        give_up("needs Chromium (apt-get install chromium), and Playwright from the dev extra")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


@contextmanager
def watched_page(browser, **options):
    """Fails the test if a script throws, a dialog opens, or another machine is called on."""
    context = browser.new_context(**{"viewport": {"width": 1280, "height": 900}, **options})
    context.set_default_timeout(PATIENCE_MS)
    faults = []

    def refuse(route):
        faults.append(f"asked for {route.request.url}")
        route.abort()

    def dismiss(dialog):
        faults.append(f"a dialog said {dialog.message!r}")
        dialog.dismiss()

    context.route(_FOREIGN, refuse)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(f"a script threw {error}"))
    page.on("dialog", dismiss)
    yield page
    context.close()
    assert not faults
