"""Draws positions for `precision.py` from a file of games, one a game, as the test set was drawn.

    python bench/draw_positions.py ../shared/data/games/masters-to-2021.pgn.xz --since 2012

Choose constants on these, never on the test positions.
"""

import argparse
import json
import random
import re
from pathlib import Path

import chess

from tabiya.casebase.game import Game
from tabiya.casebase.pgn import read_pgn

PLIES = 24, 60
FOLLOWING_PLIES = 19
LEAST_PIECES = 7
FAST_EVENT = re.compile("blitz|rapid|titled|bullet|speed", re.IGNORECASE)


def position_from(game: Game, ply: int) -> dict[str, object] | None:
    board = game.board(ply)
    following = game.board(ply + FOLLOWING_PLIES).move_stack[ply:]
    if (
        len(following) < FOLLOWING_PLIES
        or (board.occupied & ~board.pawns & ~board.kings).bit_count() < LEAST_PIECES
    ):
        return None
    fen, steps = board.fen(), []
    for move in following:
        piece = board.piece_type_at(move.from_square) or chess.PAWN
        steps.append({"piece": chess.piece_name(piece), "to": chess.square_name(move.to_square)})
        board.push(move)
    return {"fen": fen, "move": following[0].uci(), "steps": steps[::2]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path)
    parser.add_argument(
        "--since", type=int, default=2012, help="the first year; the starter games end in 2000"
    )
    parser.add_argument("--tries", type=int, default=6000)
    options = parser.parse_args()
    with options.games.open("rb") as stream:
        distinct = {
            game.final_key: game
            for batch in read_pgn(stream, options.games.name)
            for game in batch
            if isinstance(game, Game)
            and (game.year or 0) >= options.since
            and not FAST_EVENT.search(game.tags.get("Event", ""))
        }
    chooser = random.Random(0)
    for game in chooser.sample(list(distinct.values()), min(options.tries, len(distinct))):
        if position := position_from(game, chooser.randint(*PLIES)):
            print(json.dumps(position))


if __name__ == "__main__":
    main()
