import pytest
from hypothesis import settings
from support import SHARED, run

import tabiya
from tabiya.casebase.casebase import CaseBase

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may touch the case base of whoever runs it."""
    monkeypatch.setenv("TABIYA_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("TABIYA_DB", raising=False)
    return tmp_path / "home"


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


@pytest.fixture
def case_base(tmp_path):
    with CaseBase(tmp_path / "own.sqlite", empty=True) as opened:
        yield opened


@pytest.fixture
def add(case_base, tmp_path):
    """Imports PGN text into `case_base`."""

    def add(text):
        file = tmp_path / "added.pgn"
        file.write_text(text, encoding="utf-8")
        return case_base.import_files([file])

    return add
