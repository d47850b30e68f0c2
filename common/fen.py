"""Turns the fields of a FEN into a valid position, or says what is wrong with them.

Every position that reaches compiled code has been through `require_legal`.
"""

import re
from collections.abc import Sequence

import chess

from tabiya.common.errors import InputError, quoted

#: Beyond any game that the rules allow, and well inside a C++ int.
MAX_COUNTER = 9999

_SIDES = {"w": "w", "white": "w", "b": "b", "black": "b"}
_CASTLING = re.compile(r"-|[KQkq-]{1,4}|[A-Ha-hKQkq]{1,4}")
_SQUARE_OR_DASH = re.compile(r"-|[a-hA-H][1-8]")
_COUNTER = re.compile(r"-|\?|-?[0-9]+")


def read_fen(fields: Sequence[str]) -> tuple[chess.Board, list[str], list[str]]:
    """Read the leading fields that make up a FEN, of which the first two are required.

    Returns the position, notices of what was repaired or assumed, and the fields left over.
    Raises `InputError`.
    """
    placement, *rest = fields
    _check_placement(placement)
    if not rest:
        raise InputError("the FEN does not say whose turn it is: add w or b for the side to move")
    side = rest.pop(0)
    if side.lower() not in _SIDES:
        raise InputError(f"the side to move must be w or b, not {quoted(side)}")
    board = chess.Board(f"{placement.strip('/')} {_SIDES[side.lower()]} - - 0 1")

    def take(pattern: re.Pattern[str]) -> str | None:
        return rest.pop(0) if rest and pattern.fullmatch(rest[0]) else None

    notices = _set_castling(board, take(_CASTLING))
    notices += _set_en_passant(board, take(_SQUARE_OR_DASH))
    board.halfmove_clock = _counter(take(_COUNTER), least=0)
    board.fullmove_number = _counter(take(_COUNTER), least=1)
    require_legal(board)
    return board, notices, rest


def require_legal(board: chess.Board) -> None:
    """Raise `InputError` unless this is a position of standard chess."""
    if board.chess960 or type(board).uci_variant != "chess":
        raise InputError("Chess960 and other variants are not supported")
    for colour in chess.COLORS:
        name = chess.COLOR_NAMES[colour].capitalize()
        kings = len(board.pieces(chess.KING, colour))
        if kings != 1:
            raise InputError(f"{name} has {kings or 'no'} king{'s' * (kings > 1)}")
        if (pawns := len(board.pieces(chess.PAWN, colour))) > 8:
            raise InputError(f"{name} has {pawns} pawns, which is too many")
    if board.attacks_mask(chess.lsb(board.kings)) & board.kings:
        raise InputError("the two kings stand next to each other")
    mover, waiter = (chess.COLOR_NAMES[c].capitalize() for c in (board.turn, not board.turn))
    reasons = {
        chess.Status.PAWNS_ON_BACKRANK: "a pawn stands on the first or last rank",
        chess.Status.TOO_MUCH_MATERIAL: "one side has more material than promotions could give",
        chess.Status.OPPOSITE_CHECK: (
            f"{waiter} is in check but it is {mover}'s turn: is the side to move right?"
        ),
        chess.Status.IMPOSSIBLE_CHECK: f"no move could have given this check to {mover}",
        chess.Status.INVALID_CASTLING_RIGHTS: "a castling right has no king and rook at home",
        chess.Status.INVALID_EP_SQUARE: "no pawn has just passed the en passant square",
    }
    if status := board.status():
        raise InputError(next((reasons[s] for s in reasons if s & status), "an illegal position"))


def _check_placement(placement: str) -> None:
    ranks = placement.strip("/").split("/")
    if "[" in placement or "~" in placement:
        raise InputError(
            "the FEN has a pocket of pieces: variants like crazyhouse are not supported"
        )
    if strange := re.search(r"[^KQRBNPkqrbnp1-8/]", placement):
        raise InputError(
            f"{strange[0]!r} is not a piece letter: a FEN uses K Q R B N P and the digits 1-8"
        )
    if len(ranks) != 8:
        raise InputError(f"the FEN has {len(ranks)} ranks, not 8")
    for number, rank in zip(range(8, 0, -1), ranks, strict=True):
        squares = sum(int(symbol) if symbol.isdigit() else 1 for symbol in rank)
        if squares != 8:
            raise InputError(
                f"rank {number} of the FEN ({quoted(rank)}) has {squares} squares, not 8"
            )
        if re.search(r"\d\d", rank):
            raise InputError(f"rank {number} of the FEN ({quoted(rank)}) has two digits in a row")


def _set_castling(board: chess.Board, field: str | None) -> list[str]:
    if field is None:
        board.castling_rights = chess.BB_CORNERS
        possible, board.castling_rights = board.clean_castling_rights(), chess.BB_EMPTY
        return ["No castling rights were given, so none are assumed."] if possible else []
    corners = {"K": chess.H1, "Q": chess.A1, "k": chess.H8, "q": chess.A8}
    corners |= {"H": chess.H1, "A": chess.A1, "h": chess.H8, "a": chess.A8}
    letters = field.replace("-", "")
    if not set(letters) <= set(corners):
        raise InputError(
            f"the castling rights {field!r} are those of Chess960, which is not supported"
        )
    claimed = board.castling_rights = int(chess.SquareSet(corners[letter] for letter in letters))
    board.castling_rights = board.clean_castling_rights()
    if board.castling_rights == claimed:
        return []
    if _is_shuffled_start(board):
        raise InputError("these castling rights are those of Chess960, which is not supported")
    return ["Dropped castling rights whose king or rook is not at home."]


def _is_shuffled_start(board: chess.Board) -> bool:
    """Two full back ranks that mirror each other, and not in the usual order."""
    ranks = board.board_fen().split("/")
    return len(ranks[0]) == 8 and ranks[0] == ranks[7].lower() != "rnbqkbnr"


def _set_en_passant(board: chess.Board, field: str | None) -> list[str]:
    if field in (None, "-"):
        return []
    assert field is not None
    board.ep_square = chess.parse_square(field.lower())
    stale = board.status() & chess.Status.INVALID_EP_SQUARE
    if stale or not board.has_legal_en_passant():
        board.ep_square = None
    return [f"Dropped the en passant square {field}: no pawn has just passed it."] if stale else []


def _counter(field: str | None, least: int) -> int:
    if field is None or field in "-?":
        return least
    if field.startswith("-") or len(field) > len(str(MAX_COUNTER)):
        raise InputError(f"the move counter {quoted(field)} is not between 0 and {MAX_COUNTER}")
    return max(int(field), least)
