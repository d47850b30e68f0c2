import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CARLSBAD, played, random_game

from tabiya import InputError
from tabiya.advisor.features.index import describe_index
from tabiya.casebase.index.features import index_position
from tabiya.casebase.index.weights import checked_overrides, weights_for

positions = st.builds(random_game, st.integers(0, 10**6), st.integers(0, 120))
VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}


def described(board, **overrides):
    index = index_position(board)
    return describe_index(index, weights_for(index, checked_overrides(overrides)))


@given(positions)
def test_material_and_influence_agree_with_python_chess(board):
    index = described(board)
    for colour in chess.COLORS:
        side = board.copy(stack=False)
        side.turn = colour
        fast = side.occupied_co[colour] & ~side.pawns & ~side.kings
        targets = [move.to_square for move in side.generate_pseudo_legal_moves(fast)]
        expected = {
            half: [
                sum(
                    name[0] in files and name[1] in ranks
                    for name in map(chess.square_name, targets)
                )
                for files in ("abc", "de", "fgh")
            ]
            for half, ranks in (("upper", "5678"), ("lower", "1234"))
        }
        for owner in chess.COLORS:
            expected[f"{chess.COLOR_NAMES[owner]}_king"] = sum(
                chess.square_distance(square, board.king(owner)) == 1 for square in targets
            )
        name = chess.COLOR_NAMES[colour]
        assert index["influence"][name] == expected
        assert index["material"][name] == {
            "value": sum(value * len(board.pieces(p, colour)) for p, value in VALUES.items()),
            "fast_pieces": fast.bit_count(),
        }


@given(positions)
def test_a_position_and_its_mirror_have_one_index(board):
    one, other = index_position(board), index_position(board.mirror())
    assert (one.sides, one.camps, one.phase) == (other.sides, other.camps, other.phase)


def test_king_protection_is_measured_and_its_weaknesses_named():
    # Black's fianchetto has lost its bishop, and the queen and a knight bear on the king.
    king = described(chess.Board("r2q1rk1/pp1bpp1p/2np2pQ/6N1/4P3/2N5/PPP2PPP/2KR1B1R b - - 0 14"))[
        "king"
    ]
    assert (king["black"]["square"], king["black"]["location"]) == ("g8", "short")
    assert (king["white"]["location"], king["white"]["cover"]) == ("long", 100)
    assert king["black"]["cover"] < 100
    weaknesses = {each["name"]: each["text"] for each in king["black"]["weaknesses"]}
    assert set(weaknesses) == {"Fianchetto without its bishop", "Outnumbered"}
    assert "f6 and h6" in weaknesses["Fianchetto without its bishop"]


@pytest.mark.parametrize(
    ("board", "phase"),
    [
        (chess.Board(), "opening"),
        (played("e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7"), "opening"),
        (chess.Board(CARLSBAD), "middlegame"),
        (chess.Board(CARLSBAD.replace("1 14", "0 1")), "middlegame"),
        (chess.Board("8/5pk1/6p1/8/3R4/r5P1/5PK1/8 w - - 0 40"), "endgame"),
    ],
)
def test_the_phase_is_read_from_the_board(board, phase):
    assert index_position(board).phase == phase


def test_a_sides_weight_overrides_the_factors():
    weights = described(chess.Board(CARLSBAD).mirror(), king=7, black_king=1, material=0)["weights"]
    assert (weights["white_king"], weights["black_king"], weights["material"]) == (7, 1, 0)


@pytest.mark.parametrize(
    "overrides",
    [
        {"queens": 1},
        {"king": 11},
        {"king": float("nan")},
        {"material": 0, "pawns": 0, "king": 0, "influence": 0},
    ],
)
def test_unusable_weights_are_refused(overrides):
    with pytest.raises(InputError, match="weight"):
        checked_overrides(overrides)


@pytest.mark.parametrize("board", [chess.Board(None), chess.Board.from_chess960_pos(7)])
def test_an_illegal_board_never_reaches_compiled_code(board):
    with pytest.raises(InputError):
        index_position(board)
