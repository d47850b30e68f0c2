"""One grammar: `--try` and `cases add` read what is printed as a plan, with the same meaning."""

import json

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import CARLSBAD, INPUTS, played, random_game

import tabiya
from tabiya.casebase.curated.adaptation import steps_left
from tabiya.casebase.curated.plans import read_plan
from tabiya.common.geometry import with_turn
from tabiya.common.hops import Hop, filled_in, spelled, written
from tabiya.common.typed_plans import read_idea

PROMOTION = "4k3/8/1P6/8/8/8/8/R3K2R w KQ - 0 1"
PINNED = "4r1k1/8/8/8/8/8/4N3/1N2K3 w - - 0 1"
CHECK = "4k3/6p1/8/6P1/8/8/8/3QK3 w - - 0 1"


def as_curated(board, text, colour=None):
    plan = read_plan(text, board, board.turn if colour is None else colour)
    return filled_in(board, [step.hop for step in steps_left(plan, board, board)])


def route(hops):
    return " ".join(hop.move.uci() for hop in hops)


@st.composite
def plans(draw, with_answers=False):
    """A position and some legal moves. A man that has just moved often moves again."""
    board = start = random_game(draw(st.integers(0, 200)), draw(st.integers(0, 160)))
    hops = []
    for _ in range(draw(st.integers(3, 8))):
        board = with_turn(board, board.turn if with_answers else start.turn)
        moves = [move for move in board.legal_moves if not board.kings >> move.to_square & 1]
        again = [move for move in moves if hops and move.from_square == hops[-1].target]
        if not moves:
            break
        move = draw(st.sampled_from(again if again and draw(st.booleans()) else moves))
        hops.append(Hop.of(board, move))
        board.push(move)
    return start, tuple(hops)


@settings(max_examples=300)
@given(plans().filter(lambda plan: plan[1]), st.sampled_from([", ", ", then ", " ", " -> "]))
def test_a_written_plan_is_read_back(plan, joint):
    board, hops = plan
    text = spelled(board, hops).replace(", ", joint)
    assert read_idea(board, text) == hops
    steps = read_plan(text, board, board.turn).steps
    assert tuple(step.hop for step in steps) == hops
    assert written(board, steps) == spelled(board, hops)


@given(plans(with_answers=True).filter(lambda plan: len(plan[1]) > 2))
def test_a_numbered_line_is_read_back(plan):
    board, hops = plan
    for text in (spelled(board, hops), board.variation_san([hop.move for hop in hops])):
        assert read_idea(board, text) == hops
        for colour in chess.COLORS:
            steps = read_plan(text, board, colour).steps
            assert [step.hop for step in steps] == [hop for hop in hops if hop.colour == colour]


def test_every_plan_in_an_answer_is_read_back(starter_db):
    lines = (INPUTS / "textbook-plans.jsonl").read_text().splitlines()
    count = 0
    with tabiya.Advisor(starter_db) as advisor:
        for board in (chess.Board(json.loads(line)["fen"]) for line in lines):
            plans = advisor.advise(board, engine=False).plans
            for colour in chess.COLORS:
                for plan in plans.of(colour):
                    expected = " ".join(plan.route)
                    assert route(read_idea(with_turn(board, colour), plan.moves)) == expected
                    assert route(as_curated(board, plan.moves, colour)) == expected
                    count += 1
    assert count > 2 * len(lines)


@pytest.mark.parametrize(
    ("fen", "text", "moves", "printed"),
    [
        (CARLSBAD, "Ne5, then f4", "f3e5 f2f4", "Ne5, f4"),
        (CARLSBAD, "♖ab1 → b4–b5!", "a1b1 b2b4 b4b5", "Rab1, b4-b5"),
        (CARLSBAD, "Rfb1 and b2b4b5", "f1b1 b2b4 b4b5", "Rfb1, b4-b5"),
        (CARLSBAD, "Nc3-c5", "c3a4 a4c5", "Nc3-a4-c5"),
        (CARLSBAD, "f3e5; nd7; B2B4", "f3e5 e5d7 b2b4", "Nf3-e5-d7, b4"),
        (PROMOTION, "b7-b8=N Nd7", "b6b7 b7b8n b8d7", "b7-b8=N, Nd7"),
        (PROMOTION, "OO Rfe1", "e1g1 f1e1", "O-O, Rfe1"),
        (PROMOTION, "e1a1", "e1c1", "O-O-O"),
        (played("e4 a6 e5 d5").fen(), "exd6 e.p., dxc7", "e5d6 d6c7", "exd6xc7"),
        # A pin may be gone by the time of a later step.
        (PINNED, "Nbc3", "b1c3", "Nbc3"),
        (PINNED, "Na3 Nc3", "b1a3 e2c3", "Na3, Nc3"),
        # A bare g6 would be the answer to the check.
        (CHECK, "Qh5+ g5g6", "d1h5 g5g6", "Qh5, g5-g6"),
    ],
)
def test_both_readers_take_every_spelling(fen, text, moves, printed):
    board = chess.Board(fen)
    hops = read_idea(board, text)
    assert route(hops) == route(as_curated(board, text)) == moves
    assert spelled(board, hops) == printed


@pytest.mark.parametrize(
    ("text", "idea", "curated"),
    [
        ("14.Rab1 Ne4 15.Bxe7", "a1b1 f6e4 h4e7", "a1b1 h4e7"),
        ("14.Rab1 Ne4", "a1b1 c3e4", "a1b1 c3e4"),
        ("1. Rab1 b4 2. b5", "a1b1 b2b4 b4b5", "a1b1 b2b4 b4b5"),
        ("e4 dxe4 Nxe4", "e3e4 d5e4 c3e4", "e3e4 c3e4"),
    ],
)
def test_a_move_is_theirs_if_the_numbers_or_the_board_say_so(text, idea, curated):
    board = chess.Board(CARLSBAD)
    assert route(read_idea(board, text)) == idea
    assert route(step.hop for step in read_plan(text, board, chess.WHITE).steps) == curated
