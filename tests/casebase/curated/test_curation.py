"""Listing, showing, writing and undoing. Tests that use `coach` run on both databases."""

import shlex
from concurrent.futures import ThreadPoolExecutor

import chess
import pytest
from coaching_support import GAMES, PLAN, Coach, editor
from support import CARLSBAD, COMMAND, MINORITY_ATTACK, played, run

from tabiya.casebase.curated import actions, upkeep
from tabiya.casebase.curated.lookup import disabled_games
from tabiya.casebase.store.curated_tables import entries

BEFORE_B4 = played(" ".join(MINORITY_ATTACK.split()[:22]))


@pytest.fixture
def coach(any_case_base, any_db):
    return Coach(any_case_base, any_db).with_games()


@pytest.fixture
def ann(case_base):
    return Coach(case_base, case_base.path).with_games()


def test_a_case_comes_back_as_it_was_written(coach):
    note = "Première ligne\n\n  [bold]100%[/bold] 'sûr'; # no comment\n[case abc]"
    options = ["--title", "Lever", "--white", PLAN, "--black", "Ne4", "--note", note]
    shown = coach.show(coach.add(*options, "--tag", "Model, lesson", "--weight", "2,5"))
    assert (shown["fen"], shown["structure"], shown["note"]) == (CARLSBAD, "Carlsbad", note)
    assert (shown["author"], shown["tags"], shown["weight"]) == ("Ann", ["lesson", "model"], 2.5)
    assert shown["plans"]["black"][0]["steps"] == [{"piece": "knight", "to": "e4"}]
    page = coach("cases", "show", shown["id"][:4])
    assert "8 r . . q r n k ." in page and PLAN in page and "[bold]100%[/bold]" in page


def test_every_filter_finds_cases_and_games(coach):
    case = coach.add("--title", "The lever", "--tag", "lesson", position="1:22")
    loose = coach.add("--collection", "Juniors", "--note", "Café", position=chess.STARTING_FEN)
    coach("cases", "tag", "2", "lesson", "sicilian")
    assert coach.found() == [case, loose, "2", "1"]
    for options, expected in {
        "--player huebner": [case, "1"],
        "--year 1980-": ["2"],
        "--year 1970–1979": [case, "1"],
        "--result 0-1": ["2"],
        "--structure carlsbad": [case, "1"],
        "--structure boleslavsky": ["2"],
        "--tag Lesson": [case, "2"],
        "--tag lesson --tag sicilian": ["2"],
        "--collection juniors": [loose],
        "--min-rating 2100": [case, "1"],
        "LEVER": [case, "1"],
        "--text cafe": [loose],
        "night club --games": ["1"],
        "--curated --limit 1": [case],
        "100%": [],
    }.items():
        assert coach.found(*options.split()) == expected, options


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("list --year 19", "--year takes"),
        ("list --year 1990-1980", "ends before"),
        ("list --result won", "--result takes"),
        ("list --structure karlsbad", "Carlsbad"),
        ("list --player Nobody", "no game has a player"),
        ("show 99999999999", "no game"),
        ("show 1:500", "end at 1:44"),
        ("show zzzz", "no case"),
        ("show '%'", "not an id"),
        ("show 1 --move 90", "no move 90"),
        ("add 1", "whole game"),
        ("add 1:22 --white c4", "white: 'c4'"),
        ("add 1:22 --weight nan", "from 0 to 10"),
        ("weight 1:22 -1", "from 0 to 10"),
        ("weight 1 2", "a game has no weight"),
        ("edit 1:22 --drop-white 4", "no plan 4"),
        ("remove 2 1:22", "position in game 1"),
        ("disable 1 77", "no game 77"),
        ("undo", "no change by Ann"),
        ("undo 99999999999999999999", "no change"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(ann, command, cause):
    assert cause in ann.refused("cases", *shlex.split(command))
    assert ann.json("cases", "history") == [] and ann.found() == ["2", "1"]


def test_a_refusal_has_status_2_and_no_traceback(ann):
    result = run("cases", "add", CARLSBAD, "--white", "Rab1, b9", env=ann.env)
    assert result.returncode == 2 and result.stderr.startswith("tabiya: white: 'b9' is not a move")


def test_a_case_from_a_game_is_played_through(ann):
    case = ann.add("--move", "12", position="1")
    shown = ann.show(case)
    assert (shown["fen"], shown["game"]["ply"]) == (BEFORE_B4.fen(), 22)
    assert shown["game"]["moves"] == MINORITY_ATTACK.split()
    assert shown["plans"]["white"][0]["moves"] == "b4, a4"
    assert "{The lever.} [diagram] 12.b4" in " ".join(ann("cases", "show", case).split())
    frames = ann("cases", "show", case, "--play")
    assert frames.count("Position 1:") == 23 and "[22...Rac8]" in frames


def test_a_case_from_a_file_finds_its_game_once_that_is_imported(case_base, tmp_path):
    (tmp_path / "games.pgn").write_text(GAMES, encoding="utf-8")
    coach = Coach(case_base, case_base.path)
    case = coach.add("--game", "2", "--move", "12b", position=str(tmp_path / "games.pgn"))
    assert (coach.show(case)["source"]["black"], coach.show(case)["game"]) == ("Tal, Mikhail", None)
    assert coach.with_games().show(case)["game"]["ply"] == 23


def test_every_position_of_a_game_can_become_a_case(ann):
    for ply in range(len(MINORITY_ATTACK.split())):
        assert any(ann.show(ann.add(position=f"1:{ply}"))["plans"].values())


def test_marking_a_mined_case_twice_makes_one_curated_case(ann):
    ann("cases", "tag", "1:22", "lever")
    ann("cases", "weight", "1:22", "3")
    (case,) = ann.json("cases", "list", "--curated")["cases"]
    assert (case["tags"], case["weight"]) == (["lever"], 3)


def test_options_add_replace_and_drop_plans(ann):
    case = ann.add("--white", PLAN, "--white", "Ne5", "--white", "Centre: e4", "--note", "One.")
    options = ["--white", "centre: Rae1, e4", "--white", "Na4", "--drop-white", "2"]
    shown = ann.json("cases", "edit", case, *options, "--add-note", "Two.")
    assert [plan["moves"] for plan in shown["plans"]["white"]] == ["Rab1, b4-b5", "Rae1, e4", "Na4"]
    assert shown["note"] == "One.\nTwo."


def test_a_precondition_that_fails_at_home_draws_a_warning(ann):
    assert "not so" in ann("cases", "add", CARLSBAD, "--white", "b4 if no black pawn on c6")


def test_text_cannot_steer_the_terminal(ann):
    case = ann.add("--title", "\x1b[2Jx\u202e", "--note", "\x1b]0;y\x07", "--tag", "\x1b[1m")
    for command in (["list"], ["show", case], ["history", case]):
        assert not set("\x1b\x07\u202e") & set(ann("cases", *command))


def test_undo_walks_back_through_every_kind_of_change(coach):
    def state():
        return coach.json("cases", "list"), coach("cases", "export")

    states = [state()]
    case = coach.add("--white", PLAN, position="1:20")
    for command in (
        f"edit {case} --note Why",
        f"tag {case} one",
        f"tag {case} one --remove",
        f"weight {case} 4",
        f"disable {case} 2",
        f"remove {case} 1",
    ):
        states.append(state())
        coach("cases", *command.split())
        assert state() != states[-1]
    for earlier in reversed(states):
        coach("cases", "undo")
        assert state() == earlier
    coach("cases", "undo", str(coach.json("cases", "history")[0]["number"]))
    assert state() == states[1]


def test_undoing_an_old_change_keeps_what_came_later(ann):
    case = ann.add("--title", "First")
    ann("cases", "edit", case, "--title", "Second")
    ann("cases", "edit", case, "--note", "Later")
    assert "changed since" in ann.refused("cases", "undo", "1")
    ann("cases", "undo", "2")
    assert (ann.show(case)["title"], ann.show(case)["note"]) == ("First", "Later")
    assert "undone already" in ann.refused("cases", "undo", "2")


def test_undo_passes_over_other_peoples_changes(ann):
    ann.add("--title", "Ann's")
    ann("cases", "tag", "1", "bobs", TABIYA_AUTHOR="Bob")
    assert "Ann's" in ann("cases", "undo")
    assert ann.found("--tag", "bobs") == ["1"]


def test_the_history_keeps_what_was_overwritten_and_removed(ann):
    case = ann.add("--note", "First thought")
    ann("cases", "edit", case, "--note", "Second thought")
    ann("cases", "remove", case)
    story = ann("cases", "history", case)
    assert "- note: First thought" in story and "- note: Second thought" in story


def test_a_removed_game_that_was_imported_again_is_not_doubled_by_undo(ann):
    ann("cases", "tag", "1", "model")
    ann("cases", "remove", "1")
    ann.with_games()("cases", "undo")
    assert ann.found() == ["2", "3"] and ann.found("--tag", "model") == ["3"]


def test_games_are_disabled_and_enabled(coach):
    database = coach.case_base.database
    assert disabled_games(database) == set()
    coach("cases", "disable", "1:22")
    assert disabled_games(database) == {1} and coach.found("--disabled") == ["1"]
    coach("cases", "enable", "1")
    assert disabled_games(database) == set()


def test_writers_at_once_lose_nothing(coach):
    case = coach.add()

    def tag(number):
        def alter(entry):
            return {"tag": [*entry["tag"], f"t{number}"]}

        actions.revise(coach.case_base.database, [case], "tag", alter)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(tag, range(12)))
    assert len(coach.show(case)["tags"]) == 12


def test_a_damaged_entry_is_reported_and_mended_from_the_history(coach):
    case = coach.add("--note", "Precious")
    with coach.case_base.database.writing() as connection:
        connection.execute(entries.update().values(text="rubbish"))
        assert case in upkeep.problems(connection)[0]
        upkeep.repair(connection)
        assert upkeep.problems(connection) == []
    assert coach.show(case)["note"] == "Precious"


def test_the_editor_changes_a_case(coach):
    case = coach.add("--white", PLAN, "--note", "Old")
    note = r"'note: New\n  White: is better\n\n  More'"
    coach("cases", "edit", case, **editor(f"text = text.replace('note: Old', {note})"))
    assert coach.show(case)["note"] == "New\nWhite: is better\n\nMore"
    assert "Nothing was changed" in coach("cases", "edit", case, **editor("pass"))
    assert "Nothing was changed" in coach("cases", "edit", case, **editor("text = ''"))


def test_text_that_is_refused_is_kept_and_taken_up_again(ann):
    slip = editor("text = text.replace('white: \\n', 'white: Long thought: b9\\n')")
    message = ann.refused("cases", "add", CARLSBAD, "--edit", **slip)
    assert "line 7: white: 'b9'" in message
    draft = message.split("`")[1].split()[-1]
    assert f"cases edit {draft}" in ann("cases", "list")
    ann("cases", "edit", draft, **editor("text = text.replace('b9', 'b4')"))
    assert ann.show(draft)["plans"]["white"][0]["name"] == "Long thought"
    assert "draft" not in ann("cases", "list")


def test_text_survives_an_editor_that_crashes(ann):
    case = ann.add("--note", "Old")
    crash = editor("file.write_text(text.replace('Old', 'New')); sys.exit(3)")
    assert "status 3" in ann.refused("cases", "edit", case, **crash)
    assert ann.show(case)["note"] == "Old"
    ann("cases", "edit", case, **editor("pass"))
    assert ann.show(case)["note"] == "New"


def test_a_missing_editor_is_named(ann):
    assert "no-such-editor" in ann.refused("cases", "edit", "1", VISUAL="no-such-editor")
    assert "set EDITOR" in ann.refused("cases", "edit", "1", VISUAL="", EDITOR="")


def test_comments_typed_in_the_editor_are_kept_aside(ann, home):
    ann("cases", "edit", ann.add(), **editor("text += '# ask Bob'"))
    assert any("# ask Bob" in file.read_text() for file in home.glob("drafts/*/*.txt"))


def test_what_another_writes_while_the_editor_is_open_is_merged(ann):
    case = ann.add("--title", "Old")
    other = [*COMMAND, "cases", "edit", case, "--title", "Bob's", "--white", "Ne5"]
    code = f"import subprocess; subprocess.run({other!r}); text = text.replace('Old', 'Mine')"
    ann("cases", "edit", case, **editor(code))
    shown = ann.show(case)
    assert (shown["title"], shown["conflicts"]) == ("Mine", ["title: Bob's"])
    assert shown["plans"]["white"][0]["moves"] == "Ne5"
