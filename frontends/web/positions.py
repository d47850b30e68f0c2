"""Finds the game and the position in whatever was pasted, uploaded or named by its id."""

import io
from dataclasses import dataclass, replace
from itertools import chain, islice

import chess

from tabiya.casebase.curated.entries import ID
from tabiya.casebase.curated.ids import IN_A_GAME, subject_of
from tabiya.casebase.curated.store import has_been_here
from tabiya.casebase.game import UNKNOWN_PLAYER, Game
from tabiya.casebase.index.features import index_position
from tabiya.casebase.pgn.positions import WhichMove, read_position
from tabiya.casebase.pgn.read import Skipped, read_pieces
from tabiya.casebase.store.database import Database
from tabiya.common.errors import InputError
from tabiya.common.textfiles import DamagedFileError, text_pieces
from tabiya.frontends.web.limits import MAX_GAMES, MAX_TEXT

_IMPORT_IT = "import the file with `tabiya cases import`, and open its games by their ids"


@dataclass(frozen=True)
class Opened:
    #: The last position, with every move on its stack.
    board: chess.Board
    #: How many of those moves lead to the position of interest.
    ply: int
    game: Game | None = None
    #: What opens it again from the case base.
    id: str | None = None
    #: Every game of the text, and which of them this is, from 1.
    entries: tuple[Game | Skipped, ...] = ()
    number: int = 1
    notices: tuple[str, ...] = ()

    @property
    def is_named(self) -> bool:
        """A bare list of moves is nobody's game."""
        return self.game is not None and {self.game.white, self.game.black} != {UNKNOWN_PLAYER}

    def board_at(self, ply: int) -> chess.Board:
        """Raises `InputError`."""
        if ply > len(self.board.move_stack):
            raise InputError(f"there is no ply {ply}: the last is {len(self.board.move_stack)}")
        board = self.board.root()
        for move in self.board.move_stack[:ply]:
            board.push(move)
        return board


def open_text(database: Database, text: str, number: int | None = None) -> Opened:
    """What `advise` takes, or an id, but never a file's name. Raises `InputError`."""
    return _stored(database, text.strip()) or _written(text, number)


def text_of_file(content: bytes) -> str:
    """In any encoding, and perhaps compressed. Raises `InputError`."""
    texts, size = [], 0
    try:
        for _, pieces in text_pieces(io.BytesIO(content), MAX_TEXT // 10):
            for piece in chain(pieces, ["\n\n"]):
                texts.append(piece)
                if (size := size + len(piece)) > MAX_TEXT:
                    raise InputError(
                        f"the file unpacks to over {MAX_TEXT // 10**6} MB: {_IMPORT_IT}"
                    )
    except DamagedFileError as error:
        raise InputError(str(error)) from error
    return "".join(texts)


def _stored(database: Database, text: str) -> Opened | None:
    with database.reading() as connection:
        if not (
            IN_A_GAME.fullmatch(text) or (ID.fullmatch(text) and has_been_here(connection, text))
        ):
            return None
        subject = subject_of(connection, text)
    game = subject.game
    if game is None or (subject.ply is None and subject.entry and subject.entry["fen"]):
        return Opened(subject.board(), 0, id=subject.id)
    ply = _first_middlegame(game) if subject.ply is None else subject.ply
    return Opened(game.board(game.plies), ply, game, subject.id)


def _written(text: str, number: int | None) -> Opened:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    entries = tuple(islice(chain.from_iterable(read_pieces(iter([text]), "")), MAX_GAMES + 1))
    if len(entries) > MAX_GAMES:
        raise InputError(f"there are over {MAX_GAMES:,} games here: {_IMPORT_IT}")
    # A file is not shut by a bad first game.
    if number is None and entries and isinstance(entries[0], Skipped):
        readable = (n for n, entry in enumerate(entries, 1) if isinstance(entry, Game))
        number = next(readable, None) if text.lstrip().startswith("[") else None
    position = read_position(text, WhichMove(game=number))
    board, number = position.board, number or 1
    opened = Opened(board, len(board.move_stack), notices=position.notices)
    game = entries[number - 1] if number <= len(entries) else None
    if not isinstance(game, Game) or game.plies != opened.ply or game.board(game.plies) != board:
        return opened
    # The reader's notices about a game tell of the command line's options.
    opened = replace(opened, game=game, entries=entries, number=number, notices=())
    return replace(opened, ply=_first_middlegame(game)) if game.tags.keys() - {"FEN"} else opened


def _first_middlegame(game: Game) -> int:
    """Where a whole game is opened, since its end has no plans to show. Else that end."""
    board = game.board(0)
    for ply, move in enumerate(game.board(game.plies).move_stack):
        if index_position(board).phase == "middlegame":
            return ply
        board.push(move)
    return game.plies
