"""King and pawn against king.

python bench/kpk.py rules     the induced rules against every position of the bitmap
python bench/kpk.py games     random positions, played by `advise` against the Syzygy tables
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import chess
import chess.syzygy
import numpy as np

from tabiya import Advisor
from tabiya.advisor.principles.kpk.predicates import predicates
from tabiya.advisor.principles.kpk.rules import PRIMARY, SUBGOALS, Model, infer, model_name, models
from tabiya.advisor.principles.kpk.space import BLACK_KING, PAWN_SQUARES, WHITE_KING, Grid
from tabiya.engine import kpk_wins

SYZYGY = Path(__file__).parents[2] / "shared/data/syzygy"
MEN = [chess.Piece.from_symbol(symbol) for symbol in "PKk"]


def position(squares: list[chess.Square], turn: chess.Color) -> chess.Board | None:
    board = chess.Board.empty()
    board.set_piece_map(dict(zip(squares, MEN, strict=True)))
    board.turn = turn
    return board if len(set(squares)) == len(MEN) and board.is_valid() else None


def bitmap(pawn: chess.Square, turn: chess.Color) -> tuple[Grid, Grid]:
    """Which positions are legal, and which are won."""
    legal, won = np.zeros((2, 64, 64), bool)
    for king, theirs in np.ndindex(64, 64):
        if board := position([pawn, king, theirs], turn):
            legal[king, theirs], won[king, theirs] = True, kpk_wins(board)
    return legal, won


def check_rules() -> None:
    variants: dict[str, Callable[[Model], Model]] = {
        "all rules": lambda model: model,
        "the first 5 of each formula": lambda model: _cut(model, 5),
        "the first 3 of each formula": lambda model: _cut(model, 3),
    }
    right: Counter[str] = Counter()
    positions = 0
    for pawn in PAWN_SQUARES:
        values = predicates(pawn, WHITE_KING, BLACK_KING)
        for turn in chess.COLORS:
            legal, won = bitmap(pawn, turn)
            positions += int(legal.sum())
            for label, variant in variants.items():
                inferred = infer(variant(models()[model_name(pawn, turn)]), values)[PRIMARY]
                right[label] += int((inferred == won)[legal].sum())
    for name, model in models().items():
        print(f"{name}:", ", ".join(f"{goal} {len(model[goal])}" for goal in (*SUBGOALS, PRIMARY)))
    for label, variant in variants.items():
        rules = [
            rule for model in models().values() for each in variant(model).values() for rule in each
        ]
        print(
            f"{label}: {len(rules)} rules with {sum(map(len, rules))} conditions, right in "
            f"{right[label]:,} of {positions:,} positions ({right[label] / positions:.2%})"
        )


def _cut(model: Model, most: int) -> Model:
    return {goal: formula[:most] for goal, formula in model.items()}


def random_positions(chance: random.Random) -> Iterator[chess.Board]:
    while True:
        board = position(chance.sample(chess.SQUARES, len(MEN)), chance.choice(chess.COLORS))
        if board and not board.is_game_over():
            yield chance.choice([board, board.mirror()])


def best_play(tables: chess.syzygy.Tablebase, board: chess.Board) -> chess.Move:
    """Lost, it holds out longest. Drawn, it leaves the fewest replies that draw."""

    def promise(move: chess.Move) -> tuple[int, int, bool, float]:
        after = board.copy(stack=False)
        after.push(move)
        holding = []
        if not (value := tables.probe_wdl(after)):
            for reply in list(after.legal_moves):
                after.push(reply)
                holding.append(tables.probe_wdl(after) == 0)
                after.pop()
        board.push(move)
        fresh = not board.is_repetition(2)
        board.pop()
        return (
            -value,
            tables.probe_dtz(after),
            fresh,
            -sum(holding) / len(holding) if holding else -2,
        )

    return max(list(board.legal_moves), key=promise)


def play_games(count: int, seconds: float, seed: int) -> None:
    """Tabiya has the pawn in a won position, and the bare king in a drawn one. It has no Syzygy."""
    tally: Counter[tuple[bool, bool]] = Counter()
    starts, longest = random_positions(random.Random(seed)), 0
    with chess.syzygy.open_tablebase(str(SYZYGY)) as tables, Advisor() as advisor:
        for _ in range(count):
            board = next(starts)
            won = tables.probe_wdl(board) != 0
            ours = bool(board.pawns & board.occupied_co[chess.WHITE]) == won
            while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
                if board.turn != ours:
                    board.push(best_play(tables, board))
                elif move := advisor.advise(board, time=seconds, syzygy="").move:
                    board.push_uci(move.uci)
            tally[won, board.is_checkmate() == won] += 1
            longest = max(longest, won * (len(board.move_stack) + 1) // 2)
            if board.is_checkmate() != won:
                print(f"thrown away: {board.root().fen()}")
    for won, words in ((True, "wins converted"), (False, "draws held")):
        print(f"{tally[won, True]} of {tally[won, True] + tally[won, False]} {words}")
    print(f"the longest win took {longest} moves")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure king and pawn against king.")
    parser.add_argument("what", choices=["rules", "games"])
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--time", type=float, default=0.02, help="seconds for each move")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.what == "rules":
        check_rules()
    else:
        play_games(options.games, options.time, options.seed)


if __name__ == "__main__":
    main()
