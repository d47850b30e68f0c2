"""All the merits of a move. They explain single moves and the goals of plans alike."""

from collections.abc import Iterator

import chess

from tabiya.advisor.features.merits.king import king_merits
from tabiya.advisor.features.merits.merit import Merit, MoveMade
from tabiya.advisor.features.merits.pawns import pawn_merits
from tabiya.advisor.features.merits.pieces import piece_merits
from tabiya.advisor.features.merits.trades import offer_merits, trade_merits
from tabiya.advisor.features.squares import (
    outposts_for,
    passed_pawns,
    pawn_cover,
    scope,
    undeveloped,
)
from tabiya.common.geometry import CENTRE_FILES
from tabiya.common.material import value_on
from tabiya.common.notation import man_on, men_on

#: A move frees another piece if that gains so many squares.
FREED = 3


def merits_of(
    board: chess.Board,
    move: chess.Move,
    recapture: chess.Move | None = None,
    is_worse: bool = False,
    is_attacked: bool = False,
) -> list[Merit]:
    """The weightiest first, one of each kind. A capture is a trade if it has a `recapture`.

    Only a search can tell that the side `is_worse`, or that the man `is_attacked` in earnest.
    """
    m = MoveMade(board, move, is_worse)
    if recapture:
        found = [*trade_merits(m, recapture, is_attacked)]
    elif m.piece == chess.PAWN:
        found = [*pawn_merits(m), *_for_others(m)]
    elif m.piece == chess.KING:
        found = [*king_merits(m), *_for_others(m)]
    else:
        found = [*piece_merits(m), *offer_merits(m), *_for_others(m)]
    by_kind: dict[str, Merit] = {}
    for merit in sorted(found, key=lambda each: -each.weight):
        by_kind.setdefault(merit.kind, merit)
    return list(by_kind.values())


def _for_others(m: MoveMade) -> Iterator[Merit]:
    """What it does for the other men of its side."""
    board = m.after
    if m.before.is_castling(m.move):
        return
    for square in chess.scan_forward(m.ours & board.bishops & ~m.here):
        opened = board.attacks_mask(square) & ~m.before.attacks_mask(square)
        is_shut_in = undeveloped(board, m.colour) >> square & 1 and not scope(m.before, square) > 1
        if is_shut_in and opened and m.piece == chess.PAWN and m.here & ~CENTRE_FILES:
            yield Merit(
                "diagonal", 31, 1 << square, f"makes a way out for the {man_on(board, square)}"
            )
        if scope(board, square) - scope(m.before, square) >= FREED and opened & m.ranks(3, 8):
            seen = chess.scan_forward(opened & m.theirs & ~board.kings)
            targets = sum(
                1 << each for each in seen if not board.is_attacked_by(not m.colour, each)
            )
            against = f", against {men_on(board, targets)}" if targets else ""
            yield Merit(
                "diagonal",
                33 if opened & m.ranks(4, 8) else 24,
                1 << square,
                f"opens a diagonal for the {man_on(board, square)}{against}",
            )
    for square in chess.scan_forward(m.new_attacks & m.ours & ~board.kings):
        attackers = board.attackers(not m.colour, square)
        guards = len(m.before.attackers(m.colour, square))
        is_fair = all(value_on(board, each) >= value_on(board, square) for each in attackers)
        is_post = board.knights & outposts_for(board, m.colour) & 1 << square
        is_solid = (
            board.pawns & pawn_cover(board, m.colour) & 1 << square
            and not attackers & board.pawns
            and m.piece != chess.PAWN
        )
        is_pressed = (
            len(attackers) > 1
            or any(value_on(board, e) == value_on(board, square) for e in attackers)
            or not guards
        )
        if (
            attackers
            and is_pressed
            and is_fair
            and not is_solid
            and (len(attackers) >= guards or is_post)
        ):
            yield Merit(
                "supports", 30, m.here | 1 << square, f"supports the {man_on(board, square)}"
            )
    for pawn in chess.scan_forward(passed_pawns(board, not m.colour) & m.ranks(2, 4)):
        if m.back(1 << pawn) & (m.here | m.new_attacks) and m.piece != chess.PAWN:
            weight, does = (38, "blockades") if m.back(1 << pawn) & m.here else (35, "holds up")
            does = f"{does} the passed {man_on(board, pawn)}"
            yield Merit("blockade", weight, m.here | 1 << pawn, does)
