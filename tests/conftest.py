import signal
import socket
from functools import partial
from itertools import islice

import pytest
from chromium import running_browser, watched_page
from hypothesis import settings
from postgresql_server import running_server
from support import SHARED, import_text, run

import tabiya
from tabiya.advisor.search import analyst
from tabiya.casebase.casebase import CaseBase

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would every process that the tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may touch the case base of whoever runs it."""
    monkeypatch.setenv("TABIYA_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("TABIYA_DB", raising=False)
    return tmp_path / "home"


@pytest.fixture(scope="session", autouse=True)
def offline():
    """No test may reach the real sites. They are moved to a port of ours that takes no calls."""
    with socket.socket() as deaf, pytest.MonkeyPatch.context() as patch:
        deaf.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        for name in ("TABIYA_LICHESS_URL", "TABIYA_CHESSCOM_URL"):
            patch.setenv(name, address)
        patch.delenv("TABIYA_LICHESS_TOKEN", raising=False)
        yield address


@pytest.fixture(scope="session", autouse=True)
def unhurried():
    """Each search gets all its nodes, so that a busy machine changes no answer."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(analyst, "SLACK", 100)
        yield


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the games and suites in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def starter_db(tmp_path_factory):
    """Built once, and never written to."""
    path = tmp_path_factory.mktemp("starter") / "cases.sqlite"
    run("cases", "init", "--db", path, check=True)
    return path


@pytest.fixture(scope="session")
def advisor(starter_db):
    with tabiya.Advisor(starter_db) as opened:
        yield opened


@pytest.fixture(scope="session")
def master_moves(starter_db):
    """Thousands of middlegame positions from the starter games, each with the move played."""
    with CaseBase(starter_db) as starter:
        games = [game for game in islice(starter.games(), 0, 120_000, 150) if game.plies > 60]
    pairs = []
    for game in games[:500]:
        board = game.board(60)
        for ply in range(59, 23, -1):
            move = board.pop()
            if ply % 5 == 0:
                pairs.append((board.copy(stack=False), move))
    return pairs


@pytest.fixture
def case_base(tmp_path):
    with CaseBase(tmp_path / "own.sqlite", empty=True) as opened:
        yield opened


@pytest.fixture
def add(case_base):
    """Imports PGN text into `case_base`."""
    return partial(import_text, case_base)


@pytest.fixture(scope="session")
def server():
    with running_server() as started:
        yield started


@pytest.fixture
def server_db(server):
    """The address of a new database on a real PostgreSQL server."""
    return server.new_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def any_db(request, tmp_path):
    """What to give as --db, with nothing there yet. The test runs once on each database."""
    if request.param == "sqlite":
        return str(tmp_path / "any.sqlite")
    return request.getfixturevalue("server_db")


@pytest.fixture
def any_case_base(any_db):
    with CaseBase(any_db, empty=True) as opened:
        yield opened


@pytest.fixture(scope="module")
def browser():
    """For one module at a time, since Playwright holds the thread's event loop meanwhile."""
    with running_browser() as started:
        yield started


@pytest.fixture
def page(browser):
    """A Playwright page, 1280 by 900."""
    with watched_page(browser) as opened:
        yield opened
