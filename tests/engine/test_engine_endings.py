"""King and pawn against king, and the elementary mates, against the Syzygy tablebases."""

import random
from collections import Counter
from itertools import permutations

import chess
import chess.syzygy
import pytest
from endings import play_out, set_up, won_position
from engine_support import SHARED_DATA, needs_shared

from tabiya.engine import Engine, Limits, evaluate, kpk_wins
from tabiya.engine.compiled import native


@pytest.fixture(scope="module")
def tablebase():
    with chess.syzygy.open_tablebase(str(SHARED_DATA / "syzygy")) as tables:
        yield tables


def legal_kpk_positions():
    for squares in permutations(chess.SQUARES, 3):
        if chess.A2 <= squares[0] <= chess.H7 and chess.square_distance(*squares[1:]) > 1:
            for turn in chess.COLORS:
                if not (board := set_up("PKk", squares, turn)).was_into_check():
                    yield board


def with_colours_swapped(fen):
    placement, turn, _ = fen.split(" ", 2)
    return f"{'/'.join(reversed(placement.swapcase().split('/')))} {'wb'[turn == 'w']} - -"


@needs_shared
def test_the_bitmap_agrees_with_syzygy_on_every_position(tablebase):
    positions, wins = 0, Counter()
    for board in legal_kpk_positions():
        fen, won = board.fen(), tablebase.probe_wdl(board) != 0
        assert native.kpk_wins(fen) == native.kpk_wins(with_colours_swapped(fen)) == won, fen
        positions += 1
        wins[board.turn] += won
    assert (positions, wins[chess.WHITE], wins[chess.BLACK]) == (331_352, 124_960, 97_604)


@pytest.mark.parametrize(
    ("fen", "wins"),
    [
        pytest.param("8/4k3/8/4K3/4P3/8/8/8 b", True, id="White has the opposition"),
        pytest.param("8/4k3/8/4K3/4P3/8/8/8 w", False, id="Black has the opposition"),
        pytest.param("k7/8/K7/P7/8/8/8/8 w", False, id="rook's pawn"),
        pytest.param("8/8/8/p7/8/8/8/k4K2 b", True, id="outside the square"),
    ],
)
def test_the_bitmap_knows_the_textbook(fen, wins):
    assert kpk_wins(chess.Board(fen)) == wins


def test_the_bitmap_refuses_other_material():
    with pytest.raises(ValueError, match="not king and pawn against king"):
        kpk_wins(chess.Board())


@pytest.mark.parametrize(
    ("fen", "wins"), [("8/4k3/8/4n3/4PK2/8/8/8 w", True), ("4k3/8/8/4n3/4PK2/8/8/8 w", False)]
)
def test_the_search_knows_at_once_what_a_pawn_ending_is_worth(fen, wins):
    """Kxe5 takes the opposition from a king on e7, and yields it to one on e8."""
    best = Engine().search(chess.Board(fen), Limits(depth=1)).lines[0]
    assert best.score.centipawns > 500 if wins else best.score.centipawns == 0


@pytest.mark.parametrize(
    "fen",
    [
        pytest.param("7k/8/6KP/8/8/8/4B3/8 w", id="wrong bishop"),
        pytest.param("4k3/8/8/8/8/8/8/1N2K1N1 w", id="two knights"),
        pytest.param("4k3/8/8/8/8/8/8/2B1K3 w", id="lone bishop"),
    ],
)
def test_a_dead_draw_is_worth_nothing(fen):
    assert evaluate(chess.Board(fen)) == 0


@needs_shared
@pytest.mark.parametrize(("men", "games"), [("P", 8), ("Q", 3), ("R", 3), ("BN", 3)])
def test_a_won_ending_is_won_against_the_best_defence(tablebase, men, games):
    choices = random.Random(men)
    for _ in range(games):
        start = won_position(tablebase, men, choices)
        end = play_out(tablebase, start, Limits(nodes=100_000))
        assert end.is_checkmate(), start.fen()
