"""The model games of a structure, as `structures show` lists them."""

from dataclasses import dataclass
from itertools import islice

import chess

from tabiya.advisor.advice import Side, side_named
from tabiya.advisor.lessons.models import Showing, showings
from tabiya.advisor.lessons.survey import SURVEYED, SurveyedGame, games_with
from tabiya.advisor.lessons.themes import objectives_of, themes_of
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.game import Game
from tabiya.common.notation import with_number
from tabiya.fuzzy_tables.structures import Structure

#: For each game that is asked for, at least so many are looked through.
BREADTH = 20


@dataclass(frozen=True)
class ListedModel:
    #: Of a position in which it has the structure.
    id: str
    game: Game
    reversed: bool
    #: The side of the structure that won.
    camp: Side
    #: The name of the plan that it shows, and its moves, numbered. Both may be empty.
    plan: str = ""
    moves: str = ""


def model_games(case_base: CaseBase, structure: Structure, count: int) -> list[ListedModel]:
    """Up to `count` for each side, White's first; a lesson has the first of these. If no game shows
    a side's plans, its strongest wins are listed with no plan."""
    if not count:
        return []
    games = list(games_with(case_base, structure, max(SURVEYED, BREADTH * count)))
    themes = themes_of(games, objectives_of(structure, games))
    listed = []
    for camp in chess.COLORS:
        shown = [_shown(each) for each in islice(showings(themes, camp), count)]
        listed += shown or [_listed(game) for game in games if game.winner == camp][:count]
    return listed


def _shown(showing: Showing) -> ListedModel:
    line = showing.game.line
    moves = " ".join(with_number(ply, line.san(ply)) for ply in showing.move.journey)
    return _listed(showing.game, showing.theme.name, moves)


def _listed(game: SurveyedGame, plan: str = "", moves: str = "") -> ListedModel:
    camp = side_named(bool(game.winner))
    return ListedModel(game.citation.id, game.game, game.reversed, camp, plan, moves)
