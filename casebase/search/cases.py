"""Finds curated cases and games by what is known of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import sqlalchemy as sa

from tabiya.casebase.curated import store
from tabiya.casebase.curated.entries import Entry
from tabiya.casebase.curated.ids import Subject, entries_by_game, with_game
from tabiya.casebase.game import Game
from tabiya.casebase.index.skeletons import fit_of, step_table
from tabiya.casebase.notes import comment_text
from tabiya.casebase.openings import Opening, opening_of, opening_of_game
from tabiya.casebase.players import is_called, plain
from tabiya.casebase.scope import EVERY_GAME, Scope
from tabiya.casebase.search import conditions as selection
from tabiya.casebase.store import bulk, records
from tabiya.casebase.store.schema import games
from tabiya.fuzzy_tables.structures import Structure

#: Games are read in batches that grow, since most searches stop early.
_FIRST_BATCH, _LARGEST_BATCH = 256, 8192


@dataclass(frozen=True)
class Query:
    """What is found must meet every part. A case has the players, year and result of its game."""

    scope: Scope = EVERY_GAME
    years: range | None = None
    result: str | None = None
    structure: Structure | None = None
    #: Of a game, the last named position counts. A case must be one, or be from such a game.
    openings: frozenset[Opening] | None = None
    tags: frozenset[str] = frozenset()
    #: Each must occur, in any case and with or without accents.
    words: Sequence[str] = ()
    disabled: bool = False
    conflicts: bool = False

    def fits_marks(self, entry: Entry) -> bool:
        return (
            self.tags <= set(entry["tag"])
            and not (self.disabled and entry.enabled)
            and bool(entry["conflict"] or not self.conflicts)
        )

    def fits_text(self, texts: Sequence[str]) -> bool:
        text = plain(" ".join(texts))
        return all(plain(word) in text for word in self.words)


def in_scope(entry: Entry, scope: Scope) -> bool:
    """As for games. A case that is from no game has no players and no ratings."""
    source = entry.source
    names, ratings = (source[:2], (source.white_elo, source.black_elo)) if source else ((), [None])
    collection = entry.text("collection").casefold()
    return (
        (scope.collection is None or " ".join(scope.collection.split()).casefold() == collection)
        and (scope.player is None or any(is_called(name, scope.player) for name in names))
        and (scope.min_rating is None or all(r and r >= scope.min_rating for r in ratings))
    )


def find_cases(connection: sa.Connection, query: Query, own: Sequence[Structure]) -> list[Entry]:
    """By title. A search for conflicts finds those of structures too."""

    def fits(entry: Entry) -> bool:
        source = entry.source
        return (
            query.fits_marks(entry)
            and in_scope(entry, query.scope)
            and (query.years is None or bool(source and source.year in query.years))
            and (query.result is None or bool(source and source.result == query.result))
            and query.fits_text(_words_of(entry))
            and (query.structure is None or structure_name(entry, own) == query.structure.name)
        )

    some = store.all_entries(connection, "case")
    some += store.all_entries(connection, "structure") if query.conflicts else []
    if query.openings is not None:
        some = [entry for entry in some if _opening_of_case(connection, entry) in query.openings]
    return sorted(filter(fits, some), key=lambda entry: plain(entry.title))


def _opening_of_case(connection: sa.Connection, entry: Entry) -> Opening | None:
    if entry["fen"] and (own := opening_of(entry.board())):
        return own
    game = with_game(connection, entry).game
    return opening_of_game(game) if game else None


def structure_name(entry: Entry, own: Sequence[Structure]) -> str | None:
    fit = fit_of(entry.board(), own) if entry["fen"] else None
    return fit.ours.structure if fit else None


def find_games(
    connection: sa.Connection, query: Query, own: Sequence[Structure], limit: int | None
) -> list[Subject]:
    """Newest first, each with its marks; for a structure, at the ply where that is first seen.

    Raises `InputError` if the query names an unknown collection or player.
    """
    marks = {game_id: some[0] for game_id, some in entries_by_game(connection, "game").items()}
    conditions = selection.within(connection, query.scope)
    if query.years is not None:
        conditions.append(games.c.year.between(query.years.start, query.years.stop - 1))
    if query.result is not None:
        conditions.append(games.c.result == query.result)
    if query.tags or query.disabled or query.conflicts:
        marked = [game_id for game_id, entry in marks.items() if query.fits_marks(entry)]
        conditions.append(bulk.among(connection, games.c.id, marked))

    def found() -> Iterator[Subject]:
        for ids, batch in games_in_order(connection, conditions, games.c.year.desc().nulls_last()):
            plies: Iterator[tuple[int, int | None]] = ((n, None) for n in range(len(batch)))
            if query.structure:
                plies = ((n, seen[0].ply) for n, seen in step_table(batch, query.structure, own))
            for number, ply in plies:
                game, entry = batch[number], marks.get(ids[number])
                if query.openings is not None and opening_of_game(game) not in query.openings:
                    continue
                if not query.words or query.fits_text(_words_in(game) + _words_of(entry)):
                    yield Subject(entry, ids[number], game, ply)

    return list(islice(found(), limit))


def games_in_order(
    connection: sa.Connection,
    conditions: Sequence[sa.ColumnElement[bool]],
    order: sa.UnaryExpression[Any],
) -> Iterator[tuple[list[int], list[Game]]]:
    """Ids and their games, in batches. Of two that `order` leaves level, the later import leads."""
    query = sa.select(games.c.id).where(*conditions).order_by(order, games.c.id.desc())
    waiting, size = np.fromiter(connection.scalars(query), np.int64), _FIRST_BATCH
    while len(waiting):
        ids, waiting, size = waiting[:size].tolist(), waiting[size:], min(4 * size, _LARGEST_BATCH)
        by_id = records.games_by_id(connection, ids)
        yield ids, [by_id[game_id] for game_id in ids]


def _words_of(entry: Entry | None) -> list[str]:
    if entry is None:
        return []
    written = [line for key in entry.facts if key not in ("fen", "game") for line in entry[key]]
    return [*written, *((source.white, source.black) if (source := entry.source) else ())]


def _words_in(game: Game) -> list[str]:
    return [*game.tags.values(), *(comment_text(note) for _, note in game.notes or ())]
