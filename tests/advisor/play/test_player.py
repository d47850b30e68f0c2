"""The player that `play` and `uci` share."""

import threading
from functools import partial
from itertools import pairwise

import chess
import chess.syzygy
import pytest
from support import CARLSBAD, played

from tabiya.advisor.play.draws import answer_to_offer
from tabiya.advisor.play.intentions import PATIENCE, Intention
from tabiya.advisor.play.levels import FULL_STRENGTH, LEVELS, level_called
from tabiya.advisor.play.player import Player
from tabiya.advisor.settings import Settings
from tabiya.common.errors import CaseBaseError
from tabiya.engine import Engine, Limits

BRIEF = Limits(nodes=20_000)
CLUB = level_called("club")


@pytest.fixture
def consult(advisor):
    return partial(advisor.consult, settings=Settings(syzygy=""))


def choose(consult, board, intention=None, limits=BRIEF, **options):
    return Player(consult, **options).choose(Engine(1), board, limits, intention)


@pytest.mark.parametrize(
    ("fen", "source"),
    [
        (chess.STARTING_FEN, "principles"),
        (CARLSBAD, "cases"),
        ("8/5pk1/6p1/8/8/6P1/r4PK1/1R6 w - - 0 40", "principles"),
        ("8/8/8/8/1k6/1p6/1K6/8 w - - 0 60", "bitbase"),
    ],
)
def test_it_plays_one_of_the_candidates_of_advise_in_every_phase(advisor, consult, fen, source):
    move = choose(consult, chess.Board(fen), level=CLUB).move
    assert move.source == source
    assert move.uci in [each.uci for each in advisor.advise(fen, engine=False).candidates]


@pytest.mark.parametrize("level", LEVELS, ids=lambda level: level.name)
def test_no_level_overlooks_a_mate_or_a_loose_queen_for_a_plan(consult, level):
    loose = chess.Board("r3rnk1/1p2bpp1/p1p1bn1p/3p4/1q1P3B/P1NBPN1P/1PQ2PP1/R4RK1 w - - 1 14")
    plan = Intention.along(loose, chess.WHITE, "King walk", ["g1h1"])
    turn = choose(consult, loose, plan, level=level)
    assert turn.move.san == "axb4"
    assert turn.intention.waited == 1
    assert choose(consult, played("f3 e5 g4"), level=level).move.san == "Qh4#"


class Recorder:
    """An engine that keeps what each of its searches found."""

    def __init__(self):
        self._engine, self.found = Engine(1), []

    def search(self, *arguments, **options):
        self.found.append(self._engine.search(*arguments, **options))
        return self.found[-1]


def test_in_a_hurry_one_search_has_the_whole_allowance_and_is_its_own_guard(consult):
    engine, board = Recorder(), chess.Board(CARLSBAD)
    move = Player(consult, is_hurried=True).choose(engine, board, BRIEF).move
    [found] = engine.found
    assert found.counts_bonuses
    assert 0.95 * BRIEF.nodes < found.nodes <= BRIEF.nodes
    assert move.source == "cases"


@pytest.mark.parametrize("is_hurried", [True, False])
def test_a_steered_search_overrules_and_shows_why_if_there_is_time(consult, is_hurried):
    def misled(board):
        consultation = consult(board)
        consultation.candidates = [board.parse_san("a4")]
        return consultation

    move = choose(misled, played("e4 Nf6 d3 Nxe4"), is_hurried=is_hurried).move
    assert (move.san, move.source) == ("dxe4", "search")
    assert move.reason.startswith("The search overrules the moves by the principles")
    assert (move.overruled is None) == is_hurried


def test_each_level_looks_further_and_trusts_plans_less():
    for weaker, stronger in pairwise(LEVELS):
        assert weaker.depth < (stronger.depth or 99)
        assert weaker.margin > stronger.margin


def test_games_vary_and_a_seed_repeats_one(consult):
    def opening(seed):
        board = chess.Board()
        for _ in range(4):
            board.push_uci(choose(consult, board, seed=seed, limits=Limits(nodes=8000)).move.uci)
        return tuple(board.move_stack)

    openings = [opening(seed) for seed in range(6)]
    assert len(set(openings)) >= 3
    assert opening(0) == openings[0]


def test_it_keeps_to_a_plan_to_its_end(consult):
    board = chess.Board(CARLSBAD)
    plan = Intention.along(board, chess.WHITE, "Minority attack", ["a1b1", "b2b4", "a3a4"])
    reasons = []
    for wanted, reply in zip(["Rab1", "b4", "a4"], ["Kh8", "Kg8", "Kh8"], strict=True):
        turn = choose(consult, board, plan, level=level_called("casual"))
        assert turn.move.san == wanted
        plan = turn.intention
        reasons.append(turn.move.reason)
        board.push_san(wanted)
        board.push_san(reply)
    assert reasons[1].startswith('It goes on with the plan "Minority attack": b4, a4.')
    assert reasons[2].startswith("It completes")
    assert plan is None


def test_a_plan_is_taken_up_from_the_precedents(advisor, consult):
    turn = choose(consult, chess.Board(CARLSBAD), level=LEVELS[0])
    plans = advisor.advise(CARLSBAD, engine=False).plans.white
    assert (turn.move.uci, *turn.intention.route) in [plan.route for plan in plans]


def test_a_plan_that_is_unsound_waits_and_is_then_given_up(consult):
    board = chess.Board(CARLSBAD)
    plan = Intention.along(board, chess.WHITE, "Sacrifice", ["d3a6"], waited=PATIENCE - 1)
    turn = choose(consult, board, plan, level=CLUB)
    assert turn.move.san != "Bxa6"
    assert turn.intention is None


def test_a_plan_whose_man_is_gone_is_dropped():
    board = played("e4 d5")
    plan = Intention.along(board, chess.WHITE, "Advance", ["e4e5"])
    assert plan.is_possible(board)
    assert not plan.is_possible(played("e4 d5 a3 dxe4"))


def test_a_short_clock_skips_retrieval():
    def never(board):
        raise AssertionError("there is no time for this")

    turn = choose(never, chess.Board(CARLSBAD), limits=Limits(clock=0.5))
    assert turn.move.source == "search"
    assert "no time" in turn.move.reason


def test_a_late_answer_is_not_waited_for_nor_asked_for_twice():
    release, asked = threading.Event(), []

    def stuck(board):
        asked.append(board)
        release.wait()
        raise CaseBaseError("too late")

    player = Player(stuck)
    try:
        for _ in range(2):
            turn = player.choose(Engine(1), chess.Board(CARLSBAD), Limits(seconds=0.06))
            assert turn.move.source == "search"
    finally:
        release.set()
    assert len(asked) == 1


def test_a_case_base_that_fails_in_a_game_leaves_the_search():
    def broken(board):
        raise CaseBaseError("the disk is gone")

    assert "the disk is gone" in choose(broken, chess.Board(CARLSBAD)).move.reason


def test_when_lost_it_gives_the_opponent_ways_to_go_wrong(consult):
    # White's queen and passed pawns win, but Black's rooks are active.
    board = chess.Board("2r3k1/1Q3b1p/1P2p3/P3Pp2/8/1P1r1PP1/4NK2/8 b - - 0 51")
    turn = choose(consult, board, limits=Limits(nodes=100_000))
    assert "ways to go wrong" in turn.move.reason
    assert turn.decision.line.moves[0] != turn.decision.best.moves[0]
    board.push_uci(turn.move.uci)
    slip = turn.move.reason.rpartition("finds that ")[2].split()[0].rstrip(",")
    board.push_san(slip)
    relief = Engine(1).search(board, Limits(nodes=100_000)).lines[0].score
    assert relief.centipawns > turn.decision.best.score.centipawns + 100


@pytest.mark.parametrize("level", [LEVELS[0], FULL_STRENGTH], ids=lambda level: level.name)
def test_even_a_beginner_keeps_the_result_of_king_and_pawn(consult, shared, level):
    board = chess.Board("8/8/8/1k6/8/8/2P5/2K5 b - - 0 60")
    with chess.syzygy.open_tablebase(str(shared / "data" / "syzygy")) as tables:
        for start in (board, chess.Board("8/8/4k3/8/8/8/2P5/2K5 w - - 0 60")):
            while start.pawns and not start.is_game_over(claim_draw=True):
                before = tables.probe_wdl(start)
                start.push_uci(
                    choose(consult, start, None, Limits(nodes=500), level=level).move.uci
                )
                assert -tables.probe_wdl(start) == before


@pytest.mark.parametrize(
    ("fen", "accepts"),
    [
        (chess.STARTING_FEN, False),
        ("4k3/8/8/8/8/8/8/3QK3 w - - 0 1", True),
        ("3qk3/8/8/8/8/8/8/4K3 w - - 0 1", False),
        ("r3k3/8/8/8/8/8/8/1R2K3 w - - 0 1", True),
    ],
)
def test_it_takes_a_draw_when_worse_or_played_out(fen, accepts):
    assert answer_to_offer(Engine(1), chess.Board(fen))[0] == accepts
