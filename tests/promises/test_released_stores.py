"""What users stored with each release opens whole."""

import io
import json
import os
import re
import shutil

import chess.pgn
import pytest
from released_stores import contents, entries, history, with_shared_file, written_part
from released_user import CARLSBAD, RELEASES, User, recorded

#: What a release showed wrongly, and its right form. Either rook could go to b1.
CORRECTED = [("Rb1, b4-b5", "Rab1, b4-b5")]


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def held(release):
    return recorded(release, "held.json")


@pytest.fixture
def user(release, tmp_path):
    """With a copy of the release's case base."""
    user = User(tmp_path / "user")
    shutil.copy(release / "cases.sqlite", user.folder)
    return user


def cut_to(was, now):
    """`now` without the fields that have been added since `was`, and without the corrections."""
    if isinstance(was, dict) and isinstance(now, dict):
        return {key: cut_to(was[key], now[key]) for key in was if key in now}
    if isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        return [*map(cut_to, was, now)]
    return was if (was, now) in CORRECTED else now


def assert_same(was, now):
    assert cut_to(was, now) == was


def assert_same_entries(were, now):
    assert now.keys() == were.keys()
    assert_same(were, now)


def games_in(lines):
    """Whatever the layout of the PGN, and whether a line or a tag gives their collections."""
    text, old_line = "\n".join(lines), r"(?m)^%collections (.*)"
    stream = io.StringIO(
        re.sub(old_line, lambda m: f'[TabiyaCollections "{"; ".join(json.loads(m[1]))}"]', text)
    )
    games = iter(lambda: chess.pgn.read_game(stream), None)
    return [(dict(game.headers), str(game.mainline())) for game in games]


def test_a_case_base_keeps_its_games_cases_structures_and_history(user, held):
    was, now = held["cases.sqlite"]["contents"], contents(user)
    assert_same_entries(was["entries"], now["entries"])
    assert_same(was["structures"], now["structures"])
    assert_same(was["collections"], now["collections"])
    assert games_in(now["pgn"]) == games_in(was["pgn"])
    assert_same(held["cases.sqlite"]["history"], history(user))
    assert user.json("cases check")["problems"] == []


def test_every_change_in_a_case_base_can_be_undone(user, held):
    expected = held["cases.sqlite"]["contents"]["entries"]
    for changed in held["cases.sqlite"]["undoing"]:
        user.run("cases undo")
        expected = {name: entry for name, entry in (expected | changed).items() if entry}
        assert_same_entries(expected, entries(user))
    user.run("cases undo", status=2)


def test_a_case_base_can_be_restored_as_a_backup(release, held, tmp_path):
    user = User(tmp_path)
    shutil.copy(release / "cases.sqlite", tmp_path / "backup.sqlite")
    user.run("cases init --empty")
    user.run("cases restore backup.sqlite")
    assert_same_entries(held["cases.sqlite"]["contents"]["entries"], entries(user))
    assert_same(held["cases.sqlite"]["history"], history(user))


def test_stored_cases_and_structures_reach_the_advice(user, held):
    stored = held["cases.sqlite"]["contents"]["entries"].values()
    [case] = [each for each in stored if each.get("kind") == "case" and each["enabled"]]
    [structure] = [each for each in stored if each.get("own")]
    advice = user.json(f'advise "{case["fen"]}" --no-engine')
    assert [each["id"] for each in advice["precedents"] if each["curated"]] == [case["id"]]
    assert any(plan["curated"] for plan in advice["plans"]["white"])
    assert user.json(f'advise "{CARLSBAD}" --no-engine')["structure"]["name"] == structure["name"]


def test_a_shared_file_is_imported_whole(release, held, tmp_path):
    user, report = with_shared_file(tmp_path, release / "lessons.tabiya")
    assert report["skipped"] == []
    was, now = held["lessons.tabiya"], contents(user)
    assert_same_entries(was["entries"], now["entries"])
    assert_same(was["structures"], now["structures"])


def test_a_shared_file_is_known_to_be_older_than_a_later_edit(release, user, held):
    shutil.copy(release / "lessons.tabiya", user.folder)
    stored = held["cases.sqlite"]["contents"]["entries"].values()
    case = next(each["id"] for each in stored if each.get("kind") == "case")
    user.run(f"cases edit {case} --title Newer")
    report = user.json("cases import lessons.tabiya")["curated"]
    assert (report["added"], report["updated"], report["conflicts"]) == (0, 0, [])
    assert user.json(f"cases show {case}")["title"] == "Newer"


def read_game(file):
    return chess.pgn.read_game(io.StringIO(file.read_text(encoding="utf-8")))


def moves_and_comments(game):
    return [(node.move, " ".join(node.comments).split()) for node in game.mainline()]


@pytest.mark.parametrize("name", ["with-a-plan.pgn", "from-given-moves.pgn"])
def test_the_last_unfinished_game_goes_on_with_its_terms_and_comments(release, user, name):
    folder = user.folder / "games"
    folder.mkdir()
    for age, each in enumerate(("resigned.pgn", name)):
        shutil.copy(release / "games" / each, folder)
        os.utime(folder / each, (1_000_000 - age, 1_000_000 - age))
    was = read_game(folder / name)
    board = was.end().board()
    move = min(board.legal_moves, key=chess.Move.uci)

    assert board.fen() in user.run("play --resume", f"fen\n{move}\nquit\n")

    now = read_game(max(folder.iterdir(), key=lambda file: file.stat().st_mtime))
    assert dict(was.headers).items() <= dict(now.headers).items()
    *kept, own, _reply = moves_and_comments(now)
    assert (kept, own[0]) == (moves_and_comments(was), move)


def test_a_resumed_game_knows_its_plan_and_its_last_reason(release, user):
    file = shutil.copy(release / "games" / "with-a-plan.pgn", user.folder / "saved.pgn")
    comment = " ".join(" ".join(read_game(file).end().comments).split())
    plan = re.search(r"\[%plan \d \S+ (.+?)\]", comment)[1]
    shown = " ".join(user.run("play --resume saved.pgn --time 0.01", "why\nquit\n").split())
    assert comment.partition(" [%")[0] in shown
    assert plan in user.run("play --resume saved.pgn --time 0.01", "plan\nquit\n")


def test_adopted_principles_are_listed(release, user, held):
    shutil.copy(release / "principles.json", user.folder)
    assert_same(held["principles.json"], written_part(user.json("principles list")["own"]))


def test_an_adopted_principle_is_in_effect(release, user):
    question = "advise e4 e5 --no-engine --try a4"
    without = user.json(question)["trial"]["principles"]["follows"]
    shutil.copy(release / "principles.json", user.folder)
    follows = user.json(question)["trial"]["principles"]["follows"]
    [maxim] = [each["maxim"] for each in user.json("principles list")["own"] if each["to"] == "a4"]
    assert maxim in [each["maxim"] for each in follows if each not in without]
