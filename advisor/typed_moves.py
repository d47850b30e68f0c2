"""Reads one move as a person types it."""

import re

import chess

from tabiya.advisor.notation import listed, side
from tabiya.casebase.errors import InputError
from tabiya.casebase.fen import quoted

_NUMBER = re.compile(r"^\d*(?:\.+|…)\s*")
_MARKS = re.compile(r"(?:\s*e\.p\.?|[+#!?])+$")
_CASTLING = re.compile(r"([o0]-?[o0])(-?[o0])?")
_MOVE = re.compile(r"([kqrbnp]?)([a-h]?)([1-8]?)([-x: ]?)([a-h][1-8])(?:[=/]?([qrbn]))?")
_LETTERS = str.maketrans("♔♕♖♗♘♙♚♛♜♝♞♟–—×", "KQRBNPKQRBNP--x")


class IllegalMoveError(InputError):
    """It names a type of man and a square, but no such man can go there."""

    def __init__(self, message: str, piece: chess.PieceType, square: chess.Square) -> None:
        super().__init__(message)
        self.piece, self.square = piece, square


def read_move(board: chess.Board, text: str) -> chess.Move:
    """SAN or two squares, in either case, with or without its number and marks.

    Raises `InputError` if it is no move or is ambiguous, and `IllegalMoveError`.
    """
    typed = _MARKS.sub("", _NUMBER.sub("", text.strip().translate(_LETTERS)))
    bare = typed.lower()
    if castling := _CASTLING.fullmatch(bare):
        bare = f"k{'c' if castling[2] else 'g'}{1 if board.turn == chess.WHITE else 8}"
    match = _MOVE.fullmatch(bare)
    if match is None:
        raise InputError(f"{quoted(text)} is not a legal move: write one like Nf3, exd5 or g1f3")
    letter, file, rank, _, square, promotion = match.groups()
    target = chess.parse_square(square)

    readings = [(letter, file)]
    if letter == "b" and not file:  # The b-pawn or a bishop, the one as typed first.
        readings.insert(0 if typed[0] == "b" or rank else 1, ("", "b"))
    for piece, source_file in readings:
        moves = _fitting(board, piece, source_file + rank, target, promotion)
        if moves := [move for move in moves if not castling or board.is_castling(move)]:
            return _only(board, text, moves)

    letter, file = readings[0]
    man = board.piece_type_at(chess.parse_square(file + rank)) if file and rank else None
    kind = chess.PIECE_SYMBOLS.index(letter) if letter else man or chess.PAWN
    why = f"no {chess.COLOR_NAMES[board.turn]} {chess.piece_name(kind)} can go to {square}"
    if castling:
        why = f"{side(board.turn)} cannot castle that way now"
    elif any(
        move.to_square == target and board.piece_type_at(move.from_square) == kind
        for move in board.pseudo_legal_moves
        if not board.is_legal(move)
    ):
        why = "the king would be in check"
    raise IllegalMoveError(f"{quoted(text)} is illegal: {why}", kind, target)


def _fitting(
    board: chess.Board, letter: str, source: str, target: chess.Square, promotion: str | None
) -> list[chess.Move]:
    if len(source) == 2:
        move = chess.Move(chess.parse_square(source), target)
        if board.is_castling(move) and board.is_legal(move):  # Also the king onto its rook.
            return [board.parse_san(board.san(move))]
    piece = chess.PIECE_SYMBOLS.index(letter or "p")
    if piece == chess.PAWN and not source:
        source = chess.FILE_NAMES[chess.square_file(target)]
    return [
        move
        for move in board.legal_moves
        if move.to_square == target
        and source in chess.square_name(move.from_square)
        and (board.piece_type_at(move.from_square) == piece or (len(source) == 2 and not letter))
        and (not promotion or move.promotion == chess.PIECE_SYMBOLS.index(promotion))
    ]


def _only(board: chess.Board, text: str, moves: list[chess.Move]) -> chess.Move:
    if len(moves) == 1:
        return moves[0]
    choices = listed(sorted(board.san(move) for move in moves)).replace(" and ", " or ")
    problem = "does not say what to promote to" if moves[0].promotion else "is ambiguous"
    raise InputError(f"{quoted(text)} {problem}: write {choices}")
