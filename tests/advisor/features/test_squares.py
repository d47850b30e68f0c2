"""Each chess term has one definition, which the engine's point count shares."""

import chess
import pytest

from tabiya import engine
from tabiya.advisor.features import squares
from tabiya.advisor.features.objectives import steps_for, still_holds
from tabiya.advisor.features.pins import pins_by
from tabiya.common.rules import drawn_by


def counted(board, colour, name):
    features = engine.point_count(board)
    return sum({1 << each.square for each in features if (each.name, each.color) == (name, colour)})


def test_the_terms_are_those_of_the_point_count(master_moves):
    outposts = 0
    for board, _ in master_moves[::5]:
        for colour in chess.COLORS:
            minors = (board.knights | board.bishops) & board.occupied_co[colour]
            outposts += bool(minors & squares.outposts_for(board, colour))
            assert minors & squares.outposts_for(board, colour) == counted(board, colour, "outpost")
            assert squares.passed_pawns(board, colour) == counted(board, colour, "passed_pawn")
            assert squares.isolated_pawns(board, colour) == counted(board, colour, "isolated_pawn")
            assert squares.backward_pawns(board, colour) == counted(board, colour, "backward_pawn")
    assert outposts > 30


def test_a_pin_to_the_king_is_one_for_python_chess_too(master_moves):
    pins = 0
    for board, _ in master_moves:
        found = {
            pin.front
            for pin in pins_by(board, not board.turn)
            if pin.behind == board.king(board.turn)
        }
        men = chess.scan_forward(board.occupied_co[board.turn] & ~board.kings)
        assert found == {square for square in men if board.is_pinned(board.turn, square)}
        pins += len(found)
    assert pins > 30


@pytest.mark.parametrize(
    ("fen", "rule"),
    [
        ("7k/5Q2/8/8/8/8/8/K7 b - - 0 1", "stalemate"),
        ("7k/8/8/8/8/8/8/KN6 b - - 0 1", "insufficient material"),
        ("7k/8/8/8/8/8/8/KR6 b - - 100 90", "the fifty-move rule"),
        ("7k/8/8/8/8/8/8/KR6 b - - 150 90", "the seventy-five-move rule"),
        ("R6k/8/7K/8/8/8/8/8 b - - 100 90", None),
    ],
)
def test_how_a_game_is_drawn(fen, rule):
    assert drawn_by(chess.Board(fen)) == rule


@pytest.mark.parametrize(
    ("pawns", "objective", "holds"),
    [
        ("pp3ppp/2p5/3p4/3P4/4P3/PP3PPP", "the minority attack b4-b5", True),
        ("p4ppp/2p5/3p4/1p1P4/4P3/PP3PPP", "the minority attack b4-b5", False),
        ("p4ppp/2p5/1p1p4/1P1P4/4P3/P4PPP", "the minority attack b4-b5", False),
        ("pp3ppp/8/8/8/4P3/P4PPP", "to advance the kingside majority", True),
        ("pp3ppp/8/8/8/8/PP3PPP", "to advance the kingside majority", False),
        ("pp3ppp/8/8/8/8/PP3PPP", "to besiege d5", False),
        ("pp3ppp/2p5/8/8/8/PP3PPP", "the open c-file", False),
        ("pp3ppp/2p5/8/4P3/8/PP3PPP", "a knight on d5", False),
    ],
)
def test_an_objective_is_held_against_the_board(pawns, objective, holds):
    assert still_holds(objective, chess.Board(f"rn4k1/{pawns}/RN4K1 w - -")) == holds


def test_an_objective_names_its_steps():
    steps = steps_for("a knight on c4, or the e5 break, while holding back b5", chess.Board())
    assert list(steps) == [(chess.KNIGHT, chess.C4), (chess.PAWN, chess.E5)]
