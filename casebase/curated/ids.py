"""What an id names: an entry (k3f9x2ab), a game (1234), or a position in a game (1234:40)."""

import re
from dataclasses import dataclass

import chess
import sqlalchemy as sa

from tabiya.casebase.curated import store
from tabiya.casebase.curated.entries import ID, Entry, Kind
from tabiya.casebase.curated.game_references import find_games
from tabiya.casebase.game import Game
from tabiya.casebase.store import records
from tabiya.casebase.store.curated_tables import entries
from tabiya.common.errors import InputError, quoted

IN_A_GAME = re.compile(r"([0-9]{1,12})(?::([0-9]{1,6}))?")


@dataclass(frozen=True)
class Subject:
    """It has an entry, a game, or both."""

    #: The entry that was named; for a whole game, the marks on it.
    entry: Entry | None
    game_id: int | None = None
    game: Game | None = None
    #: None for a whole game.
    ply: int | None = None

    @property
    def id(self) -> str:
        if self.entry and (self.entry.kind != "game" or self.game is None):
            return self.entry.id
        return str(self.game_id) if self.ply is None else f"{self.game_id}:{self.ply}"

    def board(self) -> chess.Board:
        """Of a whole game, its last position. Raises `InputError` if there is none to show."""
        if self.game and (self.ply is not None or not (self.entry and self.entry["fen"])):
            return self.game.board(self.game.plies if self.ply is None else self.ply)
        if self.entry and self.entry["fen"]:
            return self.entry.board()
        raise InputError(f"{self.id} has no position")


def subject_of(connection: sa.Connection, typed: str) -> Subject:
    """Three letters or more of an entry's id will do. Raises `InputError`."""
    typed = typed.strip().lower()
    if match := IN_A_GAME.fullmatch(typed):
        return _in_game(connection, int(match[1]), int(match[2]) if match[2] else None)
    if not ID.fullmatch(typed):
        raise InputError(
            f"{quoted(typed)} is not an id. A case's is like k3f9x2ab, a game's like 1234, "
            "and that of a position in it like 1234:40"
        )
    return with_game(connection, _entry(connection, typed))


def with_game(connection: sa.Connection, entry: Entry) -> Subject:
    """The entry, and its game if this case base has it."""
    source = entry.source
    game_id = source and find_games(connection, [source]).get(source)
    if game_id is None:
        return Subject(entry)
    game = records.games_by_id(connection, [game_id])[game_id]
    return Subject(entry, game_id, game, ply_of(entry.board(), game) if entry["fen"] else None)


def entries_by_game(connection: sa.Connection, kind: Kind) -> dict[int, list[Entry]]:
    """The entries of one kind that speak of a game in this case base."""
    sourced = [(s, entry) for entry in store.all_entries(connection, kind) if (s := entry.source)]
    ids = find_games(connection, [source for source, _ in sourced])
    found: dict[int, list[Entry]] = {}
    for source, entry in sourced:
        if source in ids:
            found.setdefault(ids[source], []).append(entry)
    return found


def ply_of(position: chess.Board, game: Game) -> int | None:
    """Where the position arises in the game; if more than once, nearest to its own move number."""
    board, plies = game.board(game.plies), []
    while True:
        if board.turn == position.turn and board.board_fen() == position.board_fen():
            plies.append((abs(board.ply() - position.ply()), len(board.move_stack)))
        if not board.move_stack:
            return min(plies)[1] if plies else None
        board.pop()


def _in_game(connection: sa.Connection, game_id: int, ply: int | None) -> Subject:
    game = records.games_by_id(connection, [game_id]).get(game_id)
    if game is None:
        raise InputError(f"there is no game {game_id}")
    if ply is None:
        marks = entries_by_game(connection, "game").get(game_id, [None])
        return Subject(marks[0], game_id, game)
    if ply > game.plies:
        raise InputError(f"the positions of game {game_id} end at {game_id}:{game.plies}")
    return Subject(None, game_id, game, ply)


def _entry(connection: sa.Connection, typed: str) -> Entry:
    query = sa.select(entries.c.id, entries.c.text).where(entries.c.id.startswith(typed))
    texts = {row.id: row.text for row in connection.execute(query)}
    if typed in texts or len(texts) == 1:
        return store.loaded(texts.get(typed) or texts.popitem()[1])
    if texts:
        raise InputError(f"{quoted(typed)} begins several ids: {', '.join(sorted(texts)[:8])}")
    if store.has_been_here(connection, typed):
        raise InputError(f"{typed} was removed: see `tabiya cases history {typed}`")
    raise InputError(f"there is no case {quoted(typed)}: see `tabiya cases list`")
