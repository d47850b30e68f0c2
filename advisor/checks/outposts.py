"""Has a search say whether an outpost that is in reach can be held."""

from dataclasses import replace

import chess

from tabiya.advisor.advice import Account, Point, PointCount
from tabiya.advisor.checks.examiner import Examiner
from tabiya.common.hops import Hop
from tabiya.common.notation import in_san, numbered

#: A piece holds an outpost if it is still there after this many plies of best play.
HOLDING_PLIES = 3


def settled(count: PointCount, board: chess.Board, examiner: Examiner) -> PointCount:
    """With a search's word on each outpost that has yet to be taken."""

    def account(old: Account, colour: chess.Color) -> Account:
        assets = (
            _tried(point, board, colour, examiner) if point.name == "outpost_in_reach" else point
            for point in old.assets
        )
        return replace(old, assets=tuple(assets))

    return PointCount(account(count.white, chess.WHITE), account(count.black, chess.BLACK))


def _tried(point: Point, board: chess.Board, colour: chess.Color, examiner: Examiner) -> Point:
    square = chess.parse_square(point.squares[0])
    near = board.attackers_mask(colour, square)
    if not (men := near & board.knights or near & board.bishops):
        return replace(point, holds=False, reason="No piece can go there at once.")
    source = chess.lsb(men)
    hop = Hop(colour, board.piece_type_at(source) or chess.KNIGHT, source, square)
    attempt = examiner.attempt([hop])
    if not attempt.played:
        return replace(point, holds=False, reason=f"After the recommended move, {hop} is gone.")
    moves = attempt.moves[: attempt.played[0] + 1 + HOLDING_PLIES]
    line = numbered(board, in_san(board, moves))
    later = moves[attempt.played[0] + 1 :]
    stays = all(square not in (move.from_square, move.to_square) for move in later)
    piece = chess.piece_name(hop.piece)
    if not attempt.works:
        return replace(point, holds=False, reason=f"The {piece} cannot afford to go there: {line}.")
    fate = "holds it" if stays else "does not stay there"
    return replace(point, holds=stays, reason=f"The {piece} {fate}: {line}.")
