"""What the engine adds: threats, verdicts, and testing an idea."""

import json

import chess
import pytest
from support import CARLSBAD, run

import tabiya
from tabiya.advisor.checks.examiner import Examiner
from tabiya.advisor.checks.outposts import settled
from tabiya.advisor.diagnosis.purposes import Purposes
from tabiya.advisor.features.point_count import count_points
from tabiya.advisor.search.analyst import Analyst
from tabiya.common.typed_plans import read_idea
from tabiya.engine import Engine

#: A Maroczy bind, in which b5 would leave the knight on c6 loose.
B5_TOO_SOON = "r1bq1rk1/1p2ppbp/p1np1np1/8/2PNP3/2N1B3/PP2BPPP/R2Q1RK1 b - - 0 10"


def analysis(fen):
    board, analyst = chess.Board(fen), Analyst(Engine(), 1)
    return board, analyst, analyst.decide(board, [], 0, 0.15).line


def judged(fen, idea):
    board, analyst, line = analysis(fen)
    return Examiner(analyst, board, line, is_sharp=False).judge(read_idea(board, idea))


@pytest.mark.parametrize(
    ("fen", "kind", "move", "squares"),
    [
        ("r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq -", "mate", "Qxf7#", "e8"),
        ("r3k2r/ppp2ppp/2n5/3N4/8/8/PPP2PPP/R3K2R b KQkq -", "fork", "Nxc7+", "a8 e8"),
        ("4k2r/pp3ppp/4q3/8/8/5N2/PPP2PPP/R2Q1RK1 b - -", "pin", "Re1", "e6"),
        ("r4rk1/pp3ppp/8/4n3/8/8/PB3PPP/R4RK1 b - -", "loose piece", "Bxe5", "e5"),
    ],
)
def test_a_threat_is_found_and_named(fen, kind, move, squares):
    board, analyst, line = analysis(fen)
    threat = Purposes(analyst, board, line.score.centipawns).dangers[0].as_threat()
    assert (threat.kind, threat.moves[0], threat.squares) == (kind, move, tuple(squares.split()))


def test_a_quiet_position_has_no_threat_and_a_priority(advisor):
    advice = advisor.advise(CARLSBAD, time=0.3)
    assert not advice.threats and advice.priority.choice in ("go ahead", "prevent")


def test_in_a_sharp_position_the_tactic_comes_first(advisor):
    advice = advisor.advise(
        "r2qrnk1/1p2bp2/p1p1bn1p/3p2p1/3P3B/P1NBPN1P/1PQ2PP1/R4RK1 w - - 0 15", time=0.3
    )
    assert advice.threats[0].moves[0] == "gxh4" and advice.priority.choice == "tactics"
    assert advice.plans.white[0].verdict.preparation[:1] == (advice.move.san,)


def test_when_one_reply_refutes_a_step_a_move_is_found_that_prevents_it():
    verdict = judged(B5_TOO_SOON, "b5")
    assert verdict.status == "prepare" and verdict.preparation[0] in ("Bd7", "Qc7", "Nxd4")
    assert verdict.cost > 200 and verdict.unprepared.moves[:2] == ("b5", "Nxc6")
    assert verdict.line.moves[:1] == verdict.preparation and "b5" in verdict.line.moves


def test_a_step_that_nothing_can_save_is_refuted_by_its_line():
    verdict = judged(CARLSBAD, "Bxa6")
    assert verdict.status == "refuted" and verdict.answer.endswith("xa6") and verdict.cost > 150
    assert verdict.line.moves[:2] == ("Bxa6", verdict.answer)


@pytest.mark.parametrize(
    ("fen", "holds"),
    [
        ("r2q1rk1/4bppp/p2p4/1p2p3/4P3/2N5/PPP2PPP/R2Q1RK1 w - - 0 16", True),
        # Here Black's knight takes it.
        ("r2q1rk1/4bppp/p2p1n2/1p2p3/4P3/2N2B2/PPP2PPP/R2Q1RK1 w - - 0 16", False),
    ],
)
def test_an_outpost_is_settled_by_search(fen, holds):
    board, analyst, line = analysis(fen)
    count = settled(count_points(board), board, Examiner(analyst, board, line, is_sharp=False))
    (outpost,) = [point for point in count.white.assets if point.name == "outpost_in_reach"]
    assert (outpost.squares, outpost.holds) == (("d5",), holds) and "Nd5" in outpost.reason


def test_every_line_is_legal_and_a_recommended_move_is_never_called_bad(advisor, master_moves):
    statuses = set()
    for board, _ in master_moves[5::170]:
        advice = advisor.advise(board, time=0.1)
        for plan in advice.plans.white + advice.plans.black:
            verdict, walker = plan.verdict, board.copy()
            for san in verdict.line.moves:
                walker.push_san(san)
            assert bool(verdict.preparation) == (verdict.status == "prepare")
            assert verdict.status != "refuted" or plan.route != (advice.move.uci,)
            statuses.add(verdict.status)
        # The clock may end a search on a busy machine, so the move is that of the same answer.
        again = advisor.advise(board, time=0.1, idea=advice.move.san)
        if again.move.san == advice.move.san:
            assert (again.trial.verdict.status, again.trial.verdict.cost) == ("playable", 0)
    assert statuses >= {"playable", "prepare"}


def test_an_idea_gets_its_cost_its_games_and_its_structure(advisor):
    advice = advisor.advise(CARLSBAD, time=0.3, idea="b4 b5")
    trial, games = advice.trial, {precedent.id for precedent in advice.precedents}
    assert trial.moves == "b4-b5" and trial.verdict.line.moves[0] == "b4" and trial.verdict.answer
    assert 5 < trial.games < advice.plans.white[0].games and trial.score.interval
    assert trial.models and {model.id for model in trial.models} <= games

    becomes = advisor.advise(CARLSBAD, engine=False, idea="e4 dxe4 Nxe4").trial.becomes
    assert becomes.structure.startswith("Isolani")
    assert "White has an isolated pawn on d4" in becomes.changes


@pytest.mark.parametrize(
    ("idea", "route"),
    [
        ("b4 b5", "b2b4 b4b5"),
        ("14.b2-b4-b5", "b2b4 b4b5"),
        ("b4-b5", "b2b4 b4b5"),
        ("b5", "b2b4 b4b5"),
        ("Rab1, b4!", "a1b1 b2b4"),
        ("Nc3-a4-c5", "c3a4 a4c5"),
        ("Na4-c5", "c3a4 a4c5"),
        ("nc5", "c3a4 a4c5"),
        ("14. b4 a5 15. bxa5", "b2b4 a6a5 b4a5"),
        ("b2b4", "b2b4"),
    ],
)
def test_an_idea_is_read_as_players_write_it(idea, route):
    assert [hop.move.uci() for hop in read_idea(chess.Board(CARLSBAD), idea)] == route.split()


@pytest.mark.parametrize(
    ("idea", "cause"),
    [
        ("", "empty"),
        ("Rb1", "Rab1 or Rfb1"),
        ("d5", "no white pawn can go to d5"),
        ("O-O", "cannot castle"),
        ("b4 attack", "after b4, 'attack'"),
        ("Kh1 Kg1 " * 9, "at most 16"),
        ("b4 " * 500, "500 characters"),
    ],
)
def test_a_bad_idea_is_refused_with_the_cause(idea, cause, home):
    with pytest.raises(tabiya.InputError, match=cause):
        tabiya.advise(CARLSBAD, idea=idea)
    assert not home.exists()


def test_try_and_details_on_the_command_line(starter_db):
    question = "advise", B5_TOO_SOON, "--time", "0.5", "--db", starter_db
    shown = run(*question, "--try", "b5", "--details", env={"COLUMNS": "80"}).stdout
    for part in ("Idea   b5", "10...b5 11.Nxc6", "Cost", "Tried", "Pawns", "interval"):
        assert part in " ".join(shown.split("\n"))
    assert (
        "Shared" in run("advise", CARLSBAD, "--no-engine", "--details", "--db", starter_db).stdout
    )
    assert json.loads(run(*question, "--try", "b5", "--json").stdout)["trial"]["route"] == ["b7b5"]
