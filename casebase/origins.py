"""Turns a position or an id into a board, and says which game it belongs to."""

from dataclasses import dataclass, replace

import chess

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.curated.ids import Subject
from tabiya.casebase.game import Game
from tabiya.casebase.pgn.positions import ANYWHERE, Position, WhichMove, in_game, read_position
from tabiya.common.errors import InputError


@dataclass(frozen=True)
class Origin:
    #: If there is a game, with its moves so far on the stack.
    board: chess.Board
    game: Game | None = None
    #: None if the game is not in the case base.
    game_id: int | None = None
    #: The id that was given, in full.
    id: str | None = None
    #: The id was that of a game, and of no position in it. The board is its last.
    is_whole_game: bool = False
    notices: tuple[str, ...] = ()

    @property
    def source(self) -> Game | None:
        """The game that a case would cite. A bare list of moves is nobody's game."""
        return self.game if self.game and (self.id or self.game.names_a_player) else None


def origin_of(case_base: CaseBase, given: str | Position, which: WhichMove = ANYWHERE) -> Origin:
    """Text is an id, or whatever `read_position` takes. Raises `InputError`."""
    curation = case_base.curation
    if isinstance(given, str) and curation.is_id(given.strip()):
        subject = at_move(curation.subject(given), which.move)
        if subject.ply is None and subject.entry and subject.entry["fen"]:
            return Origin(subject.board(), id=subject.id)
        is_whole = subject.ply is None
        return Origin(subject.board(), subject.game, subject.game_id, subject.id, is_whole)
    position = read_position(given, which) if isinstance(given, str) else given
    origin = Origin(position.board, position.game, notices=position.notices)
    return replace(origin, game_id=curation.id_of(origin.source)) if origin.source else origin


def at_move(subject: Subject, move: str | None) -> Subject:
    """The position of the same game that --move names. A case stays behind at its own."""
    if move is None:
        return subject
    if subject.game is None:
        raise InputError(f"{subject.id} has no game in this case base, so --move cannot be used")
    ply = len(in_game(subject.game, move).board.move_stack)
    return subject if ply == subject.ply else replace(subject, entry=None, ply=ply)
