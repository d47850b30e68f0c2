"""Plans, precedents and curated cases outside the middlegame."""

import chess
import pytest
from coaching_support import Coach
from support import played, run

import tabiya

ENGLISH_ATTACK = "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 Be3 e5 Nb3 Be6 f3 Be7"
EXCHANGE_QGD = "d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bg5 c6 e3 Be7 Bd3 Nbd7 Qc2 O-O Nf3 Re8"
ISOLANI_AT_MOVE_10 = "r1bq1rk1/pp2bppp/2n1pn2/8/3P4/2NB1N2/PP3PPP/R1BQ1RK1 w - - 0 10"
LUCENA = "1K6/1P1k4/8/8/8/8/r7/2R5 w - - 0 60"
ROOK_ENDING = "8/5pk1/6p1/R6p/P6P/6P1/r4PK1/8 w - - 0 40"
KNIGHT_ENDING = "6k1/pp3ppp/2n5/8/8/2N5/PP3PPP/6K1 w - - 0 30"


def test_the_english_attack_castles_long_and_plays_g4(advisor):
    advice = advisor.advise(played(ENGLISH_ATTACK))
    assert (advice.phase, advice.opening.eco, advice.move.san) == ("opening", "B90", "Qd2")
    storm = next(plan for plan in advice.plans.white if plan.name == "Pawn storm")
    assert storm.route[:3] == ("d1d2", "e1c1", "g2g4")
    assert "O-O-O" in advice.move.reason
    assert advice.has_precedent and not advice.warnings.white


def test_an_opening_names_the_structure_that_it_leads_to(advisor):
    advice = advisor.advise(played(EXCHANGE_QGD), engine=False)
    assert advice.prospects[0].structure.name == "Carlsbad"
    assert "minority attack" in advice.prospects[0].structure.white.objectives[0]
    mirrored = advisor.advise(played(EXCHANGE_QGD).mirror(), engine=False)
    assert "minority attack" in mirrored.prospects[0].structure.black.objectives[0]


def test_the_first_moves_have_the_games_moves_and_no_plans(advisor):
    advice = advisor.advise("e4", engine=False)
    assert [each.san for each in advice.played[:2]] == ["c5", "e5"]
    assert not (advice.plans.white or advice.plans.black or advice.precedents)


def test_limits_on_games_count_in_the_opening(advisor):
    everybody, petrosian = (
        advisor.advise("e4", engine=False, player=name).played for name in (None, "Petrosian")
    )
    assert 0 < sum(each.games for each in petrosian) < sum(each.games for each in everybody) / 10
    none = advisor.advise("a4 h5 Ra3", engine=False, player="Petrosian")
    assert "No game within those limits had this very position." in none.notices


def test_the_screen_has_the_name_and_the_moves(starter_db):
    screen = run("advise", "d4 Nf6 c4 e6 Nc3 Bb4", "--db", starter_db, check=True).stdout
    assert "Nimzo-Indian Defense (E20)." in screen
    assert "games from this position: e3 (" in screen


def test_in_an_ending_the_king_comes_to_the_centre(advisor):
    advice = advisor.advise(KNIGHT_ENDING)
    assert advice.precedents
    march = next(plan for plan in advice.plans.white if plan.main_step.piece == "king")
    assert march.steps[-1].to in ("d3", "e3", "f3", "d4", "e4")
    board = chess.Board(KNIGHT_ENDING)
    for uci in march.route:
        board.turn = chess.WHITE
        board.push_uci(uci)


def test_a_theoretical_ending_has_its_method_in_place_of_plans(advisor):
    advice = advisor.advise(LUCENA).to_dict()
    assert (advice["ending"]["name"], advice["ending"]["result"]) == (
        "Lucena position",
        "white wins",
    )
    assert advice["assessment"]["chances"] == {"white_wins": 1, "draws": 0, "black_wins": 0}
    assert not advice["plans"]["white"]


@pytest.mark.parametrize("engine", [False, True])
@pytest.mark.parametrize(
    ("fen", "plan"),
    [
        (played("e4 e5 Nf3 Nc6").fen(), "Bc4"),
        (ISOLANI_AT_MOVE_10, "a3, Bc2, Qd3"),
        (ROOK_ENDING, "Ra8, a5"),
        (LUCENA, "Rd1"),
    ],
)
def test_a_curated_case_applies_in_every_phase(case_base, fen, plan, engine):
    Coach(case_base, case_base.path).add("--white", f"Ours: {plan}", position=fen)
    with tabiya.Advisor(case_base.path) as own:
        advice = own.advise(fen, engine=engine, time=0.2)
    assert advice.precedents[0].curated
    assert (advice.plans.white[0].name, advice.plans.white[0].curated) == ("Ours", True)


@pytest.mark.parametrize(
    ("fen", "other"),
    [
        (played("e4 e5 Nf3 Nc6").fen(), played("e4 c5 Nf3 Nc6").fen()),
        (LUCENA, "1k6/8/8/1PK5/8/8/r7/2R5 w - - 0 60"),
        (ROOK_ENDING, KNIGHT_ENDING),
    ],
)
def test_a_curated_case_keeps_to_its_own_opening_or_ending(case_base, fen, other):
    Coach(case_base, case_base.path).add("--note", "Remember this", position=fen)
    with tabiya.Advisor(case_base.path) as own:
        assert own.advise(fen, engine=False).precedents
        assert not own.advise(other, engine=False).precedents
