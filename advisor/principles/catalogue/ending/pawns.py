"""Passed pawns, ours and theirs."""

import chess
from chess import BB_RANK_7, BB_SQUARES, KING, PAWN, QUEEN, Bitboard

from tabiya.advisor.features.squares import passed, their_passed
from tabiya.advisor.principles.catalogue.ending.terms import approached
from tabiya.advisor.principles.move_facts import MoveFacts
from tabiya.advisor.principles.signs import ANY, MINORS, PIECES, Principle, Sign
from tabiya.common.geometry import ahead, behind, beside

_FAR = chess.BB_RANK_6 | BB_RANK_7


def _outside_square(king: chess.Square, pawns: Bitboard) -> Bitboard:
    """Their pawns that the king cannot catch if they move first."""
    found = 0
    for pawn in chess.scan_forward(pawns):
        if chess.square_distance(king, pawn & 7) > min(pawn >> 3, 5):
            found |= BB_SQUARES[pawn]
    return found


def _square_entered(m: MoveFacts, sign: int) -> Bitboard:
    if m.scene.pieces:
        return 0
    runners = m.scene.their_passed & ~m.taken
    before, after = _outside_square(m.start, runners), _outside_square(m.end, runners)
    return before & ~after if sign > 0 else after & ~before


def _pushes_passer(m: MoveFacts) -> bool:
    return m.quiet and bool(m.source & m.scene.passed) and not m.promotion


def _new_passer(m: MoveFacts) -> bool:
    """A pawn that can be taken at once, as en passant, has not got past."""
    was = m.scene.passed.bit_count()
    is_taken = m.piece == PAWN and m.end - m.start == 16 and beside(m.target) & m.their_pawns
    return (
        m.safe
        and not m.trades
        and not is_taken
        and passed(m.pawns, m.their_pawns).bit_count() > was
    )


def _frees_their_pawn(m: MoveFacts) -> Bitboard:
    return their_passed(m.pawns, m.their_pawns) & ~m.scene.their_passed


def _candidate(m: MoveFacts) -> bool:
    """A pawn with no enemy on its file, and as many helpers as it has sentries."""
    sentries = beside(ahead(m.target)) & m.their_pawns
    helpers = beside(behind(m.target) | m.target) & m.pawns
    unopposed = not ahead(m.target) & (m.their_pawns | m.pawns)
    return m.quiet and unopposed and 0 < sentries.bit_count() <= helpers.bit_count()


PASSED_PAWNS = Principle(
    "passed pawns",
    "Make a passed pawn, and push it",
    [
        Sign("queens", PAWN, "makes a queen", lambda m: m.safe and m.promotion == QUEEN),
        Sign("makes passer", ANY, "makes a passed pawn", _new_passer),
        Sign(
            "passer far up",
            PAWN,
            "pushes the passed pawn",
            lambda m: _pushes_passer(m) and m.target & _FAR,
        ),
        Sign("pushes passer", PAWN, "pushes the passed pawn", _pushes_passer),
        Sign("candidate", PAWN, "advances the pawn that can become passed", _candidate),
        Sign(
            "pawn lever", PAWN, "challenges {men}", lambda m: m.quiet and m.attacks & m.their_pawns
        ),
        Sign(
            "escorts",
            KING,
            "brings the king nearer to {men}",
            lambda m: approached(m, m.scene.passed),
        ),
        Sign(
            "clears the way",
            (*PIECES, KING),
            "steps out of the way of {men}",
            lambda m: m.safe and not m.source & m.file and m.source >> 8 & m.scene.passed,
        ),
    ],
    [
        Sign(
            "underpromotes",
            PAWN,
            "promotes to less than a queen",
            lambda m: m.promotion not in (None, QUEEN),
            weight=-3,
        ),
        Sign("frees their pawn", PAWN, "leaves {men} passed", _frees_their_pawn),
    ],
)


BLOCKADE = Principle(
    "blockade",
    "Stop the opponent's passed pawns",
    [
        Sign(
            "enters square", KING, "steps into the square of {men}", lambda m: _square_entered(m, 1)
        ),
        Sign(
            "takes passer",
            ANY,
            "removes a passed pawn",
            lambda m: m.safe and m.taken & m.scene.their_passed,
        ),
        Sign(
            "blockades",
            (*MINORS, KING),
            "blockades {men}",
            lambda m: m.safe and m.target << 8 & m.scene.their_passed,
        ),
        Sign(
            "king to their passer",
            KING,
            "brings the king nearer to {men}",
            lambda m: approached(m, m.scene.their_passed),
        ),
        Sign(
            "covers",
            PIECES,
            "covers {squares}, in front of a passed pawn",
            lambda m: (
                m.quiet and m.attacks & ~m.attacked_before & m.scene.their_passed >> 8 & ~m.occupied
            ),
        ),
    ],
    [
        Sign(
            "leaves square",
            KING,
            "steps out of the square of {men}",
            lambda m: _square_entered(m, -1),
        ),
        Sign(
            "lifts blockade",
            (*PIECES, KING),
            "lifts the blockade of {men}",
            lambda m: not m.source & m.file and m.source << 8 & m.scene.their_passed & ~m.taken,
        ),
    ],
)
