"""Plans of several pieces, from games that are given here."""

import chess
import numpy as np
import pytest

from tabiya.advisor.planning.proposals import Proposer
from tabiya.advisor.precedents.evidence import STEPS, Evidence, step_number
from tabiya.common.hops import Hop
from tabiya.common.notation import read_moves
from tabiya.fuzzy_tables.patterns import swap_colours

ISOLANI = "r2q1rk1/pp2bppp/4bn2/3p4/8/2NQP1P1/PP2BP1P/R4RK1 w - - 0 15"
UNDEVELOPED = "r2q1rk1/pp2bppp/2n1pn2/8/3P4/2N2N2/PP3PPP/R1BQ1RK1 w - - 0 14"


def plans(fen, sans, is_mirrored=False):
    """Every game has these moves, and a master has an even chance of making each."""
    board = chess.Board(fen)
    moves = read_moves(board, sans.split())
    if is_mirrored:
        board = board.mirror()
        moves = [chess.Move(move.from_square ^ 56, move.to_square ^ 56) for move in moves]
    chances, walker = np.zeros(STEPS), board.copy()
    for move in moves:
        if walker.turn == board.turn:
            chances[step_number(Hop.of(walker, move).piece, move.to_square, board.turn)] = 0.5
        walker.push(move)
    proposer = Proposer(Evidence.of_games(board, []), board.turn, [moves] * 4, chances, set())
    return {draft.plan.name: draft.plan for draft in proposer.drafts()}


@pytest.mark.parametrize("say", [str, swap_colours])
def test_pieces_that_gather_against_a_weak_pawn_make_one_plan(say):
    siege = plans(ISOLANI, "Bf3 h6 Rfd1 b5", say is swap_colours)["Siege"]
    assert siege.moves == ("Bf3, Rfd1" if say is str else "Bf6, Rfd8")
    assert siege.reason == say("The target is the isolated pawn on d5.")


def test_one_piece_is_no_siege():
    assert "Siege" not in plans(ISOLANI, "Bf3 h6 Rac1 a6")


@pytest.mark.parametrize(
    ("ranks", "is_siege"), [("pp2bppp/4bn2/1N1p4", True), ("1p2bppp/4bn2/pN1p4", False)]
)
def test_no_knight_leaves_its_outpost_for_a_siege(ranks, is_siege):
    fen = f"r2q1rk1/{ranks}/8/3QPBP1/PP3P1P/R4RK1 w - - 0 15"
    assert ("Siege" in plans(fen, "Nc3 h6 Rfd1 g6")) == is_siege


def test_development_ends_with_a_rook_on_its_file():
    plan = plans(UNDEVELOPED, "Bg5 h6 Rc1 a6")["Finishing development"]
    assert plan.moves == "Bg5, Rc1"
    assert plan.reason == "The bishop on c1 has still to come into play."


def test_late_in_the_game_a_piece_at_home_has_come_back():
    assert "Finishing development" not in plans(UNDEVELOPED.replace(" 14", " 30"), "Bg5 h6 Rc1 a6")
