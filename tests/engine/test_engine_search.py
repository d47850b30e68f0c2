"""The search, through its public interface."""

import math
import signal
import subprocess
import sys
import threading

import chess
import pytest
from engine_support import CARLSBAD, KIWIPETE, moves, played, random_games
from hypothesis import given

from tabiya.engine import Engine, Limits, Score, _portable, search
from tabiya.engine.compiled import NETWORK_FILE
from tabiya.engine.limits import allowed_seconds, planned_seconds

# Far longer than anything here should take: reaching it means that a search did not stop.
HUNG = 60

LEGAL_MATE = "r2qkbnr/ppp2ppp/2np4/4N3/2B1P3/2N4P/PPPP1PP1/R1BbK2R w KQkq - 0 7"
SMOTHERED_MATE = "r6k/6pp/8/6N1/2Q5/8/8/6K1 w - - 0 1"


def best(board, limits=None, **options):
    board = chess.Board(board) if isinstance(board, str) else board
    return Engine().search(board, limits or Limits(depth=10), **options).lines[0]


def end_of(board, line):
    board = board.copy()
    for move in line.moves:
        assert move in board.legal_moves
        board.push(move)
    return board


@pytest.mark.parametrize(
    ("fen", "mate"),
    [
        ("6k1/5ppp/8/8/8/8/5PPP/3R2K1 w", 1),
        (LEGAL_MATE, 2),
        ("kbK5/pp6/1P6/8/8/8/8/R7 w", 2),  # Morphy's problem: the key is a zugzwang.
        (SMOTHERED_MATE, 4),
        ("r6k/5Npp/8/8/2Q5/8/8/6K1 b", -3),
    ],
)
def test_a_mate_is_found_at_its_true_distance_with_its_whole_line(fen, mate):
    board, engine = chess.Board(fen), Engine()
    for _ in ("cold table", "warm table"):
        line = engine.search(board, Limits(depth=16)).lines[0]
        assert line.score.mate == mate
        assert len(line.moves) == 2 * abs(mate) - (mate > 0)
        assert end_of(board, line).is_checkmate()


def test_mate_distances_stay_right_as_the_game_goes_on():
    board, engine, distances = chess.Board(SMOTHERED_MATE), Engine(), []
    while not board.is_game_over():
        line = engine.search(board, Limits(depth=16)).lines[0]
        distances.append(line.score.mate)
        board.push(line.moves[0])
    assert distances == [4, -3, 3, -2, 2, -1, 1]


def test_a_sooner_mate_is_a_better_score():
    assert best(LEGAL_MATE).score > best(SMOTHERED_MATE, Limits(depth=16)).score > Score(30_000)


def test_the_table_solves_the_lasker_reichhelm_position():
    line = best("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w", Limits(nodes=500_000))
    assert line.moves[0].uci() == "a1b1"


def test_it_underpromotes_when_a_queen_would_stalemate():
    assert best("8/1P6/k7/8/1K6/8/8/8 w").moves[0].uci() == "b7b8r"


@pytest.mark.parametrize(
    ("board", "score"),
    [
        (played("f3 e5 g4 Qh4"), Score(-32_000, 0)),
        (chess.Board("7k/5Q2/6K1/8/8/8/8/8 b"), Score(0)),
    ],
)
def test_a_finished_game_gets_a_score_and_no_move(board, score):
    line = best(board)
    assert (line.moves, line.score, line.score.mate) == ((), score, score.mate)


def test_a_lost_side_finds_perpetual_check():
    assert best("6k1/6p1/8/7Q/8/1q6/rr4PP/7K w").score == Score(0)


def test_a_third_repetition_is_a_draw_but_a_second_is_not():
    start, shuffle = "6nk/6pp/8/8/8/8/3Q2PP/6NK w", "Nf3 Nf6 Ng1 Ng8 "
    retreat = {"root_moves": moves("f6g8"), "limits": Limits(depth=6)}
    assert best(played("Nf3 Nf6 Ng1", start), **retreat).score < Score(-500)
    assert best(played(shuffle + "Nf3 Nf6 Ng1", start), **retreat).score == Score(0)


def test_the_fifty_move_rule_draws_unless_the_last_move_mates():
    assert best("7k/8/8/8/8/8/8/KQ6 w - - 99 90").score == Score(0)
    assert best("7k/8/6K1/8/8/8/8/1Q6 w - - 99 90").score.mate == 1


def test_a_capture_that_leaves_too_little_to_mate_is_a_draw():
    assert best("4k3/8/8/8/8/8/3r4/2B1K3 w").score == Score(0)


@pytest.mark.parametrize("stack", ["g1f3 0000 f3g1 0000", "g1g5 g8f6 b1c3", "d1e7 e8e7 g1f3"])
def test_a_move_stack_with_null_or_illegal_moves_does_no_harm(stack):
    board = chess.Board()
    for move in moves(stack):
        board.push(move)
    assert best(board, Limits(depth=4)).moves[0] in board.legal_moves


@given(random_games)
def test_lines_are_legal_distinct_and_in_order(board):
    lines = Engine(1).search(board, Limits(nodes=5000), lines=3).lines
    assert len({line.moves[:1] for line in lines}) == max(min(board.legal_moves.count(), 3), 1)
    assert [line.score for line in lines] == sorted((line.score for line in lines), reverse=True)
    for line in lines:
        end_of(board, line)


def test_a_warm_table_does_not_cut_lines_short():
    engine, board = Engine(), chess.Board(CARLSBAD)
    engine.search(board, Limits(depth=12))
    assert all(
        len(line.moves) >= 6 for line in engine.search(board, Limits(depth=8), lines=3).lines
    )


def test_only_the_root_moves_are_searched_and_nothing_is_poisoned():
    engine, board = Engine(), chess.Board(LEGAL_MATE)
    quiet = moves("a2a3 h3h4")
    for _ in range(2):
        restricted = engine.search(board, Limits(depth=10), root_moves=quiet * 2, lines=5)
        assert {line.moves[0] for line in restricted.lines} == set(quiet)
        assert len(restricted.lines) == 2
        assert restricted.lines[0].score < Score(-300)
        assert engine.search(board, Limits(depth=6)).lines[0].score.mate == 2


@pytest.mark.parametrize("depth", range(1, 6))
def test_a_shallow_search_lets_an_attacked_queen_escape(depth):
    board = chess.Board("r3rnk1/1p2bpp1/p1p1bn1p/3p4/1q1P3B/P1NBPN1P/1PQ2PP1/R4RK1 w - - 1 14")
    line = best(board, Limits(depth=depth), root_moves=[board.parse_san("Kh1")])
    assert line.score.centipawns < 200


def favouring(board, **bonuses):
    return lambda: {board.parse_san(san): bonus for san, bonus in bonuses.items()}


@pytest.mark.parametrize("threads", [1, 2])
def test_a_bonus_decides_between_near_equals_and_is_not_in_the_score(threads):
    board = chess.Board()
    bonuses = favouring(board, h3=400, e4=100)
    found = Engine(threads=threads).search(board, Limits(depth=9), lines=2, bonuses=bonuses)
    assert [board.san(line.moves[0]) for line in found.lines] == ["h3", "e4"]
    assert all(abs(line.score.centipawns) < 100 for line in found.lines)
    assert found.counts_bonuses


@pytest.mark.parametrize(("bonus", "takes_knight"), [(100, True), (1000, False)])
def test_a_bonus_holds_until_another_move_is_better_by_more(bonus, takes_knight):
    board = chess.Board("rnbqkb1r/pppppppp/8/8/4n3/3P4/PPP2PPP/RNBQKBNR w KQkq - 0 3")
    line = best(board, bonuses=favouring(board, a3=bonus))
    assert board.san(line.moves[0]) == ("dxe4" if takes_knight else "a3")


def test_no_bonus_outweighs_a_mate_or_a_sooner_one():
    board = chess.Board("7k/8/6K1/8/8/8/8/R7 w")
    line = best(board, bonuses=favouring(board, Rb1=1000))
    assert (board.san(line.moves[0]), line.score.mate) == ("Ra8#", 1)


def test_bonuses_may_come_while_the_search_runs():
    board, engine, seen = chess.Board(), Engine(), []

    def note(found):
        seen.append(found)
        if found.counts_bonuses:
            engine.stop()

    def late():
        return favouring(board, h3=400)() if len(seen) >= 5 else None

    found = engine.search(board, Limits(seconds=HUNG), on_iteration=note, bonuses=late)
    assert not seen[4].counts_bonuses
    assert board.san(seen[4].lines[0].moves[0]) != "h3"
    assert found.counts_bonuses
    assert board.san(found.lines[0].moves[0]) == "h3"


def test_bonuses_that_never_come_or_are_past_change_nothing():
    board, engine, limits = chess.Board(), Engine(), Limits(depth=8)
    engine.search(board, limits, bonuses=favouring(board, h3=400))
    engine.clear()
    found = engine.search(board, limits, bonuses=lambda: None)
    assert found.lines == Engine().search(board, limits).lines
    assert not found.counts_bonuses


@pytest.mark.parametrize(
    ("uci", "bonus", "cause"), [("e2e5", 1, "e2e5"), ("e2e4", -1, "-1"), ("e2e4", 1001, "1001")]
)
def test_a_bad_bonus_is_refused(uci, bonus, cause):
    with pytest.raises(ValueError, match=cause):
        best(chess.Board(), bonuses=lambda: {chess.Move.from_uci(uci): bonus})


def test_castling_may_be_given_as_king_takes_rook():
    assert best(KIWIPETE, Limits(depth=2), root_moves=moves("e1h1")).moves[0].uci() == "e1g1"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: best(CARLSBAD, root_moves=[]), "empty"),
        (lambda: best(CARLSBAD, root_moves=moves("b2b4 e2e4")), "illegal move e2e4"),
        (lambda: best(CARLSBAD, lines=0), "lines"),
        (lambda: Engine(hash_mb=0), "hash_mb"),
        (lambda: Engine(threads=0), "threads"),
        (lambda: Limits(depth=0), "depth"),
        (lambda: Limits(nodes=1e6), "nodes must be a whole number"),
        (lambda: Limits(seconds=math.nan), "seconds"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize(
    "limits", [Limits(depth=1), Limits(nodes=1), Limits(seconds=0), Limits(clock=-1, increment=5)]
)
def test_the_smallest_limits_still_give_a_searched_move(limits):
    assert best("4k3/8/8/3q4/4P3/8/8/4K3 w", limits).moves[0].uci() == "e4d5"


def test_a_position_whose_first_iteration_explodes_still_stops():
    board = chess.Board("k7/qqqqqqqq/rrbbnnq1/8/8/RRBBNNQ1/QQQQQQQQ/K7 w")
    analysis = Engine().search(board, Limits(nodes=1))
    assert analysis.nodes < 25_000
    assert analysis.lines[0].moves[0] in board.legal_moves


def test_depth_and_node_limits_are_kept():
    board, depths = chess.Board(CARLSBAD), []
    analysis = Engine().search(
        board, Limits(depth=7), on_iteration=lambda a: depths.append(a.depth)
    )
    assert (analysis.depth, depths) == (7, [1, 2, 3, 4, 5, 6, 7])
    assert 30_000 <= Engine().search(board, Limits(nodes=30_000)).nodes < 30_010


@pytest.mark.parametrize("moves_to_go", [None, 1, 40])
@pytest.mark.parametrize("increment", [0, 5])
@pytest.mark.parametrize("clock", [0.01, 0.3, 600])
def test_a_move_never_gets_the_whole_clock(clock, increment, moves_to_go):
    limits = Limits(clock=clock, increment=increment, moves_to_go=moves_to_go)
    assert 0 < planned_seconds(limits) <= allowed_seconds(limits) < clock


def outcome(engine):
    analysis = engine.search(chess.Board(KIWIPETE), Limits(nodes=100_000), lines=2)
    return analysis.lines, analysis.depth, analysis.nodes


def test_one_thread_at_a_fixed_node_count_is_reproducible():
    engine = Engine()
    first = outcome(engine)
    engine.clear()
    assert outcome(engine) == first == outcome(Engine())


def test_the_node_count_changes_only_when_the_search_or_the_evaluation_does():
    """A change that is meant to alter them sets a new count here, and measures strength again."""
    assert Engine().search(chess.Board(), Limits(depth=14)).nodes == 89_182


def test_the_portable_build_searches_as_the_chosen_one_does(monkeypatch):
    chosen = outcome(Engine())
    _portable.load_network(NETWORK_FILE.read_bytes())
    monkeypatch.setattr(search, "native", _portable)
    assert outcome(Engine()) == chosen


def test_several_threads_find_the_mate():
    analysis = Engine(threads=3).search(chess.Board(SMOTHERED_MATE), Limits(seconds=HUNG))
    assert analysis.lines[0].score.mate == 4


@pytest.mark.parametrize("threads", [1, 2])
def test_another_thread_can_stop_the_search_and_a_stray_stop_is_forgotten(threads):
    engine, board = Engine(threads=threads), chess.Board(CARLSBAD)
    stopper = threading.Thread(target=engine.stop)
    analysis = engine.search(
        board, Limits(seconds=HUNG), on_iteration=lambda a: a.depth == 5 and stopper.start()
    )
    stopper.join()
    assert analysis.seconds < HUNG
    assert analysis.lines[0].moves[0] in board.legal_moves
    engine.stop()
    assert engine.search(board, Limits(depth=9)).depth == 9


def test_ctrl_c_interrupts_and_leaves_the_engine_usable():
    engine, board = Engine(), chess.Board(CARLSBAD)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
            engine.search(board, Limits())
    finally:
        signal.signal(signal.SIGINT, previous)
    assert engine.search(board, Limits(depth=3)).depth == 3


def test_importing_the_engine_brings_in_nothing_heavy():
    code = "import sys, tabiya.engine; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", code], text=True).split()
    assert not {"numpy", "sqlalchemy", "rich", "typer"} & set(loaded)
