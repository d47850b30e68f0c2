"""A case: a position from a game, what each side did next, and what made that possible.

A mined case is only a game and a ply. Its actions are read off the game when it is retrieved.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import chess

from tabiya.casebase import _native
from tabiya.casebase.game import Game
from tabiya.casebase.indexer import Side, measure
from tabiya.casebase.preconditions import Need, Precondition

#: How many of each side's moves a case recommends.
HORIZON = 12

_FLIP = 56  # XOR with this turns a square to the other side's view.


class Action(NamedTuple):
    """One move of the game, as a recommendation for other positions."""

    colour: chess.Color
    piece: chess.PieceType
    #: Where that man stood in the case's position: it tells the moves of one man from another's.
    origin: chess.Square
    source: chess.Square
    target: chess.Square
    #: The type of the man taken, or 0.
    captured: int
    recapture: bool
    #: How many moves its side made first.
    delay: int
    preconditions: frozenset[Precondition]


@dataclass(frozen=True)
class Case:
    game_id: int
    game: Game
    ply: int
    #: As it stood in the game.
    fen: str
    pawns: tuple[chess.Bitboard, chess.Bitboard]
    #: Whether `actions` have their colours swapped and their squares flipped.
    reversed: bool
    actions: tuple[Action, ...]

    @property
    def id(self) -> str:
        return f"{self.game_id}:{self.ply}"

    @property
    def sides(self) -> tuple[Side, Side]:
        return measure(self.fen, *self.pawns)

    @property
    def continuation(self) -> tuple[str, ...]:
        """The moves behind `actions` in SAN, as they were played."""
        moves = self.game.moves[2 * self.ply : 2 * (self.ply + len(self.actions))]
        return tuple(_native.san_moves(self.fen, moves))


def mine_case(game_id: int, game: Game, ply: int, turn: chess.Color) -> Case:
    """The case at a ply, translated so that `turn` is the side that moves first."""
    fen, white, black, moves = _native.follow(game.start_fen, game.moves, ply, 2 * HORIZON)
    is_reversed = (" w " in fen) != turn
    flip = _FLIP if is_reversed else 0
    pawns = (
        (chess.flip_vertical(white), chess.flip_vertical(black)) if is_reversed else (black, white)
    )

    # The men that have moved, by where they are now: their origin, and what their arrival needed.
    moved: dict[chess.Square, tuple[chess.Square, frozenset[Precondition]]] = {}
    actions = []
    colour = turn
    for count, (piece, source, target, captured, recapture) in enumerate(moves):
        source, target = source ^ flip, target ^ flip
        origin, so_far = moved.pop(source, (source, _NOTHING))
        if piece == chess.PAWN:
            on_own_file = chess.square_file(origin) == chess.square_file(source)
            needs = _pawn_needs(colour, origin, source, target, pawns) if on_own_file else so_far
        else:
            needs = _piece_needs(colour, piece, origin, source, target, pawns)
        if captured:
            # A victim that came there later brings the conditions of its coming.
            victim = moved.get(target)
            if victim:
                needs |= victim[1]
            elif captured != chess.PAWN or pawns[not colour] & chess.BB_SQUARES[target]:
                needs |= {Precondition(Need.PIECE_ON, not colour, target, captured)}
        moved[target] = origin, needs
        actions.append(
            Action(colour, piece, origin, source, target, captured, recapture, count // 2, needs)
        )
        colour = not colour
    return Case(game_id, game, ply, fen, (white, black), is_reversed, tuple(actions))


_NOTHING: frozenset[Precondition] = frozenset()


def _pawn_needs(
    colour: chess.Color, origin: int, source: int, target: int, pawns: tuple[int, int]
) -> frozenset[Precondition]:
    """`pawns` are those of the case's position, by colour."""
    takes = chess.square_file(source) != chess.square_file(target)
    goal = source if takes else target
    path = chess.between(origin, goal)
    if (pawns[0] | pawns[1]) & path:
        # It had to wait for a pawn to give way, which only the same pawn can copy.
        return frozenset({Precondition(Need.PIECE_ON, colour, origin)})
    return _clear_run(
        colour, goal, takes, bool(pawns[not colour] >> goal & 1), bool(pawns[colour] >> goal & 1)
    )


@cache
def _clear_run(
    colour: chess.Color, goal: int, takes: bool, their_pawn_there: bool, our_pawn_there: bool
) -> frozenset[Precondition]:
    needs = {Precondition(Need.PAWN_ON_OR_BEHIND if takes else Need.PAWN_BEHIND, colour, goal)}
    if not their_pawn_there:
        needs.add(Precondition(Need.NO_PAWN_ON, not colour, goal))
    if not our_pawn_there and not takes:
        needs.add(Precondition(Need.NO_PAWN_ON, colour, goal))
    return frozenset(needs)


def _piece_needs(
    colour: chess.Color, piece: int, origin: int, source: int, target: int, pawns: tuple[int, int]
) -> frozenset[Precondition]:
    if piece == chess.KING and abs(source - target) == 2:
        return frozenset({Precondition(Need.CASTLING, colour, target, piece)})
    unoccupied = not pawns[colour] >> target & 1
    unguarded = not pawns[not colour] & chess.BB_PAWN_ATTACKS[colour][target]
    king_home = origin if piece == chess.KING else None
    return _free_square(colour, piece, target, unoccupied, unguarded, king_home)


@cache
def _free_square(
    colour: chess.Color,
    piece: int,
    target: int,
    unoccupied: bool,
    unguarded: bool,
    king_home: int | None,
) -> frozenset[Precondition]:
    """Whatever was in the piece's favour there must be so here."""
    needs = {Precondition(Need.PIECE_FOR, colour, target, piece)}
    if king_home is not None:
        needs.add(Precondition(Need.PIECE_ON, colour, king_home, piece))
    if unoccupied:
        needs.add(Precondition(Need.NO_PAWN_ON, colour, target))
    if unguarded:
        needs.add(Precondition(Need.NO_PAWN_GUARD, not colour, target))
    return frozenset(needs)
