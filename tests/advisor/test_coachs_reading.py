"""The kinds of fault that a coach's reading of the answers found, a position for each."""

import io
import re

import chess
import pytest
from rich.console import Console
from support import CARLSBAD

from tabiya.frontends.advice.screen import show_advice


@pytest.fixture
def ask(advisor):
    return advisor.advise


def screen(advice):
    out = io.StringIO()
    show_advice(advice, Console(file=out, width=80, color_system=None))
    lines = out.getvalue().splitlines()
    assert len(lines) <= 23 and max(map(len, lines)) <= 80
    return " ".join(" ".join([*(line[20:] for line in lines[:9]), *lines[9:]]).split())


def test_a_castled_king_is_not_told_to_throw_its_own_pawns_forward(ask):
    advice = ask("r4rk1/ppq2n1p/2p2pp1/4n3/2B1P2P/2N5/PP2QPP1/2KR3R w - -")
    goals = {plan.steps[-1].to for plan in advice.plans.white}
    assert goals and goals <= {"f4", "f5", "h5", "h6", "g4"}


def test_a_king_in_danger_is_the_first_thing_said(ask):
    advice = ask("r2q1rk1/pp1n1ppp/1b2p1b1/nP1p4/3P2P1/P1N1BN1P/2PQBP2/2KR3R w - -")
    assert advice.assessment.leader == "black" and "king on c1" in advice.assessment.text


def test_a_winning_side_is_told_how_to_convert_and_gets_no_plans(ask):
    advice = ask("3rrk2/1p3ppp/p7/2pP4/2PbN3/1P6/P1B3PP/4RRK1 w - -")
    assert (advice.assessment.size, advice.assessment.character) == ("winning", "decided")
    assert all(
        words in screen(advice)
        for words in ("a piece up", "trade pieces", "d-pawn", "out of check")
    )
    assert not advice.plans.white and not advice.plans.black and "%" not in advice.move.reason


def test_nothing_is_playable_after_a_mate(ask):
    advice = ask("r1bq1rk1/ppp2ppp/2nb4/3p2NQ/3P4/2PB4/PP3PPP/R1B2RK1 w - -", idea="Re1")
    assert advice.move.purposes[0].kind == "mate" and not advice.plans.white
    assert advice.trial.verdict.status == "refuted" and not advice.structure


@pytest.mark.parametrize(
    ("fen", "leader"),
    [
        ("r4b2/pp2k2p/3p4/2p5/2P1N3/4Q3/PP3PPP/R3KB1R w KQ -", "white"),
        ("2rk3r/3n1Qpp/p3p3/1q6/1P6/8/1P3PPP/R1B2RK1 b - -", "white"),
        ("3r1k1r/p2n2p1/4Qp1p/8/1P2p3/N1P1qN2/P5PP/R2R3K w - -", "white"),
        ("r1b1k2r/1p1p1ppp/8/p1b1n3/3QP3/5P2/PPqN1KPP/R4BNR w kq -", "black"),
    ],
)
def test_a_decided_game_has_no_structure_and_no_plans(ask, fen, leader):
    advice = ask(fen, time=0.3)
    assert (advice.assessment.leader, advice.assessment.size) == (leader, "winning")
    assert not (advice.structure or advice.plans.white or advice.plans.black)


def test_a_majority_that_is_not_there_is_not_spoken_of(ask):
    advice = ask("2r3k1/pp3ppp/4pn2/8/8/4PN2/PP3PPP/2R3K1 w - -", engine=False)
    assert "majority" not in str(advice.structure)


def test_a_threat_is_short_and_concrete(ask):
    advice = ask("rnbqkbnr/p6p/5p2/2P5/1pP1N2p/1P6/PB1PBPPP/R2QK2R b KQkq -")
    assert all(len(threat.moves) <= 7 and threat.moves[0] != "O-O" for threat in advice.threats)


def test_an_answer_recommends_one_move(ask):
    answers = [
        ask("r2qk2r/pp1nb1p1/5nb1/1BpPp2p/4P2P/2N2P1N/P1P5/R1BQK2R w KQkq -"),
        ask(CARLSBAD),
    ]
    named = {each.move.san: each.priority.text for each in answers if each.priority}
    assert named
    assert all(re.findall(r"\d\.+(\S+?)[:, ]", text)[0] == san for san, text in named.items())


def test_without_precedents_the_plan_is_the_engines_and_a_losing_step_is_not_playable(ask):
    advice = ask("5rk1/pp1qn1pp/3pp2r/3n1p2/3P1P2/BP2P1PP/P2NQ2K/2R1R3 b - -")
    plan = advice.plans.black[0]
    assert plan.steps[-1].to == "e4" and "playouts" in plan.sources and "outpost" in plan.reason
    assert "the plans are the engine's" in screen(advice)
    assert ask(advice.fen, idea="e5").trial.verdict.status != "playable"


def test_plans_wait_until_the_queen_is_saved(ask):
    advice = ask("r3r1k1/1p3ppp/2p2n2/p3p3/2PqP3/6P1/PP2QPBP/3RR1K1 b - -")
    assert advice.move.purposes[0].kind == "defends" and advice.forced[0] == advice.move.san
    assert advice.plans.black
    assert all(plan.verdict.line.moves[0] == advice.move.san for plan in advice.plans.black)


def test_both_sides_are_not_given_the_same_reason(ask):
    text = screen(ask("6k1/5p1p/2B1p1p1/2n5/p1P5/2b3P1/P1N1PP1P/6K1 w - - 2 28"))
    assert text.count("King to the centre") == 2 and text.count("the king is a fighter") == 1


def test_a_sacrifice_that_nothing_forces_is_not_counted_as_material(ask):
    advice = ask("r2q1rk1/pb1nbp1p/2p2np1/3pN3/Np1P1P2/3BPR2/PPQ3PP/R1B3K1 b - - 1 14")
    assert "will" not in advice.assessment.text
    assert "b4-b5" not in str(advice.structure.white.objectives)


def test_the_same_question_gets_the_same_answer(ask):
    assert ask(CARLSBAD, time=0.2) == ask(CARLSBAD, time=0.2)


def test_what_is_printed_as_a_plan_can_be_tried(ask, master_moves):
    count = 0
    for board, _ in master_moves[3::150]:
        advice = ask(board, time=0.05)
        assert screen(advice).startswith(advice.assessment.text[:20])
        for plan in advice.plans.of(board.turn):
            assert ask(board, engine=False, idea=plan.moves).trial.route == plan.route
            assert board.is_legal(chess.Move.from_uci(plan.route[0]))
            count += 1
    assert count > 10


@pytest.mark.parametrize(
    ("fen", "loses_a_piece"),
    [
        ("r3k2r/4n1pp/1p1p1q2/p1p5/2P1p2N/PP3PP1/4P2P/R2Q1RK1 b kq - 0 18", "e7f5"),
        ("5rk1/p1p3pp/8/1p3q2/2nPQ3/P1P4P/6P1/2B1R1K1 b - - 0 26", "f8e8"),
        ("r1b1r1k1/pppn1pp1/2n4p/2P3B1/3P4/P2B1P2/3KN1PP/R6R w - - 0 18", "e2c3"),
        ("2kr4/pb4p1/1pp5/3p4/1P6/2q1N1P1/P4P1P/R2Q2K1 w - - 0 22", "e3f5"),
    ],
)
def test_a_plan_that_comes_next_rests_on_no_unsaid_move(ask, fen, loses_a_piece):
    plans = ask(fen).plans.of(chess.Board(fen).turn)
    assert loses_a_piece not in [plan.route[0] for plan in plans]


@pytest.mark.parametrize(
    ("fen", "words"),
    [
        ("r1q5/pp3pk1/7p/1Q6/8/b3PP1P/1P3P2/3K2R1 b - - 1 23", "The bishop on a3 will fall."),
        ("2r2b1r/3nkpp1/p6p/Q3p3/1P6/2P5/P4PPP/RN2K1NR w KQ - 3 18", "White is a queen up"),
        ("r2q1rk1/pp1n1ppp/1bn1p1b1/1P1p4/3P2P1/P1N1BN1P/2PQBP2/2KR3R b - - 0 15", "king on c1"),
        ("r1b2k1r/p3qP2/2p4b/1p1p1p1Q/1n6/2N5/PP2RPPP/3B1RK1 w - - 1 20", "takes the queen on e7"),
        ("r6N/ppp1k2p/3p2pb/8/Nn2BP2/PP4P1/1B5P/4K3 b - - 0 27", "It takes the sting"),
        ("q4rk1/p3bppp/3p4/1ppPp2b/2n1P3/5N1P/PPQB1PP1/R3R1K1 w - c6 0 18", "en passant"),
        (
            "r1bqr1k1/1p3pp1/1p3nnp/2ppp3/P3P3/2PPBN1P/1PB2PP1/R2QR1K1 w - - 0 16",
            "for the bishop pair",
        ),
        ("2R2b1r/4k1pp/1p2pp2/1q1p2B1/1r6/2K5/5PPP/2N1R3 w - - 0 28", "Nothing saves the game"),
        ("n3kbnr/p3qppp/2P5/8/5B2/1P4P1/P6P/R2Q1RK1 w k - 0 20", "wins the queen on e7 by pinning"),
        ("r3k2r/p1qnbp2/1p2p3/1Ppp2p1/3P4/P1N1QPP1/2P3BP/3RR1K1 w kq - 0 18", "exd5 19.Qxe7#"),
        ("r1b2rk1/ppp2p1p/6p1/4b3/7q/N1PBP1P1/PP5K/R1BQ1R2 w - - 1 14", "15.Kh1 Qh2#"),
        ("r1b2rk1/1p3pp1/1qnpp2p/8/p2Pn3/2PB1N2/PP2QPPP/1R3RK1 w - - 0 14", "mate by Qh7"),
        ("4r1k1/1p3p1p/2p3p1/p1Pp4/6nP/P1NP1NPq/5P2/R3R1K1 b - - 0 27", "by force: 27...Re3"),
        ("r2qr1k1/1p3p2/2p1nnp1/pP1p3p/P2P4/2NQP2P/4NPP1/1RR3K1 w - - 5 21", "backward pawn on c6"),
        (
            "r1b2rk1/2p1qpp1/p2p1n1p/4n3/Pp3B2/1B1P4/1PP2PPP/R2QR1K1 w - - 0 16",
            "pinned to the queen",
        ),
        ("5k1r/p2Q2p1/5p1p/8/1P6/N1P2q2/P6P/R6K w - - 0 27", "Black has a perpetual check"),
        ("6k1/p4p2/4p1p1/4P2p/P6P/1P4R1/1r3rP1/R5K1 w - - 0 28", "rooks on the seventh rank"),
        ("1n1qkb1r/2pb4/1p1p1n2/r2Pp1p1/pPQ1Pp1p/P1P2P1P/3NB1PR/R1B1K1N1 b Qk b3", "en passant"),
        ("2b5/p3r2k/1pp1Pp2/3pR2p/3P2p1/8/PP5P/5RK1 w - - 0 30", "attacker of the rook on e5"),
        ("2r2rk1/2pqn1b1/p7/1p3pp1/N2Pp3/4P1P1/PP1B1PB1/1QR2bK1 w - - 0 24", "the exchange up"),
        ("rnb1kbn1/ppp5/4p1p1/3pp3/3PN1q1/8/PPP5/R1B1K2Q w q - 0 16", "from the pawn on d5"),
        ("r1bqk2r/5ppp/p1np1b2/1p1Np3/4P3/N7/PPP2PPP/R2QKB1R w KQkq - 0 11", "Nc2, a4"),
        ("rn4r1/pk2p3/2p2nQp/Bp1p4/3q4/8/PP3PPP/2R1KB1R w K - 2 21", "saves the queen"),
        ("r1bqknQ1/1p3p2/2p1p3/p6p/P3p3/3B3P/2P1NPP1/R3K1NR w KQq - 3 19", "To convert"),
        ("rq2r1k1/1p3ppp/4b3/p1p1n1P1/P1P2N2/1P5P/1Q1R2B1/5RK1 b - - 2 28", "29.bxc4 Nxc4"),
        ("2rk3r/pp3Qp1/8/7p/1q4n1/1P1P2P1/P2N1K1P/2RR4 w - - 3 23", "the next best way out"),
        ("1rbqr1k1/1p1n1pbp/p2p1np1/2pP4/P3PP2/2N5/1P1NB1PP/R1BQ1R1K b - - 0 13", "way for Nc5"),
        ("4qr1k/3n2p1/rp2p2B/4Pp1P/p2P4/5N1R/P4PP1/2Q2K2 b - - 0 27", "31.Qh6#"),
        ("2kr1br1/ppp2Npp/2np2q1/3Q4/8/8/PPP1RPPP/R1B3K1 b - - 0 14", "concedes the exchange"),
        ("q5k1/4b3/p2pp2p/2p2pp1/PnP3n1/2NPB1PQ/3NPP1P/6K1 w - - 0 27", "threatens Qg6+"),
        ("r3k2r/pp1n1ppp/5n2/1Bp5/8/2B5/PPP2PPP/R3K2R w KQkq - 0 17", "threatens Bxf6"),
        ("r3kb1r/p1p2pp1/1p6/2p1PnBp/8/2N2P1P/PPP2P2/3R1RK1 b - - 0 15", "then Nxc7+"),
        ("r1b1k2r/4qppp/p1n5/1p1p4/1b1P2n1/1QN2N2/PP1BBPPP/2K2R1R b kq -", "pawn on d5"),
        ("8/p2q1pbk/1p2p1pp/8/2B5/4P1P1/PP2QP1P/6K1 w - - 2 26", "opposite colours"),
        ("5rk1/ppp2p1p/5np1/4n3/3r1p1q/1B3P2/PPPBK1QP/R6R b - - 1 18", "Keep up the attack"),
        ("8/1pkn1R1p/2p5/6r1/p7/6P1/5PBP/6K1 b - - 1 27", "push the passed a-pawn"),
        ("r1r1b1k1/pRR2pp1/p1p4p/2PpN2n/3P1B2/8/P4PPP/6K1 w - - 10 25", "threatens Nxf4"),
    ],
)
def test_the_point_of_the_position_is_said(ask, fen, words):
    assert words in screen(ask(fen))


@pytest.mark.parametrize(
    ("fen", "words"),
    [
        ("r4k1r/pp3ppp/3bpn2/8/B1P2q2/2N2Q2/P4PPP/R4RK1 w - - 6 17", "tempting"),
        ("1k1r3r/pp3p1p/2ppqn2/8/1QnNPR2/8/PPP5/2K2R2 b - - 12 23", "tempting"),
        ("r2qr1k1/4bpp1/b1p1nn1p/pp1p4/3P3B/P1NBP2P/1PQ1NPP1/3R1R1K w - - 1 16", "pawn up"),
        ("r2q1b1r/p1p2kp1/1p3p1p/1Q1npb2/1n2N3/4P3/PPPP2PP/RNB2RK1 w - - 0 19", "balance"),
        ("rnb1k2r/p2p3p/2p5/1pN1pnp1/1P6/2PP1P2/P3Q1Pq/R1B1KB2 w Qkq - 0 16", "two pawns"),
        ("3rr1k1/1p3ppp/p2q2b1/3p4/3Nn3/4P3/PP2NPPP/2RQ1RK1 b - - 2 20", "opens a diagonal"),
        ("B1b1k2r/5p2/pp1p3p/3Pq1pR/N3P3/5QP1/PPP1p2P/R5K1 w k - 0 24", "outpost"),
        ("r1bqrnk1/pp2bppp/2p2n2/3p2B1/3P4/2NBPN2/PPQ2PPP/R4RK1 w - - 0 11", "Not now"),
        ("r2q1rk1/ppp2ppp/1b6/3B2B1/2P3b1/5n2/PP3PPP/R2Q1RK1 w - - 0 14", "also takes"),
        ("1r1q1rk1/2R2ppp/4p3/4N3/1bQp4/4P1P1/5PKP/5R2 w - - 0 28", "Qc5"),
        ("8/Rp1b4/8/2pkb3/3pN3/3P2P1/PP1B1PP1/2R3K1 w - - 0 30", "will be"),
        ("r1bqr1k1/pp1nnppp/2p5/2bp4/3N4/1P1B4/PBPP1PPP/RN1Q1RK1 w - - 0 10", "principles allow"),
        ("7r/4k3/ppBp1p1p/3P2pR/N3P3/6P1/PPP1Q1KP/8 w - - 0 30", "(+"),
        ("1rr3k1/3n1ppp/pp2p3/8/2PPQ3/B5RP/3q1PP1/2R3K1 w - - 3 29", "Rc2 looks natural"),
        ("2r5/1pP2Bk1/5qn1/p7/P4p2/2P2N2/1PQ2b2/2K4R w - - 0 30", "Bxg6"),
        ("r1b3k1/p1p3pp/1p2p3/2N2r2/3Q4/P2P4/1PP3P1/RNB1KB2 w Q - 0 16", "by force"),
        ("B1b1kb1r/3p1ppp/pp6/4P3/4P1q1/3Pp1P1/PPP1N2P/R2QK2R w KQk - 1 15", "wins material"),
        ("r1bqrbk1/5pp1/ppp2n1p/2np4/P3PP1N/2N2Q1P/1PP2BP1/3RRBK1 b - - 1 17", "a piece for"),
        ("r4b1r/5kpp/pqnp1n2/8/3NbP2/6Q1/PBP3PP/1R3R1K b - - 4 16", "three pieces"),
        ("1rbq1rk1/5ppp/p2p4/n2Np3/Pp2P3/8/BPPQ1PPP/R4RK1 b - - 0 17", "prepared by b5"),
        ("r1b2rk1/1p2qpbp/p1np2p1/P2B4/3pPP2/1Q1P4/1PNB2PP/R3R1K1 b - - 0 18", "Nb4"),
        ("r4r2/4npkp/pqbNp1p1/1p1nP3/3N4/7P/1PPQBPP1/R3R1K1 w - - 2 22", "Ne4"),
        ("r2qr1k1/pp2bpp1/2ppbnnp/8/P2BP3/2N2NPP/1PP2PB1/R2QR1K1 b - - 2 14", "passed pawn"),
        ("r1r3k1/ppp1npp1/3q3p/3p1b2/1Q1P4/2PBP3/P4PPP/3RNRK1 w - - 13 17", "Qb1"),
        ("r1b1k2r/p1pqb3/p2p4/4pn2/7N/1PN1P1BP/P1P5/R2Q1RK1 w kq - 1 17", "two pieces up"),
        ("6k1/3nrppp/p2Qb3/q3n3/4PBP1/2r4P/1PP5/1K1R1B1R w - - 0 23", "a rook up"),
        ("1r1qr1k1/5p1p/1np1bpp1/p7/pbPP4/3BB1P1/1PQN1P1P/R3R1K1 w - - 3 20", "captures"),
        ("r1bqr1k1/1pp2pp1/p1n4p/2b1p3/P1B1P3/2P2N2/1P2QPPP/R1B2RK1 b - - 0 13", "pawn on h6"),
        ("4r1k1/p1q2pp1/3b1n1p/1pp5/8/1PB1P1NP/P1QR1PP1/6K1 w - - 1 24", "attack on the bishop"),
        ("2rr4/1p2kp2/p1n1p2p/3nP1p1/P3B3/5NPP/1P3P2/1RR3K1 b - - 0 29", "outpost c4"),
        ("r1bqr1k1/pp3ppp/1bn2n2/6B1/N2p4/1N4P1/PP2PPBP/R2Q1RK1 w - - 4 13", "on the f-file"),
        ("r1bqn1k1/ppp2ppp/3p4/3N4/3b1B2/8/PPP2PPP/R3QBK1 w - - 0 15", "piece from d4"),
        ("1r2kb1r/ppp2ppp/3p1q2/3Bp3/4P2N/3PP2P/PPP2K2/R2Q1R2 w k - 3 15", "wins material"),
        ("4rbk1/2p2pp1/pnN1b2p/1p2P3/1P5P/P4BP1/5P2/R1B3K1 b - - 0 23", "d5-b6"),
        ("r1b1k2q/ppp5/4p2n/7p/3p4/2NB4/PPP2PPP/R2QR1K1 w q - 0 16", "a tactic"),
        ("r3k2r/pp2q2p/2p5/3pBpp1/3K4/5B2/PP5P/R6R b kq - 1 26", "meets the threat"),
        ("2rr2k1/5pp1/p5qp/8/5Q1P/1PB1P3/1P3PP1/R5K1 w - - 0 29", "up the board"),
        ("r3r1k1/pp3p1p/5np1/8/2P1p3/2P3N1/PP2R1PP/5RK1 b - - 1 24", "toward a passed"),
        ("1k1r3r/ppp1qp2/1b3n1p/3Pp1p1/2P5/6BP/PP3PP1/RN1Q1RK1 w - - 1 16", "c3-e4"),
        ("3q1rk1/pB1rppbp/P5p1/3P4/8/4B1P1/2Q1PP1P/3R2K1 b - - 0 22", "Siege"),
        ("1R4k1/5pp1/8/3n3p/5P2/5P2/1Pr1NKPP/8 b - - 2 27", "nearer to the enemy pawns"),
        ("r1b2rk1/bpp2pq1/p1np3p/6p1/PPBPP1n1/5NN1/4RPPP/R1B1Q1K1 w - - 1 17", "supports"),
        ("rn3rk1/pq2bppp/1p2pn2/2P5/2P2B2/3N2P1/P3PP1P/RN1Q1RK1 w - - 0 15", "lockade"),
        ("1r1q1rk1/1p1n1ppp/p3b3/3pP3/P2N1B2/1N1P4/1P4PP/R3Q2K b - - 0 24", "faces the queen"),
        ("r3kb1r/ppqnpQpp/2p2n2/6N1/8/1RN5/P1PP1PPP/2B1K2R b K - 4 13", "keep the queens on"),
        ("7k/6p1/1P5p/7P/1q4P1/8/5Q1K/8 w - - 5 69", "e-file"),
        ("r4rk1/pp2qp1p/2npbnp1/4p3/2P1P3/1NN1Q3/PP2BPPP/R2R2K1 b - - 2 16", "a6, b5"),
        ("r1b2r2/1pp1qp1k/1bnp1n1p/pN2p3/2BPP2B/2P3Q1/PP3PPP/R3R1K1 w - - 7 19", "Then "),
        ("r1b5/b3q2k/p1p4p/5p1N/1P1p1NpP/PQ1P2P1/5P2/5RK1 w - - 0 28", "guards against"),
        ("8/p7/1p2k3/2p2r1p/5P1K/3P3P/PPP5/8 b - - 0 30", "skewering"),
        ("4k1r1/7p/2q1p3/p3Pp2/P1Nb2nP/1P4P1/4K3/RNB2R2 b - - 2 26", "king and the pawn"),
        ("8/1p3k1p/p7/3p4/3B2b1/8/PP4PP/7K w - - 0 27", "more active pieces"),
        ("r3k2r/p3npbp/2pqb1p1/4p1B1/4P3/3B4/PP3PPP/RN1Q1RK1 w kq - 2 13", "Qxd6"),
        ("2r1r1k1/1b2q2p/pnp3p1/1pRpNp2/PP1P1P2/2QB4/5PPP/3R2K1 w - - 4 25", "a4 go"),
    ],
)
def test_what_misleads_or_adds_nothing_is_left_out(ask, fen, words):
    assert words not in screen(ask(fen))
