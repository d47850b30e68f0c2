"""The compiled rules, against python-chess and published move counts."""

import chess
import chess.variant
import pytest
from engine_support import (
    KIWIPETE,
    PINNED_EN_PASSANT,
    PROMOTIONS,
    needs_shared,
    played,
    random_games,
)
from hypothesis import given
from perft import read_suite

from tabiya.engine import Engine, Limits, evaluate, exchange_gain, kpk_wins, perft, point_count
from tabiya.engine.compiled import native

SAMPLE_NODES = 5_000_000


def key(board):
    return native.replay(board.fen(), [])[0]


@pytest.mark.parametrize(
    ("fen", "depth", "count"),
    [
        (chess.STARTING_FEN, 0, 1),
        (chess.STARTING_FEN, 6, 119_060_324),
        (KIWIPETE, 4, 4_085_603),
        (PINNED_EN_PASSANT, 6, 11_030_083),
        (PROMOTIONS, 5, 15_833_292),
        ("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1", 1, 218),
    ],
)
def test_perft_meets_the_published_counts(fen, depth, count):
    assert perft(chess.Board(fen), depth) == count


@needs_shared
@pytest.mark.parametrize(("suite", "step"), [("perft.epd", 1), ("perft-marcel.epd", 20)])
def test_perft_meets_a_sample_of_the_suites(suite, step):
    checked = 0
    for board, counts in list(read_suite(suite))[::step]:
        for depth, count in counts.items():
            if count <= SAMPLE_NODES:
                assert perft(board, depth) == count, board.fen()
                checked += 1
    assert checked > 500


@given(random_games)
def test_moves_fens_and_keys_follow_python_chess_through_a_game(game):
    board, history, positions = game.root(), [], {}
    start = board.fen()
    for move in [*game.move_stack, None]:
        running_key, fen, legal = native.replay(start, history)
        assert fen == board.fen()
        assert sorted(legal) == sorted(each.uci() for each in board.legal_moves)
        assert running_key == key(board)
        assert positions.setdefault(running_key, board.epd()) == board.epd()
        if move:
            history.append(move.uci())
            board.push(move)


def test_keys_never_change_since_case_bases_store_them():
    assert key(chess.Board()) == 0xBF7BD82290696EBD
    assert key(chess.Board(KIWIPETE)) == 0xF42D16A5E4E121A6
    assert key(played("e4 a6 e5 d5")) == 0xEC793FABC17FE663


def test_keys_tell_apart_just_what_the_repetition_rule_does():
    assert key(played("e4 e6 d4")) == key(played("d4 e6 e4"))
    assert key(played("e4 a6 e5 d5")) != key(played("e4 d5 e5 a6"))
    assert key(played("e4 e5 Ke2 Ke7 Ke1 Ke8")) != key(played("e4 e5"))


def test_an_en_passant_capture_that_exposes_the_king_is_not_in_the_key():
    after_leap = native.replay("8/2p5/8/KP5r/8/8/8/7k b - - 0 1", ["c7c5"])[0]
    assert after_leap == key(chess.Board("8/8/8/KPp4r/8/8/8/7k w - - 0 2"))


@pytest.mark.parametrize(
    ("fen", "move", "gain"),
    [
        pytest.param("4k3/8/8/3p4/4P3/8/8/4K3 w", "e4d5", 100, id="free pawn"),
        pytest.param("4k3/8/2p5/3p4/8/8/8/3QK3 w", "d1d5", -875, id="guarded pawn"),
        pytest.param("3rk3/8/8/3p4/8/8/3R4/3RK3 w", "d2d5", 100, id="battery"),
        pytest.param("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w", "d2d5", -400, id="two batteries"),
        pytest.param("4k3/8/2p5/8/8/4N3/8/4K3 w", "e3d5", -325, id="quiet move, piece lost"),
        pytest.param("4k3/8/8/8/8/4N3/P7/4K3 w", "e3d5", 0, id="safe quiet move"),
        pytest.param("4k3/4n3/8/3p4/8/8/B7/4RK2 w", "a2d5", 100, id="pinned defender"),
        pytest.param("4k3/5p2/8/6N1/2B5/8/8/4K3 w", "c4f7", 100, id="king may not take back"),
        pytest.param("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "e5d6", 100, id="en passant"),
        pytest.param("7r/P6k/8/8/8/8/8/4K3 w", "a7a8q", -100, id="new queen taken"),
        pytest.param("4k3/8/8/8/8/8/8/4K2R w K", "e1g1", 0, id="castling"),
    ],
)
def test_exchange_gain_plays_out_the_captures_on_a_square(fen, move, gain):
    assert exchange_gain(chess.Board(fen), chess.Move.from_uci(move)) == gain


@pytest.mark.parametrize("move", ["e2e5", "0000", "e7e5"])
def test_exchange_gain_refuses_an_illegal_move(move):
    with pytest.raises(ValueError, match=f"illegal move {move}"):
        exchange_gain(chess.Board(), chess.Move.from_uci(move))


@pytest.mark.parametrize(
    "ask",
    [
        evaluate,
        point_count,
        kpk_wins,
        lambda board: perft(board, 1),
        lambda board: exchange_gain(board, chess.Move.from_uci("e2e4")),
        lambda board: Engine(1).search(board, Limits(depth=1)),
    ],
)
@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (chess.Board.empty(), "missing king"),
        (chess.Board("4k3/4R3/8/8/8/8/8/4K3 w"), "opposite check"),
        (chess.Board("P3k3/8/8/8/8/8/8/4K3 w"), "pawns on backrank"),
        (chess.Board("4k3/8/8/8/8/8/8/4K3 w KQ"), "invalid castling rights"),
        (chess.Board(chess960=True), "Chess960"),
        (chess.variant.AtomicBoard(), "atomic"),
    ],
)
def test_a_bad_board_is_refused_with_its_cause(ask, board, cause):
    with pytest.raises(ValueError, match=cause):
        ask(board)


def test_perft_refuses_a_negative_depth():
    with pytest.raises(ValueError, match="depth"):
        perft(chess.Board(), -1)
