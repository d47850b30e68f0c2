"""Finds the established main lines, and rewrites data/main_lines.json.

python tools/principles/main_lines.py masters-to-2021.pgn.xz
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import chess

from tabiya.casebase._native import position_keys
from tabiya.casebase.game import Game, stored_moves
from tabiya.casebase.index.features import phase_of
from tabiya.casebase.openings import book_moves, key_of
from tabiya.casebase.pgn.files import games_in
from tabiya.common.geometry import after
from tabiya.data import parameters_file

MAIN_LINE_PLIES = 24
#: A move is established if masters played it in so many games, and in such a share of those that
#: had the position. One that stays in a named line needs less.
NAMED = ((5, 0.03), (20, 0.005), (200, 0.001))
UNNAMED = ((60, 0.1), (100, 0.02))


def main_lines(games: Iterable[Game]) -> dict[str, str]:
    """For each position that main lines reach, the moves that go on with one."""
    played: Counter[tuple[int, bytes]] = Counter()
    reached: Counter[int] = Counter()
    for game in games:
        moves = game.moves[: 2 * MAIN_LINE_PLIES]
        keys = position_keys(game.start_fen, moves)[:-1]
        reached.update(keys)
        played.update((key, moves[2 * ply : 2 * ply + 2]) for ply, key in enumerate(keys))

    found: dict[str, str] = {}
    waiting = [chess.Board()]
    for board in waiting:
        if board.epd() in found or phase_of(board) != "opening":
            continue
        key, named = key_of(board), book_moves(board)
        established = []
        for move in board.legal_moves:
            count = played[key, stored_moves([move])]
            bars = NAMED if move in named else UNNAMED
            if any(count >= max(least, share * reached[key]) for least, share in bars):
                established.append(move)
        found[board.epd()] = " ".join(sorted(move.uci() for move in established))
        waiting += (after(board, [move]) for move in established)
    return {epd: moves for epd, moves in found.items() if moves}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path)
    games = games_in([parser.parse_args().games])
    lines = main_lines(game for game in games if isinstance(game, Game))
    parameters_file("main_lines").write_text(json.dumps(lines, indent=0) + "\n")
    print(f"{len(' '.join(lines.values()).split()):,} moves in {len(lines):,} positions")


if __name__ == "__main__":
    main()
