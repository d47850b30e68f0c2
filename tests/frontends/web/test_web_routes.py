import gzip
import http.client
import json
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from urllib.parse import urlsplit

import chess
import pytest
from support import CARLSBAD, INPUTS, MINORITY_ATTACK, ROOT, pgn_of, played, random_game, run
from web_support import COMMENTED, MARKED_GAME, MARKUP, serving
from werkzeug.exceptions import RequestTimeout, ServiceUnavailable

from tabiya.advisor.settings import Settings
from tabiya.casebase.pgn.positions import read_position
from tabiya.frontends.web import server
from tabiya.frontends.web.app import create_app
from tabiya.frontends.web.limits import MAX_FILE_BYTES, MAX_QUESTIONS, MAX_REQUEST_BYTES, MAX_TEXT
from tabiya.frontends.web.pool import AdvisorPool

QUICK = {"position": CARLSBAD, "engine": False}


@pytest.fixture(scope="module")
def pool(starter_db):
    with AdvisorPool(starter_db) as opened:
        yield opened


@pytest.fixture(scope="module")
def client(pool):
    return create_app(pool).test_client()


@pytest.fixture
def own_client(case_base, add):
    """On a case base that may be written to. Its game 1 is `MARKED_GAME`."""
    add(MARKED_GAME, collection="club")
    with AdvisorPool(case_base.path) as opened:
        yield create_app(opened).test_client()


def upload(client, content, query=""):
    return client.post(f"/api/game{query}", data=content, content_type="application/octet-stream")


def sans(game):
    return [position["san"] for position in game["positions"][1:]]


def test_advice_is_what_the_library_gives(client, advisor):
    options = {"engine": False, "weights": {"king": 9}, "structure": "Carlsbad", "idea": "b4 b5"}
    answer = client.post("/api/advice", json={"position": CARLSBAD, "player": "Karpov", **options})
    expected = advisor.advise(CARLSBAD, player="Karpov", **options).to_dict()
    assert answer.json == json.loads(json.dumps(expected))


def test_a_search_gives_the_plans_their_verdicts(client):
    advice = client.post("/api/advice", json={"position": CARLSBAD, "time": 0.1, "view": True}).json
    assert advice["move"]["checked"]
    assert all(plan["verdict"] for side in advice["plans"].values() for plan in side)
    assert advice["view"]["move"]["numbered"] == f"14.{advice['move']['san']}"


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("advice", {}, "no position"),
        ("advice", [], "JSON object"),
        ("advice", {"position": 5}, "position must be text"),
        ("advice", {"position": "8/8/8/8/8/8/8/8 w - - 0 1"}, "king"),
        ("advice", QUICK | {"depth": 3}, "'depth' is not a field"),
        ("advice", QUICK | {"time": 11}, "at most 10 seconds"),
        ("advice", QUICK | {"time": 0}, "above 0"),
        ("advice", QUICK | {"time": True}, "time must be a number"),
        ("advice", QUICK | {"weights": {"king": "high"}}, "object of numbers"),
        ("advice", QUICK | {"weights": {"king": 11}}, "from 0 to 10"),
        ("advice", QUICK | {"min_rating": 2**63}, "whole number"),
        ("advice", QUICK | {"structure": "Nonesuch"}, "not a known structure"),
        ("advice", QUICK | {"idea": "Ke8"}, "illegal"),
        ("game", {"position": "999999999"}, "there is no game"),
        ("game", {"position": "e4 e5", "game": 2.0}, "there is no game 2"),
        ("game", {"position": "Nf3 Nf6 Ng1 Ng8 " * 501}, "limit of 1000 moves"),
        ("game", {"position": '[White "A"]\n\n1. e4 *\n\n' * 5001}, "over 5,000 games"),
        ("move", {"position": CARLSBAD, "move": "Re1"}, "ambiguous"),
        ("cases", {"position": "e4 e5", "ply": 3}, "no ply 3"),
        ("review", {"position": CARLSBAD}, "single position"),
        ("review", {"position": "e4 e5", "time": 11}, "at most 10 seconds"),
        ("review", {"position": "e4 e5", "game": 2}, "there is no game 2"),
    ],
)
def test_a_bad_request_is_told_the_cause(client, route, body, cause):
    answer = client.post(f"/api/{route}", json=body)
    assert (answer.status_code, cause in answer.json["error"]) == (400, True), answer.json


@pytest.mark.parametrize("text", ["{", '{"time": NaN}', "[" * 100_000, '{"position": "\\ud800"}'])
def test_broken_json_is_refused(client, text):
    answer = client.post("/api/advice", data=text, content_type="application/json")
    assert "not JSON" in answer.json["error"]


def test_a_position_is_never_taken_for_a_files_name(client, tmp_path):
    (tmp_path / "game.pgn").write_text(MARKED_GAME)
    for route in ("advice", "game", "cases", "review"):
        answer = client.post(f"/api/{route}", json={"position": str(tmp_path / "game.pgn")})
        assert answer.status_code == 400


def test_a_game_has_each_position_with_its_legal_moves(client):
    played_out = random_game(7)
    game = client.post("/api/game", json={"position": pgn_of(played_out)}).json
    board = chess.Board()
    for position, move in zip(game["positions"][1:], played_out.move_stack, strict=True):
        assert (position["san"], position["fen"]) == (board.san_and_push(move), board.fen())
        assert set(position["legal"]) == {legal.uci() for legal in board.legal_moves}
        assert bool(position["check"]) == board.is_check()


def test_a_whole_game_opens_in_its_middlegame_and_a_list_of_moves_at_its_end(client, advisor):
    game = client.post("/api/game", json={"position": MARKED_GAME}).json
    fens = (game["positions"][game["ply"] - back]["fen"] for back in (1, 0))
    assert [advisor.advise(fen, engine=False).phase for fen in fens] == ["opening", "middlegame"]
    assert game["positions"][COMMENTED]["comment"] == MARKUP
    assert client.post("/api/game", json={"position": MINORITY_ATTACK}).json["ply"] == 44


def test_a_reversed_game_has_its_colours_swapped(client):
    game = client.post("/api/game", json={"position": "e4 c5 Nf3", "reversed": True}).json
    assert sans(game) == ["e5", "c4", "Nf6"]
    assert game["positions"][3]["as_played"] == "2.Nf3"
    assert chess.Board(game["positions"][3]["fen"]).epd() == played("e4 c5 Nf3").mirror().epd()


def test_a_precedents_id_opens_its_game_at_its_position(client):
    precedent = client.post("/api/advice", json=QUICK).json["precedents"][0]
    game = client.post("/api/game", json={"position": precedent["id"]}).json
    assert game["positions"][game["ply"]]["fen"] == precedent["fen"]


@pytest.mark.parametrize("encode", [str.encode, lambda text: gzip.compress(text.encode("utf-16"))])
def test_a_file_is_read_as_it_was_saved_and_past_a_bad_first_game(client, encode):
    text = '[White "A"]\r\n\r\n1. e5 *\r\n\r\n[White "Réti"]\r\n[Black "B"]\r\n\r\n1. Nf3 d5 *\r\n'
    game = upload(client, encode(text)).json
    assert (game["title"], game["game"], sans(game)) == ("Réti - B", 2, ["Nf3", "d5"])
    assert game["games"][0].startswith("Unreadable")
    assert "e5" in upload(client, encode(text), "?game=1").json["error"]


def test_every_awkward_file_opens_or_is_told_why_not(client):
    for file in (INPUTS / "pgn").iterdir():
        answer = upload(client, file.read_bytes())
        assert answer.status_code in (200, 400), file.name


def test_size_is_bounded_packed_and_unpacked(client):
    assert upload(client, b" " * (MAX_FILE_BYTES + 1)).status_code == 413
    assert client.post("/api/game", json={"position": " " * MAX_REQUEST_BYTES}).status_code == 413
    assert "unpacks to over" in upload(client, gzip.compress(b" " * 2 * MAX_TEXT)).json["error"]


def test_a_case_is_saved_once_with_its_game_and_the_command_line_sees_it(own_client, case_base):
    case = {"position": MARKED_GAME, "ply": 20, "title": "The lever", "tags": ["Lesson"]}
    case |= {"white": ["Minority attack: Rab1, b4-b5"], "weight": 2.5}
    first, again = (own_client.post("/api/cases", json=case) for _ in range(2))
    assert (first.status_code, again.status_code, again.json["new"]) == (201, 200, False)
    shown = run("cases", "show", first.json["case"]["id"], "--json", "--db", case_base.path)
    saved = json.loads(shown.stdout)
    assert saved["fen"] == played(" ".join(MINORITY_ATTACK.split()[:20])).fen()
    assert (saved["tags"], saved["weight"], saved["collection"]) == (["lesson"], 2.5, "club")
    assert saved["game"]["id"] == "1"
    assert own_client.post("/api/game", json={"position": saved["id"]}).json["ply"] == 20


def test_a_refused_case_names_its_field(own_client):
    answer = own_client.post("/api/cases", json={"position": CARLSBAD, "black": ["a7"]})
    assert (answer.status_code, answer.json["field"]) == (400, "black")


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example:8224"},
        {"Host": "127.0.0.1:8224@other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Referer": "http://localhost.other.example/"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_other_sites_and_names_are_refused(client, headers):
    for path in ("/", "/api/structures", "/static/main.js"):
        assert client.get(path, headers=headers).status_code == 403
    assert client.post("/api/advice", json=QUICK, headers=headers).status_code == 403


def test_a_link_on_another_site_opens_the_page_and_nothing_else(client):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert client.get("/?fen=x", headers=headers).status_code == 200
    assert client.get("/api/structures", headers=headers).status_code == 403


def test_what_a_form_could_send_is_refused(client):
    for kind in ("text/plain", "application/x-www-form-urlencoded", "multipart/form-data"):
        answer = client.post("/api/advice", data=json.dumps(QUICK), content_type=kind)
        assert answer.status_code == 415


def test_plans_do_not_wait_for_a_search_and_the_queue_is_short(pool):
    position, search, release = read_position(CARLSBAD), Settings(time=0.1), threading.Event()
    with ThreadPoolExecutor(MAX_QUESTIONS + 1) as threads:
        # Whichever has its turn first holds it until the release, and then all are withdrawn.
        asked = [
            threads.submit(pool.answer, position, search, None, lambda: release.wait(30))
            for _ in range(MAX_QUESTIONS + 1)
        ]
        assert isinstance(next(as_completed(asked)).exception(), ServiceUnavailable)
        assert pool.answer(position, Settings(engine=False)).plans.white
        release.set()
    assert sum(isinstance(each.exception(), RequestTimeout) for each in asked) == MAX_QUESTIONS


def test_it_listens_on_loopback_and_gives_way_if_its_usual_port_is_taken(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(server, "USUAL_PORT", port)
        with server.listening_socket(None) as listener:
            assert listener.getsockname()[0] == "127.0.0.1"
            assert listener.getsockname()[1] != port
        refused = run("serve", "--no-browser", "--port", port)
    assert (refused.returncode, "it is in use" in refused.stderr) == (2, True)


def test_the_server_refuses_a_huge_request_unread_and_goes_on(case_base):
    with serving(case_base.path) as address:

        def status(method, path, **headers):
            connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=30)
            connection.request(method, path, headers=headers)
            with connection.getresponse() as response:
                return response.status

        assert status("POST", "/api/advice", **{"Content-Length": str(10**10)}) == 413
        assert status("GET", "/", Host="other.example") == 403
        assert status("GET", "/") == 200


def test_ctrl_c_during_a_review_stops_the_server_cleanly(case_base):
    body = json.dumps({"position": MINORITY_ATTACK, "time": 10, "view": True})
    with serving(case_base.path) as address:
        connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=30)
        connection.request("POST", "/api/review", body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        assert "progress" in json.loads(response.readline())
    connection.close()


def test_the_manual_has_every_route(client):
    manual = (ROOT / "docs" / "web.md").read_text(encoding="utf-8")
    routes = {rule.rule for rule in client.application.url_map.iter_rules()}
    assert set(re.findall(r"/api/\w+", manual)) == {r for r in routes if r.startswith("/api/")}
