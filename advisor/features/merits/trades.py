"""The merits of an even exchange: made, offered or declined."""

from collections.abc import Iterator

import chess

from tabiya.advisor.features.merits.merit import Merit, MoveMade
from tabiya.advisor.features.squares import (
    backward_pawns,
    is_bad_bishop,
    is_open,
    isolated_pawns,
    king_attackers,
    outposts_for,
    passed_pawns,
    scope,
    weak_pawns,
)
from tabiya.common.english import listed, side
from tabiya.common.geometry import after, file_of, rank_for, with_turn
from tabiya.common.material import in_pawns, surplus, value_on
from tabiya.common.notation import file_name, man_on, name_on, square_names

#: One piece is more active than another if it has so many more squares.
MORE_SQUARES = 3
#: A bishop with so many is worth a knight's trouble.
FINE_BISHOP = 6
#: In pawns: with a greater lead than this, weak pawns no longer matter.
LOPSIDED = 3

#: The least weight of a trade that has a reason.
APT_TRADE = 47

_FIANCHETTOS = chess.BB_B2 | chess.BB_G2 | chess.BB_B7 | chess.BB_G7


def trade_merits(m: MoveMade, recapture: chess.Move, is_attacked: bool) -> Iterator[Merit]:
    """Of a capture, given the move that takes back."""
    end, victim = after(m.after, [recapture]), m.target
    if m.piece == chess.PAWN:
        result = _new_pawns(m, end) or _opened(m, end)
        how = "en passant" if m.before.is_en_passant(m.move) else f"on {m.square}"
        does = f"exchanges pawns {how}{f', and {result}' * bool(result)}"
        yield Merit("pawn_break", 50, m.here, does)
    else:
        is_posted = m.before.knights & outposts_for(m.before, not m.colour) & m.here
        why, result = _why(m, victim), _new_pawns(m, end)
        why = f", and {result}" if result and not (why and is_posted) else why
        men = f"off the attacked {m.name}" if is_attacked else pair_of(m, victim)
        yield Merit("trade", 52 if why else 29, m.here, f"trades {men}{why}")


def sure_result(m: MoveMade, pawn: chess.Square) -> str:
    """What it would do to the pawns if a pawn that has just moved took one that it attacks, and
    were taken back. Nothing if a piece could take back, or if it depends on which pawn does."""
    capture = MoveMade(with_turn(m.after, m.colour), chess.Move(m.target, pawn))
    takers = list(capture.after.generate_pseudo_legal_moves(to_mask=capture.here))
    if not all(capture.after.pawns >> each.from_square & 1 for each in takers):
        return ""
    results = {_new_pawns(capture, after(capture.after, [each])) for each in takers}
    return results.pop() if len(results) == 1 else ""


def offer_merits(m: MoveMade) -> Iterator[Merit]:
    """Of a piece's quiet move."""
    board = m.after
    if rivals := _rivals(board, m.target):
        is_mutual = rivals & m.attacks
        if is_mutual and board.is_attacked_by(m.colour, m.target):
            rival = chess.lsb(is_mutual)
            why, is_forced = _why(m, rival), m.piece == chess.QUEEN and board.is_check()
            verb = "forces a trade of" if is_forced else "offers to trade"
            yield Merit(
                "trade",
                APT_TRADE if why else 41 if m.piece == chess.QUEEN else 36,
                m.here | 1 << rival,
                f"{verb} {pair_of(m, rival)}{why}",
            )
    elif m.piece == chess.KNIGHT and (prey := _prey(m)):
        does = f"goes after the {man_on(board, chess.lsb(prey))}"
        yield Merit("trade", 39, m.here | prey, does)
    elif twins := _unmasked_twins(m):
        does = f"uncovers an offer to trade {name_on(board, chess.lsb(twins))}s"
        yield Merit("trade", 36, twins, does)
    elif m.piece in (chess.BISHOP, chess.QUEEN) and (rivals := _rivals(m.before, m.source)):
        does = f"keeps the bishop from being traded for the {man_on(board, chess.lsb(rivals))}"
        does = "keeps the queens on" if m.piece == chess.QUEEN else does
        yield Merit("avoids_trade", 34, m.here | rivals, does)


def _unmasked_twins(m: MoveMade) -> chess.Bitboard:
    """Two like pieces that now face each other, if ours is guarded."""
    board = m.after
    for own in chess.scan_forward(m.ours & (board.bishops | board.queens) & ~m.here):
        seen = board.attacks_mask(own) & ~m.before.attacks_mask(own)
        twin = seen & board.pieces_mask(board.piece_type_at(own) or 0, not m.colour)
        if twin and board.is_attacked_by(m.colour, own):
            return twin | 1 << own
    return 0


def _prey(m: MoveMade) -> chess.Bitboard:
    """The well placed bishops that a knight newly attacks."""
    bishops = chess.scan_forward(m.new_attacks & m.theirs & m.after.bishops)
    fine = sum(1 << each for each in bishops if scope(m.after, each) >= FINE_BISHOP)
    return fine | m.new_attacks & m.after.bishops & king_attackers(m.after, not m.colour)


def _rivals(board: chess.Board, square: chess.Square) -> chess.Bitboard:
    """The enemy pieces of the same worth that could take a piece."""
    attackers = board.attackers(not board.color_at(square), square)
    return sum(1 << each for each in attackers if value_on(board, each) == value_on(board, square))


def pair_of(m: MoveMade, rival: chess.Square) -> str:
    if m.before.piece_type_at(rival) == m.piece:
        return f"{m.name}s"
    return f"the {m.name} for the {name_on(m.before, rival)}"


def _why(m: MoveMade, rival: chess.Square) -> str:
    """A clause on why the trade suits the mover, or none."""
    board, enemy = m.before, side(not m.colour)
    ours, theirs = (len(board.pieces(chess.BISHOP, colour)) for colour in (m.colour, not m.colour))
    is_bishop = board.bishops >> rival & 1
    attackers = king_attackers(board, not m.colour)
    lead = in_pawns(surplus(board, m.colour))
    if lead < -2 or (lead > 0 and m.is_worse):
        return ""
    if lead > 0:
        return ", which suits the side with more material"
    if m.piece == chess.BISHOP and is_bad_bishop(board, m.source):
        return ", to be rid of the bad bishop"
    if board.knights & outposts_for(board, not m.colour) & 1 << rival:
        return f", to clear {enemy}'s outpost on {chess.square_name(rival)}"
    if (
        attackers >> rival & 1
        and attackers.bit_count() > (1 if attackers & board.queens else 2)
        and board.queens & m.before.occupied_co[not m.colour]
    ):
        return ", to take the force out of the attack"
    if (
        is_bishop
        and _FIANCHETTOS >> rival & 1
        and not is_bad_bishop(board, rival)
        and chess.square_distance(rival, m.their_king) == 1
        and board.queens & m.ours
    ):
        return ", to remove the king's chief defender"
    if is_bishop and theirs == 2 and (m.piece == chess.KNIGHT or ours < 2):
        is_won = m.piece == chess.KNIGHT and ours == 2
        return (
            ", to be left with the only bishop pair"
            if is_won
            else f", to break up {enemy}'s bishop pair"
        )
    if rank_for(not m.colour, rival) >= 5 and not board.queens >> rival & 1:
        return f", to remove {enemy}'s active piece from {chess.square_name(rival)}"
    is_passive = scope(board, m.source) + MORE_SQUARES <= scope(board, rival)
    if (
        (board.knights | board.bishops) >> rival & 1
        and is_passive
        and rank_for(m.colour, m.source) < 4
    ):
        return ", giving a passive piece for an active one"
    targets = (
        board.attacks_mask(rival)
        & board.pieces_mask(chess.PAWN, not m.colour)
        & weak_pawns(board, not m.colour)
    )
    for pawn in chess.scan_forward(0 if board.queens >> rival & 1 else targets):
        if m.after.attackers_mask(m.colour, pawn) & ~m.here & ~board.queens:
            return f", to remove a defender of the weak {man_on(board, pawn)}"
    return ""


def _new_pawns(m: MoveMade, end: chess.Board) -> str:
    """What the exchange does to the pawns, if anything."""
    enemy = not m.colour
    if abs(in_pawns(surplus(m.before, enemy))) > LOPSIDED:
        return ""

    def gained(now: chess.Bitboard, before: chess.Bitboard) -> chess.Bitboard:
        files = sum(file for file in chess.BB_FILES if file & before)
        return now & ~files if now.bit_count() > before.bit_count() else 0

    new, theirs = (
        gained(passed_pawns(end, c), passed_pawns(m.before, c)) for c in (m.colour, enemy)
    )
    if new and not theirs:
        return f"makes a passed {man_on(end, chess.lsb(new))}"
    counts = [
        (b.pieces_mask(chess.PAWN, enemy) & file_of(m.target)).bit_count() for b in (m.before, end)
    ]
    if counts[1] > max(counts[0], 1):
        return f"doubles {side(enemy)}'s pawns on the {file_name(m.target)}"
    is_exposed = not end.pieces_mask(chess.PAWN, m.colour) & file_of(m.target)
    was_weak = weak_pawns(m.before, enemy) & file_of(m.target)
    if is_exposed and not was_weak and backward_pawns(end, enemy) & m.here:
        return f"leaves {side(enemy)} a backward pawn on {m.square}"
    # One that is far advanced is no weakness, and one on the edge hardly a reason.
    new = gained(isolated_pawns(end, enemy), isolated_pawns(m.before, enemy))
    if new := new & m.ranks(4, 7) & ~(chess.BB_FILE_A | chess.BB_FILE_H):
        pawns = "isolated pawns" if new.bit_count() > 1 else "an isolated pawn"
        return f"leaves {side(enemy)} {pawns} on {listed(square_names(new))}"
    return ""


def _opened(m: MoveMade, end: chess.Board) -> str:
    for square in (m.source, m.target):
        if is_open(end, square):
            return f"opens the {file_name(square)}"
    has_rook = end.pieces_mask(chess.ROOK, m.colour) & file_of(m.source)
    is_clear = not end.pieces_mask(chess.PAWN, m.colour) & file_of(m.source)
    return f"half-opens the {file_name(m.source)} for the rook" if has_rook and is_clear else ""
