"""`tabiya lesson`, its PGN and its worksheet; and curated cases as PGN."""

import io
import re
from dataclasses import replace

import chess
import chess.pgn
import pytest
from coaching_support import PLAN, Coach
from support import CARLSBAD, MINORITY_ATTACK, import_text, pgn_of, played, tabiya_cases

from tabiya.advisor.lessons.lesson import (
    AnnotatedGame,
    Annotation,
    Citation,
    Exercise,
    Idea,
    Lesson,
    SidePlans,
    TaughtPlan,
    Way,
)
from tabiya.common.errors import InputError
from tabiya.frontends.lesson.study import study_of
from tabiya.frontends.lesson.worksheet import worksheet_of

HOSTILE = '<script>alert(1)</script> } [%cal Ra1a8]\n\n[Event "x"] \x1b[31m'
BACK_RANK = "6k1/5ppp/8/8/8/8/r4PPP/3R2K1 w - - 0 30"
QUICK = "--time", "0.03"

PLANS = SidePlans(
    "white", CARLSBAD, (TaughtPlan("Minority attack", "b4-b5", ("b2b4", "b4b5"), ""),)
)
MODEL = AnnotatedGame(
    Citation("1:20", "Ann", "Bob", 1979, "1-0", {"Annotator": "Somebody", "Site": "Bonn"}),
    "white",
    "White plays b5",
    tuple(MINORITY_ATTACK.split()),
    (Annotation(29, "A long note. " * 20, (Way("white", ("b2b4", "b4b5")),), is_key=True),),
)
EXERCISE = Exercise(
    "is it ready", CARLSBAD, "Is e4 ready?", ("b4", "Ne4"), "Not yet.", "The secret reason.",
    ("b2b4",), 1, "the game is level", mistake=("e4", "dxe4"),
)  # fmt: skip
LESSON = Lesson("Carlsbad", (Idea("Carlsbad", "The idea.", (PLANS,)),), (MODEL,), (EXERCISE,) * 6)


@pytest.fixture
def ann(case_base):
    return Coach(case_base, case_base.path).with_games()


def words(node):
    return " ".join(node.comments)


def chapters(text):
    stream = io.StringIO(text)
    games = list(iter(lambda: chess.pgn.read_game(stream), None))
    assert not any(game.errors for game in games)
    return games


def test_a_model_game_has_no_fen_and_an_exercise_has_its_solution_as_main_line():
    text = study_of(LESSON)
    model, exercise, *_ = chapters(text)
    assert "FEN" not in model.headers and "The idea." in words(model)
    assert model.end().board() == played(MINORITY_ATTACK)
    assert [arrow.pgn() for arrow in list(model.mainline())[28].arrows()] == ["Gb2b4", "Gb4b5"]
    assert exercise.headers["FEN"] == CARLSBAD and exercise.headers["Annotator"] == "Tabiya"
    assert [node.san() for node in exercise.mainline()] == ["b4", "Ne4"]
    assert words(exercise) == "White to move. Is e4 ready?"
    assert exercise.variations[1].nags == {chess.pgn.NAG_MISTAKE}
    assert not re.search(r"\{[^}]*\n", text)


def test_a_users_words_stay_text_fit_a_chapter_and_are_not_credited_to_tabiya():
    notes = (Annotation(ply, HOSTILE * 400, author="Eve") for ply in range(1, 30))
    model = replace(MODEL, game=replace(MODEL.game, white=HOSTILE), notes=tuple(notes))
    exercise = replace(EXERCISE, note=HOSTILE, author="Eve")
    lesson = replace(LESSON, title=HOSTILE * 5, models=(model,), exercises=(exercise,))
    text, page = study_of(lesson), worksheet_of(lesson)
    parts = re.split(r"\n\n(?=\[)", text)
    assert len(parts) == 2 and max(map(len, parts)) < 100_000
    for chapter in chapters(text):
        assert "Annotator" not in chapter.headers and len(chapter.headers["ChapterName"]) <= 100
        assert "Eve: <script>" in words(chapter.next())
        assert "Ra1a8" not in [arrow.pgn() for arrow in chapter.next().arrows()]
    assert "<script" not in page and "&lt;script&gt;" in page and "\x1b" not in text + page


def test_the_worksheet_keeps_the_solutions_for_their_own_page(page):
    page.set_content(worksheet_of(LESSON))
    page.emulate_media(media="print")
    solutions = page.locator("#solutions")
    assert solutions.evaluate("each => getComputedStyle(each).breakBefore") == "page"
    assert solutions.inner_text().count("secret") == page.inner_text("body").count("secret") == 6
    assert page.locator(".exercise").count() == 6 and not page.locator(".exercise .arrow").count()
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 4


def test_a_lesson_on_a_tag_has_the_coachs_positions_words_and_game(ann, tmp_path):
    ann("cases", "add", BACK_RANK, "--white", "Mate: Rd8", "--note", "Look up!", "--tag", "Week 1")
    ann("cases", "add", "1:22", "--black", "Ne4 -- my own idea", "--tag", "week 1")
    printed = ann("lesson", "--tag", "WEEK 1", *QUICK)
    assert "30.Rd8#" in printed and "Look up!" in printed and "my own idea" in printed.lower()
    out = tmp_path / "study.pgn"
    ann("lesson", "--tag", "week 1", "--pgn", str(out), *QUICK)
    found = chapters(out.read_text("utf-8"))
    (mate,) = (each for each in found if each.headers.get("FEN") == BACK_RANK)
    assert mate.next().san() == "Rd8#" and "Ann: " in words(mate.next())
    assert found[0].headers["White"] == "Hübner, Robert" and "FEN" not in found[0].headers
    assert not any("Annotator" in each.headers for each in found)


def test_a_lesson_for_a_player_has_only_that_players_mistakes(ann, tmp_path):
    games = tmp_path / "games.pgn"
    moves = played("e4 e5 Bc4 Nc6 Qh5 Nf6 Qf3 Nd4 Qd1 Nxe4")
    games.write_text(pgn_of(moves, White="Pupil, Ann", Black="Bob", Result="0-1"))
    lesson = ann.json("lesson", str(games), "--player", "pupil", *QUICK)
    assert ["Qxf7#"] in [each["solution"] for each in lesson["exercises"]]
    assert all(chess.Board(each["fen"]).turn == chess.WHITE for each in lesson["exercises"])
    assert any("no model games" in notice for notice in lesson["notices"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "choose one of"),
        (["--structure", "Carlsbad", "--tag", "x"], "choose one of"),
        (["--player", "Nobody"], "no game has a player called"),
        (["games.pgn", "--structure", "Carlsbad"], "go with --player"),
        (["nowhere.pgn", "--player", "Ann"], "no such file"),
        (["--structure", "Hedgehog"], "no middlegame in the case base"),
        (["--structure", "zzz"], "not a known structure"),
        (["--tag", "zzz"], "no curated case has the tag 'zzz'"),
        (["--tag", " "], "needs the name"),
        (["--structure", "Carlsbad", "--time", "0"], "the time must be"),
    ],
)
def test_bad_input_is_refused_with_its_cause(ann, arguments, cause):
    with pytest.raises(InputError, match=cause):
        ann("lesson", *arguments)


def test_no_file_of_another_kind_is_replaced(ann, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("My notes")
    for option, file in (("--pgn", notes), ("--html", notes), ("--pgn", ann.case_base.path)):
        with pytest.raises(InputError, match=r"left as it is|is the case base"):
            ann("lesson", "--structure", "Carlsbad", option, str(file))
    assert notes.read_text() == "My notes"


def test_a_collection_of_curated_cases_is_exported_as_positions(ann):
    note = "One line,\nand another that is long enough to be folded. " * 3
    ann("cases", "add", CARLSBAD, "--white", PLAN, "--note", note, "--collection", "Lessons")
    text = tabiya_cases("export", "--collection", "lessons", "--db", ann.case_base.path)
    (case,) = chapters(text)
    assert case.headers["FEN"] == CARLSBAD and case.headers["Annotator"] == "Ann"
    assert [arrow.pgn() for arrow in case.arrows()] == ["Ga1b1", "Gb2b4", "Gb4b5"]
    assert "leave c6 weak" in words(case) and "\n" not in words(case)
    assert ann("cases", "show", ann.json("cases", "list")["cases"][0]["id"], "--pgn") == text
    assert tabiya_cases("export", "--curated", "--pgn", "--db", ann.case_base.path) == text
    assert "FEN" not in tabiya_cases("export", "--db", ann.case_base.path)
    assert "Left out: 1 curated case" in ann("cases", "export")
    assert import_text(ann.case_base, text).imported == 0


def test_a_case_from_a_game_is_shown_in_that_game(ann):
    case = ann.json("cases", "add", "1:22", "--white", "b4-b5", "--note", "Now or never.")
    (game,) = chapters(ann("cases", "show", case["id"], "--pgn"))
    comment = words(list(game.mainline())[21])
    assert "The lever." in comment and "Ann: White's plan: b4-b5. Now or never." in comment
    assert game.end().board() == played(MINORITY_ATTACK)
