"""The merits of a pawn's advance."""

from collections.abc import Iterator

import chess

from tabiya.advisor.features.merits.merit import Merit, MoveMade
from tabiya.advisor.features.merits.trades import sure_result
from tabiya.advisor.features.pins import pins_by
from tabiya.advisor.features.squares import (
    is_open,
    is_open_to,
    isolated_pawns,
    outposts_for,
    passed_pawns,
    pawn_cover,
    wing_pawns,
)
from tabiya.common.english import listed, number_word, side
from tabiya.common.geometry import (
    CENTRE_FILES,
    KINGSIDE,
    QUEENSIDE,
    after,
    beside,
    file_of,
    half_of,
)
from tabiya.common.notation import file_name, man_on, men_on, name_on, square_names, wing_name

_MIDDLE = chess.BB_FILE_D | chess.BB_FILE_E


def pawn_merits(m: MoveMade) -> Iterator[Merit]:
    for finder in (_break, _passer, _advance, _restraint, _air):
        yield from finder(m)
    if not (hit := m.attacks & m.theirs & ~m.after.pawns & ~m.after.kings):
        return
    yield Merit("gains_time", 32, hit, f"attacks {men_on(m.after, hit)}")
    for pin in pins_by(m.after, m.colour):
        if hit >> pin.front & 1:
            man, behind = man_on(m.after, pin.front), name_on(m.after, pin.behind)
            does = f"attacks the {man}, which is pinned to the {behind}"
            yield Merit("pin", 55, sum(1 << square for square in pin), does)


def _break(m: MoveMade) -> Iterator[Merit]:
    board = m.after
    theirs = m.theirs & board.pawns
    if not (hit := m.attacks & theirs):
        return
    pawns, squares = men_on(board, hit), hit | m.here
    zone = chess.BB_KING_ATTACKS[m.their_king]
    is_cover = hit & (zone | m.back(zone)) and not _MIDDLE >> m.their_king & 1
    # Of the men that no other pawns guard: the ones that stand in our way.
    held = (
        beside(m.back(hit))
        & m.theirs
        & m.ranks(1, 5)
        & CENTRE_FILES
        & (board.pawns | board.knights)
        & ~beside(m.back(theirs & ~hit))
    )
    if is_cover and board.queens & m.ours:
        does = f"strikes at {pawns}, to open lines against the king"
    elif held:
        does = f"undermines {men_on(board, held)} by attacking {listed(square_names(hit))}"
        squares |= held
    else:
        does = f"challenges {pawns}{_aim_of_break(m, hit)}"
    yield Merit("pawn_break", 50, squares, does)


def _aim_of_break(m: MoveMade, hit: chess.Bitboard) -> str:
    board, file = m.after, file_of(m.target)
    is_alone = board.pawns & m.ours & file == m.here
    if is_alone and board.rooks & m.ours & file:
        return f", to open the {file_name(m.target)} for the rook"
    if m.rank < 7 and (result := sure_result(m, chess.lsb(hit & chess.BB_CENTER or hit))):
        return f", since an exchange there {result}"
    if (board.bishops & m.ours).bit_count() == 2 > (board.bishops & m.theirs).bit_count():
        return ", to open the position for the bishop pair"
    if hit & chess.BB_CENTER:
        is_cramped = not board.pawns & m.ours & _MIDDLE & m.ranks(4, 6) & ~m.here
        return (
            ", to get a share of the centre"
            if is_cramped
            else f", to break up {side(not m.colour)}'s centre"
        )
    if not _MIDDLE & m.here:
        return f", to open lines on the {wing_name(m.target)}"
    return ", to open the centre" if hit & _MIDDLE else ", and gains space in the centre"


def _passer(m: MoveMade) -> Iterator[Merit]:
    if m.move.promotion:
        as_queen = after(m.before, [chess.Move(m.source, m.target, chess.QUEEN)])
        why = ", since a queen would give stalemate" * (
            as_queen.is_stalemate() and not m.after.is_stalemate()
        )
        does = f"promotes to a {chess.piece_name(m.move.promotion)}{why}"
        yield Merit("promotion", 58, m.here, does)
    elif passed_pawns(m.before, m.colour) >> m.source & 1:
        gain = f"The further it gets, the more it ties down {side(not m.colour)}'s pieces."
        yield Merit("passed_pawn", 12 + 6 * m.rank, m.here, "advances the passed pawn", gain)
    elif passed_pawns(m.after, m.colour) & m.here and not m.after.has_legal_en_passant():
        yield Merit("passed_pawn", 52, m.here, f"makes a passed pawn on {m.square}")


def _advance(m: MoveMade) -> Iterator[Merit]:
    board, wing = m.after, wing_name(m.target)
    if m.rank < 4 or passed_pawns(board, m.colour) & m.here:
        return
    ours, theirs = wing_pawns(board, m.colour, m.target)
    is_free = not m.forward(m.here) & board.pawns
    is_fixed = m.forward(board.pawns & m.ours) & board.pawns & m.theirs & half_of(m.target)
    flank = QUEENSIDE if QUEENSIDE & m.here else KINGSIDE
    is_storm = flank & m.here and flank >> m.their_king & 1 and not half_of(m.target) >> m.king & 1
    if m.attacks & m.theirs & board.pawns or board.has_legal_en_passant():
        return  # It is a break, and may not stay where it is.
    if _MIDDLE & m.here:
        is_closing = not is_free and board.pawns & m.ours & _MIDDLE & m.back(board.pawns) & ~m.here
        does = (
            "closes the centre and gains space"
            if is_closing and m.rank > 4
            else f"gains space in the centre{_denial(m)}"
        )
        yield Merit("centre", 36, m.here | m.attacks, does)
    elif is_storm and board.queens & m.ours and is_free:
        does = "sends a pawn forward against the king"
        yield Merit("king_attack", 44, m.here | 1 << m.their_king, does)
    elif ours > theirs > 0 and not is_fixed and _is_healthy(m) and not _is_cover(m):
        count = f"{number_word(ours)} pawns against {number_word(theirs)}"
        gain = f"With {count} on that wing, {side(m.colour)} can work toward a passed pawn."
        yield Merit("space", 33, m.here, f"advances the {wing} majority, {count}", gain)
    else:
        yield Merit("space", 22, m.here, f"gains space on the {wing}{_denial(m)}")
    gained = outposts_for(board, m.colour) & ~outposts_for(m.before, m.colour) & ~board.occupied
    near = 0
    for knight in chess.scan_forward(board.knights & m.ours):
        for stop in chess.scan_forward(chess.BB_KNIGHT_ATTACKS[knight]):
            near |= chess.BB_KNIGHT_ATTACKS[stop] | 1 << stop
    if gained := gained & near & ~chess.BB_FILE_A & ~chess.BB_FILE_H:
        yield Merit("outpost", 28, gained, f"secures {listed(square_names(gained))} for a knight")


def _denial(m: MoveMade) -> str:
    """A clause on the squares that it takes from their pieces, or on the pawn that it fixes."""
    board, front = m.after, m.forward(m.here)
    fresh = m.attacks & ~pawn_cover(m.before, m.colour) & ~board.occupied
    used = [
        square
        for square in chess.scan_forward(fresh)
        if chess.BB_CENTER >> square & 1
        or board.attackers_mask(not m.colour, square) & (board.knights | board.bishops)
    ]
    if used:
        return (
            f", and takes {listed(map(chess.square_name, used))} from {side(not m.colour)}'s pieces"
        )
    return f", and fixes {men_on(board, front)}" if front & board.pawns & m.theirs else ""


def _is_cover(m: MoveMade) -> bool:
    """With queens on, the pawns on a king's side of the board have other work than to queen."""
    return bool(m.after.queens and m.after.kings & half_of(m.target))


def _is_healthy(m: MoveMade) -> bool:
    """Whether a majority has yet to make a passed pawn, and can: none is doubled or isolated, and
    this pawn or its neighbour has no pawn facing it."""
    wing = m.after.pawns & m.ours & half_of(m.target)
    if wing & (passed_pawns(m.after, m.colour) | isolated_pawns(m.after, m.colour)):
        return False
    pawns = list(chess.scan_forward(wing))
    is_single = len({chess.square_file(pawn) for pawn in pawns}) == len(pawns)
    near = (
        pawn for pawn in pawns if abs(chess.square_file(pawn) - chess.square_file(m.target)) <= 1
    )
    return is_single and any(is_open_to(m.after, not m.colour, pawn) for pawn in near)


def _restraint(m: MoveMade) -> Iterator[Merit]:
    board = m.after
    guarded = m.attacks & ~pawn_cover(m.before, m.colour) & ~board.occupied
    for piece in chess.scan_forward((board.knights | board.bishops) & m.theirs):
        if entries := guarded & board.attacks_mask(piece) & m.ranks(3, 5):
            does = f"keeps the {man_on(board, piece)} out of {listed(square_names(entries))}"
            yield Merit("restrains", 27, entries | 1 << piece, does)
            return
    if (front := m.forward(m.here) & board.pawns & m.theirs) and m.rank == 3:
        yield Merit("blockade", 28, m.here | front, f"stops {men_on(board, front)} from going on")
    if m.rank == 3 and (centre := guarded & chess.BB_CENTER):
        yield Merit(
            "centre", 22, m.here | centre, f"takes control of {listed(square_names(centre))}"
        )
    steps = m.back(board.pawns & m.theirs) & ~board.occupied
    steps |= m.back(steps & m.ranks(6, 6))
    if held := guarded & steps & m.ranks(4, 5):
        yield Merit("restrains", 23, held, f"makes {listed(square_names(held))} harder to play")


def _air(m: MoveMade) -> Iterator[Merit]:
    before, near = m.before, chess.BB_KING_ATTACKS[m.king] & m.ranks(2, 2)
    is_shut_in = m.ranks(1, 1) >> m.king & 1 and not near & ~before.occupied_co[m.colour]
    is_open_game = any(is_open(before, square) for square in range(8))
    is_safe = not m.after.is_attacked_by(not m.colour, m.source)
    if (
        is_shut_in
        and near >> m.source & 1
        and is_safe
        and is_open_game
        and m.theirs & before.rooks
        and m.rank <= 4
        and not _MIDDLE >> m.king & 1
    ):
        does = f"gives the king a way off the back rank, by {chess.square_name(m.source)}"
        yield Merit("king_safety", 29, 1 << m.king | 1 << m.source, does)
