"""What is said of the captures in a line. The lines are given here, and not searched for."""

import chess
import pytest

from tabiya.advisor.diagnosis.defences import retreats
from tabiya.advisor.diagnosis.offers import pawn_given
from tabiya.advisor.diagnosis.sequel import exchanges_in
from tabiya.advisor.diagnosis.threats import danger_of
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.common.notation import read_moves
from tabiya.engine import Line, Score

ROOKS_FACE = "2rr1k2/p4bp1/1p3p1p/n2n4/4p1PP/P3P1N1/BB1P1P2/2R1K2R b K - 2 23"
LOOSE_PAWN = "r2q1rk1/3bppbp/p2p1np1/n1p5/2P5/P1N2NP1/1P1BPPBP/1RQ2RK1 w - - 1 13"


def line_of(fen, sans):
    board = chess.Board(fen)
    return PlayedLine(board, read_moves(board, sans.split()))


@pytest.mark.parametrize(
    ("sans", "text"),
    [
        ("Rxc1+ Bxc1 Nf4 exf4 Bxa2 Ke2 Kg8", "Play goes on 24.Bxc1 Nf4 25.exf4 Bxa2."),
        ("Rxc1+ Bxc1 Kg8 Ke2 Kf8", ""),
    ],
)
def test_a_trade_is_shown_with_the_captures_that_it_leads_to(sans, text):
    assert exchanges_in(line_of(ROOKS_FACE, sans)) == text


def test_a_pawn_that_is_given_up_is_mentioned():
    given = line_of(LOOSE_PAWN, "Bh6 Nxc4 Bxg7 Kxg7 Rd1 Rb8")
    assert pawn_given(given) == "It gives up a pawn, to 13...Nxc4."
    assert pawn_given(line_of(LOOSE_PAWN, "Bh6 Bxh6 Qxh6 Rb8")) == ""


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
