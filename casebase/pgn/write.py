"""Writes a stored game as PGN, with its tags and notes as they were imported."""

import re

from tabiya.casebase import _native, collection
from tabiya.casebase.game import Game
from tabiya.casebase.notes import in_standard_form
from tabiya.casebase.pgn.read import Skipped, read_pgn_text

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def game_to_pgn(game: Game, collections: tuple[str, ...] = ()) -> str:
    """With no character that could steer a terminal. Raises ValueError if the game is damaged."""
    return _CONTROLS.sub(" ", _written(game, collections))


def reread(game: Game) -> Game:
    """With its names, year, ratings and keys worked out afresh from its tags and moves.

    Raises ValueError if an export of it could not be imported.
    """
    match read_pgn_text(_written(game, (collection.DEFAULT,)), ""):
        case [Game() as again] if (again.start_fen, again.moves) == (game.start_fen, game.moves):
            return Game._make(again)._replace(tags_json=game.tags_json, notes_json=game.notes_json)
        case [Skipped(reason=reason), *_]:
            raise ValueError(reason)
    raise ValueError("its tags, notes and moves do not agree")


def _written(game: Game, collections: tuple[str, ...]) -> str:
    lines = [f'[{name} "{_escaped(value)}"]' for name, value in game.tags.items()]
    # An import assumes the default. But without tags, that line is what shows where a game starts.
    if collections and not (lines and collections == (collection.DEFAULT,)):
        lines.append(collection.as_line(collections))
    if lines:
        lines.append("")
    notes = [(ply, in_standard_form(text)) for ply, text in game.notes or ()]
    lines.append(_native.movetext(game.start_fen, game.moves, notes, game.result))
    return "\n".join([*lines, "", ""])


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace('"', '\\"')
