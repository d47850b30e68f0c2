"""A game as the page steps through it. With each position go its legal moves, so that the page
needs no rules of chess."""

import chess

from tabiya.casebase.game import Game
from tabiya.casebase.pgn.write import game_to_pgn
from tabiya.common.notation import with_number
from tabiya.frontends.cases.views import comments_of, game_line
from tabiya.frontends.web.positions import Opened
from tabiya.frontends.web.views.drawing import Data


def game_frames(opened: Opened, is_reversed: bool = False) -> Data:
    game = opened.origin.game
    comments = comments_of(game) if game else {}
    frames = enumerate(frames_of(opened.board, is_reversed))
    return {
        "id": opened.origin.id,
        "title": game_line(game) if game and game.names_a_player else None,
        "pgn": game and game_to_pgn(game),
        "positions": [frame | {"comment": comments.get(ply)} for ply, frame in frames],
        "ply": opened.ply,
        "games": [
            game_line(entry) if isinstance(entry, Game) else f"Unreadable: {entry.reason}"
            for entry in opened.entries
        ],
        "game": opened.number,
        "notices": opened.origin.notices,
    }


def frames_of(board: chess.Board, is_reversed: bool = False) -> list[Data]:
    """From the board's first position to its last."""
    played = board.root()
    shown = played.mirror() if is_reversed else played.copy()
    frames = [_frame(shown)]
    for move in board.move_stack:
        as_played = with_number(played.ply(), played.san_and_push(move))
        frame = frame_after(shown, _mirrored(move) if is_reversed else move)
        frames.append(frame | {"as_played": as_played})
    return frames


def frame_after(board: chess.Board, move: chess.Move) -> Data:
    """Plays the move."""
    ply, san = board.ply(), board.san_and_push(move)
    numbered = with_number(ply, san)
    return _frame(board) | {
        "uci": move.uci(),
        "san": san,
        "numbered": numbered,
        "as_played": numbered,
    }


def _frame(board: chess.Board) -> Data:
    king = board.king(board.turn)
    return {
        "fen": board.fen(),
        "legal": [move.uci() for move in board.legal_moves],
        "check": chess.square_name(king) if king is not None and board.is_check() else None,
        **dict.fromkeys(("uci", "san", "numbered", "as_played", "comment")),
    }


def _mirrored(move: chess.Move) -> chess.Move:
    flip = chess.square_mirror
    return chess.Move(flip(move.from_square), flip(move.to_square), move.promotion)
