"""The theoretical endings. Results come from the Syzygy tables, or from the textbooks."""

import importlib.util
import re
from itertools import islice

import chess
import chess.syzygy
import pytest
from support import ROOT

from tabiya.advisor.endings.catalogue import fitting, read_techniques, techniques
from tabiya.advisor.principles.guidance import guidance
from tabiya.advisor.principles.move_filter import principles_of
from tabiya.common.geometry import after

_spec = importlib.util.spec_from_file_location("bench_endings", ROOT / "bench/endings.py")
bench = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(bench)

LUCENA = "1K6/1P2k3/8/8/8/8/r7/3R4 w - - 0 1"
WRONG_BISHOP_SAVE = "8/8/2B1b3/8/8/2k5/6PP/5K2 b - - 0 1"
BISHOPS_OF_ONE_COLOUR = "8/8/3k4/8/8/7K/6pP/4b3 b - - 1 4"

WINS, DRAW = "white wins", "draw"
FLIPS = (0, 7, 56, 63)

TEXTBOOK = [
    ("1K1k4/1P6/8/8/8/8/r7/2R5 w", "Lucena position", WINS, "c1d1"),
    ("1K6/1P2k3/8/8/8/8/r7/3R4 w", "Lucena position", WINS, "d1d4"),
    ("1K6/1P2k3/8/8/3R4/8/8/r7 w", "Lucena position", WINS, "b8c7"),
    ("8/1P2k3/8/1K6/3R4/8/8/1r6 w", "Lucena position", WINS, "d4b4"),
    ("4k3/R7/8/3KP3/8/8/8/7r b", "Philidor position", DRAW, "h1h6"),
    ("4k3/R7/4P2r/3K4/8/8/8/8 b", "Philidor position", DRAW, "h6h1"),
    ("R7/6k1/P7/8/8/8/4K3/5r2 b", "Vancura position", DRAW, "f1f6"),
    ("R7/6k1/P4r2/1K6/8/8/8/8 b", "Vancura position", DRAW, "f6f5"),
    ("R7/P5k1/8/8/8/2K5/8/r7 w", "Rook in front of its pawn", DRAW, None),
    ("1k4r1/7R/KP6/8/8/8/8/8 w", "Back-rank defence", DRAW, None),
    ("4k3/7R/4K3/4P3/8/8/8/4r3 b", "Short-side defence", DRAW, "e8f8"),
    ("3R4/4K1k1/4P3/8/8/8/8/r7 b", "Short-side defence", DRAW, "a1a7"),
    ("3r4/8/6k1/8/3P4/3K4/8/R7 w", "Cut-off king", WINS, "a1f1"),
    ("7K/8/1k6/p7/8/8/8/7R w", "Rook against pawn", WINS, "h1h5"),
    ("1R5K/8/8/8/8/2k5/1p6/8 w", "Rook against pawn", DRAW, None),
    ("7K/7Q/8/8/8/8/3pk3/8 w", "Queen against a pawn on the seventh", WINS, None),
    ("7K/8/8/8/8/3Q4/4p3/4k3 w", "Queen against a pawn on the seventh", WINS, "h8g7"),
    ("7K/8/8/8/8/1Q6/2p5/1k6 b", "Queen against a bishop's pawn", DRAW, "b1a1"),
    ("7K/8/8/8/8/1Q6/p7/1k6 b", "Queen against a rook's pawn", DRAW, "b1a1"),
    ("8/8/8/3K4/8/6Q1/pk6/8 w", "Queen against a rook's pawn", WINS, None),
    ("7k/8/6KP/8/8/3B4/8/8 w", "Wrong bishop", DRAW, None),
    ("8/8/2B5/8/8/2k4P/7P/5K2 b", "Wrong bishop", DRAW, "c3d4"),
    ("8/8/2B1b3/8/8/2k5/6PP/5K2 b", "Wrong bishop", DRAW, "e6h3"),
    ("6k1/8/8/4n3/5KPP/8/2B5/8 b", "Wrong bishop", DRAW, "e5g4"),
    ("6k1/8/5n2/8/5KP1/3B3P/8/8 b", "Wrong bishop", None, None),
    ("8/4k3/8/3KP3/2B5/8/8/2b5 w", "Opposite-coloured bishops", DRAW, None),
    ("8/8/8/4k3/8/8/8/3QK3 w", "Mate with the queen", WINS, None),
    ("8/8/8/4k3/8/8/8/R3K3 b", "Mate with the rook", WINS, None),
    ("8/8/8/4k3/8/8/8/2B1KB2 w", "Mate with two bishops", WINS, None),
    ("8/8/8/4k3/8/8/8/1NB1K3 w", "Mate with bishop and knight", WINS, None),
    ("8/8/8/4k3/8/8/8/1N2K1N1 w", "Two knights", DRAW, None),
    ("8/4k3/8/4K3/4P3/8/8/8 w", "King and pawn against king", DRAW, None),
    ("8/ppp5/8/PPP5/8/7k/8/7K w", "Pawn breakthrough", WINS, "b5b6"),
    ("8/1pp5/1p6/P1P5/8/7k/8/7K w", "Pawn breakthrough", WINS, "c5c6"),
    ("8/3k4/8/1pP5/1P6/8/4K3/8 w", "Protected passed pawn", None, None),
    ("8/5pp1/2k4p/2p4P/P1K3P1/5P2/8/8 w", "Outside passed pawn", None, None),
]


@pytest.fixture(autouse=True)
def no_tables(monkeypatch):
    monkeypatch.delenv("TABIYA_SYZYGY", raising=False)


def guide(board, syzygy=""):
    return guidance(chess.Board(board) if isinstance(board, str) else board, "endgame", syzygy)


def turned(fen, flip):
    board = chess.Board(fen).mirror() if flip & 56 else chess.Board(fen)
    return board.transform(chess.flip_horizontal) if flip & 7 else board


def turned_move(uci, flip):
    move = chess.Move.from_uci(uci)
    return chess.Move(move.from_square ^ flip, move.to_square ^ flip)


@pytest.mark.parametrize(("fen", "name", "result", "move"), TEXTBOOK)
def test_a_textbook_position_is_known_in_either_colour_and_on_either_wing(fen, name, result, move):
    for flip in FLIPS:
        found = guide(turned(fen, flip))
        expected = "black wins" if result == WINS and flip & 56 else result
        assert (found.ending.name, found.ending.result) == (name, expected)
        assert not move or found.moves == [turned_move(move, flip)]


def test_the_method_speaks_of_the_real_board():
    method = guide(turned(LUCENA, 63)).ending.method
    assert "1...Re5" in method
    assert "from g1" in method
    assert "fourth rank" in method


def test_the_method_fits_who_is_to_move():
    ours, theirs = (guide(f"1K6/1P2k3/8/8/3R4/8/8/r7 {turn}").ending.method for turn in "wb")
    assert "1.Kc7" in ours
    assert "Black can check" in theirs


def test_the_advisor_builds_the_bridge_and_says_so(advisor):
    move = advisor.advise(LUCENA, time=0.05).move
    assert move.san == "Rd4"
    assert "builds the bridge" in move.reason


def test_the_method_does_not_name_a_move_other_than_the_recommended_one():
    found = guide(LUCENA)
    assert "Rd4" in found.ending_with(chess.Move.from_uci("d1d4")).method
    assert "Rd4" not in found.ending_with(chess.Move.from_uci("d1d5")).method


def test_maxims_that_are_beside_the_point_are_not_quoted():
    board = chess.Board(LUCENA)
    remarks = guide(board).assess(board.parse_san("Rd5"))
    assert remarks.follows == remarks.breaks == ()
    assert not guide(board).throws_away(board.parse_san("Rd5"))


def test_a_piece_that_hangs_comes_before_any_name():
    assert guide("1K6/1P2k3/8/8/8/8/8/r2R4 b").ending is None


def test_no_win_is_stated_that_the_fifty_move_rule_may_spoil():
    assert guide("8/8/8/4k3/8/8/8/1NB1K3 w - - 70 90").known_result is None
    assert guide("8/8/8/4k3/8/8/8/R3K3 w - - 94 90").known_result is None


def test_a_bishop_of_the_right_colour_is_no_wrong_bishop():
    assert guide("7k/8/6KP/8/8/4B3/8/8 w").ending is None


def test_there_is_no_breakthrough_with_the_king_at_hand():
    assert guide("1k6/ppp5/8/PPP5/8/8/8/7K w").ending is None


@pytest.mark.parametrize("flip", FLIPS)
def test_a_piece_is_given_up_to_leave_the_wrong_bishop(advisor, flip):
    advice = advisor.advise(turned(WRONG_BISHOP_SAVE, flip), time=0.05)
    assert advice.move.uci == turned_move("e6h3", flip).uci()


@pytest.mark.parametrize("flip", FLIPS)
def test_a_second_bishop_of_one_colour_is_not_taken_for_a_win(advisor, flip):
    advice = advisor.advise(turned(BISHOPS_OF_ONE_COLOUR, flip), time=0.2)
    assert abs(advice.move.line.centipawns) < 50


def test_the_tables_give_a_result_where_no_rule_does(shared):
    # Réti's study: 1.Rd2 d4 2.Rd1 wins, by a zugzwang.
    fen = "8/4K3/8/3pk3/3R4/8/8/8 w"
    assert guide(fen).ending.result is None
    assert guide(fen, shared / "data/syzygy").ending.result == WINS


def test_every_example_is_a_position_of_its_entry():
    names = {principle.name for principle in principles_of("endgame")}
    for entry in techniques():
        assert set(entry.principles or ()) <= names
        for fen in entry.examples:
            assert next(fitting(chess.Board(fen)))[0] is entry, fen
            assert guide(fen).ending.name == entry.name, fen


@pytest.mark.parametrize("entry", techniques(), ids=lambda entry: entry.name)
def test_whatever_is_stated_agrees_with_the_tables_and_the_board(shared, entry):
    with chess.syzygy.open_tablebase(shared / "data/syzygy") as tables:
        for board in islice(bench.positions_of(entry, seed=1), 12):
            found = guide(board)
            assert found.moves
            assert set(found.moves) <= set(found.allowed) <= set(board.legal_moves)
            method = found.ending.method if found.ending else ""
            for name, square in re.findall(r"(king|rook|pawn) on ([a-h][1-8])", method):
                assert chess.piece_name(board.piece_type_at(chess.parse_square(square))) == name
            if truth := bench.by_tables(tables, board):
                assert found.known_result in (None, truth), board.fen()
                kept = {bench.by_tables(tables, after(board, [move])) for move in found.allowed}
                assert kept == {truth} if found.decided else truth in kept, board.fen()


@pytest.mark.parametrize(
    ("field", "words"),
    [
        ('when = "rook on z9"', '"z9" is neither a square nor two corners'),
        ('when = "castle on a1"', '"castle" is neither a man nor a square'),
        ('wins = ["all is well"]', '"all is well" is no condition'),
        ('wons = ["check"]', '"wons" is none of'),
    ],
)
def test_a_mistake_in_an_entry_is_quoted_with_its_name(field, words):
    entry = f'[[ending]]\nname = "Mine"\nmen = "KR v K"\nexamples = []\nstage = []\n{field}'
    with pytest.raises(ValueError, match=f'in the ending "Mine": {words}'):
        read_techniques(entry)
