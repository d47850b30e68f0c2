"""The text file in which curated cases move between people."""

import shutil
import subprocess

import pytest
from coaching_support import GAMES, PLAN, Coach
from hypothesis import given
from hypothesis import strategies as st
from support import CARLSBAD, import_text, pgn_of, random_game

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.curated.entries import Entry
from tabiya.casebase.curated.merge import merged
from tabiya.casebase.curated.text import entry_text, stored_entry
from tabiya.common.errors import InputError
from tabiya.common.files import read_text

BY_HAND = f"[case]\ntitle: Levier à b5\nfen: {CARLSBAD}\nwhite: {PLAN}\nnote: One\n  Two\n"


@pytest.fixture
def ann(case_base):
    return Coach(case_base, case_base.path)


@pytest.fixture
def bob(tmp_path):
    with CaseBase(tmp_path / "bob.sqlite", empty=True) as opened:
        yield Coach(opened, opened.path, "Bob")


def test_export_then_import_loses_nothing(ann, any_case_base, any_db):
    case = ann.with_games().add("--white", PLAN, "--weight", "3", position="1:20")
    ann("cases", "edit", "2", "--note", "Ça\n\n# va", "--tag", "model")
    ann("cases", "disable", "2")
    ann("structures", "add", "Mine", CARLSBAD, "--white-wants", "b5")
    other = Coach(any_case_base, any_db)
    import_text(any_case_base, pgn_of(random_game(1)) + GAMES)
    assert other.takes(ann.exported()).added == 3
    assert other.exported() == ann.exported()
    assert other.takes(ann.exported()).unchanged == 3
    # The same games have other ids here.
    assert other.show(case)["game"]["id"] == "2" and other.found("--disabled") == ["3"]


@given(st.text(), st.text(), st.lists(st.text()))
def test_any_words_survive_the_text_form(title, note, tags):
    entry = Entry("case", "abc").changed({"title": title, "note": note, "tag": tags}).versioned()
    assert stored_entry(entry_text(entry)) == entry


def test_changes_to_different_facts_merge_and_both_people_converge(ann, bob):
    case = ann.add("--white", PLAN, "--white", "Ne5")
    old = ann.exported()
    bob.takes(old)
    ann("cases", "edit", case, "--title", "Ann's", "--drop-white", "2")
    bob("cases", "edit", case, "--note", "Bob's", "--white", "Na4")
    assert ann.takes(bob.exported()).conflicts == []
    bob.takes(ann.exported())
    assert bob.takes(old).unchanged == 1 and bob.exported() == ann.exported()
    shown = bob.show(case)
    assert (shown["title"], shown["note"]) == ("Ann's", "Bob's")
    assert [plan["moves"] for plan in shown["plans"]["white"]] == ["Rab1, b4-b5", "Na4"]


def test_a_clash_keeps_both_until_someone_resolves_it(ann, bob):
    case = ann.add("--note", "Old")
    bob.takes(ann.exported())
    ann("cases", "edit", case, "--note", "Ann's")
    bob("cases", "edit", case, "--note", "Bob's")
    assert ann.takes(bob.exported()).conflicts == ann.found("--conflicts") == [case]
    assert (ann.show(case)["note"], ann.show(case)["conflicts"]) == ("Ann's", ["note: Bob's"])
    ann("cases", "edit", case, "--resolve")
    ann.takes(bob.exported())
    assert ann.found("--conflicts") == []


def test_a_plan_that_no_longer_fits_the_position_is_kept_as_a_conflict():
    base = Entry("case", "abc").changed({"fen": CARLSBAD})
    ours = base.changed({"fen": CARLSBAD.replace("1PQ", "2Q")})
    assert "white: b4" in merged(base, ours, base.changed({"white": "b4"}))["conflict"]


def test_an_undone_edit_travels_and_an_undone_import_can_be_repeated(ann, bob):
    case = ann.add("--title", "Old")
    bob.takes(ann.exported())
    ann("cases", "edit", case, "--title", "New")
    bob.takes(ann.exported())
    bob("cases", "undo", str(bob.json("cases", "history")[0]["number"]))
    assert bob.show(case)["title"] == "Old" and bob.takes(ann.exported()).updated == 1
    ann("cases", "undo")
    bob.takes(ann.exported())
    assert bob.show(case)["title"] == "Old"


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_merges_additions_and_its_conflict_marks_can_be_imported(ann, bob, tmp_path):
    def git_merge():
        for name, text in {"ours": ann.exported(), "base": base, "theirs": bob.exported()}.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        command = ["git", "merge-file", "-p", "ours", "base", "theirs"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    case = ann.add("--title", "Shared")
    bob.takes(base := ann.exported())
    added = [ann.add("--title", "Ann's"), bob.add("--title", "Bob's")]
    assert git_merge().returncode == 0
    ann("cases", "edit", case, "--title", "Hers")
    bob("cases", "edit", case, "--title", "His")
    assert "<<<<<<<" in (marked := git_merge().stdout)
    assert ann.takes(marked).skipped == []
    assert set(ann.found()) == {case, *added} and ann.show(case)["conflicts"] == ["title: His"]


@pytest.mark.parametrize(
    "saved",
    [
        BY_HAND.replace("\n", "\r\n").encode("utf-8-sig"),
        BY_HAND.replace("\n", "\r").encode("cp1252"),
        BY_HAND.encode("utf-16"),
        BY_HAND.replace("à", "a\u0300").replace("-", "–").replace("––", "—").encode(),
        "".join(f"    {line}  \n" for line in BY_HAND.split("\n")).encode(),
        BY_HAND.replace("[case]", "[ Case ]").replace("title: ", "Title :\u00a0").encode(),
    ],
)
def test_a_file_is_read_however_it_was_saved(ann, tmp_path, saved):
    (tmp_path / "file").write_bytes(saved)
    assert ann.takes(read_text(tmp_path / "file")).added == 1
    (case,) = ann.json("cases", "list")["cases"]
    assert (case["title"], case["fen"], case["note"]) == ("Levier à b5", CARLSBAD, "One\nTwo")
    assert case["plans"]["white"][0]["idea"] == "leave c6 weak"


def test_a_faulty_entry_is_reported_by_line_and_the_rest_are_taken(ann):
    faulty = f"[case]\nfen: {CARLSBAD}\nwhite: b4\nwhite: c4\n[case]\ntitel: x\n"
    report = ann.takes(faulty + BY_HAND)
    assert report.added == 1 and [skipped.line for skipped in report.skipped] == [4, 6]
    assert "Choose from: title" in report.skipped[1].reason


def test_a_newer_format_is_refused(ann):
    with pytest.raises(InputError, match="newer Tabiya"):
        ann.takes(f"# Tabiya curated cases, format 2\n{BY_HAND}")


def test_sharing_never_overwrites_what_only_the_file_has(ann, tmp_path):
    file = tmp_path / "lessons.tabiya"
    case, private = ann.add("--tag", "pupils"), ann.add("--note", "Private")
    ann("cases", "share", str(file), "--tag", "pupils")
    assert case in file.read_text() and private not in file.read_text()
    file.write_text(edited := file.read_text().replace("tag: pupils", "note: By hand"))
    assert "import it first" in ann.refused("cases", "share", str(file))
    assert file.read_text() == edited
    ann.takes(edited)
    ann("cases", "share", str(file))
    assert file.read_text() == ann.exported()
