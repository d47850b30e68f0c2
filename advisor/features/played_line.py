"""A line with the board before each of its moves, so that men can be followed through it."""

from collections.abc import Sequence

import chess

from tabiya.common.notation import in_san, numbered


class PlayedLine:
    """The side to move at the start has the even plies."""

    def __init__(self, board: chess.Board, moves: Sequence[chess.Move]) -> None:
        self.moves, self.colour = tuple(moves), board.turn
        #: One more than the moves.
        self.boards = [board.copy(stack=False)]
        #: By ply: the type of man that is taken.
        self.victims: list[chess.PieceType | None] = []
        for move in moves:
            board = self.boards[-1].copy(stack=False)
            self.victims.append(
                chess.PAWN if board.is_en_passant(move) else board.piece_type_at(move.to_square)
            )
            board.push(move)
            self.boards.append(board)

    def is_forcing(self, ply: int) -> bool:
        return bool(
            self.victims[ply] or self.moves[ply].promotion or self.boards[ply + 1].is_check()
        )

    def takes_back(self, ply: int) -> bool:
        """Whether there is such a ply, and it takes the man that has just moved."""
        return (
            0 < ply < len(self.moves) and self.moves[ply].to_square == self.moves[ply - 1].to_square
        )

    def repeats(self) -> int:
        """After how many plies a position comes again. 0 if none does."""
        positions = [board.epd() for board in self.boards]
        return next((ply for ply, each in enumerate(positions) if each in positions[:ply]), 0)

    def perpetual_checker(self, start: int = 4) -> chess.Color | None:
        """The side that checks at every move from that ply on, up to a repetition."""
        positions = [board.epd() for board in self.boards]
        for colour in chess.COLORS if positions[-1] in positions[:-1] else ():
            since = self.boards[min(start, positions.index(positions[-1])) :]
            if all(board.is_check() for board in since[1:] if board.turn != colour):
                return colour
        return None

    def taken_at(self, square: chess.Square, ply: int) -> int | None:
        """When the man that is on a square before that ply is taken, wherever it goes."""
        for later, move in enumerate(self.moves[ply:], ply):
            if move.from_square == square:
                square = move.to_square
            elif move.to_square == square:
                return later
        return None

    def route_of(self, square: chess.Square, ply: int) -> list[int]:
        """The plies at which that man moves."""
        plies = []
        for later, move in enumerate(self.moves[ply : self.taken_at(square, ply)], ply):
            if move.from_square == square:
                plies.append(later)
                square = move.to_square
        return plies

    def last_change(self) -> int:
        """The number of plies up to the last capture or promotion."""
        changes = (
            n for n, move in enumerate(self.moves, 1) if self.victims[n - 1] or move.promotion
        )
        return max(changes, default=1)

    def san(self, ply: int) -> str:
        return self.boards[ply].san(self.moves[ply])

    def written(self, start: int = 0, end: int | None = None) -> str:
        return numbered(self.boards[start], in_san(self.boards[start], self.moves[start:end]))


def recapture_in(line: PlayedLine) -> chess.Move | None:
    """As the line takes back on the first move's square, or else with the cheapest man."""
    if line.takes_back(1):
        return line.moves[1]
    then = line.boards[1]
    takers = then.generate_legal_captures(to_mask=1 << line.moves[0].to_square)
    return min(takers, key=lambda each: then.piece_type_at(each.from_square) or 0, default=None)
