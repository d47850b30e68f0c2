"""In a pawn ending: whether a white pawn outruns everything, at once or after a breakthrough."""

import chess
from chess import BLACK, WHITE, Square

from tabiya.advisor.features.squares import passed_pawns
from tabiya.common.geometry import ahead, beside, rank_for

#: A breakthrough takes at most so many moves before a pawn runs free.
LONGEST = 4
#: When White has queened, Black's best pawn must need so many moves more: for White to be well
#: ahead, and for him to be sure to win. A queen may only draw against a pawn on the seventh.
AHEAD, SURE = 2, 3


def runner(board: chess.Board) -> Square | None:
    """White's quickest passed pawn that the king cannot catch, with nothing in its way."""
    king = board.king(BLACK) or 0
    for pawn in chess.scan_reversed(passed_pawns(board, WHITE)):
        steps = chess.square_distance(king, pawn % 8 + chess.A8) - (board.turn == BLACK)
        is_taken = board.turn == BLACK and board.is_attacked_by(BLACK, pawn)
        is_free = not (is_taken or ahead(1 << pawn) & board.occupied)
        if is_free and steps > moves_to_queen(WHITE, pawn):
            return pawn
    return None


def moves_to_queen(colour: chess.Color, pawn: Square) -> int:
    return min(8 - rank_for(colour, pawn), 5)


def queens_first(board: chess.Board, lead: int = SURE) -> bool:
    """Whether the runner queens long before any pawn of Black's can."""
    pawn = runner(board)
    if pawn is None or board.is_check() or board.is_stalemate():
        return False
    spare = moves_to_queen(WHITE, pawn) - (board.turn == WHITE)
    return not board.has_legal_en_passant() and all(
        _soonest(board, theirs) - spare >= lead for theirs in board.pieces(chess.PAWN, BLACK)
    )


def breaks_through(board: chess.Board, lead: int = AHEAD) -> bool:
    """With Black to move: a white pawn offers itself, and one queens whether it is taken or not."""
    offered = board.pawns & board.occupied_co[WHITE]
    is_offered = any(board.generate_legal_captures(board.pawns, offered))
    return is_offered and _is_helpless(board.copy(stack=False), LONGEST - 1, lead)


def breakthrough(board: chess.Board) -> chess.Move | None:
    """The sacrifice that White has, or would have if it were his move."""
    board = board.copy(stack=False)
    if board.turn == BLACK:
        if board.is_check():
            return None
        board.push(chess.Move.null())
    for move in _levers(board):
        board.push(move)
        works = breaks_through(board)
        board.pop()
        if works:
            return move
    return None


def _soonest(board: chess.Board, pawn: Square) -> int:
    """For a black pawn. One that is blocked needs a move of help first, unless it can capture."""
    ours = board.pawns & board.occupied_co[WHITE]
    path = chess.flip_vertical(ahead(1 << chess.square_mirror(pawn)))
    blockers, victims = ours & path, ours & beside(path)
    if not blockers or victims:
        return moves_to_queen(BLACK, pawn)
    king = board.king(BLACK) or 0
    help_needed = chess.square_distance(king, chess.msb(blockers))
    return moves_to_queen(BLACK, pawn) + help_needed


def _levers(board: chess.Board) -> list[chess.Move]:
    """The pawn moves that take a pawn or attack one."""
    theirs = board.pawns & board.occupied_co[BLACK]
    targets = theirs | beside(theirs >> 8)
    return list(board.generate_legal_moves(board.pawns, targets))


def _is_helpless(board: chess.Board, moves: int, lead: int) -> bool:
    if queens_first(board, lead):
        return True
    replies = sorted(board.legal_moves, key=lambda move: not board.is_capture(move))
    for reply in replies if moves else ():
        board.push(reply)
        loses = not reply.promotion and _forces_a_queen(board, moves, lead)
        board.pop()
        if not loses:
            return False
    return bool(moves and replies)


def _forces_a_queen(board: chess.Board, moves: int, lead: int) -> bool:
    if queens_first(board, lead):
        return True
    advanced = board.pawns & ~chess.BB_RANK_2 & ~chess.BB_RANK_3 & ~chess.BB_RANK_7
    for move in dict.fromkeys([*_levers(board), *board.generate_legal_moves(advanced)]):
        board.push(move)
        is_forcing = any(board.generate_legal_captures(board.pawns))
        works = _is_helpless(board, (moves - 1) * is_forcing, lead)
        board.pop()
        if works:
            return True
    return False
