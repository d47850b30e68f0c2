"""Finds the game and the position in whatever was pasted, uploaded, linked or named by its id."""

import io
from dataclasses import dataclass, replace
from itertools import chain, islice

import chess

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.curated.entries import ID
from tabiya.casebase.game import Game
from tabiya.casebase.index.features import index_position
from tabiya.casebase.online.sources import LichessGame, LichessStudy, OnlineSource
from tabiya.casebase.origins import Origin, origin_of
from tabiya.casebase.pgn.positions import WhichMove, source_on_a_site
from tabiya.casebase.pgn.read import Skipped, read_pgn_text, read_pieces
from tabiya.casebase.pgn.write import line_to_pgn
from tabiya.common.errors import InputError
from tabiya.common.textfiles import DamagedFileError, text_pieces
from tabiya.frontends.web.fetching import fetch_games
from tabiya.frontends.web.limits import MAX_GAMES, MAX_TEXT

_IMPORT_IT = "import the file with `tabiya cases import`, and open its games by their ids"


@dataclass(frozen=True)
class Opened:
    origin: Origin
    #: The last position, with every move on its stack.
    board: chess.Board
    #: How many of those moves lead to the position of interest.
    ply: int
    #: Every game of the text, and which of them this is, from 1.
    entries: tuple[Game | Skipped, ...] = ()
    number: int = 1

    def board_at(self, ply: int) -> chess.Board:
        """Raises `InputError`."""
        if ply > len(self.board.move_stack):
            raise InputError(f"there is no ply {ply}: the last is {len(self.board.move_stack)}")
        board = self.board.root()
        for move in self.board.move_stack[:ply]:
            board.push(move)
        return board

    def whole_game(self) -> Game:
        """Moves that follow a FEN are a game too. Raises `InputError` if there are none."""
        if not self.board.move_stack:
            raise InputError("this is a single position, and no game")
        if self.origin.game:
            return self.origin.game
        first = self.board.root()
        text = line_to_pgn(first, self.board.move_stack, {}, [], is_set_up=first != chess.Board())
        (game,) = read_pgn_text(text, "")
        if isinstance(game, Skipped):
            raise InputError(game.reason)
        return game


def open_text(case_base: CaseBase, text: str, number: int | None = None) -> Opened:
    """What `advise` takes, or an id, but never a file's name. Raises `InputError`."""
    if source := source_on_a_site(text):
        return _open_online(case_base, source, number)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    entries = tuple(islice(chain.from_iterable(read_pieces(iter([text]), "")), MAX_GAMES + 1))
    if len(entries) > MAX_GAMES:
        raise InputError(f"there are over {MAX_GAMES:,} games here: {_IMPORT_IT}")
    # A file is not shut by a bad first game.
    if number is None and entries and isinstance(entries[0], Skipped):
        readable = (n for n, entry in enumerate(entries, 1) if isinstance(entry, Game))
        number = next(readable, None) if text.lstrip().startswith("[") else None
    origin = _origin(case_base, text, number)
    game, ply = origin.game, len(origin.board.move_stack)
    if game is None:
        return Opened(origin, origin.board, ply, entries if entries[1:] else (), number or 1)
    if origin.is_whole_game or (not origin.id and game.tags.keys() - {"FEN"}):
        ply = _first_middlegame(game)
    # The reader's notices about a game tell of the command line's options.
    opened = Opened(replace(origin, notices=()), game.board(game.plies), ply)
    return replace(opened, entries=entries, number=number or 1) if game in entries else opened


def _origin(case_base: CaseBase, text: str, number: int | None) -> Origin:
    """A case's id may be cut short or in capitals, unless that makes it a move."""
    try:
        return origin_of(case_base, text, WhichMove(game=number))
    except InputError:
        curation, typed = case_base.curation, text.strip().lower()
        if ID.fullmatch(typed) and any(e.id.startswith(typed) for e in curation.entries()):
            return origin_of(case_base, curation.subject(typed).id)
        raise


def _open_online(case_base: CaseBase, source: OnlineSource, number: int | None) -> Opened:
    fetched = fetch_games(source, may_be_old=number is not None)
    text = text_of_file(fetched.pgn)
    if not text.lstrip().startswith("["):
        raise InputError(f"{source} gave something other than games")
    opened = open_text(case_base, text, number)
    origin = replace(opened.origin, notices=fetched.notices)
    linked = source.ply if isinstance(source, LichessGame | LichessStudy) else None
    ply = -1 if linked is None else linked - opened.board.root().ply()
    is_in_game = 0 <= ply <= len(opened.board.move_stack)
    return replace(opened, origin=origin, ply=ply if is_in_game else opened.ply)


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


def _first_middlegame(game: Game) -> int:
    """Where a whole game is opened, since its end has no plans to show. Else that end."""
    board = game.board(0)
    for ply, move in enumerate(game.board(game.plies).move_stack):
        if index_position(board).phase == "middlegame":
            return ply
        board.push(move)
    return game.plies
