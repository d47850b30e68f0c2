"""Games from which to learn a structure: strong players, the structure held for long, and a win."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import sqlalchemy as sa

from tabiya.casebase.curated.lookup import disabled_games
from tabiya.casebase.game import Game
from tabiya.casebase.index.skeletons import step_table
from tabiya.casebase.search.cases import games_in_order
from tabiya.casebase.store.database import Database
from tabiya.casebase.store.schema import games
from tabiya.fuzzy_tables.structures import Structure

#: The models are chosen among this many of the highest-rated wins.
CANDIDATES = 80

#: What a player without a rating is taken for: the old masters go before rated club players.
UNRATED = 2200


class TypicalGame(NamedTuple):
    id: int
    game: Game
    #: Where the structure is first seen.
    ply: int
    reversed: bool
    #: Whether the winner had the pawns that are usually White's.
    white_camp_won: bool


def model_games(
    database: Database, structure: Structure, own: Sequence[Structure], count: int
) -> list[TypicalGame]:
    """Up to `count` wins for each camp, best first; those with the usual colours before others."""
    disabled = disabled_games(database)
    white, black = (
        sa.func.coalesce(elo, UNRATED) for elo in (games.c.white_elo, games.c.black_elo)
    )
    strength = white + black
    decisive = games.c.result.in_(["1-0", "0-1"])
    with database.reading() as connection:
        found = (
            (ids[number], batch[number], seen)
            for ids, batch in games_in_order(connection, [decisive], strength.desc())
            for number, seen in step_table(batch, structure, own)
            if ids[number] not in disabled
        )
        candidates = list(islice(found, max(CANDIDATES, 8 * count)))

    ranked = []
    for game_id, game, seen in candidates:
        usual = seen[0].fit.ours.usually_white
        model = TypicalGame(game_id, game, seen[0].ply, not usual, (game.result == "1-0") == usual)
        ranked.append((usual, sum(occurrence.fit.closeness for occurrence in seen), model))
    ranked.sort(key=lambda each: each[:2], reverse=True)
    models = [model for *_, model in ranked]
    return [
        model
        for won in (True, False)
        for model in [each for each in models if each.white_camp_won == won][:count]
    ]
