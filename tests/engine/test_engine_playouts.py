"""Short games of the engine against itself."""

import chess
from engine_support import CARLSBAD

from tabiya.engine.playout import play_out


def test_a_playout_is_legal_and_depends_on_its_seed_alone():
    board = chess.Board(CARLSBAD)
    games = [play_out(board, 12, 500, seed, 20) for seed in (0, 1, 2, 3, 0)]
    assert games[0] == games[-1] and len(set(games)) > 2
    for game in games:
        assert len(game) == 12 and board.variation_san(game)


def test_a_playout_ends_with_the_game():
    board = chess.Board("6k1/5ppp/8/8/8/8/8/R5K1 w - -")
    assert play_out(board, 12, 500, 0, 20) == (chess.Move.from_uci("a1a8"),)


def test_steering_favours_a_sound_step_and_not_a_blunder():
    def first_move(piece, square):
        steering = [0] * 768
        steering[(piece - 1) * 64 + square] = 90
        return play_out(chess.Board(CARLSBAD), 1, 3000, 0, 0, steering)[0].uci()

    assert first_move(chess.KING, chess.H1) == "g1h1"
    assert first_move(chess.BISHOP, chess.A6) != "d3a6"
