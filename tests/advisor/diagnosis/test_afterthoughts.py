"""What is said of the captures in a line. The lines are given here, and not searched for."""

import chess
import pytest

from tabiya.advisor.diagnosis.defences import retreats
from tabiya.advisor.diagnosis.sequel import exchanges_in, material_in, repetition_in
from tabiya.advisor.diagnosis.settle import captures_end
from tabiya.advisor.diagnosis.threats import danger_of, sting_of
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.common.notation import read_moves
from tabiya.engine import Line, Score

BISHOP_HANGS = "2q2rk1/p4ppp/1p3b2/3p4/P2BB3/4P3/P4PPP/3Q1RK1 b - - 0 18"
LOOSE_PAWN = "r2q1rk1/3bppbp/p2p1np1/n1p5/2P5/P1N2NP1/1P1BPPBP/1RQ2RK1 w - - 1 13"


def line_of(fen, sans):
    board = chess.Board(fen)
    return PlayedLine(board, read_moves(board, sans.split()))


@pytest.mark.parametrize(
    ("sans", "text"),
    [
        ("dxe4 Bxf6 gxf6 Qd6 Kg7", "The main line is 19.Bxf6 gxf6."),
        ("dxe4 Qb3 Rd8 h3", ""),
    ],
)
def test_a_capture_is_shown_with_the_captures_that_it_leads_to(sans, text):
    assert exchanges_in(line_of(BISHOP_HANGS, sans), 0, True) == text


@pytest.mark.parametrize(
    ("score", "end"), [(-100, "a pawn up."), (30, "a pawn up, for which White has enough play.")]
)
def test_a_line_that_changes_the_material_says_how(score, end):
    fen = "1r1q1rk1/p2bbppp/2ppn3/2p1pNP1/2P1PP2/2NP1Q2/PP5P/1RB2RK1 w - - 1 16"
    text = exchanges_in(line_of(fen, "Nxe7+ Qxe7 f5 Nxg5 Qg3 f6 b3 Kh8"), score, False)
    assert text == f"The main line is 16...Qxe7 17.f5 Nxg5, and Black is {end}"


@pytest.mark.parametrize(
    ("fen", "sans", "text"),
    [
        (LOOSE_PAWN, "Bh6 Nxc4 Bxg7 Kxg7 Rd1 Rb8", "concedes a pawn: 13...Nxc4 14.Bxg7 Kxg7."),
        (LOOSE_PAWN, "Bh6 Bxh6 Qxh6 Rb8", None),
        (
            "2k4r/1p2ppb1/p1npb3/1N5B/2P1P3/1P2B3/P2K1PP1/2R5 w - - 1 20",
            "Bf3 axb5 cxb5 Kc7 bxc6 bxc6 Rc2 Rh1",
            "If 20...axb5, White wins the material back by 21.cxb5 Kc7 22.bxc6 bxc6.",
        ),
        (
            "r3k2r/pp2bppp/2p1b3/4p3/8/1P1B4/P1P2PPP/R1B1R1K1 w kq - 0 14",
            "Bb2 O-O Bxe5 Rfd8 Bc3 Rd7",
            "goes on to win back a pawn: 14...O-O 15.Bxe5.",
        ),
    ],
)
def test_what_a_quiet_move_does_to_the_material_is_shown(fen, sans, text):
    said = material_in(line_of(fen, sans), -100)
    assert said.endswith(text) if text else said == ""


def test_a_line_is_not_cut_where_the_material_is_about_to_change():
    fen = "1r1q1k1r/1p3ppp/p1B1p3/2b1P3/Q7/2P1P3/P4PPP/1R1R2K1 b - - 2 18"
    line = line_of(fen, "Qc7 Rxb7 Rxb7 Bxb7 Qxb7 Qa5 g6 Qxc5+ Kg7 Qd4")
    assert captures_end(line) in (0, 8)


def test_a_repetition_is_quoted():
    fen = "2r3k1/5pp1/p3b2p/3p4/3Q4/qP3B1P/P2R1PP1/6K1 b - - 3 25"
    assert repetition_in(line_of(fen, "Qc1+ Rd1 Qa3 Rd2 Qc1+")).endswith("26.Rd1 Qa3 27.Rd2.")
    assert repetition_in(line_of(fen, "Qc1+ Rd1 Qa3 Kh2")) == ""


@pytest.mark.parametrize(
    ("sans", "words"),
    [("Nb5 a6 Nxc7+ Kd7 Nxa8 Kc6", " and then Nxc7+, winning material"), ("Nb5 c6 Nc3 Be7", "")],
)
def test_a_threat_says_how_it_would_win(sans, words):
    fen = "r3kb1r/p1p2pp1/1p6/2p2n1p/8/2N2P1P/PPP2P2/5RK1 w - -"
    assert sting_of(line_of(fen, sans)) == words


def test_a_piece_that_a_pawn_attacks_is_said_to_leave():
    fen = "5rk1/4qp1p/1p2pnp1/2pb4/3PP3/bP3P2/2QN2PP/1BRR2K1 b - - 0 22"
    (merit,) = retreats(line_of(fen, "Bb7 Nc4"))
    assert merit.does == "takes the bishop away from the pawn on e4"
    assert not list(retreats(line_of(fen, "Bb4 Nc4")))


def test_a_queen_that_is_thrown_away_makes_no_threat():
    line = line_of("rn3rk1/ppp2ppp/8/2q5/4nB2/3p2Pb/PPP1B2P/RN1QR2K b - -", "dxc2 Qxc2 Qxc2 a3")
    assert danger_of(line.boards[0], Line(line.moves, Score(1500))) is None


@pytest.mark.parametrize(("waiting", "checker"), [("", chess.WHITE), ("a3 a6 b3 b6 c3 c6", None)])
def test_a_perpetual_check_counts_only_if_it_begins_soon(waiting, checker):
    fen = "6k1/ppp3p1/8/7Q/8/7K/PPP5/q7 w - -"
    line = line_of(fen, f"{waiting} Qe8+ Kh7 Qh5+ Kg8 Qe8+")
    assert line.perpetual_checker() == checker
