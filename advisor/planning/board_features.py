"""What the board alone says of each step and move, for the rankers.

No search runs and nothing is evaluated: only the exchange on each move's own square is counted out.
"""

from collections import defaultdict

import chess
import numpy as np

from tabiya.advisor.precedents.evidence import STEPS, step_number
from tabiya.advisor.precedents.ranker import Features
from tabiya.common.geometry import reach
from tabiya.common.material import VALUES
from tabiya.engine.static import exchange_gains

_PIECE, _SQUARE = np.divmod(np.arange(STEPS), 64)
_RANK, _FILE = np.divmod(_SQUARE, 8)
FIXED = {
    **{name: piece == _PIECE for piece, name in enumerate(map(str, chess.PIECE_NAMES[1:]))},
    **{f"rank_{name}": rank == _RANK for rank, name in enumerate(chess.RANK_NAMES)},
    **{f"file_{name}": file == _FILE for file, name in enumerate(chess.FILE_NAMES)},
}


class BoardFeatures:
    """A look at a position with White to move."""

    def __init__(self, board: chess.Board) -> None:
        self._board = board
        #: What each move wins or loses at once, in pawns. Nobody plans an underpromotion.
        self.gains = {
            move: gain / 100
            for move, gain in exchange_gains(board).items()
            if move.promotion in (None, chess.QUEEN)
        }
        #: By square: what Black would win by taking there.
        self._peril: defaultdict[chess.Square, float] = defaultdict(float)
        if not board.is_check():
            passed = board.copy(stack=False)
            passed.push(chess.Move.null())
            for move, gain in exchange_gains(passed).items():
                self._peril[move.to_square] = max(self._peril[move.to_square], gain / 100)

    def step_of(self, move: chess.Move) -> int:
        return step_number(self._piece(move), move.to_square, chess.WHITE)

    def of_steps(self) -> Features:
        """A row for every step."""
        board = self._board
        legal, gain, peril, hits = np.zeros((4, STEPS))
        for move, won in sorted(self.gains.items(), key=lambda item: item[1]):
            step = self.step_of(move)
            legal[step], gain[step], hits[step] = 1, won, self._hits(move)
            peril[step] = max(peril[step], self._peril[move.from_square])
        in_one, in_two = self._within_reach()
        white, black = (board.occupied_co[colour] for colour in chess.COLORS)
        attackers = np.array(
            [[board.attackers_mask(c, s) for s in chess.SQUARES] for c in chess.COLORS], np.uint64
        )
        by_pawn = (attackers & np.uint64(board.pawns) != 0)[:, _SQUARE]
        count = np.bitwise_count(attackers)[:, _SQUARE]
        value = np.array([VALUES[board.piece_type_at(square) or 0] for square in chess.SQUARES])
        own_king, their_king = (board.king(colour) or 0 for colour in chess.COLORS)
        return {
            **FIXED,
            "legal": legal,
            "wins": np.log1p(np.maximum(gain, 0)),
            "loses": np.log1p(np.maximum(-gain, 0)),
            "wins_most": (gain > 0) & (gain == gain.max()),
            "flees": np.log1p(peril),
            "hits": hits,
            "in_one": in_one,
            "in_two": in_two,
            "victim": np.log1p(value[_SQUARE] * among(black)),
            "own_pawn_there": among(white & board.pawns),
            "own_piece_there": among(white & ~board.pawns),
            "own_pawn_guards": by_pawn[0],
            "their_pawn_guards": by_pawn[1],
            "own_attackers": count[0],
            "their_attackers": count[1],
            "open_file": ~among(files_of(board.pawns)),
            "half_open_file": ~among(files_of(board.pawns & white)),
            "from_own_king": distance_from(own_king),
            "from_their_king": distance_from(their_king),
            "such_men": np.array([len(board.pieces(p, chess.WHITE)) for p in chess.PIECE_TYPES])[
                _PIECE
            ],
            "pieces_left": (board.occupied & ~board.pawns).bit_count(),
            "most_to_win": np.log1p(gain.max()),
            "most_in_peril": np.log1p(max(self._peril.values(), default=0)),
            "in_check": board.is_check(),
            "may_castle": board.has_castling_rights(chess.WHITE),
            "material_lead": np.clip(value @ (among(white) * 1 - among(black))[:64], -4, 4),
        }

    def of_moves(self, moves: list[chess.Move]) -> Features:
        board = self._board
        return {
            "move_gain": np.arcsinh([self.gains[move] for move in moves]),
            "move_flees": np.log1p([self._peril[move.from_square] for move in moves]),
            "move_guards": np.log1p([self._guards(move) for move in moves]),
            "move_advances": [(move.to_square >> 3) - (move.from_square >> 3) for move in moves],
            "move_is_attacked": [board.is_attacked_by(chess.BLACK, m.from_square) for m in moves],
            "move_castles": [board.is_castling(move) for move in moves],
        }

    def _piece(self, move: chess.Move) -> chess.PieceType:
        return self._board.piece_type_at(move.from_square) or chess.PAWN

    def _reach_after(self, move: chess.Move) -> chess.Bitboard:
        return reach(
            self._piece(move), move.to_square, self._board.occupied ^ 1 << move.from_square
        )

    def _hits(self, move: chess.Move) -> bool:
        """Whether it checks, or attacks a dearer man."""
        board = self._board
        victims = chess.scan_forward(self._reach_after(move) & board.occupied_co[chess.BLACK])
        return any(
            not 0 < VALUES[board.piece_type_at(s) or 0] <= VALUES[self._piece(move)]
            for s in victims
        )

    def _guards(self, move: chess.Move) -> float:
        guarded = self._reach_after(move) & ~(1 << move.from_square)
        return max((peril for s, peril in self._peril.items() if guarded >> s & 1), default=0)

    def _within_reach(self) -> tuple[list[bool], list[bool]]:
        """For each step: whether one move, or two, would do if only pawns stood in the way."""
        board = self._board
        pawns = board.pieces_mask(chess.PAWN, chess.WHITE)
        ahead = chess.shift_up(pawns)
        one = [ahead | chess.shift_left(ahead) | chess.shift_right(ahead)]
        two = [chess.shift_up(ahead & ~board.pawns)]
        for piece in chess.PIECE_TYPES[1:]:
            first = second = 0
            for square in board.pieces(piece, chess.WHITE):
                first |= reach(piece, square, board.pawns)
            for square in chess.scan_forward(first & ~board.pawns):
                second |= reach(piece, square, board.pawns)
            one.append(first)
            two.append(second)
        in_one, in_two = (
            [bool(m >> s & 1) for m in masks for s in range(64)] for masks in (one, two)
        )
        return in_one, in_two


def among(squares: chess.Bitboard) -> np.typing.NDArray[np.bool_]:
    """For each step, whether its square is one of these."""
    found: np.typing.NDArray[np.bool_] = np.uint64(squares) >> _SQUARE.astype(np.uint64) & 1 == 1
    return found


def files_of(squares: chess.Bitboard) -> chess.Bitboard:
    return sum(file for file in chess.BB_FILES if file & squares)


def distance_from(square: chess.Square) -> np.typing.NDArray[np.intp]:
    rank, file = divmod(square, 8)
    distance: np.typing.NDArray[np.intp] = np.maximum(abs(_FILE - file), abs(_RANK - rank))
    return distance
