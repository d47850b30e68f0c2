"""Whether reviews of club games find the grave mistakes, and blame no sound move.

    python bench/review_mistakes.py [--games N] [--seed N] [--depth N] [--cache FILE]

Stockfish scores every position of a random sample of the club games, half from each site. A move
loses the difference between the scores before and after it, or nothing if it is Stockfish's own.
"""

import argparse
import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import chess
import chess.engine
from measures import CLUB, allow_for_a_busy_machine, report, stockfish

from tabiya.advisor.advisor import Advisor
from tabiya.advisor.review.result import Review
from tabiya.advisor.review.reviewer import Reviewer, playable_positions
from tabiya.advisor.review.scores import expected
from tabiya.advisor.settings import Settings
from tabiya.casebase.game import Game
from tabiya.casebase.pgn.files import games_in

#: As a share of the point, and in centipawns.
GRAVE, HALF_A_PAWN = 0.3, 50

#: A shorter game was abandoned.
LEAST_PLIES = 20

#: Every mate counts as this many centipawns, so a slower mate loses nothing.
MATE = 10_000

#: By depth and FEN: the score for the side to move, and the best move.
Scores = dict[str, tuple[int, str]]


class Loss(NamedTuple):
    centipawns: int
    share: float


def sample(count: int, seed: int) -> list[Game]:
    """A larger sample begins with the smaller one."""
    sites = []
    for file in CLUB:
        games = [g for g in games_in([file]) if isinstance(g, Game) and g.plies >= LEAST_PLIES]
        random.Random(seed).shuffle(games)
        sites.append(games)
    return [game for pair in zip(*sites, strict=False) for game in pair][:count]


def losses_in(
    game: Game, judge: chess.engine.SimpleEngine, depth: int, known: Scores
) -> Iterator[Loss]:
    def scored(board: chess.Board) -> tuple[int, str]:
        if board.is_game_over():
            return -MATE * board.is_checkmate(), ""
        if (key := f"{depth} {board.fen()}") not in known:
            found = judge.analyse(board, chess.engine.Limit(depth=depth), game=game)
            score = found["score"].relative.score(mate_score=2 * MATE)
            known[key] = max(-MATE, min(score, MATE)), found["pv"][0].uci()
        return known[key]

    boards = playable_positions(game)
    scores = list(map(scored, reversed(boards)))[::-1]
    for ply, move in enumerate(boards[-1].move_stack):
        (before, best), after = scores[ply], -scores[ply + 1][0]
        is_best = move.uci() == best
        yield Loss(0, 0) if is_best else Loss(before - after, expected(before) - expected(after))


def checks(review: Review, losses: Sequence[Loss]) -> Iterator[tuple[str, int, bool]]:
    """The measure, the ply, and whether it counts towards the share."""
    told = {ply for each in review.moments for ply in each.plies + each.mentions}
    for ply, loss in enumerate(losses):
        if loss.share >= GRAVE:
            yield "grave mistakes that are told or listed", ply, ply in told or ply in review.swings
    for moment in review.moments:
        if moment.glyph in ("?", "??"):
            ply = moment.plies[0]
            yield "? and ?? that lose under half a pawn", ply, losses[ply].centipawns < HALF_A_PAWN
    for ply in review.swings:
        yield "listed moves that lose under half a pawn", ply, losses[ply].centipawns < HALF_A_PAWN
    for moment in review.good_moves:
        ply = moment.plies[0]
        yield "! that lose half a pawn or more", ply, losses[ply].centipawns >= HALF_A_PAWN


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=25)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--depth", type=int, default=12)
    parser.add_argument("--cache", type=Path, help="a file in which to keep Stockfish's scores")
    options = parser.parse_args()
    allow_for_a_busy_machine()
    cache: Path | None = options.cache
    known: Scores = json.loads(cache.read_text()) if cache and cache.exists() else {}
    tallies: dict[str, list[bool]] = {}
    with stockfish() as judge, Advisor() as advisor:
        reviewer = Reviewer(advisor, Settings())
        for game in sample(options.games, options.seed):
            losses = list(losses_in(game, judge, options.depth, known))
            if cache:
                cache.write_text(json.dumps(known))
            for measure, _, holds in checks(reviewer.study(game).review, losses):
                tallies.setdefault(measure, []).append(holds)
    for measure, tally in sorted(tallies.items()):
        report(measure, f"{sum(tally)} of {len(tally)}, {sum(tally) / len(tally):.1%}")


if __name__ == "__main__":
    main()
