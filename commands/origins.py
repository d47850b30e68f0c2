"""Where the position of a new case or an example comes from, and which game it belongs to."""

import os
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import chess
import sqlalchemy as sa

from tabiya.casebase.curated.checks import MAX_ITEMS
from tabiya.casebase.curated.entries import ID
from tabiya.casebase.curated.game_references import Source, find_games
from tabiya.casebase.curated.ids import IN_A_GAME, Subject, subject_of
from tabiya.casebase.curated.store import has_been_here
from tabiya.casebase.game import Game
from tabiya.casebase.pgn.positions import WhichMove, read_position
from tabiya.casebase.pgn.read import read_pgn
from tabiya.casebase.pgn.write import game_to_pgn
from tabiya.commands.positions import position_from
from tabiya.common.errors import InputError
from tabiya.common.files import read_text
from tabiya.common.textfiles import open_input
from tabiya.frontends.console.streams import notify


class Origin(NamedTuple):
    #: If there is a game, with its moves so far on the stack.
    board: chess.Board
    game: Game | None = None
    #: None if the game is not in the case base.
    game_id: int | None = None


def origin_of(connection: sa.Connection, words: list[str] | None, place: WhichMove) -> Origin:
    """Whatever `advise` takes, or an id. Raises `InputError`."""
    text = " ".join(words or ())
    if not os.path.lexists(text) and (subject := _named(connection, text)):
        subject = at_move(subject, place.move)
        if subject.game and subject.ply is None and not (subject.entry and subject.entry["fen"]):
            raise InputError(f"{text} is a whole game: give --move, or a position like {text}:30")
        in_game = (None, None) if subject.ply is None else (subject.game, subject.game_id)
        return Origin(subject.board(), *in_game)
    position = position_from(words, place)
    for notice in position.notices:
        notify(notice)
    game = _game_in(Path(text), place) if os.path.isfile(text) else None  # noqa: PTH113
    if game is None or game.board(len(position.board.move_stack)) != position.board:
        return Origin(position.board)
    source = Source.of(game)
    return Origin(position.board, game, find_games(connection, [source]).get(source))


def example_boards(connection: sa.Connection, text: str) -> list[chess.Board]:
    """One position, or those of a file that has one a line."""
    if not os.path.isfile(text) or ".pgn" in text.lower():  # noqa: PTH113
        return [origin_of(connection, [text], WhichMove()).board]
    boards = []
    for number, line in enumerate(read_text(Path(text)).split("\n"), 1):
        try:
            if line.strip() and not line.startswith("#"):
                named = _named(connection, line.strip())
                boards.append(named.board() if named else read_position(line).board)
        except InputError as error:
            raise InputError(f"{text}, line {number}: {error}") from None
        if len(boards) > MAX_ITEMS:
            raise InputError(f"{text} has more than {MAX_ITEMS} examples")
    return boards


def at_move(subject: Subject, move: str | None) -> Subject:
    """The position of the same game that --move names. A case stays behind at its own."""
    if move is None:
        return subject
    if subject.game is None:
        raise InputError(f"{subject.id} has no game in this case base, so --move cannot be used")
    ply = len(read_position(game_to_pgn(subject.game), WhichMove(move=move)).board.move_stack)
    return subject if ply == subject.ply else replace(subject, entry=None, ply=ply)


def _named(connection: sa.Connection, text: str) -> Subject | None:
    """An entry's id must be whole here, since its beginning could be a move."""
    if IN_A_GAME.fullmatch(text) or (ID.fullmatch(text) and has_been_here(connection, text)):
        return subject_of(connection, text)
    return None


def _game_in(file: Path, place: WhichMove) -> Game | None:
    """One that names a player. A bare list of moves is nobody's game."""
    with open_input(file) as stream:
        entries = chain.from_iterable(read_pgn(stream, str(file)))
        game = next(islice(entries, (place.game or 1) - 1, None), None)
    return game if isinstance(game, Game) and {game.white, game.black} != {"?"} else None
