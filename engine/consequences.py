"""What each move wins, threatens and leaves open to capture, by counting out exchanges."""

from typing import NamedTuple

import chess

from tabiya.engine.checked import checked_fen
from tabiya.engine.compiled import native

_SQUARES = {name: 1 << square for square, name in enumerate(chess.SQUARE_NAMES)}

#: For each man of one side, the squares that it might go to with check.
_Checking = dict[chess.Bitboard, chess.Bitboard]


class Loot(NamedTuple):
    """The men that one side can take at a profit, and the largest profit in centipawns."""

    squares: chess.Bitboard = 0
    most: int = 0


class Consequence(NamedTuple):
    move: chess.Move
    #: As `exchange_gain`.
    gain: int
    check: bool
    replies: int
    #: What the opponent can then take.
    exposed: Loot
    #: What the mover could take with a second move; nothing after a check.
    threatened: Loot
    allows_mate: bool
    threatens_mate: bool


def loot(board: chess.Board, colour: chess.Color) -> Loot:
    """What a side could take if it were to move. Nothing, if it is giving check."""
    fen = checked_fen(board)
    if colour != board.turn:
        if board.is_check():
            return Loot()
        fen = _passed(fen)
    return _loot(fen, native.replay(fen, [])[2], board.occupied_co[not colour])


def mate_is_threatened(board: chess.Board) -> bool:
    """Whether the side to move would be mated in one if it could pass."""
    if board.is_check():
        return False
    fen = _passed(checked_fen(board))
    return _mates(fen, native.replay(fen, [])[2], _checking(board, not board.turn))


def consequences(board: chess.Board) -> list[Consequence]:
    """Of every legal move. Raises `ValueError` for an invalid position."""
    fen, board = checked_fen(board), board.copy(stack=False)
    found = []
    for move in list(board.legal_moves):
        board.push(move)
        check = board.is_check()
        theirs, ours = board.occupied_co[board.turn], board.occupied_co[not board.turn]
        checks = [_checking(board, colour) for colour in (board.turn, not board.turn)]
        board.pop()

        uci = move.uci()
        _, after, replies = native.replay(fen, [uci])
        again = _passed(after)
        seconds = [] if check else native.replay(again, [])[2]
        found.append(
            Consequence(
                move,
                native.exchange_gain(fen, uci),
                check,
                len(replies),
                _loot(after, replies, ours),
                _loot(again, seconds, theirs),
                _mates(after, replies, checks[0]),
                _mates(again, seconds, checks[1]),
            )
        )
    return found


def _loot(fen: str, moves: list[str], victims: chess.Bitboard) -> Loot:
    squares = most = 0
    for uci in moves:
        target = _SQUARES[uci[2:4]]
        if target & victims and (gain := native.exchange_gain(fen, uci)) > 0:
            squares, most = squares | target, max(most, gain)
    return Loot(squares, most)


def _checking(board: chess.Board, colour: chess.Color) -> _Checking:
    """Trying every move for mate would take ten times as long."""
    king, occupied = chess.lsb(board.kings & board.occupied_co[not colour]), board.occupied
    diagonal = chess.BB_DIAG_ATTACKS[king][chess.BB_DIAG_MASKS[king] & occupied]
    straight = chess.BB_RANK_ATTACKS[king][chess.BB_RANK_MASKS[king] & occupied]
    straight |= chess.BB_FILE_ATTACKS[king][chess.BB_FILE_MASKS[king] & occupied]
    checking: _Checking = {}
    for men, squares in (
        (board.pawns, chess.BB_PAWN_ATTACKS[not colour][king] | chess.BB_BACKRANKS),
        (board.knights, chess.BB_KNIGHT_ATTACKS[king]),
        (board.bishops | board.queens, diagonal),
        (board.rooks | board.queens, straight),
        # A man in line with the king may uncover a check.
        (diagonal | straight, chess.BB_ALL),
    ):
        men &= board.occupied_co[colour]
        while men:
            man = men & -men
            checking[man], men = checking.get(man, 0) | squares, men ^ man
    return checking


def _mates(fen: str, moves: list[str], checking: _Checking) -> bool:
    """Misses a mate by castling, and some by capturing en passant."""
    for uci in moves:
        source, target = _SQUARES[uci[:2]], _SQUARES[uci[2:4]]
        if target & checking.get(source, 0):
            _, end, replies = native.replay(fen, [uci])
            if not replies and chess.Board(end).is_check():
                return True
    return False


def _passed(fen: str) -> str:
    placement, turn, castling, _ = fen.split(" ", 3)
    return f"{placement} {'b' if turn == 'w' else 'w'} {castling} - 0 1"
