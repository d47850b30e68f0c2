"""Draws positions to measure on, each with the next ten steps of the side to move.

    python bench/positions.py club middlegame 300 > club.jsonl
    python bench/positions.py masters endgame 300 > endings.jsonl

In club games, Stockfish plays both sides on in the master's place.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice

import chess
import chess.engine
from measures import (
    CLUB,
    MASTERS,
    STAGES,
    Row,
    random_games,
    random_position,
    random_positions,
    stockfish,
)

from tabiya.casebase.index.features import phase_of
from tabiya.common.hops import Hop

DEPTH, PLIES = 10, 20


def row_of(board: chess.Board, moves: Sequence[chess.Move]) -> Row:
    walker, steps = board.copy(), []
    for move in moves:
        steps.append(asdict(Hop.of(walker, move).step))
        walker.push(move)
    return {"fen": board.fen(), "move": moves[0].uci(), "steps": steps[::2]}


def of_masters(stage: str) -> Iterator[Row]:
    for moves, lots in random_games(MASTERS, 0):
        if board := random_position(moves[:-PLIES], stage, lots):
            yield row_of(board, moves[board.ply() : board.ply() + PLIES])


def of_club(stage: str, count: int) -> Iterator[Row]:
    drawn = (
        (board for board in random_positions(file, 2 * count, 0, stage) if phase_of(board) == stage)
        for file in CLUB
    )
    limit = chess.engine.Limit(depth=DEPTH)
    with stockfish() as peer:
        for board in (board for pair in zip(*drawn, strict=False) for board in pair):
            game = board.copy(stack=False)
            while len(game.move_stack) < PLIES and (
                move := peer.play(game, limit, game=board).move
            ):
                game.push(move)
            yield row_of(board, game.move_stack)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", choices=["masters", "club"])
    parser.add_argument("stage", choices=STAGES)
    parser.add_argument("count", type=int)
    options = parser.parse_args()
    is_club = options.players == "club"
    rows = of_club(options.stage, options.count) if is_club else of_masters(options.stage)
    for row in islice(rows, options.count):
        print(json.dumps(row))


if __name__ == "__main__":
    main()
