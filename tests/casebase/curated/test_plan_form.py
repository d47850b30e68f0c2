"""The form in which a coach writes plans, and how they carry over to other positions."""

import chess
import pytest
from coaching_support import PLAN
from hypothesis import given
from hypothesis import strategies as st
from support import CARLSBAD

from tabiya.casebase.curated.adaptation import steps_left
from tabiya.casebase.curated.conditions import EXAMPLES, read_condition
from tabiya.casebase.curated.plans import read_plan
from tabiya.casebase.curated.words import reversed_words
from tabiya.common.errors import InputError
from tabiya.common.hops import written

BOARD = chess.Board(CARLSBAD)


def test_a_plan_has_a_name_moves_preconditions_and_an_idea():
    plan = read_plan(PLAN, BOARD, chess.WHITE)
    assert (plan.name, plan.idea) == ("Minority attack", "leave c6 weak")
    assert [(hop.source, hop.target) for hop, _ in plan.steps] == [
        (chess.A1, chess.B1),
        (chess.B2, chess.B4),
        (chess.B4, chess.B5),
    ]
    assert [*map(str, plan.conditions)] == ["a black pawn on c6"]


@pytest.mark.parametrize(
    "text",
    [
        "Rab1 b4 b5",
        "14.Rab1 15.b4! 16.b5",
        "Ra1-b1, b2-b4-b5",
        "♖ab1, b4–b5",
        "Rab1 then b4 and b5",
        "Rab1 -> b4 -> b5",
    ],
)
def test_moves_are_read_as_people_write_them(text):
    assert written(BOARD, read_plan(text, BOARD, chess.WHITE).steps) == "Rab1, b4-b5"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("push the pawns", "'push' is not a move"),
        ("c4", "no pawn that can go to c4"),
        ("b5-b4", "no pawn that can go to b4"),
        ("Nc3-c3", "on c3 already"),
        ("O-O", "no right to castle"),
        ("Attack:", "no moves"),
        ("b4 if", "no precondition"),
        ("b4 if it feels right", "not a precondition"),
        ("b4 if black pawn on c8", "first or last rank"),
        ("Nd2-f3 " * 9, "at most 16"),
    ],
)
def test_a_faulty_plan_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_plan(text, BOARD, chess.WHITE)


@given(st.text(" ,:-xKQRBNOabcdefgh12345678if", max_size=30))
def test_any_text_is_a_plan_or_is_refused(text):
    try:
        plan = read_plan(text, BOARD, chess.BLACK)
    except InputError:
        return
    assert plan.steps and plan.mirrored().mirrored() == plan


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        *zip(EXAMPLES.split("; "), (True, True, True, True, True, False, False), strict=True),
        ("Black’s knight on e4 or f6", True),
        ("no black light-squared bishop", False),
        ("white rook on the c-file", False),
        ("black pawn guarding b5", True),
    ],
)
def test_preconditions_hold_as_on_the_board_in_either_colours(text, holds):
    condition = read_condition(text)
    assert condition.holds(BOARD) == condition.mirrored().holds(BOARD.mirror()) == holds
    assert read_condition(str(condition)) == condition


@pytest.mark.parametrize(
    ("moves", "left"),
    [
        ("", "Rab1, b4-b5"),
        ("Rab1 g6", "b4-b5"),
        ("Rab1 g6 b4 Kg7", "b5"),
        ("b4 g6 b5 Kg7", ""),
        ("Rab1 c5", ""),
        ("Rab1 b5", ""),
    ],
)
def test_only_what_is_left_of_a_plan_is_given(moves, left):
    board = BOARD.copy()
    for san in moves.split():
        board.push_san(san)
    assert written(board, steps_left(read_plan(PLAN, BOARD, chess.WHITE), BOARD, board)) == left


def test_reversing_words_touches_only_chess():
    text = "White plays 15.b4-b5 on the light squares, in black and white; see https://x.org/b4"
    assert reversed_words(text) == (
        "Black plays b5-b4 on the dark squares, in black and white; see https://x.org/b4"
    )
