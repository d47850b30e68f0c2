"""Reads one move as a person types it."""

import re

import chess

from tabiya.common.english import listed, side
from tabiya.common.errors import InputError, quoted
from tabiya.common.notation import man_on

#: Figurines, dashes and the sign of a capture, as a keyboard has them.
PLAIN = str.maketrans("♔♕♖♗♘♙♚♛♜♝♞♟‐‑–—−×", "KQRBNPKQRBNP-----x")

_NUMBER = re.compile(r"^\d*(?:\.+|…)\s*")
_MARKS = re.compile(r"(?:e\.p\.?|ep|[+#!?])+$")
_CASTLING = re.compile(r"([o0]-?[o0])(-?[o0])?")
_MOVE = re.compile(r"([kqrbnp]?)([a-h]?)([1-8]?)([-x:]?)([a-h][1-8])(?:[=/(]?([qrbn])\)?)?")
_LONGEST = 40


class IllegalMoveError(InputError):
    """It names a type of man and a square, but no such man can go there."""

    def __init__(
        self, message: str, piece: chess.PieceType, square: chess.Square, unsafe: chess.Move | None
    ) -> None:
        super().__init__(message)
        self.piece, self.square = piece, square
        #: The move that was meant, if only the safety of the king forbids it.
        self.unsafe = unsafe


def read_move(board: chess.Board, text: str) -> chess.Move:
    """SAN or two squares, in either case, with or without its number and marks.

    Raises `InputError` if it is no move or is ambiguous, and `IllegalMoveError`.
    """
    typed = "".join(text.translate(PLAIN).split())
    typed = _MARKS.sub("", _NUMBER.sub("", typed)) if len(typed) <= _LONGEST else ""
    for move in board.legal_moves:
        if typed[:1] == "B" and board.san(move).rstrip("+#") == typed:
            return move  # B2c3 is a bishop's move, though b2c3 may be another.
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
        if typed[0] == "b" or rank:
            readings.insert(0, ("", "b"))
        elif not _unsafe_move(board, chess.BISHOP, chess.BB_ALL, target):
            readings.append(("", "b"))
    for piece, source_file in readings:
        moves = _fitting(board, piece, source_file + rank, target, promotion)
        if moves := [move for move in moves if not castling or board.is_castling(move)]:
            return _only(board, text, moves)

    letter, file = readings[0]
    if letter == "" and file == "b" and not rank and chess.square_file(target) > chess.FILE_C:
        letter, file = readings[1]  # No b-pawn ever goes there.
    source = chess.parse_square(file + rank) if file and rank else None
    man = None if source is None else board.piece_type_at(source)
    kind = chess.PIECE_SYMBOLS.index(letter) if letter else man or chess.PAWN
    unsafe = None
    if castling or (
        kind == chess.KING and source in (chess.E1, chess.E8) and _is_wing(source, target)
    ):
        why = _why_no_castling(board, chess.square_file(target) > chess.FILE_E)
    elif promotion and (kind != chess.PAWN or not chess.BB_BACKRANKS >> target & 1):
        why = "only a pawn that reaches the last rank is promoted"
    else:
        unsafe = _unsafe_move(board, kind, _sources(kind, file + rank, target), target)
        why = _why_not(board, kind, file + rank, target, unsafe)
    raise IllegalMoveError(f"{quoted(text)} is illegal: {why}", kind, target, unsafe)


def _is_wing(source: chess.Square, target: chess.Square) -> bool:
    return chess.square_rank(source) == chess.square_rank(target) and abs(source - target) > 1


def _sources(kind: chess.PieceType, source: str, target: chess.Square) -> chess.Bitboard:
    if kind == chess.PAWN and not source:
        return chess.BB_FILES[chess.square_file(target)]
    return sum(1 << each for each in chess.SQUARES if source in chess.square_name(each))


def _why_not(
    board: chess.Board,
    kind: chess.PieceType,
    source: str,
    target: chess.Square,
    unsafe: chess.Move | None,
) -> str:
    colour, square = chess.COLOR_NAMES[board.turn], chess.square_name(target)
    if len(source) == 2 and board.color_at(chess.parse_square(source)) != board.turn:
        return f"{side(board.turn)} has nothing on {source}"
    if unsafe:
        if kind == chess.KING:
            return f"the king would be in check on {square}"
        if board.is_check():
            return "the king would still be in check"
        return f"the {man_on(board, unsafe.from_square)} is pinned, so the king would be in check"
    if board.color_at(target) == board.turn:
        return f"{side(board.turn)}'s own {man_on(board, target)} is in the way"
    origin = (
        f" from {source}" if len(source) == 2 else f" from the {source}-file" * source.isalpha()
    )
    return f"no {colour} {chess.piece_name(kind)} can go to {square}{origin}"


def _unsafe_move(
    board: chess.Board, kind: chess.PieceType, sources: chess.Bitboard, target: chess.Square
) -> chess.Move | None:
    """A move there by such a man that only the safety of the king forbids."""
    men = board.pieces_mask(kind, board.turn) & sources
    moves = board.generate_pseudo_legal_moves(men, chess.BB_SQUARES[target])
    return next((move for move in moves if not board.is_legal(move)), None)


def _why_no_castling(board: chess.Board, is_short: bool) -> str:
    corners = chess.BB_FILE_H if is_short else chess.BB_FILE_A
    home = chess.BB_RANK_1 if board.turn == chess.WHITE else chess.BB_RANK_8
    if not (rook := board.clean_castling_rights() & corners & home):
        why = "the king or that rook has moved"
    elif chess.between(chess.lsb(home & chess.BB_FILE_E), chess.lsb(rook)) & board.occupied:
        why = "there are men between the king and the rook"
    elif board.is_check():
        why = "the king is in check"
    else:
        why = "the king would cross or land on an attacked square"
    return f"{side(board.turn)} cannot castle that way, since {why}"


def _fitting(
    board: chess.Board, letter: str, source: str, target: chess.Square, promotion: str | None
) -> list[chess.Move]:
    if len(source) == 2:
        move = chess.Move(chess.parse_square(source), target)
        if board.is_castling(move) and board.is_legal(move):  # Also the king onto its rook.
            return [board.parse_san(board.san(move))]
    piece = chess.PIECE_SYMBOLS.index(letter or "p")
    sources = _sources(piece, source, target)
    return [
        move
        for move in board.legal_moves
        if move.to_square == target
        and sources >> move.from_square & 1
        and (board.piece_type_at(move.from_square) == piece or (len(source) == 2 and not letter))
        and (not promotion or move.promotion == chess.PIECE_SYMBOLS.index(promotion))
    ]


def _only(board: chess.Board, text: str, moves: list[chess.Move]) -> chess.Move:
    if len(moves) == 1:
        return moves[0]
    choices = listed(sorted(board.san(move) for move in moves)).replace(" and ", " or ")
    problem = "does not say what to promote to" if moves[0].promotion else "is ambiguous"
    raise InputError(f"{quoted(text)} {problem}: write {choices}")
