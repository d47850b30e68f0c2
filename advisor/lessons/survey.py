"""Follows games through the stretch that a lesson is about. Nothing here searches."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

import chess

from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.lessons.lesson import Citation
from tabiya.advisor.planning.kinds import PlanKind
from tabiya.advisor.review.first_pass import kind_of_move
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.game import Game
from tabiya.casebase.index.features import phase_of
from tabiya.common.geometry import rank_for, seen_by
from tabiya.common.hops import Hop
from tabiya.common.material import surplus
from tabiya.engine.consequences import loot
from tabiya.fuzzy_tables.structures import Structure

#: So many of the strongest games are looked through.
SURVEYED = 200

#: Before the first of these plies, moves belong to the opening. After the last, too few pieces are
#: left for a structure's usual plans.
FIRST_PLY, LAST_PLY = 18, 72

#: A game that is only similar, and has no structure to go by, is followed for so many plies.
FOLLOWED = 24

#: A man's earlier moves belong to its plan if they came within so many plies.
JOURNEY = 16


class Target(NamedTuple):
    """A step for one side of the lesson, on the board as that side would see it with White."""

    #: The colour that the side usually has.
    camp: chess.Color
    piece: chess.PieceType
    square: chess.Square


@dataclass(frozen=True, eq=False)
class SurveyedGame:
    id: int
    game: Game
    line: PlayedLine
    #: The position that it is cited by, and those that the lesson is about.
    ply: int
    plies: range
    #: Where its ending begins, or one past its last position.
    ending: int
    #: Whether the sides have the other colours than in the lesson.
    reversed: bool

    @property
    def citation(self) -> Citation:
        return cited(self.game, f"{self.id}:{self.ply}")

    @property
    def winner(self) -> chess.Color | None:
        """As a camp."""
        colour = {"1-0": chess.WHITE, "0-1": chess.BLACK}.get(self.game.result)
        return None if colour is None else colour != self.reversed

    @cached_property
    def moves(self) -> list["QuietMove"]:
        """Those that may belong to a plan: no capture or check, and with level material."""
        line = self.line
        return [
            QuietMove(self, ply)
            for ply in self.plies
            if ply < len(line.moves)
            and not (line.is_forcing(ply) or line.boards[ply].is_check())
            and is_level(line.boards[ply])
        ]


@dataclass(frozen=True, eq=False)
class QuietMove:
    game: SurveyedGame
    ply: int

    @property
    def board(self) -> chess.Board:
        return self.game.line.boards[self.ply]

    @property
    def move(self) -> chess.Move:
        return self.game.line.moves[self.ply]

    @cached_property
    def target(self) -> Target:
        colour, piece, _, square, _ = Hop.of(self.board, self.move)
        return Target(colour != self.game.reversed, piece, seen_by(colour, square))

    @cached_property
    def kind(self) -> PlanKind | None:
        return kind_of_move(self.board, self.move)

    @cached_property
    def journey(self) -> list[int]:
        """The plies at which its man came here, this one last."""
        line, plies = self.game.line, [self.ply]
        for ply in range(self.ply - 2, max(self.ply - JOURNEY, self.game.plies.start) - 1, -2):
            if line.moves[ply].to_square == line.moves[plies[0]].from_square:
                is_return = line.moves[ply].from_square in (line.moves[n].to_square for n in plies)
                is_modest = rank_for(self.board.turn, line.moves[ply].to_square) < 4
                if (
                    line.victims[ply]
                    or is_return
                    or (is_modest and self.target.piece == chess.PAWN)
                ):
                    break
                plies.insert(0, ply)
        return plies[-3:]

    @property
    def route(self) -> tuple[str, ...]:
        return tuple(self.game.line.moves[ply].uci() for ply in self.journey)

    @property
    def is_passing(self) -> bool:
        """A piece that moves on at once has not taken up a post."""
        following = self.game.line.moves[self.ply + 2 :][:1]
        leaves = any(move.from_square == self.move.to_square for move in following)
        return leaves and self.target.piece != chess.PAWN


def cited(game: Game, case_id: str = "") -> Citation:
    return Citation(case_id, game.white, game.black, game.year, game.result, game.tags)


def is_level(board: chess.Board) -> bool:
    return not any(surplus(board, chess.WHITE))


def is_calm(board: chess.Board) -> bool:
    """Whether material is level, and neither side has anything to take."""
    return (
        is_level(board)
        and not board.is_check()
        and not any(loot(board, colour).most for colour in chess.COLORS)
    )


def games_with(
    case_base: CaseBase, structure: Structure, count: int = SURVEYED
) -> Iterator[SurveyedGame]:
    """Each for as long as it has the structure's defining pawns."""

    def has_it(board: chess.Board, is_reversed: bool) -> bool:
        white, black = (board.pieces_mask(chess.PAWN, colour) for colour in chess.COLORS)
        pawns = (white, chess.flip_vertical(black))[:: -1 if is_reversed else 1]
        camps = structure.white, structure.black
        return all(camp.definition.holds(own) for camp, own in zip(camps, pawns, strict=True))

    for game_id, game, ply, turned in case_base.typical_games(structure, count):
        line, ending = _replayed(game)
        holds = {
            n for n in range(FIRST_PLY, min(ending, LAST_PLY)) if has_it(line.boards[n], turned)
        }
        before = list(takewhile(holds.__contains__, range(ply, 0, -1)))
        since = list(takewhile(holds.__contains__, range(ply, ending)))
        if since:
            plies = range(before[-1], since[-1] + 1)
            yield SurveyedGame(game_id, game, line, ply, plies, ending, turned)


def followed(game_id: int, game: Game, ply: int, is_reversed: bool) -> SurveyedGame:
    """A game from one of its positions on, even if that is in the ending."""
    line, ending = _replayed(game)
    ending = ending if ending > ply else len(line.boards)
    plies = range(ply, min(ply + FOLLOWED, ending))
    return SurveyedGame(game_id, game, line, ply, plies, ending, is_reversed)


def _replayed(game: Game) -> tuple[PlayedLine, int]:
    line = PlayedLine(game.board(0), game.board(game.plies).move_stack)
    return line, bisect_left(line.boards, True, key=lambda board: phase_of(board) == "endgame")
