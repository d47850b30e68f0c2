"""What a review tells the pupil: missed wins, good moves, lost material and the clock."""

import chess
import pytest
from support import pgn_of, random_game

from tabiya.advisor.review.clocks import GameClocks
from tabiya.advisor.review.player_games import PlayerGame
from tabiya.advisor.review.player_report import time_use_in
from tabiya.advisor.review.reviewer import Reviewer
from tabiya.advisor.settings import Settings
from tabiya.casebase.pgn.read import read_pgn_text

FORK = "1k5r/5pp1/7p/8/3N4/6PP/5PK1/8 b - - 0 40"


def game_of(moves, fen=None, result="*", **tags):
    tags |= {"Result": result} | ({"FEN": fen, "SetUp": "1"} if fen else {})
    head = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    return read_pgn_text(f"{head}\n{moves} {result}\n", "")[0]


def timed(moves, *clocks):
    return " ".join(f"{m} {{[%clk {c}]}}" for m, c in zip(moves.split(), clocks, strict=True))


@pytest.fixture(scope="module")
def review(advisor):
    reviewer = Reviewer(advisor, Settings(0.05))
    return lambda game, *colours: reviewer.study(game, colours or chess.COLORS).review


def test_the_pupils_missed_mate_is_a_moment_of_its_own(review):
    told = review(game_of("e4 e5 Bc4 Nc6 Qh5 Nf6 Qf3 Bc5"), chess.WHITE)
    (moment,) = told.moments
    assert (moment.moves, moment.better, moment.missed_win) == ("4.Qf3", ("Qxf7#",), True)
    assert moment.model is None


def test_a_missed_queen_is_told_even_if_the_game_stays_won(review):
    told = review(game_of("a3 Qd8", "6k1/ppp2pp1/7p/8/7q/5N2/PPP2PPP/RNB2RK1 w - - 0 20"), True)
    assert "queen on h4 was there to be taken" in told.moments[0].text


@pytest.mark.parametrize(
    ("moves", "fen", "words"),
    [
        ("a3 Nxe4 Ke2", "6k1/pp3pp1/5n1p/8/4P3/6P1/PP3P1P/3N1K2 w - - 0 30", "pawn on e4"),
        ("Kg2 Rxb4 Ra1 Kf8", "1r4k1/5pp1/7p/8/1P6/6P1/5P1P/3R2K1 w - - 0 30", "pawn on b4"),
        ("Rb8 c1=Q+ Kg2", "8/1R3ppk/7p/8/8/6P1/2p2P1P/6K1 w - - 0 40", "lets a pawn queen"),
    ],
)
def test_what_is_lost_is_called_by_its_name(review, moves, fen, words):
    moment = review(game_of(moves, fen), chess.WHITE).moments[0]
    assert (moment.kind, moment.model) == ("tactical mistake", None)
    assert words in moment.text
    assert moment.refutation[0] in moment.text


def test_a_fork_that_was_found_is_praised_and_a_plain_capture_is_not(review):
    (good,) = review(game_of("Rd8 Nc6+ Kc8 Nxd8 Kxd8", FORK), chess.WHITE).good_moves
    assert (good.moves, good.glyph) == ("41.Nc6+", "!")
    assert "fork" in good.text
    assert not review(game_of("Rd8 Nc6+ Kc8 Nb4 Rd2", FORK), chess.WHITE).good_moves
    assert not review(game_of("e4 e5 Nf3 Qh4 Nxh4 Nf6"), chess.WHITE).good_moves


@pytest.mark.parametrize("seed", range(3))
def test_the_move_on_which_a_game_turned_is_one_of_the_moments(advisor, seed):
    game = read_pgn_text(pgn_of(random_game(seed, 24)), "")[0]
    told = Reviewer(advisor, Settings(0.01)).study(game).review
    named = told.summary.partition("turned on ")[2].partition(",")[0]
    assert told.moments
    assert named in {"", *(each.moves for each in told.moments)}


def test_time_trouble_is_told_where_it_brought_a_mistake(review):
    clocks = "0:03:00", "0:03:00", "0:02:50", "0:00:08.4", "0:02:40"
    game = game_of(timed("e4 e5 Nf3 Qh4 Nxh4", *clocks), TimeControl="180+0")
    told = review(game)
    assert told.moments[0].text.endswith("Black had 8 seconds left.")
    assert told.moments[0].clock == 8.4
    assert "Black ran short of time at move 2." in told.summary
    assert "short of time" not in review(game, chess.WHITE).summary


@pytest.mark.parametrize(
    ("control", "last", "remark"),
    [
        ("900+10", "0:15:08", "It was played in 2 seconds, with 15 minutes on the clock."),
        ("900+10", "0:14:00", ""),
        ("40/900:600", "0:14:59", ""),
        ("1/86400", "0:00:05", ""),
        ("900+0", "0:01:20", "White had 80 seconds left."),
    ],
)
def test_the_clock_is_named_only_if_it_explains_something(control, last, remark):
    game = game_of(timed("e4 e5 Qh5", "0:15:00", "0:15:00", last), TimeControl=control)
    assert GameClocks.of(game).remark_on(2, chess.WHITE) == remark


def test_time_trouble_is_a_habit_only_if_it_recurs():
    def use(short, calm):
        games = [
            game_of(timed("e4 e5 Nf3", "0:03:00", "0:03:00", left), result="0-1", Termination=end)
            for left, end in [("0:00:05", "Time forfeit")] * short + [("0:02:55", "Normal")] * calm
        ]
        return time_use_in([PlayerGame(1, game, chess.WHITE, ()) for game in games])

    assert (use(4, 8).short, use(4, 8).lost_on_time, use(4, 8).losses) == (4, 4, 12)
    assert use(1, 11) is None
    assert use(5, 0) is None
