"""Why a plan fits this board: the merits of its goal, and what its man leaves behind."""

from collections.abc import Sequence

import chess

from tabiya.advisor.features.merits.merit import Merit
from tabiya.advisor.features.merits.of_move import merits_of
from tabiya.advisor.features.merits.trades import APT_TRADE
from tabiya.advisor.features.squares import scope, undeveloped
from tabiya.advisor.planning.kind_facts import Destination
from tabiya.common.geometry import seen_by, with_turn
from tabiya.common.hops import Hop, played_alone
from tabiya.common.material import value_on

#: A goal needs a merit of this weight, unless its kind or the structure speaks for it.
GOOD_REASON = 33
#: A knight or a bishop with no more squares than this is badly placed.
CRAMPED = 2
#: A knight is not, on the squares where every opening puts it.
NATURAL = chess.BB_C3 | chess.BB_F3
#: These merits are of the moment, and no reason for a plan.
_PASSING = ("gains_time", "supports", "unpins", "avoids_trade", "restrains")
_WORTH_ADDING = ("pressure", "outpost", "blockade", "pin", "king_attack", "open_file", "diagonal")


def merits_of_goal(board: chess.Board, hops: Sequence[Hop]) -> list[Merit]:
    """Of the last step, once the others are made."""
    *earlier, goal = hops
    board = with_turn(played_alone(board, earlier) or board, goal.colour)
    if not board.is_capture(goal.move):
        return merits_of(board, goal.move)
    then = played_alone(board, [goal]) or board
    takers = then.generate_legal_moves(to_mask=1 << goal.target)
    # Nobody spoils his pawns who can take back with a piece.
    recapture = min(
        takers,
        key=lambda move: (then.pawns >> move.from_square & 1, value_on(then, move.from_square)),
        default=None,
    )
    is_even = value_on(board, goal.source) == value_on(board, goal.target)
    return merits_of(board, goal.move, recapture) if recapture and is_even else []


def reason_for(
    goal: Destination, merits: Sequence[Merit], is_expected: bool, colour: chess.Color
) -> str:
    """Empty if nothing speaks for it. One that masters or the structure ask for needs less."""
    # Where pieces stand now says little of a step that is some moves off.
    passing = _PASSING + ("trade",) * (goal.piece in (chess.KNIGHT, chess.ROOK) and not goal.victim)
    passing += ("pin",) * (goal.piece == chess.PAWN or goal.board.has_castling_rights(chess.BLACK))
    lasting = [
        each
        for each in merits
        if each.kind not in passing and (each.kind != "trade" or each.weight >= APT_TRADE)
    ]
    # A piece does not go on a journey just to get out of a bishop's way.
    there = 1 << seen_by(colour, goal.square)
    if goal.piece != chess.PAWN:
        lasting = [each for each in lasting if each.kind != "diagonal" or each.squares & there]
    else:  # Nor can it be told what a bishop will see by the time that a pawn has moved.
        lasting[1:] = [each for each in lasting[1:] if each.kind != "diagonal"]
    if goal.gives_up_a_post or not lasting or (lasting[0].weight < GOOD_REASON and not is_expected):
        return ""
    first = lasting[0]
    second = [
        each
        for each in lasting[1:]
        if each.weight >= GOOD_REASON
        and each.kind in _WORTH_ADDING
        and each.squares & ~first.squares | (first.kind == "development")
    ]
    kicks = [each for each in merits if each.kind == "gains_time" and goal.pieces_hit]
    if kicks and first.kind in ("space", "centre", "diagonal"):
        first, second = kicks[0], [first]
    more = (f"It also {each.does}." for each in second[:1])
    return " ".join([*_left_behind(goal, colour), first.gain or f"This {first.does}.", *more])


def _left_behind(goal: Destination, colour: chess.Color) -> list[str]:
    board, start = goal.board, goal.start
    is_cramped = (
        goal.piece in (chess.KNIGHT, chess.BISHOP)
        and not goal.victim
        and not undeveloped(board, chess.WHITE) >> start & 1
        and scope(board, start) <= CRAMPED
        and not (goal.piece == chess.KNIGHT and NATURAL >> start & 1)
    )
    square = chess.square_name(seen_by(colour, start))
    return [f"The {chess.piece_name(goal.piece)} has little scope on {square}."] * is_cramped
