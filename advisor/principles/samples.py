"""The positions of a game that belong to one phase, each with the move that was played."""

import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import chess

from tabiya.casebase.game import Game
from tabiya.casebase.index.features import Phase, phase_of
from tabiya.casebase.players import is_called
from tabiya.common.errors import InputError, quoted

#: No position with more pieces than this, besides kings and pawns, is an ending.
_MOST_ENDING_PIECES = 6
#: In plies.
_LONGEST_OPENING = 22


class Sample(NamedTuple):
    #: With its last two moves.
    board: chess.Board
    move: chess.Move


def lessons_in(game: Game, phase: Phase) -> Iterator[Sample]:
    """A move that was forced teaches nothing, and is left out."""
    board = game.board(0)
    for move in game.board(_LONGEST_OPENING if phase == "opening" else game.plies).move_stack:
        pieces = (board.occupied & ~board.pawns & ~board.kings).bit_count()
        now = phase_of(board) if phase != "endgame" or pieces <= _MOST_ENDING_PIECES else None
        if phase == "opening" and now != phase:
            return
        if now == phase and (not board.is_check() or board.legal_moves.count() > 1):
            yield Sample(board.copy(stack=2), move)
        board.push(move)


def openings_of(games: Iterable[Game], player: str | None, most: int) -> list[list[Sample]]:
    """Of so many games, drawn evenly and always alike. Raises `InputError` if there is none."""

    def sides(game: Game) -> list[chess.Color]:
        names = ((chess.WHITE, game.white), (chess.BLACK, game.black))
        return [colour for colour, name in names if player is None or is_called(name, player)]

    chance, any_game, seen = random.Random(0), False, 0
    drawn: list[Game] = []
    for game in games:
        any_game = True
        if sides(game):
            seen += 1
            if len(drawn) < most:
                drawn.append(game)
            elif (place := chance.randrange(seen)) < most:
                drawn[place] = game
    if player is not None and any_game and not drawn:
        raise InputError(f"no game has a player called {quoted(player)}")
    # Colours often alternate through a file, and every other game is going to be kept back.
    chance.shuffle(drawn)
    openings = [
        [lesson for lesson in lessons_in(game, "opening") if lesson.board.turn in colours]
        for game, colours in zip(drawn, map(sides, drawn), strict=True)
    ]
    if not any(openings):
        raise InputError("no usable game with an opening was found")
    return [lessons for lessons in openings if lessons]
