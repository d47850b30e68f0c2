"""Writes a stored game in the export format of the PGN standard."""

import re
from collections.abc import Mapping, Sequence

import chess

from tabiya.casebase import _native, collection
from tabiya.casebase.game import UNKNOWN_PLAYER, UNKNOWN_RESULT, Game, Note, stored_moves
from tabiya.casebase.notes import without_markup
from tabiya.casebase.pgn.read import Skipped, read_pgn_text

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_REORDERING = re.compile(r"[\u202a-\u202e\u2066-\u2069]")
_NO_PART_OF_A_NAME = re.compile(r"[^A-Za-z0-9_]")

#: The seven tags with which every game begins, and what each holds if it is not known.
_ROSTER = {
    "Event": "?",
    "Site": "?",
    "Date": "????.??.??",
    "Round": "?",
    "White": "?",
    "Black": "?",
    "Result": "*",
}
_SET_UP = ("fen", "setup")


def game_to_pgn(game: Game, collections: tuple[str, ...] = ()) -> str:
    """With no character that could steer a terminal. Raises ValueError if the game is damaged."""
    given = game.tags | {"Result": game.result}
    others = {
        _NO_PART_OF_A_NAME.sub("_", name): value
        for name, value in given.items()
        if name not in _ROSTER and name.lower() not in _SET_UP
    }
    if game.start_fen or given.get("FEN"):
        others |= {"SetUp": "1", "FEN": game.start_fen or chess.STARTING_FEN}
    if collections not in ((), (collection.DEFAULT,)):  # An import assumes the default.
        others[collection.TAG] = collection.as_tag(collections)
    roster = {name: given.get(name) or unknown for name, unknown in _ROSTER.items()}
    return _written(game, _tame(_tag_lines(roster | dict(sorted(others.items())))))


def line_to_pgn(
    board: chess.Board,
    moves: Sequence[chess.Move],
    tags: Mapping[str, str],
    notes: Sequence[Note],
    *,
    is_set_up: bool = False,
) -> str:
    """Moves that are no stored game. The board is the first position, unless it `is_set_up`."""
    result, fen = tags.get("Result", UNKNOWN_RESULT), board.fen() if is_set_up else None
    nobody = UNKNOWN_PLAYER
    game = Game(
        nobody, nobody, None, result, None, None, "", fen, stored_moves(moves), None, 0, 0, 0
    )
    on_one_line = {name: " ".join(value.split()) for name, value in tags.items()}
    return game_to_pgn(game.with_tags(on_one_line).with_notes(list(notes)))


def standard_notes(game: Game) -> list[Note]:
    """One for each of its notes, as an export has it."""
    return _native.standard_notes(game.start_fen, game.moves, _notes(game))


def reread(game: Game) -> Game:
    """With its names, year, ratings and keys worked out afresh from its tags and moves.

    Raises ValueError if an export of it could not be imported.
    """
    match read_pgn_text(_written(game, _tag_lines({"Event": "?"} | game.tags)), ""):
        case [Game() as again] if (again.start_fen, again.moves) == (game.start_fen, game.moves):
            return Game._make(again)._replace(tags_json=game.tags_json, notes_json=game.notes_json)
        case [Skipped(reason=reason), *_]:
            raise ValueError(reason)
    raise ValueError("its tags, notes and moves do not agree")


def _written(game: Game, tag_lines: str) -> str:
    movetext = _native.movetext(game.start_fen, game.moves, _notes(game), game.result)
    return f"{tag_lines}\n{movetext}\n\n"


def _tag_lines(tags: dict[str, str]) -> str:
    return "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in tags.items())


def _notes(game: Game) -> list[Note]:
    return [(ply, _tame(without_markup(text))) for ply, text in game.notes or ()]


def _tame(text: str) -> str:
    return _CONTROLS.sub(" ", text if text.isascii() else _REORDERING.sub("", text))


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace('"', '\\"')
