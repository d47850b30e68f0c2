"""What the engine's tests have in common."""

import random
from pathlib import Path

import chess
import pytest
from hypothesis import strategies as st

REPOSITORY = Path(__file__).resolve().parents[2]
SHARED_DATA = REPOSITORY.parent / "shared" / "data"

needs_shared = pytest.mark.skipif(
    not SHARED_DATA.is_dir(), reason="the suites and tablebases of ../shared/data are missing"
)

CARLSBAD = "r2qrnk1/1p2bpp1/p1p1bn1p/3p4/3P3B/P1NBPN1P/1PQ2PP1/R4RK1 w - - 1 14"
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
PINNED_EN_PASSANT = "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1"
PROMOTIONS = "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1"


def random_game(start, seed, plies):
    board, choices = chess.Board(start), random.Random(seed)
    while len(board.move_stack) < plies and (legal := list(board.legal_moves)):
        board.push(choices.choice(legal))
    return board


random_games = st.builds(
    random_game,
    st.sampled_from([chess.STARTING_FEN, CARLSBAD, KIWIPETE, PINNED_EN_PASSANT, PROMOTIONS]),
    st.integers(0, 2**32),
    st.integers(0, 160),
)


def moves(text):
    return [chess.Move.from_uci(uci) for uci in text.split()]


def played(text, start=chess.STARTING_FEN):
    board = chess.Board(start)
    for san in text.split():
        board.push_san(san)
    return board
