"""The network's score, and what a score means for the result."""

import chess
import numpy as np
import pytest
from engine_support import CARLSBAD, KIWIPETE, random_game

from tabiya.engine import Score, _portable, chances, evaluate, network_score
from tabiya.engine.compiled import NETWORK_FILE

BOARDS = [random_game(fen, seed, seed) for fen in (CARLSBAD, KIWIPETE) for seed in range(40)]


def parts_of_the_file():
    numbers = np.fromfile(NETWORK_FILE, "<i2").astype(float)
    hidden = len(numbers) // (768 + 1 + 16)
    return np.split(numbers, np.cumsum([768, 1, 16]) * hidden)


def in_reals(board):
    """The network as network.h describes it, worked out from its file."""
    rows, bias, outputs, rest = parts_of_the_file()
    stage = min(max(len(board.piece_map()) - 5, 0) // 7, 3)
    active = []
    for side in (board.turn, not board.turn):
        seen = board if side else board.mirror()
        if chess.square_file(seen.king(chess.WHITE)) < 4:
            seen = seen.transform(chess.flip_horizontal)
        men = [
            64 * (2 * (man.piece_type - 1) + (not man.color)) + square
            for square, man in seen.piece_map().items()
        ]
        active.append(np.clip((rows.reshape(768, -1)[men].sum(axis=0) + bias) / 255, 0, 1) ** 2)
    offset, factor = (
        outputs.reshape(4, 2, -1)[stage] @ np.hstack(active) + rest[2 * stage :][:2]
    ) / 128
    return evaluate(board) + 200 * offset + factor * np.clip(evaluate(board), -400, 400) / 2


def test_the_score_is_the_point_count_as_the_network_corrects_it():
    boards = [board for board in BOARDS if len(board.piece_map()) > 12]
    assert [network_score(board) for board in boards] == pytest.approx(
        [in_reals(board) for board in boards], abs=1.5
    )
    assert sum(network_score(board) != evaluate(board) for board in boards) > 0.9 * len(boards)


def test_no_position_can_overflow_the_sum_of_a_layer():
    *_, outputs, _ = parts_of_the_file()
    assert np.abs(outputs).reshape(16, -1).sum(axis=1).max() * 255**2 < 2**31


def test_colours_play_no_part():
    assert all(network_score(board) == network_score(board.mirror()) for board in BOARDS)


def test_the_portable_build_gives_the_same_numbers():
    _portable.load_network(NETWORK_FILE.read_bytes())
    assert all(_portable.network_score(board.fen()) == network_score(board) for board in BOARDS)


@pytest.mark.parametrize(
    "fen",
    [
        "k7/8/8/P7/8/8/8/2B1K3 w - - 0 1",
        "8/8/8/4k3/8/8/8/KBN5 w - - 0 1",
        "8/8/4k3/3b4/8/8/8/KR6 w - - 0 1",
    ],
)
def test_knowledge_of_endings_outranks_it(fen):
    assert network_score(chess.Board(fen)) == evaluate(chess.Board(fen))


def test_a_pawn_is_still_about_a_pawn():
    losses = []
    for square in chess.SquareSet(chess.BB_RANK_7 & ~chess.BB_FILE_A & ~chess.BB_FILE_H):
        board = chess.Board()
        board.remove_piece_at(square)
        losses.append(network_score(board) - network_score(chess.Board()))
    assert 60 < np.mean(losses) < 150


def test_a_file_of_the_wrong_size_is_refused():
    with pytest.raises(ValueError, match="damaged"):
        _portable.load_network(NETWORK_FILE.read_bytes()[:-2])


@pytest.mark.parametrize("fen", [CARLSBAD, "8/5pk1/6p1/8/8/6P1/r4PK1/1R6 w - - 0 40"])
def test_chances_add_up_and_rise_with_the_score(fen):
    found = [chances(chess.Board(fen), Score(lead)) for lead in range(-20_000, 20_001, 50)]
    assert all(each.draw >= 0 for each in found)
    assert [each.win + each.draw + each.loss for each in found] == pytest.approx([1] * len(found))
    assert [each.win for each in found] == sorted(each.loss for each in found)
    assert (found[0].loss, found[-1].win) == (1, 1)


def test_a_mate_is_certain():
    board = chess.Board(CARLSBAD)
    assert chances(board, Score(31_000, 3)).win == chances(board, Score(-31_000, -3)).loss == 1
