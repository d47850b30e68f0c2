"""The strongest games that had a structure. Lessons choose their model games among these."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from tabiya.casebase.curated.lookup import disabled_games
from tabiya.casebase.game import Game
from tabiya.casebase.index.skeletons import step_table
from tabiya.casebase.search.cases import games_in_order
from tabiya.casebase.store.database import Database
from tabiya.casebase.store.schema import games
from tabiya.fuzzy_tables.structures import Structure

#: What a player without a rating is taken for: the old masters go before rated club players.
UNRATED = 2200

#: A win goes before any draw, whatever the ratings.
_DECISIVE = 100_000

#: The search for games with the usual colours ends after this many times as many as are wanted.
_PATIENCE = 4


class TypicalGame(NamedTuple):
    id: int
    game: Game
    #: Where the structure is first seen.
    ply: int
    #: Whether Black has the pawns that are usually White's.
    reversed: bool


def typical_games(
    database: Database, structure: Structure, own: Sequence[Structure], count: int
) -> list[TypicalGame]:
    """Up to `count` games, the strongest first. Wins go before draws and the usual colours before
    reversed ones, and each side of the structure has half of the places if it can fill them."""
    disabled = disabled_games(database)
    white, black = (
        sa.func.coalesce(elo, UNRATED) for elo in (games.c.white_elo, games.c.black_elo)
    )
    merit = white + black + sa.case((games.c.result.in_(["1-0", "0-1"]), _DECISIVE), else_=0)
    is_symmetrical = structure.white.table == structure.black.table
    found, tally = list[tuple[bool, bool, TypicalGame]](), Counter[tuple[str, bool]]()
    with database.reading() as connection:
        for ids, batch in games_in_order(connection, [games.c.start_fen.is_(None)], merit.desc()):
            for number, seen in step_table(batch, structure, own):
                if ids[number] not in disabled:
                    game = batch[number]
                    turned = not (is_symmetrical or seen[0].fit.ours.usually_white)
                    tally[game.result, turned] += 1
                    is_spare = turned or tally[game.result, turned] > count // 2
                    typical = TypicalGame(ids[number], game, seen[0].ply, turned)
                    found.append((game.result not in ("1-0", "0-1"), is_spare, typical))
            fewest = min(tally["1-0", False], tally["0-1", False])
            if fewest >= count // 2 or len(found) >= _PATIENCE * count:
                break
    found.sort(key=lambda each: each[:2])
    return [typical for *_, typical in found[:count]]
