"""Whether a position is settled enough for a pattern to speak of it."""

import chess

from tabiya.common.material import value_on

#: So many checks in a row are followed.
CHECKS = 2


def is_settled(board: chess.Board) -> bool:
    """Whether no piece is about to be won by the side to move, or by one that is giving check."""
    return not wins_a_piece(board) and not (board.is_check() and _loses_a_piece(board, CHECKS - 1))


def wins_a_piece(board: chess.Board, checks: int = CHECKS) -> bool:
    """Whether the side to move mates, or gains a piece or a queen, at once or by a few checks."""
    pieces = board.occupied_co[not board.turn] & ~board.pawns
    if any(_gains(board, move) for move in board.generate_legal_captures(to_mask=pieces)):
        return True
    promotions = board.generate_legal_moves(board.pawns, chess.BB_BACKRANKS)
    if any(_gains(board, move) for move in promotions if move.promotion == chess.QUEEN):
        return True
    for move in _checks(board) if checks else ():
        board.push(move)
        works = _loses_a_piece(board, checks - 1)
        board.pop()
        if works:
            return True
    return False


def _loses_a_piece(board: chess.Board, checks: int) -> bool:
    """Of the side to move, which is in check."""
    return all(_still_wins(board, reply, checks) for reply in list(board.legal_moves))


def _gains(board: chess.Board, move: chess.Move) -> bool:
    if value_on(board, move.to_square) > value_on(board, move.from_square):
        return True
    board.push(move)
    is_answered = any(board.generate_legal_moves(to_mask=1 << move.to_square))
    board.pop()
    return not is_answered


def _checks(board: chess.Board) -> list[chess.Move]:
    king = board.king(not board.turn) or 0
    return [
        move
        for move in board.legal_moves
        # Only a man that leaves or joins a line with the king can check, or else a knight.
        if chess.ray(king, move.to_square)
        or chess.ray(king, move.from_square)
        or board.knights >> move.from_square & 1
        if board.gives_check(move)
    ]


def _still_wins(board: chess.Board, reply: chess.Move, checks: int) -> bool:
    if board.is_capture(reply):
        return False
    board.push(reply)
    wins = wins_a_piece(board, checks)
    board.pop()
    return wins
