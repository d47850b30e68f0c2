"""The generator of samples and the trainer, on a few games."""

import chess
import numpy as np
import pytest
import samples
import train
from support import MINORITY_ATTACK, pgn_of, played, random_game
from systems import compiles

from tabiya.engine import _portable, evaluate, network_score
from tabiya.engine.compiled import NETWORK_FILE

GAMES = [f"{half_points} {MINORITY_ATTACK}" for half_points in (2, 1, 0)]


def test_only_distinct_and_finished_games_of_some_length_are_read(tmp_path):
    games = [(1, 60, "1-0"), (1, 70, "1-0"), (2, 60, "*"), (3, 20, "0-1"), (4, 60, "1/2-1/2")]
    file = tmp_path / "games.pgn"
    file.write_text("".join(pgn_of(random_game(s, n), Result=result) for s, n, result in games))
    assert [game[0] for game in samples.read_games(file)] == ["2", "1"]


@compiles
def test_a_real_game_gives_its_quiet_positions_with_its_result(tmp_path):
    samples.generate(GAMES[:1], tmp_path / "out", NETWORK_FILE, None, 0)
    found, moves = samples.read_samples(tmp_path / "out"), MINORITY_ATTACK.split()
    plies = [ply for ply in range(14, len(moves)) if "x" not in moves[ply]]
    boards = [played(" ".join(moves[:ply])) for ply in plies]
    assert [samples.board_of(each).epd() for each in found] == [board.epd() for board in boards]
    assert found["plies_to_next"].tolist() == [*np.diff(plies), 0]
    assert found["half_points"].tolist() == [2 * board.turn for board in boards]
    assert found["score"].tolist() == [*map(network_score, boards)]
    assert found["point_count"].tolist() == [*map(evaluate, boards)]


def end_of(choice, option):
    """Where an option leads, or None if it does not exist."""
    board = samples.board_of(choice)
    changes = [
        (change & 15, change >> 4 & 63, change >> 10) for change in option["changes"].tolist()
    ]
    for piece, square, has_come in changes:
        if piece < 12:
            man = chess.Piece(piece // 2 + 1, not piece % 2)
            board.set_piece_at(square, man if has_come else None)
    board.castling_rights = board.clean_castling_rights()
    board.turn = not option["side_and_sort"] & 1
    return board if changes[0][0] < 12 else None


@compiles
def test_a_choice_sets_the_masters_move_before_others_with_their_point_counts(tmp_path):
    samples.generate(GAMES[:1], tmp_path / "out.choices", NETWORK_FILE, None, 0)
    choices, moves = samples.read_samples(tmp_path / "out.choices"), MINORITY_ATTACK.split()
    game = [played(" ".join(moves[:ply])).board_fen() for ply in range(len(moves) + 1)]
    assert len(choices) > (len(moves) - 14) / 2
    for choice in choices:
        ends = [end for option in choice["options"] if (end := end_of(choice, option))]
        assert len(ends) > 1
        assert choice["options"]["point_count"][: len(ends)].tolist() == [*map(evaluate, ends)]
        if ends[0].occupied.bit_count() == int(choice["occupied"]).bit_count():
            assert ends[0].board_fen() == game[game.index(samples.board_of(choice).board_fen()) + 1]


@compiles
@pytest.mark.parametrize("name", ["out", "out.choices"])
def test_a_stopped_run_goes_on_where_its_file_ends(tmp_path, name):
    file = tmp_path / name
    samples.generate(GAMES, file, NETWORK_FILE, None, 0)
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2 + 5])
    samples.generate(GAMES, file, NETWORK_FILE, None, 0)
    assert file.read_bytes() == whole


@compiles
def test_self_play_is_seeded(tmp_path):
    for name, seed in zip("abc", (1, 1, 2), strict=True):
        samples.generate(GAMES, tmp_path / name, NETWORK_FILE, 50, seed)
    a, b, c = ((tmp_path / name).read_bytes() for name in "abc")
    assert a == b != c


@compiles
def test_the_engine_plays_by_what_the_trainer_taught(tmp_path):
    """Every sample is scored a pawn above its point count, whoever is to move."""
    file, network = tmp_path / "samples", tmp_path / "network"
    network.touch()
    samples.generate(GAMES[1:2], file, network, None, 0)
    taught = samples.read_samples(file)
    taught["score"], taught["plies_to_next"] = taught["point_count"] + 100, 254
    taught["plies_to_next"][-1] = 0
    np.tile(taught, 20_000).tofile(file)
    train.train([file], network, tmp_path / "checkpoint", epochs=3, seed=0)
    samples.generate(GAMES[1:2], tmp_path / "again", network, None, 0)
    learned = samples.read_samples(tmp_path / "again")["score"]
    assert learned[:-1] == pytest.approx(taught["score"][:-1], abs=12)


@compiles
def test_the_trainer_raises_what_masters_choose_above_what_they_pass_over(tmp_path):
    file, network = tmp_path / "taught.choices", tmp_path / "network"
    samples.generate(GAMES[:1], file, NETWORK_FILE, None, 0)
    choices = samples.read_samples(file)
    np.tile(choices, 10_000).tofile(file)
    train.train([file], network, tmp_path / "checkpoint", epochs=1, seed=0)

    def preferred(judge):
        count = 0
        for choice in choices:
            ends = [end for option in choice["options"] if (end := end_of(choice, option))]
            worth = [judge(end) * (1 if end.turn != choice["side_to_move"] else -1) for end in ends]
            count += worth[0] == max(worth)
        return count

    _portable.load_network(network.read_bytes())
    try:
        assert preferred(lambda end: _portable.network_score(end.fen())) > 0.9 * len(choices)
    finally:
        _portable.load_network(NETWORK_FILE.read_bytes())
    assert preferred(evaluate) < 0.7 * len(choices)
