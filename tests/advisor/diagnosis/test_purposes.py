"""What a move is said to do. Each position was worked out on the board."""

import chess
import pytest
from support import CARLSBAD

from tabiya.advisor.diagnosis.purposes import Purposes, as_purposes, plain_purposes
from tabiya.advisor.diagnosis.sequel import sequel_of
from tabiya.advisor.diagnosis.threats import danger_of
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.search import analyst as searches
from tabiya.common.notation import read_moves
from tabiya.engine import Engine, Line, Score


def purposes(fen, san):
    board, analyst = chess.Board(fen), searches.Analyst(Engine(), 1)
    best = analyst.lines(board, 0.1)[0]
    line = analyst.line_of(board, board.parse_san(san), 20)
    return as_purposes(Purposes(analyst, board, best.score.centipawns).of(line))


@pytest.mark.parametrize(
    ("fen", "san", "kind", "squares"),
    [
        ("r1bq1rk1/ppp2ppp/2nb4/3p2NQ/3P4/2PB4/PP3PPP/R1B2RK1 w - -", "Qxh7#", "mate", "g8 h7"),
        ("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/2R3K1 w - -", "Nc7+", "fork", "a8 c7 e8"),
        ("4k2r/pb3ppp/1qprp3/3n4/8/2P2B2/PP3PPP/R1BQ1RK1 w k -", "c4", "pin", "d5 d6"),
        ("4q3/pp3ppp/8/4k3/8/8/PP3PPP/3R2K1 w - -", "Re1+", "skewer", "e5 e8"),
        (
            "r1b2rk1/pp3ppp/4p3/8/3q4/3B4/PPP2PPP/R2Q1RK1 w - -",
            "Bxh7+",
            "discovered_attack",
            "d1 d4",
        ),
        ("r4rk1/pp3ppp/8/4n3/8/8/PB3PPP/R4RK1 w - -", "Bxe5", "hanging_piece", "e5"),
        ("r4rk1/pp3ppp/2n5/8/8/2N2N2/bPP2PPP/2KR4 w - -", "Nxa2", "hanging_piece", "a2"),
        ("6k1/pp3ppp/8/8/8/4B3/bPP2PPP/2K5 w - -", "b3", "trapped_piece", "a2"),
        ("3qk3/pp3ppp/8/8/2B5/8/PP3PPP/3Q2K1 w - -", "Bxf7+", "deflection", "d8 e8"),
        ("6k1/pp1b1ppp/5n2/6B1/8/8/PP3PPP/3R2K1 w - -", "Bxf6", "removes_defender", "d7 f6"),
        ("3rrk2/1p3ppp/p7/2pP4/2PbN3/1P6/P1B3PP/4RRK1 w - -", "Kh1", "escapes_check", "d4"),
        ("r3r1k1/1p3ppp/2p2n2/p3p3/2PqP3/6P1/PP2QPBP/3RR1K1 b - -", "Qc5", "defends", "d4"),
        ("r1b2rk1/pp2ppbp/6p1/2nN4/2q1P3/P3B3/1P2NPPP/R1Q2RK1 b - -", "Qxc1", "trade", "c1"),
        ("r2q1rk1/4bppp/p2p4/1p2p3/4P3/2N5/PPP2PPP/R2Q1RK1 w - -", "Nd5", "outpost", "d5"),
        (
            "r1bn1rk1/2q1bppp/p2p1n2/1ppPp3/4P3/2P2N1P/PPBN1PP1/R1BQR1K1 w - -",
            "a4",
            "pawn_break",
            "a4 b5",
        ),
        ("r4rk1/ppq2n1p/2p2pp1/4n3/2B1P2P/2N5/PP2QPP1/2KR3R w - -", "Bb3", "prepares", "f2 f4"),
    ],
)
@pytest.mark.parametrize("is_mirrored", [False, True])
def test_the_first_purpose_names_the_point_and_its_men(fen, san, kind, squares, is_mirrored):
    board, names = chess.Board(fen), squares.split()
    if is_mirrored:
        move = board.parse_san(san)
        board = board.mirror()
        san = board.san(chess.Move(move.from_square ^ 56, move.to_square ^ 56))
        names = [f"{name[0]}{9 - int(name[1])}" for name in names]
    first, *rest = purposes(board.fen(), san)
    assert first.kind == kind and set(names) <= set(first.squares), first
    assert len(rest) <= 2


@pytest.mark.parametrize(
    ("is_mirrored", "san", "bishop"), [(False, "f4", "e3"), (True, "f5", "e6")]
)
def test_a_pawn_that_flees_and_hits_a_bishop_prepares_nothing(is_mirrored, san, bishop):
    board = chess.Board("r3k2r/1pp5/2nbP2p/p4pp1/8/P2BB2N/1PP2PPP/R3K2R b KQkq -")
    found = purposes((board.mirror() if is_mirrored else board).fen(), san)
    assert any(bishop in each.squares for each in found[:2])
    assert "prepares" not in [each.kind for each in found]


def test_after_a_trade_the_next_idea_is_named():
    board = chess.Board("4r1k1/6pp/p1b3n1/2p2p2/P1N5/1P6/1Br2PPP/3RR1K1 w - - 1 28")
    line = PlayedLine(board, read_moves(board, ["Rxe8+", "Bxe8", "Rd8", "Kf7", "Kf1"]))
    assert "After 28...Bxe8 the idea is Rd8, which pins the bishop" in sequel_of(line)


def test_no_idea_is_named_after_a_step_that_would_be_a_check():
    board = chess.Board("7k/8/8/p3N3/8/8/P3K3/8 w - - 0 1")
    line = PlayedLine(board, read_moves(board, ["Kd3", "Kg8", "Ng6", "a4", "Kc4", "a3"]))
    assert sequel_of(line) == ""


def test_a_piece_that_is_simply_lost_has_no_merit():
    assert not purposes(CARLSBAD, "Ne4")


def test_a_pawn_that_is_taken_en_passant_is_not_passed():
    board = chess.Board("6k1/5ppp/8/8/2p5/8/1P3PPP/6K1 w - - 0 30")
    assert all(each.kind != "passed_pawn" for each in purposes(board.fen(), "b4"))
    assert all(each.kind != "passed_pawn" for each in plain_purposes(board, board.parse_san("b4")))


def test_a_capture_is_a_recapture_if_the_last_move_took_there():
    board = chess.Board()
    for san in ("e4", "d5", "exd5"):
        board.push_san(san)
    analyst = searches.Analyst(Engine(), 1)
    line = analyst.line_of(board, board.parse_san("Qxd5"), 10)
    assert Purposes(analyst, board, 0).of(line)[0].does == "takes back on d5"


def test_a_threat_quotes_no_answer_that_is_not_forced():
    board = chess.Board("rn1q1rk1/pb3ppp/1p3b2/2pp4/Q2PP3/P1N2NP1/1P3P1P/R3KB1R b KQ - 0 12")
    moves = tuple(map(board.copy().push_san, ["dxe4", "O-O-O", "exf3", "dxc5", "Qe7", "h4", "h6"]))
    danger = danger_of(board, Line(moves, Score(300)))
    assert danger.words.startswith("dxe4, ") and "O-O-O" not in danger.words


def test_a_capture_that_leaves_a_lead_restores_no_balance():
    fen = "1n1qk2r/3p3p/1p2pnp1/1P2Bp2/2r5/5P2/6PP/1Q2KBNR w Kk - 0 19"
    assert "balance" not in purposes(fen, "Bxc4")[0].text
