from pathlib import Path

import pytest

from tabiya.casebase.online.sources import (
    MOST_GAMES,
    LichessGame,
    LichessStudy,
    SiteAccount,
    WebFile,
)
from tabiya.casebase.pgn.files import pgn_files, source_named
from tabiya.common.errors import InputError


@pytest.mark.parametrize("as_given", [str, Path])
@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("lichess:Anna_2", SiteAccount("lichess", "Anna_2")),
        ("Chess.com:anna:500", SiteAccount("chesscom", "anna", 500)),
        ("chesscom:anna:all", SiteAccount("chesscom", "anna", MOST_GAMES)),
        ("https://lichess.org/@/anna/all", SiteAccount("lichess", "anna")),
        ("https://www.chess.com/member/anna", SiteAccount("chesscom", "anna")),
        ("lichess.org/abcd1234", LichessGame("abcd1234")),
        ("https://lichess.org/abcd1234WXYZ", LichessGame("abcd1234")),
        ("https://lichess.org/abcd1234/black#31", LichessGame("abcd1234", 31)),
        ("https://lichess.org/study/abcd1234/", LichessStudy("abcd1234")),
        ("https://lichess.org/study/abcd1234/efgh5678#4", LichessStudy("abcd1234", "efgh5678", 4)),
        ("https://club.example/a.pgn.gz?v=2", WebFile("https://club.example/a.pgn.gz?v=2")),
        ("http://lichess.org.example/abcd1234", WebFile("http://lichess.org.example/abcd1234")),
        ("games/lichess.pgn", None),
    ],
)
def test_a_source_is_recognised(text, source, as_given):
    found = source_named(as_given(text))
    assert (type(found), found) == (type(source), source)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lichess:", "needs a user name"),
        ("lichess:an/na", "needs a user name"),
        ("chesscom:anna:0", "number of games"),
        ("https://lichess.org/training", "not that of a game"),
        ("https://www.chess.com/game/live/123", "chesscom:NAME"),
    ],
)
def test_a_slip_is_refused_before_anything_is_fetched(text, cause, sites):
    with pytest.raises(InputError, match=cause):
        pgn_files(["lichess:anna", text])
    assert not sites.requests


def test_a_file_of_that_name_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lichess:anna").touch()
    assert source_named("lichess:anna") is None
