"""Moves as people type them."""

import json

import chess
import pytest
from support import INPUTS, played, random_game

from tabiya.common.errors import InputError
from tabiya.common.typed_moves import read_move

TYPED = json.loads((INPUTS / "typed-moves.json").read_text())
PROMOTION = "r1bqkb1r/pP1npppp/5n2/8/8/8/PPPP1PPP/RNBQKBNR w KQkq - 1 5"


@pytest.mark.parametrize("case", TYPED, ids=lambda case: case["input"])
def test_a_typed_move_is_read_or_explained(case):
    board = chess.Board(case["fen"])
    if case["expect"]:
        assert read_move(board, case["input"]).uci() == case["expect"]
    else:
        with pytest.raises(InputError, match="|".join(case["message_names"])):
            read_move(board, case["input"])


@pytest.mark.parametrize("seed", range(12))
def test_every_legal_move_is_read_in_every_notation(seed):
    board = random_game(seed, plies=20 + 15 * seed)
    for move in board.legal_moves:
        san, uci = board.san(move), move.uci()
        for text in (san, board.lan(move), uci, uci.upper(), f" 12... {san}!? "):
            assert read_move(board, text) == move


@pytest.mark.parametrize(
    ("fen", "text", "uci"),
    [
        (PROMOTION, "bxa8(N)", "b7a8n"),
        (PROMOTION, "b7 - a8 q", "b7a8q"),
        (PROMOTION, "♘f3", "g1f3"),
        (PROMOTION, "B4", "b2b4"),
        (played("e4 a6 e5 d5").fen(), "exd6 e.p.", "e5d6"),
        ("4k3/8/8/8/1B6/2p5/3B4/4K3 w - - 0 1", "B2xc3", "d2c3"),
        ("4k3/8/8/8/3B4/2p5/1P1B4/4K3 w - - 0 1", "B2xc3", "d2c3"),
        ("4k3/8/8/8/3B4/2p5/1P1B4/4K3 w - - 0 1", "b2xc3", "b2c3"),
        ("r3k3/8/8/8/8/8/8/4K3 b q - 0 1", "0–0–0", "e8c8"),
    ],
)
def test_other_ways_of_typing(fen, text, uci):
    assert read_move(chess.Board(fen), text).uci() == uci


@pytest.mark.parametrize(
    ("fen", "text", "cause"),
    [
        (chess.STARTING_FEN, "Nd2", "own pawn on d2"),
        (chess.STARTING_FEN, "e7e5", "White has nothing on e7"),
        (chess.STARTING_FEN, "e5", "no white pawn can go to e5"),
        (chess.STARTING_FEN, "bg5", "no white bishop"),
        (chess.STARTING_FEN, "e4=Q", "last rank"),
        (chess.STARTING_FEN, "e1g1", "men between"),
        (chess.STARTING_FEN, "+" * 100_000 + "x", "not a legal move"),
        ("4k3/8/8/8/8/8/8/4K2R w - - 0 1", "O-O", "has moved"),
        ("4kr2/8/8/8/8/8/8/4K2R w K - 0 1", "O-O", "attacked square"),
        ("4kr2/8/8/8/8/8/8/4K2R w K - 0 1", "Kf1", "would be in check on f1"),
        ("3kr3/8/8/8/8/8/8/4K2R w K - 0 1", "O-O", "is in check"),
        ("3kr3/8/8/8/8/8/8/4K2R w K - 0 1", "Rh2", "still be in check"),
        # The bishop was meant, so the pawn must not go in its place.
        ("3kr3/8/8/8/2p5/1P6/4B3/4K3 w - - 0 1", "Bxc4", "bishop on e2 is pinned"),
    ],
    ids=lambda value: value[:12],
)
def test_an_illegal_move_is_explained(fen, text, cause):
    with pytest.raises(InputError, match=cause):
        read_move(chess.Board(fen), text)
