"""That the page's reviews, lessons and moves are the terminal's, and its cases safe to edit."""

import json
from dataclasses import replace

import chess
import pytest
from support import CARLSBAD, MINORITY_ATTACK, played, tabiya_cases
from typer.testing import CliRunner
from web_support import BACK_RANK, MARKED_GAME, SCHOLARS_MATE, club_base

from tabiya.advisor.advice import Line, Plan, Plans, Purpose, Verdict
from tabiya.advisor.lessons.marking import marking_of
from tabiya.advisor.lessons.solver import Solver
from tabiya.advisor.search import analyst
from tabiya.cli import app
from tabiya.frontends.web.app import create_app
from tabiya.frontends.web.pool import AdvisorPool
from tabiya.frontends.web.views.advice import view_of

TIME = 0.02


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return club_base(tmp_path_factory.mktemp("routes"))


@pytest.fixture(scope="module")
def client(db):
    with AdvisorPool(db) as pool:
        yield create_app(pool).test_client()


def printed(db, *arguments, typed=None):
    words = [*map(str, arguments), "--time", str(TIME), "--db", str(db)]
    result = CliRunner().invoke(app, words, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def followed(client, path, **body):
    """The lines of progress, and the last."""
    answer = client.post(path, json={"time": TIME, **body})
    *progress, last = map(json.loads, answer.text.splitlines())
    return [line["progress"] for line in progress], last


def test_a_review_is_what_the_command_prints(client, db, tmp_path, monkeypatch):
    monkeypatch.setattr(analyst, "SLACK", 10**6)  # These searches last microseconds.
    (file := tmp_path / "games.pgn").write_text(MARKED_GAME + SCHOLARS_MATE)
    expected = json.loads(printed(db, "review", file, "--game", 2, "--json"))
    body = {"position": file.read_text(), "game": 2, "time": TIME}
    assert client.post("/api/review", json=body).json == expected
    assert [moment["moves"] for moment in expected["moments"]][-1] == "3...Nf6"


@pytest.mark.parametrize("first", [chess.STARTING_FEN, CARLSBAD])
def test_moves_after_a_fen_are_reviewed_with_progress(client, first):
    position = f"{first} moves b4 b6"
    progress, last = followed(client, "/api/review", position=position, view=True)
    shares = [each["share"] for each in progress]
    assert (shares[0], shares[-1], shares) == (0, 1, sorted(shares))
    assert len(last["answer"]["scores"]) == 3


def test_a_review_ends_when_nobody_waits_for_it(client):
    looks = iter([False, False, False, True])
    leaving = {"waitress.client_disconnected": lambda: next(looks)}
    body = {"position": MINORITY_ATTACK, "time": TIME}
    assert client.post("/api/review", json=body, environ_overrides=leaving).status_code == 408


@pytest.mark.parametrize(
    ("subject", "name"), [("tag", "mates"), ("structure", "Carlsbad"), ("player", "Ben")]
)
def test_a_lesson_is_the_commands(client, db, tmp_path, subject, name):
    (file := tmp_path / "games.pgn").write_text(MARKED_GAME + SCHOLARS_MATE)
    files = [file] * (subject == "player")
    expected = json.loads(printed(db, "lesson", *files, f"--{subject}", name, "--json"))
    source = client.post("/page/game", json={"position": file.read_text()}).json["source"]
    progress, last = followed(client, "/page/lesson", subject=subject, name=name, **source)
    lesson = last["answer"]
    assert progress
    assert lesson["ideas"][0]["text"].endswith(expected["ideas"][0]["text"])
    tasks = [exercise["task"] for exercise in lesson["exercises"]]
    assert [(task["fen"], task["line"]["moves"], task["texts"][0]) for task in tasks] == [
        (each["fen"], each["solution"], each["reason"]) for each in expected["exercises"]
    ]


@pytest.mark.parametrize(
    ("fen", "move", "solution", "is_plan", "grade"),
    [
        ("6k1/5ppp/8/8/8/8/5PPP/2RR2K1 w - - 0 1", "Rc8", "Rd8", True, "good"),
        (BACK_RANK, "Rd7", "Rd8", False, "wrong"),
        ("8/8/4k3/4p3/4P3/4K3/8/8 w - - 0 1", "Kd3", "Kf3", False, "good"),
        ("8/8/4k3/4p3/4P3/4K3/8/8 w - - 0 1", "Kd3", "Kf3", True, "playable"),
    ],
)
def test_another_answer_is_marked_without_naming_the_solution(fen, move, solution, is_plan, grade):
    board = chess.Board(fen)
    moves = board.parse_san(move), board.parse_san(solution)
    marking = marking_of(Solver(TIME), board, *moves, is_plan)
    assert (marking.grade, move in marking.text, solution in marking.text) == (grade, True, False)


def test_tabiyas_moves_and_reasons_are_those_of_a_game_in_the_terminal(client, db):
    board, plan, typed, told = chess.Board(CARLSBAD), {}, "", []
    for _ in range(2):
        position = f"{CARLSBAD} moves {' '.join(each.uci() for each in board.move_stack)}"
        body = {"position": position, "level": "casual", "seed": 5, "time": TIME, **plan}
        reply = client.post("/page/reply", json=body).json
        why = " ".join(each["text"] for each in reply["reasons"] if not each.get("minor"))
        told.append(f"{reply['standing']} Why {reply['position']['numbered']} {why}")
        board.push_san(reply["position"]["san"])
        typed += f"why\n{board.push_uci(reply['position']['legal'][-1])}\n"
        plan = reply["plan"] or {}
    options = "--colour", "black", "--level", "casual", "--seed", 5
    said = " ".join(printed(db, "play", CARLSBAD, *options, typed=typed).split())
    assert [each for each in told if each not in said] == []


def test_tabiya_keeps_to_the_plan_that_the_page_brings_back(client):
    body = {"position": CARLSBAD, "level": "beginner", "seed": 1, "time": TIME}
    plan = {"plan": "Rook lift", "route": ["a1b1", "b1c1"], "waited": 0}
    reply = client.post("/page/reply", json=body | plan).json
    assert (reply["position"]["san"], reply["plan"]["route"]) == ("Rab1", ["b1c1"])
    assert "Rook lift" in reply["following"]["text"]
    assert client.post("/page/reply", json=body | {"route": ["zz"]}).status_code == 400


def test_a_third_repetition_ends_a_game(client):
    body = {"position": "Nf3 Nf6 Ng1 Ng8 " * 2, "level": "club", "seed": 1}
    assert client.post("/page/reply", json=body).json["end"]["result"] == "1/2-1/2"


def test_each_sentence_on_the_move_and_each_warning_has_its_own_marks(db):
    with AdvisorPool(db) as pool, pool.turn_to_search(bool) as advisor:
        advice = advisor.advise(CARLSBAD, engine=False, idea="e4")
    verdict = Verdict("refuted", "Not now.", Line(("e4", "dxe4"), -90, None), 120, "dxe4")
    steps = advice.trial.steps
    plan = Plan("Break", "e4", "", steps, ("e3e4",), steps[0], 0, 0, None, (), (), ())
    plan = replace(plan, verdict=verdict)
    purposes = [Purpose("", (name,), f"It eyes {name}.") for name in ("a5", "b5", "c5")]
    move = replace(advice.move, uci="b2b4", reason="It eyes a5. It also eyes b5. So be it.")
    view = view_of(replace(advice, move=replace(move, purposes=purposes), warnings=Plans((plan,))))

    def pointed(some):
        return [(each["text"][-4:], [mark["move"] for mark in each["marks"]]) for each in some]

    assert pointed(view["move"]["reasons"]) == [
        (" a5.", ["b2b4", "a5a5"]),
        (" b5.", ["b2b4", "b5b5"]),
        (" it.", ["b2b4"]),
        (" c5.", ["b2b4", "c5c5"]),
    ]
    assert pointed(view["warnings"]) == [("now.", ["e3e4", "d5e4"])]


def test_an_edit_keeps_what_someone_else_wrote_meanwhile(client, db):
    added = client.post("/page/cases/add", json={"position": CARLSBAD, "title": "A", "note": "Old"})
    case = added.json["case"]
    tabiya_cases("edit", case["id"], "--note", "Theirs", "--white", "b4", "--db", db)
    body = {"stored": case["stored"], "title": "B", "note": "Ours", "disabled": True}
    edited = client.post("/page/cases/edit", json=body).json["case"]
    kept = {name: edited["fields"][name] for name in ("title", "white", "note", "disabled")}
    assert kept == {"title": "B", "white": "b4", "note": "Ours", "disabled": True}
    assert edited["conflicts"] == ["note: Theirs"]
    body = {"stored": edited["stored"], "fen": played("e4").fen(), "white": ["a2"]}
    assert client.post("/page/cases/edit", json=body).json["field"] == "white"
    resolved = client.post("/page/cases/edit", json=body | {"white": [], "resolve": True}).json
    assert (resolved["case"]["fen"], resolved["case"]["conflicts"]) == (played("e4").fen(), [])


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("cases/remove", {"id": "1"}, "no curated case"),
        ("cases/edit", {"stored": "[case abcdefgh]"}, "another case base"),
        ("cases/undo", {"change": 999}, "no change 999"),
        ("game", {"kept": "gone", "game": 2}, "open it again"),
    ],
)
def test_a_bad_request_of_the_pages_is_told_the_cause(client, route, body, cause):
    assert cause in client.post(f"/page/{route}", json=body).json["error"]
