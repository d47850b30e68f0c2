"""Plays random won endings against the tablebase's defence, and counts the mates.

python bench/engine/endings.py --games 100
"""

import argparse
import random
from collections.abc import Sequence

import chess
import chess.syzygy
from players import SHARED_DATA

from tabiya.engine import Engine, Limits

ENDINGS = ("P", "Q", "R", "BN")
WIN = 2  # As Syzygy says it.


def set_up(symbols: str, squares: Sequence[chess.Square], turn: chess.Color) -> chess.Board:
    board = chess.Board.empty()
    board.set_piece_map(dict(zip(squares, map(chess.Piece.from_symbol, symbols), strict=True)))
    board.turn = turn
    return board


def won_position(
    tablebase: chess.syzygy.Tablebase, men: str, choices: random.Random
) -> chess.Board:
    """King and `men` against king, of either colour, to move and win."""
    while True:
        board = set_up(f"{men}Kk", choices.sample(chess.SQUARES, len(men) + 2), chess.WHITE)
        if board.is_valid() and tablebase.probe_wdl(board) == WIN:
            return choices.choice([board, board.mirror()])


def best_defence(tablebase: chess.syzygy.Tablebase, board: chess.Board) -> chess.Move:
    """A move that draws if any does, and else the one that holds out longest."""

    def comfort(move: chess.Move) -> tuple[int, int]:
        after = board.copy(stack=False)
        after.push(move)
        return -tablebase.probe_wdl(after), tablebase.probe_dtz(after)

    return max(board.legal_moves, key=comfort)


def play_out(tablebase: chess.syzygy.Tablebase, start: chess.Board, limits: Limits) -> chess.Board:
    """The end of the game, with the engine to move first. The defender claims any draw."""
    engine, board = Engine(), start.copy()
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        if board.turn == start.turn:
            board.push(engine.search(board, limits).lines[0].moves[0])
        else:
            board.push(best_defence(tablebase, board))
    return board


def main() -> None:
    parser = argparse.ArgumentParser(description="Convert won endings against the tablebase.")
    parser.add_argument("endings", nargs="*", default=ENDINGS, help="the men beside the king")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--nodes", type=int, default=50_000, help="for each move")
    options = parser.parse_args()

    with chess.syzygy.open_tablebase(str(SHARED_DATA / "syzygy")) as tablebase:
        for men in options.endings:
            choices = random.Random(0)
            starts = [won_position(tablebase, men, choices) for _ in range(options.games)]
            ends = [play_out(tablebase, start, Limits(nodes=options.nodes)) for start in starts]
            lengths = [(len(end.move_stack) + 1) // 2 for end in ends if end.is_checkmate()]
            longest = max(lengths, default=0)
            print(f"K{men}K: {len(lengths)} of {len(ends)} mated, in {longest} moves at most")
            for end in ends:
                if not end.is_checkmate():
                    print(f"  not won: {end.root().fen()}")


if __name__ == "__main__":
    main()
