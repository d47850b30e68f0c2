"""The point count: its symmetries, its sum, and features that one can see on the board."""

import doctest
import re
from statistics import fmean

import chess
import pytest
from engine_support import CARLSBAD, REPOSITORY, played, random_games
from hypothesis import given

from tabiya.engine import evaluate, point_count
from tabiya.engine.compiled import native

MANUAL = REPOSITORY / "docs" / "engine.md"

ISOLANI = "r1bq1rk1/pp2bppp/2n1pn2/8/3P4/2NB1N2/PP3PPP/R1BQ1RK1 w - - 0 10"
SVESHNIKOV = "r2q1rk1/5ppp/p1np1b2/1p1Np3/4P3/2P5/PP3PPP/R2QKB1R w KQ - 0 14"
HANGING = "r2q1rk1/pb1nbppp/5n2/2pp4/8/1PN1PN2/PB2BPPP/R2Q1RK1 w - - 0 12"
FRENCH = "2b1k3/pp3ppp/4p3/3pP3/3P4/5N2/PP3PPP/4K3 w - - 0 30"
ROOKS = "6k1/1R3ppp/8/P7/8/6P1/5P1P/R3r1K1 w - - 0 40"


def squares_of(fen, name, color):
    features = point_count(chess.Board(fen))
    return {chess.square_name(f.square) for f in features if (f.name, f.color) == (name, color)}


def worth(fen, name, color):
    features = point_count(chess.Board(fen))
    return sum(f.centipawns for f in features if (f.name, f.color) == (name, color))


@given(random_games)
def test_swapping_the_colours_changes_nothing(board):
    assert evaluate(board.mirror()) == evaluate(board)


@given(random_games)
def test_the_features_add_up_to_the_evaluation(board):
    features = point_count(board)
    total = sum(f.centipawns if f.color == board.turn else -f.centipawns for f in features)
    # Each item is rounded, and the errors mostly cancel.
    assert total == pytest.approx(evaluate(board), abs=2 + len(features) ** 0.5)


@given(random_games)
def test_pawn_features_agree_with_their_definitions(board):
    if min(chess.popcount(board.occupied_co[color]) for color in chess.COLORS) == 1:
        return  # Against a bare king, knowledge of the ending replaces the count.
    for color in chess.COLORS:
        ours, theirs = board.pieces(chess.PAWN, color), board.pieces(chess.PAWN, not color)

        def ahead(pawn, others, files, color=color):
            gaps = [(other % 8 - pawn % 8, other // 8 - pawn // 8) for other in others]
            return any(abs(df) <= files and (dr > 0 if color else dr < 0) for df, dr in gaps)

        expected = {
            "isolated_pawn": [p for p in ours if all(abs(q % 8 - p % 8) != 1 for q in ours)],
            "doubled_pawn": [p for p in ours if ahead(p, ours, 0)],
            "passed_pawn": [p for p in ours if not ahead(p, theirs, 1) and not ahead(p, ours, 0)],
        }
        for name, pawns in expected.items():
            assert squares_of(board.fen(), name, color) == set(map(chess.square_name, pawns))


@pytest.mark.parametrize(
    ("fen", "name", "color", "squares", "is_asset"),
    [
        (ISOLANI, "isolated_pawn", chess.WHITE, {"d4"}, False),
        (SVESHNIKOV, "outpost", chess.WHITE, {"d5"}, True),
        (SVESHNIKOV, "backward_pawn", chess.BLACK, {"d6"}, False),
        (FRENCH, "bad_bishop", chess.BLACK, {"c8"}, False),
        (CARLSBAD, "half_open_file", chess.BLACK, {"e8"}, True),
        (ROOKS, "open_file", chess.WHITE, {"b7"}, True),
        (ROOKS, "seventh_rank", chess.WHITE, {"b7"}, True),
        (ROOKS, "passed_pawn", chess.WHITE, {"a5"}, True),
        (ROOKS, "rook_behind_passer", chess.WHITE, {"a1"}, True),
        ("r3k3/pp6/8/8/8/8/PP4PP/5K1R w", "trapped_rook", chess.WHITE, {"h1"}, False),
    ],
)
def test_a_textbook_feature_is_found_on_its_square(fen, name, color, squares, is_asset):
    assert squares_of(fen, name, color) == squares
    assert (worth(fen, name, color) > 0) == is_asset


def test_hanging_pawns_are_found_as_a_pair():
    assert squares_of(HANGING, "hanging_pawns", chess.BLACK) == {"c5", "d5"}
    assert squares_of(HANGING, "hanging_pawns", chess.WHITE) == set()


def test_the_bishop_pair_is_an_asset_of_the_side_that_has_it():
    fen = played("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6").fen()
    assert worth(fen, "bishop_pair", chess.BLACK) > 0 == worth(fen, "bishop_pair", chess.WHITE)


def test_a_king_under_attack_counts_for_the_attacker():
    attack = "r1bq1r2/pppn1pk1/4p3/3pP1NQ/3P4/2PB4/PP3PPP/R3K2R w KQ - 0 13"
    assert worth(attack, "king_attack", chess.WHITE) > 100 + worth(
        attack, "king_attack", chess.BLACK
    )


def test_a_pawn_is_worth_about_a_hundred():
    losses = []
    for fen in (CARLSBAD, ISOLANI, SVESHNIKOV, HANGING):
        for square in chess.Board(fen).pieces(chess.PAWN, chess.WHITE):
            board = chess.Board(fen)
            board.remove_piece_at(square)
            losses.append(evaluate(chess.Board(fen)) - evaluate(board))
    assert 80 < fmean(losses) < 125


def test_the_manual_lists_every_feature():
    listed = set(re.findall(r"`(\w+)`", MANUAL.read_text(encoding="utf-8")))
    assert set(native.feature_names()) <= listed


def test_the_manuals_example_runs():
    failed, attempted = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)
