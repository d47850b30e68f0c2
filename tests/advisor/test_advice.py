import json

import chess
import pytest
from support import CARLSBAD, INPUTS, MINORITY_ATTACK, pgn_of, played, random_game

import tabiya
from tabiya.casebase.index.cases import Cases, GamePosition
from tabiya.casebase.pgn.read import read_pgn_text
from tabiya.common.routes import shortest_route

TEXTBOOK = [json.loads(line) for line in (INPUTS / "textbook-plans.jsonl").read_text().splitlines()]

#: The Carlsbad position with Black's queen left to be taken, as she was in no master game.
QUEEN_HANGS = "r3rnk1/1p2bpp1/p1p1bn1p/3p4/q2P3B/P1NBPN1P/1PQ2PP1/R4RK1 w - - 1 14"
#: Anastasia's mate: Qxh7+ and Rh5.
MATE_IN_TWO = "r1b2r1k/pp2Nppp/1qp5/4R3/3P4/8/PPQ2PPP/R5K1 w - - 0 20"


def squares(plan):
    return [step.to for step in plan.steps]


def test_the_carlsbad_position_gets_the_minority_attack_by_similarity(advisor):
    advice = advisor.advise(CARLSBAD, time=0.2)
    assert (advice.structure.name, advice.structure.reversed) == ("Carlsbad", False)
    attack = advice.plans.white[0]
    assert attack.name == "Minority attack" and "b4-b5" in attack.moves
    assert any("e4" in squares(plan) for plan in advice.plans.black[:3])
    assert all(precedent.similarity < 1 for precedent in advice.precedents)
    by_id = {precedent.id: precedent for precedent in advice.precedents}
    for model in attack.precedents:
        assert {"b4", "b5"} <= set(by_id[model].continuation)
    assert advice.move.checked and advice.move.line.moves[0] == advice.move.san


@pytest.mark.parametrize("entry", TEXTBOOK, ids=lambda entry: entry["name"])
def test_textbook_positions_show_their_plans(advisor, entry):
    plans = advisor.advise(entry["fen"], engine=False).to_dict()["plans"]
    for colour in ("white", "black"):
        shown = [step for plan in plans[colour][:3] for step in plan["steps"]]
        assert not entry[colour] or any(step in shown for step in entry[colour])


def test_actions_carry_the_preconditions_that_made_them_possible():
    (game,) = read_pgn_text(pgn_of(played(MINORITY_ATTACK)), "")
    cases = Cases([GamePosition(1, game, 22)])

    def needs(action, turn=chess.WHITE):
        return list(map(str, cases.preconditions(action, turn)))

    assert "a white pawn with a clear file to b4" in needs(0)
    assert "no white pawn guarding e4" in needs(3)
    assert "a black bishop on e7" in needs(4)
    assert cases.actions["recapture"][:6].tolist() == [False] * 5 + [True]
    assert "a black pawn with a clear file to b5" in needs(0, chess.BLACK)
    for board in (game.board(22), game.board(22).mirror()):
        assert cases.applicable(board)[:8].all()


def test_an_action_is_dropped_where_its_precondition_fails(add, case_base):
    add(pgn_of(played(MINORITY_ATTACK)))

    def steps(board):
        return {
            (s.piece, s.to) for s in tabiya.advise(board, engine=False, db=case_base.path).steps
        }

    board = played(" ".join(MINORITY_ATTACK.split()[:22]))
    assert {("pawn", "b4"), ("bishop", "e7")} <= steps(board)
    board.remove_piece_at(chess.B2)
    board.remove_piece_at(chess.G5)
    assert steps(board) and not {("pawn", "b4"), ("pawn", "b5"), ("bishop", "e7")} & steps(board)


@pytest.mark.parametrize("seed", range(30))
def test_advice_on_any_position_keeps_the_contract(advisor, seed):
    board = (
        random_game(seed, plies=20 + seed)
        if seed % 2
        else chess.Board(TEXTBOOK[seed // 2 % 8]["fen"])
    )
    board.clear_stack()  # Principles draw on the last moves, which a FEN does not have.
    advice = advisor.advise(board, engine=False)
    assert advice == advisor.advise(board.fen(), engine=False)
    candidates = [chess.Move.from_uci(candidate.uci) for candidate in advice.candidates]
    assert len(set(candidates)) == len(candidates) and all(map(board.is_legal, candidates))
    assert len(candidates) <= 8 or advice.phase != "middlegame"
    chances = [step.probability for step in advice.steps]
    assert chances == sorted(chances, reverse=True) and all(0 < chance <= 1 for chance in chances)
    listed = {precedent.id for precedent in advice.precedents}
    for colour, plans in ((chess.WHITE, advice.plans.white), (chess.BLACK, advice.plans.black)):
        for plan in plans:
            assert 1 <= len(plan.steps) <= 5 and 0 <= plan.support <= 1 and 0 < plan.chance < 1
            assert plan.reason and plan.sources and set(plan.precedents) <= listed
            assert all(board.pieces(chess.PIECE_NAMES.index(s.piece), colour) for s in plan.steps)
    if advice.move:
        assert not advice.move.checked and "unchecked" in advice.move.reason


def test_a_knight_goes_round_the_squares_that_pawns_guard():
    board = chess.Board("4k3/8/8/8/p7/8/8/N3K3 w - - 0 1")
    assert shortest_route(board, chess.KNIGHT, chess.D4) == (chess.A1, chess.C2, chess.D4)
    assert shortest_route(board, chess.BISHOP, chess.D4) is None


def test_the_guard_overrules_the_cases_and_gives_the_refutation(add, case_base):
    add(pgn_of(played(MINORITY_ATTACK)))
    advice = tabiya.advise(QUEEN_HANGS, time=0.3, db=case_base.path)
    assert advice.move.uci.endswith("a4") and advice.move.source == "search"
    refuted = advice.move.overruled
    assert refuted.moves[0] in [candidate.san for candidate in advice.candidates]
    assert len(refuted.moves) > 1 and refuted.centipawns < advice.move.line.centipawns - 300


def test_a_wide_margin_keeps_to_the_cases(add, case_base):
    add(pgn_of(played(MINORITY_ATTACK)))
    advice = tabiya.advise(QUEEN_HANGS, time=0.2, margin=5000, db=case_base.path)
    assert advice.move.source == "cases" and advice.move.overruled is None
    assert advice.move.uci in [candidate.uci for candidate in advice.candidates]


def test_a_mate_comes_before_any_plan(advisor):
    move = advisor.advise(MATE_IN_TWO, time=0.3).move
    assert (move.san, move.line.mate) == ("Qxh7+", 2)


@pytest.mark.parametrize(
    ("position", "phase"), [("e4 e5", "opening"), ("8/5k2/8/8/8/2R5/5K2/8 w - - 0 60", "endgame")]
)
@pytest.mark.parametrize("engine", [True, False])
def test_openings_and_endings_get_a_legal_move(advisor, position, phase, engine):
    advice = advisor.advise(position, time=0.05, engine=engine)
    assert (advice.phase, advice.move.source, advice.move.checked) == (phase, "principles", engine)
    assert advice.move.uci in [each.uci for each in advice.candidates] and advice.principles.reason
    assert chess.Board(advice.fen).parse_san(advice.move.san).uci() == advice.move.uci


def test_the_callers_board_is_left_alone(advisor):
    board = played(MINORITY_ATTACK)
    advisor.advise(board, time=0.05)
    assert board.move_stack == played(MINORITY_ATTACK).move_stack


@pytest.mark.parametrize(
    "option", [{"time": 0}, {"time": float("nan")}, {"margin": -1}, {"metric": "nonesuch"}]
)
def test_a_bad_option_is_refused_before_anything_is_built(option, home):
    with pytest.raises(tabiya.InputError):
        tabiya.advise(CARLSBAD, **option)
    assert not home.exists()


def test_an_unknown_structure_is_refused(advisor):
    with pytest.raises(tabiya.InputError, match="nonesuch"):
        advisor.advise(CARLSBAD, structure="nonesuch")
