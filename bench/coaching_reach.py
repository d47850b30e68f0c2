"""How far a curated case carries: into later moves of its own game, and into other games.

    python bench/coaching_reach.py

Each case is a position from moves 12 to 22 of a game in the case base. It is alone in a case base
of its own, with the usual weight and no plans, so that similarity alone decides.
"""

import random
import tempfile
from collections import defaultdict
from itertools import islice
from pathlib import Path

import chess

from tabiya.advisor.precedents.curated import coached
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.curated import actions
from tabiya.casebase.index.features import index_position
from tabiya.casebase.index.metric import Metric
from tabiya.casebase.index.skeletons import fit_of
from tabiya.casebase.index.weights import weights_for

CASES = 300
#: Every so-manyth game is used.
SPREAD = 40
#: For each case: so many positions with its structure, and so many with another.
OTHERS = 10


def applies(case_base: CaseBase, board: chess.Board) -> bool:
    index = index_position(board)
    return bool(coached(case_base, board, index, Metric(index, weights_for(index, {}))))


def name_of(board: chess.Board) -> str | None:
    fit = fit_of(board, ())
    return fit.ours.structure if fit else None


def main() -> None:
    chooser = random.Random(0)
    with CaseBase() as usual:
        games = [game for game in islice(usual.games(), 0, None, SPREAD) if game.plies >= 60]
    chooser.shuffle(games)
    boards = [game.board(chooser.randrange(22, 44)) for game in games]
    names = [*map(name_of, boards)]
    outcomes = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, CaseBase(Path(folder, "db"), empty=True) as own:
        for game, board, name in islice(zip(games, boards, names, strict=True), CASES):
            case, _ = own.curation.add(actions.new_case(board, None, {}))
            for moves in (2, 4, 8):
                later = game.board(len(board.move_stack) + 2 * moves)
                outcomes[f"{moves} moves later in its game"].append(applies(own, later))
            for label, same in {"the same structure": True, "another structure": False}.items():
                pool = [b for b, n in zip(boards, names, strict=True) if n and (n == name) == same]
                pool = [other for other in pool if name and other is not board]
                for other in chooser.sample(pool, min(OTHERS, len(pool))):
                    outcomes[f"other games with {label}"].append(applies(own, other))
            own.curation.remove([case.id])
    for label, given in outcomes.items():
        print(f"{sum(given) / len(given):6.1%} of {len(given):5}  {label}")


if __name__ == "__main__":
    main()
