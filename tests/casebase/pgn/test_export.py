import io
import re

import chess.pgn
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pgn_judges import assert_others_read
from support import INPUTS, import_text, run, tabiya_cases

from tabiya.casebase.pgn.files import pgn_files
from tabiya.casebase.pgn.read import read_pgn_text
from tabiya.casebase.pgn.write import game_to_pgn

ODD = INPUTS / "faults" / "odd-notes.pgn"


def exported(text):
    (game,) = read_pgn_text(text, "")
    return game_to_pgn(game)


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ("e4 e5 Nf3 ± Nc6", "1. e4 e5 2. Nf3 $16 2... Nc6"),
        ("e4!? e5?? N", "1. e4 $5 1... e5 $4 $146"),
        ("e4+- e5+= d4+/- d5!∓ c4+−", "1. e4 $18 1... e5 $14 2. d4 $16 2... d5 $1 $17 3. c4 $18"),
        ("e4 f5 Qh5+=", "1. e4 f5 2. Qh5+ $10"),
        ("e4 (d4) {c} ⩲", "1. e4 $14 (1. d4) {c}"),
        ("e4 (♘g1-f3 ∞ ;so\nd5 (c5!))", "1. e4 (1. Nf3 $13 {so} 1... d5 (1... c5 $1))"),
        ("e4 (1. d4 -- 2. e4)", "1. e4 (1. d4 -- 2. e4)"),
        ("e4 ($142 1. d4)", "1. e4 (1. d4 $142)"),
        ("e4 (1. d4 d5 2. Ke3 e6)", "1. e4 (1. d4 d5 {2. Ke3 e6})"),
        ("e4 e5 (2. d4)", "1. e4 e5 {(2. d4)}"),
        ("e4 (as in game 3) $999", "1. e4 {(as in game 3)} {$999}"),
        ("e4 {a @@StartBracket@@b@@EndBracket@@}", "1. e4 {a (b)}"),
    ],
)
def test_notes_come_out_in_standard_form(given, written):
    assert exported(f"{given} *").partition("\n\n")[2].split() == [*written.split(), "*"]


def test_the_seven_tags_come_first_and_a_set_up_position_says_so():
    text = '[Zed "z"]\n[fen "8/4P1k1/8/4K3/8/8/8/8 w - - 0 60"]\n[Result "½-½"]\n\n60. Ke6 ½-½'
    tags = re.findall(r'\[(\w+) "(.*)"\]', exported(text))
    names = ["Event", "Site", "Date", "Round", "White", "Black", "Result", "FEN", "SetUp", "Zed"]
    assert [name for name, _ in tags] == names
    assert {("Date", "????.??.??"), ("Result", "1/2-1/2"), ("SetUp", "1")} <= set(tags)


@given(st.lists(st.sampled_from(["so", "longer,", "50", "%", "[%clk 0:01:00]", '[A "b"] x', "Ü"])))
def test_lines_are_wrapped_and_the_words_stay(words):
    comment = " and ".join(words * 9)
    text = exported(f"1. e4 {{{comment}}} (1. d4 {{{comment}}}) *")
    assert all(len(line) < 80 and line[:1] != "%" for line in text.splitlines())
    for node in chess.pgn.read_game(io.StringIO(text)).variations:
        assert " ".join(node.comments).split() == comment.split()
    assert exported(text) == text


def test_scid_and_pgn_extract_read_every_game_of_an_export(case_base, tmp_path):
    case_base.import_files(pgn_files([INPUTS / "pgn", ODD]), 'Anna\'s "best"; 100%')
    (tmp_path / "out.pgn").write_text(tabiya_cases("export", "--db", case_base.path), "utf-8")
    assert_others_read(tmp_path / "out.pgn")


def test_collections_travel_in_a_tag_and_the_old_line_is_still_read(case_base):
    import_text(case_base, '[White "A"]\n%collections ["[Old]; \\"one\\"","Ü12"]\n\n1. e4 *')
    text = tabiya_cases("export", "--db", case_base.path)
    (game,) = read_pgn_text(text, "")
    assert game.collections == ('[Old]; "one"', "Ü12")
    assert "\n%" not in text and "TabiyaCollections" not in game.tags


def test_a_note_added_to_an_export_comes_back_without_doubling_the_others(add, case_base):
    add("1. e4!± (1. Ng1-f3 ∞) e5 *")
    add(tabiya_cases("export", "--db", case_base.path).replace("e5", "e5 {new}"))
    (game,) = case_base.games()
    assert game_to_pgn(game).endswith("1. e4 $1 $16 (1. Nf3 $13) 1... e5 {new} *\n\n")


def test_nothing_that_reorders_a_line_reaches_the_terminal(add, case_base):
    add('[White "A\u202eb"]\n\n1. e4 {c\u2067d} (1. d4 {\u202d\x1b[2J}) *')
    shown = run("cases", "show", 1, "--pgn", "--db", case_base.path).stdout
    assert shown.isascii() and "\x1b" not in shown and '"Ab"' in shown


def test_a_course_is_shown_without_its_markers(case_base):
    case_base.import_files([INPUTS / "faults" / "course-markup.pgn"])
    shown = tabiya_cases("show", "1:26", "--json", "--db", case_base.path)
    assert "The b-pawn (backed by a3) is ready" in shown
