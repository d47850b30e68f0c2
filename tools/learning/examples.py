"""Draws training positions from a file of games, one a game, as the test positions were drawn.

The games are all later than the starter games, so a position cannot find its own game among its
precedents. In case of a wrong date, `shortlist` leaves out copies of it too.
"""

import json
import random
import re
from dataclasses import asdict, dataclass
from pathlib import Path

import chess

from tabiya.advisor.precedents.evidence import step_number
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.game import Game
from tabiya.casebase.index.cases import GamePosition
from tabiya.casebase.index.features import Phase, phase_of
from tabiya.casebase.index.metric import Metric
from tabiya.casebase.pgn.read import read_pgn
from tabiya.casebase.retrieval import SHORTLIST
from tabiya.casebase.scope import Scope

YEARS = range(2003, 2022)
PLIES = {"middlegame": (20, 64), "endgame": (40, 140)}
FOLLOWING_PLIES = 20
LEAST_PIECES = 7
FAST_EVENT = re.compile("blitz|rapid|titled|bullet|speed|blind", re.IGNORECASE)


@dataclass(frozen=True)
class Example:
    fen: str
    move: str
    #: The next ten steps of the side to move, and of the other, by `step_number`.
    steps: list[int]
    replies: list[int]
    final_key: int


def draw(games: Path, count: int, out: Path, phase: Phase) -> None:
    with games.open("rb") as stream:
        distinct = {
            game.final_key: game
            for batch in read_pgn(stream, games.name)
            for game in batch
            if isinstance(game, Game)
            and game.year in YEARS
            and not FAST_EVENT.search(game.tags.get("Event", ""))
        }
    chooser = random.Random(0)
    drawn = []
    for game in chooser.sample(list(distinct.values()), len(distinct)):
        if example := _example(game, chooser.randint(*PLIES[phase]), phase):
            drawn.append(json.dumps(asdict(example)))
        if len(drawn) == count:
            break
    out.write_text("\n".join(drawn))


def load(file: Path) -> list[Example]:
    return [Example(**json.loads(line)) for line in file.read_text().splitlines()]


def shortlist(case_base: CaseBase, metric: Metric, example: Example) -> list[GamePosition]:
    return [
        GamePosition(game_id, game, ply)
        for _, game_id, ply, game in case_base.nearest(metric, SHORTLIST, Scope())
        if game.final_key != example.final_key
    ]


def _example(game: Game, ply: int, phase: Phase) -> Example | None:
    if game.plies < ply + FOLLOWING_PLIES:
        return None
    board = game.board(ply + FOLLOWING_PLIES)
    turn = board.turn
    steps = []
    for _ in range(FOLLOWING_PLIES):
        move = board.pop()
        piece = board.piece_type_at(move.from_square) or chess.PAWN
        steps.append(step_number(piece, move.to_square, turn))
    steps.reverse()
    pieces = (board.occupied & ~board.pawns & ~board.kings).bit_count()
    if phase_of(board) != phase if phase == "endgame" else pieces < LEAST_PIECES:
        return None
    return Example(board.fen(), move.uci(), steps[::2], steps[1::2], game.final_key)
