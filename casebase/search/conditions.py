"""Turns the names and limits that a user gives into conditions on the `games` table."""

import difflib
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from tabiya.casebase.curated.lookup import case_collections
from tabiya.casebase.index.block_files import as_bitmap
from tabiya.casebase.players import is_called, plain, spellings_taken
from tabiya.casebase.scope import Scope
from tabiya.casebase.store import bulk, records
from tabiya.casebase.store.schema import games, members
from tabiya.common.english import counted
from tabiya.common.errors import InputError, quoted

_LISTED_NAMES = 8
_HIGHEST_RATING = 10_000


def in_collection(connection: sa.Connection, typed: str) -> sa.ColumnElement[bool]:
    """Raises `InputError` if there is no such collection."""
    known = records.collection_names(connection)
    if records.spelled_as_stored(typed, known) not in known:
        known = sorted({*known, *case_collections(connection)})
    name = records.spelled_as_stored(typed, known)
    if name not in known:
        listed = ", ".join(known[:_LISTED_NAMES]) + ", ..." * (len(known) > _LISTED_NAMES)
        raise InputError(
            f"there is no collection {quoted(typed)}"
            + (f". The collections are: {listed}" if known else ": the case base has no games")
        )
    return games.c.id.in_(sa.select(members.c.game_id).where(members.c.collection == name))


def played_by(connection: sa.Connection, typed: str) -> sa.ColumnElement[bool]:
    """With either colour. Raises `InputError` if nobody has that name."""
    known = connection.scalars(sa.union(sa.select(games.c.white), sa.select(games.c.black))).all()
    names = [name for name in known if is_called(name, typed)]
    if not names:
        raise InputError(f"no game has a player called {quoted(typed)}{_guess(typed, known)}")
    return sa.or_(*(bulk.among(connection, side, names) for side in (games.c.white, games.c.black)))


def within(connection: sa.Connection, scope: Scope) -> list[sa.ColumnElement[bool]]:
    conditions = []
    if scope.collection is not None:
        conditions.append(in_collection(connection, scope.collection))
    if scope.player is not None:
        conditions.append(played_by(connection, scope.player))
    if scope.min_rating is not None:
        least = max(0, min(scope.min_rating, _HIGHEST_RATING))
        conditions += [games.c.white_elo >= least, games.c.black_elo >= least]
    return conditions


def notices_on(connection: sa.Connection, scope: Scope) -> list[str]:
    """None for a scope that names an unknown collection or player."""
    try:
        conditions = within(connection, replace(scope, min_rating=None))
    except InputError:
        return []
    notices = []
    if typed := scope.player:
        rows = bulk.tuples(connection, sa.select(games.c.white, games.c.black).where(*conditions))
        notices += spellings_taken(typed, (n for row in rows for n in row if is_called(n, typed)))
    if scope.min_rating is not None:
        counts = sa.select(sa.func.count(), sa.func.count(games.c.white_elo + games.c.black_elo))
        total, rated = connection.execute(counts.where(*conditions)).one()
        if rated < total:
            notices.append(
                f"The rating limit cannot judge {total - rated:,} of the {counted(total, 'game')}, "
                "for lack of ratings, and leaves them out."
            )
    return notices


def bitmap(connection: sa.Connection, scope: Scope, disabled: Collection[int]) -> NDArray[np.uint8]:
    """The games in the scope, less the disabled ones, for the scan."""
    if conditions := within(connection, scope):
        (ids,) = bulk.numbers(connection, sa.select(games.c.id).where(*conditions))
    else:
        ids = np.arange(records.next_id(connection))
    return as_bitmap(ids[~np.isin(ids, list(disabled))])


def _guess(typed: str, known: Iterable[str]) -> str:
    surnames = {plain(surname): surname for surname in (n.partition(",")[0] for n in known)}
    close = difflib.get_close_matches(plain(typed.partition(",")[0]), surnames, n=3, cutoff=0.75)
    return f". Did you mean {' or '.join(surnames[each] for each in close)}?" if close else ""
