"""What a review makes of main lines, and of endings whose result is known."""

import chess
import pytest
from support import pgn_of

from tabiya.advisor.review.reviewer import Reviewer
from tabiya.advisor.settings import Settings
from tabiya.casebase.pgn.read import read_pgn_text

#: Drawn throughout, by the Syzygy tables.
QUEEN_AGAINST_PAWN = "8/1K6/8/8/8/8/Q4p2/6k1 w - - 0 60"
CHECKS = "Qg8+ Kh2 Qf7 Kg2 Qg6+ Kh2 Qf5 Kg2 Qg4+ Kh2 Qf3 Kg1 Qg3+"


@pytest.fixture
def review(advisor):
    def of(moves, fen=chess.STARTING_FEN, syzygy=""):
        board = chess.Board(fen)
        for san in moves.split():
            board.push_san(san)
        game = read_pgn_text(pgn_of(board), "")[0]
        return Reviewer(advisor, Settings(0.05, syzygy=syzygy)).study(game).review

    return of


@pytest.mark.parametrize("has_tables", [True, False])
def test_no_move_is_blamed_while_the_ending_stays_drawn(review, shared, has_tables):
    tables = shared / "data/syzygy" if has_tables else ""
    told = review(f"{CHECKS} Kh1 Qxf2", QUEEN_AGAINST_PAWN, tables)
    assert told.moments == told.swings == ()
    assert {(worth.centipawns, worth.result) for worth in told.scores} == {(0, "draw")}
    assert "a draw throughout" in told.summary
    assert told.chapters[0].ending.name == "Queen against a bishop's pawn"


def test_the_move_that_loses_a_drawn_ending_is_found(review, shared):
    # With his king near enough, White wins once Black's blocks its own pawn.
    told = review("Kf1 Ke4 Ke2 Qe3+", "8/8/8/3K4/8/6Q1/5p2/6k1 b - - 0 60", shared / "data/syzygy")
    (moment,) = told.moments
    assert (moment.moves, moment.glyph, moment.better[0]) == ("60...Kf1", "??", "Kh1")
    assert (moment.before.result, moment.after.result) == ("draw", "white wins")


def test_a_win_that_is_given_away_in_king_and_pawn_is_found(review):
    (moment,) = review("e4 Kf8 Kf5 Kf7", "4k3/8/8/8/5K2/4P3/8/8 w - - 0 50").moments
    assert (moment.moves, moment.after.result) == ("50.e4", "draw")
    assert "gives away the win" in moment.text


def test_a_piece_given_up_for_a_certain_draw_is_no_mistake(review):
    told = review("Bh3 gxh3 Kd4 h4 Ke5 h5 Kf6 Kg2 Kg7", "8/8/2B1b3/8/8/2k5/6PP/5K2 b - - 0 50")
    assert told.moments == ()
    assert {worth.result for worth in told.scores} == {"draw"}


def test_a_main_line_is_named_and_not_faulted(review):
    told = review("e4 e5 f4 exf4 Nf3 g5 h4 g4 Ne5")
    assert told.moments == ()
    assert told.opening.eco == "C39"
    assert "Kieseritzky" in told.chapters[0].text


def test_a_save_that_theory_knows_is_not_passed_over(review):
    (moment,) = review("Kd4 Kf2 Ke5 Kg3", "8/8/2B1b3/8/8/2k5/6PP/5K2 b - - 0 50").moments
    assert (moment.moves, moment.better) == ("50...Kd4", ("Bh3",))
    assert "wrong bishop" in moment.text
