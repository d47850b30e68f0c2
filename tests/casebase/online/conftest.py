import pytest
from stand_in_sites import Played, running_sites

from tabiya.casebase.online import client


@pytest.fixture(autouse=True)
def sites(monkeypatch):
    """Anna has played 30 games on both sites."""
    with running_sites() as started:
        started.games += map(Played, range(30))
        monkeypatch.setenv("TABIYA_LICHESS_URL", started.address)
        monkeypatch.setenv("TABIYA_CHESSCOM_URL", f"{started.address}/pub")
        monkeypatch.setenv("TABIYA_CONTACT", "coach@club.example")
        yield started


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that the client has slept, on a clock that only its sleeping moves."""
    slept = []
    monkeypatch.setattr(client, "sleep", slept.append)
    monkeypatch.setattr(client, "monotonic", lambda: sum(slept))
    monkeypatch.setattr(client, "_not_before", {})
    return slept
