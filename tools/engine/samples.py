"""Makes the positions that the network and the point count learn from.

    python tools/engine/samples.py GAMES.pgn.xz masters.bin
    python tools/engine/samples.py GAMES.pgn.xz play-1.bin --nodes 400 --seed 1
    python tools/engine/samples.py GAMES.pgn.xz masters.choices

Without `--nodes` they are the positions of the games. With it, the engine plays on by itself from
the opening of each. A file named *.choices gets the masters' moves, each beside some that they
passed over. A run may be stopped at any time, and goes on where its file ends.
"""

import argparse
import os
import random
import subprocess
from pathlib import Path

import chess
import numpy as np
from numpy.typing import NDArray
from programs import program

from tabiya.casebase import _native
from tabiya.casebase.game import Game
from tabiya.casebase.pgn.read import read_pgn
from tabiya.engine.compiled import NETWORK_FILE

#: `Sample` in sample.h.
SAMPLE = np.dtype(
    [
        ("occupied", "u8"),
        ("men", "u1", 16),
        ("score", "i2"),
        ("point_count", "i2"),
        ("half_points", "u1"),
        ("side_to_move", "u1"),
        ("castling_rights", "u1"),
        ("plies_to_next", "u1"),
    ]
)
Samples = NDArray[np.void]

#: `Option` and `Choice` in choice.h.
_OPTION = np.dtype([("point_count", "i2"), ("side_and_sort", "u2"), ("changes", "u2", 6)])
CHOICE = np.dtype([*SAMPLE.descr, ("options", _OPTION, 8)])

_HALF_POINTS = {"1-0": "2", "1/2-1/2": "1", "0-1": "0"}
_CASTLING_ROOKS = chess.BB_H1, chess.BB_A1, chess.BB_H8, chess.BB_A8
# Short draws were mostly agreed, not played.
_SHORTEST_GAME_PLIES = 50


def _holds_choices(path: Path) -> bool:
    return path.suffix == ".choices"


def read_samples(path: Path) -> Samples:
    """Of whole games."""
    record = CHOICE if _holds_choices(path) else SAMPLE
    samples: Samples = np.fromfile(path, record, path.stat().st_size // record.itemsize)
    return samples[: np.flatnonzero(samples["plies_to_next"] == 0).max(initial=-1) + 1]


def board_of(sample: np.void) -> chess.Board:
    board, men = chess.Board(None), int.from_bytes(sample["men"].tobytes(), "little")
    for number, square in enumerate(chess.scan_forward(int(sample["occupied"]))):
        piece, is_black = divmod(men >> 4 * number & 15, 2)
        board.set_piece_at(square, chess.Piece(piece + 1, not is_black))
    board.turn = not sample["side_to_move"]
    rights = int(sample["castling_rights"])
    board.castling_rights = sum(rook for n, rook in enumerate(_CASTLING_ROOKS) if rights >> n & 1)
    return board


def read_games(*paths: Path) -> list[str]:
    """Each distinct, finished game, as the generator takes it."""
    distinct: dict[bytes, Game] = {}
    for path in paths:
        with path.open("rb") as stream:
            distinct |= {
                game.moves[: 2 * _SHORTEST_GAME_PLIES]: game
                for batch in read_pgn(stream, path.name)
                for game in batch
                if isinstance(game, Game)
                and game.plies >= _SHORTEST_GAME_PLIES
                and game.result in _HALF_POINTS
                and not game.start_fen
            }
    return [
        " ".join([_HALF_POINTS[game.result], *_native.san_moves(None, game.moves)])
        for game in distinct.values()
    ]


def generate(games: list[str], output: Path, network: Path, nodes: int | None, seed: int) -> None:
    """Adds to the file what it lacks of these games."""
    output.touch()
    kept = read_samples(output)
    done = np.count_nonzero(kept["plies_to_next"] == 0)
    os.truncate(output, kept.nbytes)
    waiting = "\n".join(random.Random(seed).sample(games, len(games))[done:])
    command = [str(program("generator"))]
    if not _holds_choices(output):
        command += [str(network), *([f"{nodes}", f"{seed}"] * bool(nodes))]
    with output.open("ab") as file:
        subprocess.run(command, input=waiting, stdout=file, text=True, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Make positions for the evaluation to learn from.")
    parser.add_argument("games", type=Path, nargs="+", help="PGN files")
    parser.add_argument("output", type=Path)
    parser.add_argument("--nodes", type=int, help="for each move of self-play")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--network", type=Path, default=NETWORK_FILE, help="none if it is empty")
    given = parser.parse_args()
    generate(read_games(*given.games), given.output, given.network, given.nodes, given.seed)


if __name__ == "__main__":
    main()
