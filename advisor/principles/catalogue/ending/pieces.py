"""Where pieces belong in the ending, and when to exchange them."""

from dataclasses import replace

import chess
from chess import BB_RANK_7, BB_SQUARES, PAWN, QUEEN, ROOK, Bitboard

from tabiya.advisor.principles.catalogue.ending.terms import centralises, weak_pawns
from tabiya.advisor.principles.catalogue.general import INITIATIVE
from tabiya.advisor.principles.move_facts import MoveFacts
from tabiya.advisor.principles.signs import ANY, MINORS, PIECES, Principle, Sign
from tabiya.common.geometry import ahead, behind


def _behind_passer(m: MoveFacts, ours: bool) -> Bitboard:
    scene = m.scene
    pawns = scene.passed & ahead(m.target) if ours else scene.their_passed & behind(m.target)
    return pawns & m.attacks if m.safe and not m.source & m.file else 0


def _leaves_passer(m: MoveFacts) -> Bitboard:
    scene = m.scene
    pawns = scene.passed & ahead(m.source) | scene.their_passed & behind(m.source)
    return 0 if m.source & m.file or m.has_cause else pawns & m.attacked_before


def _cuts_off(m: MoveFacts) -> bool:
    """The rook holds the whole file between their king and every one of our passed pawns."""
    scene, file = m.scene, m.end & 7
    king_side = (scene.their_king & 7) - file
    if not (m.quiet and scene.passed and king_side) or m.source & m.file:
        return False
    beyond = all(((pawn & 7) - file) * king_side < 0 for pawn in chess.scan_forward(scene.passed))
    return (
        beyond and m.occupied & m.file == m.target and not m.attacks & BB_SQUARES[scene.their_king]
    )


def _trades_pieces(m: MoveFacts) -> bool:
    return m.trades and m.victim != PAWN


def _offers_trade(m: MoveFacts) -> Bitboard:
    alike = m.scene.board.pieces_mask(m.piece, chess.BLACK)
    return m.attacks & ~m.attacked_before & alike if m.quiet else 0


def _on_bishops_colour(m: MoveFacts) -> int:
    """1 if the pawn steps onto the colour of our only bishop, -1 if it steps off it."""
    bishops = m.scene.bishops
    if bishops.bit_count() != 1 or not m.quiet or m.source & m.scene.passed:
        return 0
    shade = chess.BB_LIGHT_SQUARES if bishops & chess.BB_LIGHT_SQUARES else chess.BB_DARK_SQUARES
    return bool(m.target & shade) - bool(m.source & shade)


ROOK_BEHIND = Principle(
    "rook behind passed pawns",
    "Rooks belong behind passed pawns, yours or the opponent's",
    [
        Sign(
            "behind ours",
            ROOK,
            "puts the rook behind {men}",
            lambda m: _behind_passer(m, ours=True),
        ),
        Sign(
            "behind theirs",
            ROOK,
            "puts the rook behind {men}",
            lambda m: _behind_passer(m, ours=False),
        ),
    ],
    [Sign("from behind", ROOK, "takes the rook from behind {men}", _leaves_passer)],
)


ACTIVE_ROOK = Principle(
    "active rook",
    "Keep the rook active",
    [
        Sign(
            "seventh",
            ROOK,
            "takes the rook to the seventh rank",
            lambda m: (
                m.safe
                and m.target & BB_RANK_7
                and not m.source & BB_RANK_7
                and m.scene.theirs & ~m.taken & (BB_RANK_7 | chess.BB_RANK_8)
            ),
        ),
        Sign("cuts off", ROOK, "cuts the king off from the passed pawn", _cuts_off),
        Sign(
            "rook enters",
            ROOK,
            "takes the rook into the opponent's half",
            lambda m: m.safe and m.end >= chess.A5 > m.start,
        ),
        Sign(
            "open file",
            ROOK,
            "takes an open file",
            lambda m: (
                m.quiet
                and not m.source & m.file
                and not m.file & m.scene.board.pawns
                and (ahead(m.source) | behind(m.source)) & m.scene.board.pawns
            ),
        ),
    ],
)


TARGETS = Principle(
    "targets",
    "Attack weak pawns, and keep yours off your bishop's colour",
    [
        Sign(
            "presses",
            PIECES,
            "puts pressure on {men}",
            lambda m: m.quiet and m.attacks & ~m.attacked_before & weak_pawns(m),
        ),
        Sign(
            "off the colour",
            PAWN,
            "moves a pawn off the bishop's colour",
            lambda m: _on_bishops_colour(m) < 0,
        ),
    ],
)


CENTRALISATION = Principle(
    "centralisation",
    "Pieces work best from the centre",
    [
        Sign(
            "piece to centre",
            (*MINORS, QUEEN),
            "brings the {piece} towards the centre",
            lambda m: m.safe and centralises(m) > 0,
        )
    ],
    [
        Sign(
            "piece from centre",
            (*MINORS, QUEEN),
            "takes the {piece} away from the centre",
            lambda m: centralises(m) < -1,
        )
    ],
)


EXCHANGES = Principle(
    "exchanges",
    "When ahead exchange pieces, and when behind pawns",
    [
        Sign(
            "trades ahead",
            ANY,
            "exchanges pieces while ahead",
            lambda m: _trades_pieces(m) and m.scene.lead > 0,
        ),
        Sign(
            "offers ahead",
            PIECES,
            "offers an exchange while ahead",
            lambda m: m.scene.lead > 0 and _offers_trade(m),
        ),
        Sign(
            "pawns behind",
            ANY,
            "exchanges pawns while behind",
            lambda m: m.trades and m.victim == PAWN and m.scene.lead < 0,
        ),
    ],
    [
        Sign(
            "trades behind",
            ANY,
            "exchanges pieces while behind",
            lambda m: _trades_pieces(m) and m.scene.lead < 0,
        ),
        Sign(
            "offers behind",
            PIECES,
            "offers an exchange while behind",
            lambda m: m.scene.lead < 0 and _offers_trade(m),
        ),
        Sign(
            "pawns ahead",
            ANY,
            "exchanges pawns while ahead",
            lambda m: m.trades and m.victim == PAWN and m.scene.lead > 0,
        ),
    ],
)


FORCING = replace(
    INITIATIVE, followed=[Sign("trades", ANY, "exchanges {victim}", lambda m: m.trades)]
)
