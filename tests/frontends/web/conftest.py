from functools import partial

import pytest


@pytest.fixture
def visit(page, address):
    import web_page  # It skips the test if Playwright is missing.

    web_page.without_search(page)
    return partial(web_page.visit, page, address)
