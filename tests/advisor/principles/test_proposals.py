"""Proposing, testing and adopting further opening principles."""

import json
import random

import chess
import pytest
from support import pgn_of, played, run

from tabiya import InputError
from tabiya.advisor.principles import adopted
from tabiya.advisor.principles.guidance import guidance
from tabiya.advisor.principles.patterns import Pattern
from tabiya.engine.consequences import loot

NO_KNIGHT_ON_C3 = Pattern(chess.KNIGHT, chess.C3, "their pawn e5")


def game_with_habit(seed, habit):
    """By the principles, but White likes one step, when nothing is to be taken."""
    chance, board = random.Random(seed), chess.Board()
    for _ in range(8):
        chances = guidance(board, "opening", "").chances
        liked = [move for move in chances if board.turn and board.san(move) == habit]
        calm = not any(loot(board, colour).squares for colour in chess.COLORS)
        if liked and calm and board.ply() > 2:
            board.push(liked[0])
        elif chances:
            board.push(*chance.choices(list(chances), list(chances.values())))
    return pgn_of(board, White="Hübner, Robert", Black="Other")


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    """One file with a harmless habit and a bad one."""
    file = tmp_path_factory.mktemp("games") / "mine.pgn"
    habits = ["a3", "g4"] * 50
    file.write_text("".join(map(game_with_habit, range(100), habits)), encoding="utf-8")
    return file


def test_a_sound_pattern_is_adopted_and_a_bad_habit_is_not(games):
    done = run("principles", "propose", games, "--player", "huebner", "--adopt", "--json")
    assert done.returncode == 0, done.stderr
    verdicts = {each["to"]: each["verdict"] for each in json.loads(done.stdout)["proposals"]}
    assert verdicts["g4"] == "the search disagrees"
    assert verdicts["a3"] == "confirmed"
    own = json.loads(run("principles", "list", "--json").stdout)["own"]
    assert [each["to"] for each in own] == [to for to, v in verdicts.items() if v == "confirmed"]
    assert "Forgotten: " in run("principles", "forget", 1).stdout
    assert len(adopted.adopted()) == len(own) - 1


def test_one_line_played_again_and_again_is_no_principle(tmp_path):
    file = tmp_path / "same.pgn"
    file.write_text(pgn_of(played("a3 h6 h3 a6 Nc3 Nf6")) * 80)
    done = run("principles", "propose", file, "--adopt")
    assert "Nothing in 80 games stands out" in done.stdout
    assert not adopted.adopted()


def test_an_adopted_principle_filters_and_is_named_for_either_colour():
    white, black = played("e4 e5"), played("e4")
    before = guidance(white, "opening").moves
    adopted.adopt({NO_KNIGHT_ON_C3: -5})
    assert white.parse_san("Nc3") in set(before) - set(guidance(white, "opening").moves)
    (remark,) = guidance(black, "opening").assess(black.parse_san("Nc6")).breaks
    assert remark.fact == "puts the knight on c6 against the pawn on e4"
    assert remark.maxim == "Do not put a knight on c3 against a pawn on e5"


def test_the_first_stored_format_is_still_read(home):
    home.mkdir()
    entry = '{"piece": "knight", "to": "c3", "when": "their pawn e5", "weight": -1.5}'
    (home / "principles.json").write_text(f'{{"version": 1, "opening": [{entry}]}}', "utf-8-sig")
    assert adopted.adopted() == {NO_KNIGHT_ON_C3: -1.5}


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        "[" * 100_000,
        '{"version": 2, "opening": []}',
        '{"opening": [{"piece": "dragon", "to": "c3", "when": "always", "weight": 1}]}',
        '{"opening": [{"piece": "pawn", "to": "c3", "when": "always", "weight": NaN}]}',
    ],
    ids=lambda text: text[:30],
)
def test_a_damaged_file_is_named_and_can_be_put_aside(home, text):
    home.mkdir()
    (home / "principles.json").write_text(text)
    with pytest.raises(InputError, match=r"principles\.json"):
        guidance(chess.Board(), "opening")
    assert adopted.forget_all().read_text() == text
    assert guidance(chess.Board(), "opening").moves


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["propose"], "name the games"),
        (["propose", "missing.pgn"], "no such file"),
        (["propose", "-"], "no usable game"),
        (["propose", "GAMES", "--player", "Tal"], "no game has a player called"),
        (["forget", "3"], "you have no principle 3"),
    ],
)
def test_bad_input_is_refused_with_the_cause(games, arguments, words):
    done = run("principles", *(games if each == "GAMES" else each for each in arguments))
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
