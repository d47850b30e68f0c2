"""Draws middlegames from club games, and has Stockfish play both sides on in the master's place.

python bench/club_positions.py 300 > club.jsonl
"""

import argparse
import json
from dataclasses import asdict
from itertools import islice

import chess
import chess.engine
from measures import CLUB, random_positions, stockfish

from tabiya.casebase.index.features import phase_of
from tabiya.common.hops import Hop

DEPTH, PLIES = 10, 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    count = parser.parse_args().count
    drawn = (
        (b for b in random_positions(file, 2 * count, 0) if phase_of(b) == "middlegame")
        for file in CLUB
    )
    with stockfish() as peer:
        for board in islice((b for pair in zip(*drawn, strict=False) for b in pair), count):
            fen, hops = board.fen(), list[Hop]()
            while len(hops) < PLIES and (
                move := peer.play(board, chess.engine.Limit(depth=DEPTH), game=fen).move
            ):
                hops.append(Hop.of(board, move))
                board.push(move)
            print(
                json.dumps(
                    {
                        "fen": fen,
                        "move": hops[0].move.uci(),
                        "steps": [asdict(hop.step) for hop in hops[::2]],
                    }
                )
            )


if __name__ == "__main__":
    main()
