"""The fight for the centre."""

import chess
from chess import BB_CENTER, BB_RANK_2, BISHOP, KNIGHT, PAWN, Bitboard

from tabiya.advisor.principles.catalogue.opening.terms import (
    C3_F3,
    C3_TO_E3,
    CENTRE_FILES,
    D4_E4,
    RIM,
    THEIR_HALF,
)
from tabiya.advisor.principles.move_facts import MoveFacts
from tabiya.advisor.principles.signs import ANY, PIECES, Principle, Sign
from tabiya.common.geometry import behind, beside


def _supported(m: MoveFacts) -> Bitboard:
    """Our centre pawns that the man now guards."""
    return m.attacks & ~m.attacked_before & m.pawns & BB_CENTER if m.quiet else 0


def _challenged(m: MoveFacts) -> Bitboard:
    return 0 if m.taken else m.attacks & m.their_pawns & BB_CENTER


def _prepared(m: MoveFacts) -> Bitboard:
    """An empty d4 or e4 that the pawn now covers, with our own pawn ready to go there."""
    goals = m.attacks & D4_E4 & ~m.occupied & (m.pawns << 8 | (m.pawns << 8 & ~m.occupied) << 8)
    return goals if m.quiet and m.target & C3_TO_E3 else 0


def _contested(m: MoveFacts) -> Bitboard:
    """Their centre pawn's next square, where it would join another, now covered by us."""
    theirs = m.their_pawns
    goals = beside(theirs & BB_CENTER) & BB_CENTER & ~m.occupied & behind(theirs)
    return goals & m.attacks & ~m.attacked_before if m.quiet else 0


def _blocked_pawn(m: MoveFacts, files: Bitboard) -> Bitboard:
    return m.target >> 8 & m.pawns & BB_RANK_2 & files


CENTRE = Principle(
    "centre",
    "Occupy and control the centre",
    [
        Sign(
            "pawn duo",
            PAWN,
            "builds a pawn centre on {to}",
            lambda m: m.quiet and m.target & D4_E4 and beside(m.target) & m.pawns & D4_E4,
        ),
        Sign(
            "wing challenges",
            PAWN,
            "challenges {men} from the wing",
            lambda m: m.end == chess.C4 and not m.safe and _challenged(m),
        ),
        Sign("challenges", PAWN, "challenges {men}", _challenged),
        Sign(
            "first centre pawn",
            PAWN,
            "puts a pawn in the centre",
            lambda m: m.quiet and m.target & D4_E4 and not m.scene.pawns & BB_CENTER,
        ),
        Sign(
            "trades centre pawn",
            PAWN,
            "exchanges {victim}",
            lambda m: m.trades and m.taken & m.scene.their_pawns & BB_CENTER,
        ),
        Sign(
            "takes inwards",
            PAWN,
            "captures towards the centre",
            lambda m: m.safe and m.taken and abs(2 * (m.end & 7) - 7) < abs(2 * (m.start & 7) - 7),
        ),
        Sign(
            "gains space",
            PAWN,
            "gains space in the centre",
            lambda m: m.quiet and m.target & BB_CENTER & THEIR_HALF,
        ),
        Sign(
            "c-pawn",
            PAWN,
            "fights for {squares} with the c-pawn",
            lambda m: m.quiet and m.end == chess.C4 and m.attacks & BB_CENTER,
        ),
        Sign("contests", ANY, "guards {squares} against a second centre pawn", _contested),
        Sign(
            "meets the pawn",
            PAWN,
            "stops {men}, which has just advanced",
            lambda m: m.quiet and m.target << 8 & m.scene.their_last & m.their_pawns & BB_CENTER,
            needs_history=True,
        ),
        Sign(
            "reinforces",
            ANY,
            "supports {men}",
            lambda m: _supported(m) & m.scene.attacks_from(m.scene.their_last),
            needs_history=True,
        ),
        Sign("pawn supports", PAWN, "supports {men}", _supported),
        Sign(
            "prepares a challenge",
            PAWN,
            "prepares to challenge {men}",
            lambda m: beside(_prepared(m) << 8) & m.their_pawns & BB_CENTER,
        ),
        Sign("prepares", PAWN, "prepares to put a pawn on {squares}", _prepared),
        Sign(
            "knight on centre",
            KNIGHT,
            "bears on {squares}",
            lambda m: m.quiet and m.target & C3_F3 and m.attacks & BB_CENTER,
        ),
        Sign(
            "bishop on centre",
            BISHOP,
            "bears on {squares}",
            lambda m: m.quiet and m.attacks & ~m.attacked_before & BB_CENTER,
        ),
        Sign("piece supports", PIECES, "supports {men}", _supported),
        Sign(
            "piece takes centre",
            PIECES,
            "captures in the centre",
            lambda m: m.safe and m.taken & BB_CENTER,
        ),
    ],
    [
        Sign("rim", KNIGHT, "puts the knight on the rim", lambda m: m.target & RIM and not m.taken),
        Sign(
            "blocks centre pawn", PIECES, "blocks {men}", lambda m: _blocked_pawn(m, CENTRE_FILES)
        ),
        Sign(
            "blocks c-pawn",
            PIECES,
            "blocks {men} in a queen's pawn game",
            lambda m: (
                m.pawns & chess.BB_D4
                and not m.pawns & chess.BB_E4
                and _blocked_pawn(m, chess.BB_FILE_C)
            ),
        ),
    ],
)
