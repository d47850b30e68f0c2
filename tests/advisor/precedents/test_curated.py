"""Which curated cases bear on a position, and what they recommend there."""

import subprocess
import sys

import chess
import pytest
from coaching_support import NAJDORF, PLAN, Coach
from support import CARLSBAD, MINORITY_ATTACK, played

import tabiya
from tabiya.advisor.precedents.curated import coached
from tabiya.casebase.index.features import index_position
from tabiya.casebase.index.metric import Metric
from tabiya.casebase.index.weights import weights_for
from tabiya.casebase.scope import EVERY_GAME, Scope

BOARD = chess.Board(CARLSBAD)

#: The same structure in another game, with several men elsewhere.
SIMILAR = played(" ".join(MINORITY_ATTACK.split()[:20]))


@pytest.fixture
def ann(case_base):
    return Coach(case_base, case_base.path)


def given(coach, board, scope=EVERY_GAME):
    index = index_position(board)
    return coached(coach.case_base, board, index, Metric(index, weights_for(index, {})), scope)


def sans(board, coaching):
    return [board.san(move) for move in coaching.moves]


def test_a_case_comes_back_in_a_similar_position_and_not_in_another(any_case_base, any_db):
    coach = Coach(any_case_base, any_db)
    assert given(coach, BOARD) == []
    case = coach.add("--white", PLAN, "--black", "Ne4", "--note", "Be patient")
    (found,) = given(coach, SIMILAR)
    assert (found.id, found.note, found.reversed) == (case, "Be patient", False)
    assert (found.white[0].moves, found.black[0].moves) == ("Rab1, b4-b5", "Ne4")
    assert sans(SIMILAR, found) == ["Rab1"]
    assert found.similarity < found.rank < 1
    assert given(coach, played(NAJDORF)) == given(coach, chess.Board()) == []


def test_with_colours_reversed_moves_and_words_are_translated(ann):
    ann.add("--white", PLAN, "--note", "White aims at c6")
    (found,) = given(ann, BOARD.mirror())
    assert (found.reversed, found.similarity, found.note) == (True, 1, "Black aims at c3")
    (plan,) = found.black
    assert (plan.moves, plan.preconditions) == ("Rab8, b5-b4", ("a white pawn on c3",))
    assert sans(BOARD.mirror(), found) == ["Rab8"]


def test_whose_turn_it_is_changes_only_whose_moves_are_offered(ann):
    ann.add("--white", PLAN, "--black", "N6d7")
    board = chess.Board(CARLSBAD.replace(" w ", " b "))
    (found,) = given(ann, board)
    assert (found.similarity, found.reversed, sans(board, found)) == (1, False, ["N6d7"])


def test_a_plan_whose_precondition_fails_is_not_given(ann):
    ann.add("--white", "b4 if black pawn on a6", "--white", "Ne5")
    ann.add("--white", "b4 if black pawn on a6")
    (found,) = given(ann, SIMILAR)
    assert [plan.moves for plan in found.white] == ["Ne5"]


@pytest.mark.parametrize(
    ("plan", "way"),
    [
        ("Nc3-c5, b5", "c3a4 a4c5 b2b4 b4b5"),
        ("bxc6", "b2b4 b4b5 b5c6"),
        ("Bxf6", "h4f6"),
        ("Kg3", "g1h2 h2g3"),
        ("Rab1, f4", "a1b1"),
        ("f4", ""),
    ],
)
def test_routes_are_filled_in_as_far_as_the_way_is_free(ann, plan, way):
    ann.add("--white", plan)
    (found,) = given(ann, BOARD)
    assert [hop.move.uci() for hop in found.white[0].hops] == way.split()
    assert [move.uci() for move in found.moves] == way.split()[:1]


def test_weight_orders_cases_and_disabling_withdraws_one(ann):
    light, heavy = ann.add("--white", "b4"), ann.add("--white", "Ne5", "--weight", "3")
    assert [(c.id, round(c.rank, 2)) for c in given(ann, BOARD)] == [(heavy, 1.1), (light, 1.05)]
    ann("cases", "disable", heavy)
    assert [coaching.id for coaching in given(ann, BOARD)] == [light]


def test_a_scope_limits_cases_as_it_does_games(ann):
    from_game = ann.with_games().add(position="1:20")
    lesson = ann.add("--collection", "Lessons")
    for scope, expected in {
        Scope(collection="lessons"): [lesson],
        Scope(player="Hubner"): [from_game],
        Scope(min_rating=2200): [],
    }.items():
        assert [coaching.id for coaching in given(ann, SIMILAR, scope)] == expected


def test_without_cases_the_readers_of_their_text_are_not_even_imported(case_base):
    code = (
        "import sys; from tabiya.advisor.precedents.curated import CaseBase, coached;"
        f"assert coached(CaseBase({str(case_base.path)!r}), None, None, None) == [];"
        "assert 'tabiya.casebase.curated.entries' not in sys.modules"
    )
    subprocess.run([sys.executable, "-P", "-c", code], check=True)


def test_a_case_does_not_leak_into_another_structure(ann):
    ann.add("--white", "Knight: Ne5")
    isolani = chess.Board("r2q1rk1/pb2bppp/1pn1pn2/8/3P4/P1NB1N2/1P3PPP/R1BQR1K1 w - - 1 13")
    assert given(ann, SIMILAR) and not given(ann, isolani)


def test_a_coachs_plan_comes_first_unless_it_loses_here(ann):
    ann.add("--white", "Storm: g4 -- to open the kingside", "--white", "Sacrifice: Bxa6")
    advice = tabiya.advise(CARLSBAD, time=0.3, db=ann.case_base.path)
    first = advice.plans.white[0]
    assert (first.name, first.sources, first.reason) == (
        "Storm",
        ("curated",),
        "To open the kingside.",
    )
    assert "Sacrifice" not in [plan.name for plan in advice.plans.white]
    assert [plan.name for plan in advice.warnings.white] == ["Sacrifice"]
