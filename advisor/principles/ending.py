"""The principles of the ending. In a test, `m` is the move and `m.scene` the position."""

import chess
from chess import BB_RANK_1, BB_RANK_7, BB_SQUARES, KING, PAWN, QUEEN, ROOK, Bitboard

from tabiya.advisor.principles.general import GENERAL
from tabiya.advisor.principles.scene import (
    Look,
    ahead,
    behind,
    beside,
    nearest,
    off_centre,
    passed,
    their_passed,
)
from tabiya.advisor.principles.signs import ANY, MINORS, PIECES, Principle, Sign

_FAR = chess.BB_RANK_6 | BB_RANK_7


def _centralises(m: Look) -> int:
    return 0 if m.taken else off_centre(m.start) - off_centre(m.end)


def _approached(m: Look, targets: Bitboard) -> Bitboard:
    """The nearest of them, if the king has come nearer to it than it was to any."""
    now = nearest(m.end, targets)
    if m.taken or now >= nearest(m.start, targets):
        return 0
    return next(
        BB_SQUARES[square]
        for square in chess.scan_forward(targets)
        if chess.square_distance(m.end, square) == now
    )


def _weak_pawns(m: Look) -> Bitboard:
    return m.their_pawns & ~m.scene.their_pawn_attacks


def _outside_square(king: chess.Square, pawns: Bitboard) -> Bitboard:
    """Their pawns that the king cannot catch if they move first."""
    found = 0
    for pawn in chess.scan_forward(pawns):
        if chess.square_distance(king, pawn & 7) > min(pawn >> 3, 5):
            found |= BB_SQUARES[pawn]
    return found


def _square_entered(m: Look, sign: int) -> Bitboard:
    if m.scene.pieces:
        return 0
    runners = m.scene.their_passed & ~m.taken
    before, after = _outside_square(m.start, runners), _outside_square(m.end, runners)
    return before & ~after if sign > 0 else after & ~before


def _pushes_passer(m: Look) -> bool:
    return m.quiet and bool(m.source & m.scene.passed) and not m.promotion


def _new_passer(m: Look) -> bool:
    was = m.scene.passed.bit_count()
    return m.safe and not m.trades and passed(m.pawns, m.their_pawns).bit_count() > was


def _frees_their_pawn(m: Look) -> Bitboard:
    return their_passed(m.pawns, m.their_pawns) & ~m.scene.their_passed


def _candidate(m: Look) -> bool:
    """A pawn with no enemy on its file, and as many helpers as it has sentries."""
    sentries = beside(ahead(m.target)) & m.their_pawns
    helpers = beside(behind(m.target) | m.target) & m.pawns
    unopposed = not ahead(m.target) & (m.their_pawns | m.pawns)
    return m.quiet and unopposed and 0 < sentries.bit_count() <= helpers.bit_count()


def _behind_passer(m: Look, ours: bool) -> Bitboard:
    scene = m.scene
    pawns = scene.passed & ahead(m.target) if ours else scene.their_passed & behind(m.target)
    return pawns & m.attacks if m.safe and not m.source & m.file else 0


def _leaves_passer(m: Look) -> Bitboard:
    scene = m.scene
    pawns = scene.passed & ahead(m.source) | scene.their_passed & behind(m.source)
    return 0 if m.source & m.file or m.has_cause else pawns & m.attacked_before


def _cuts_off(m: Look) -> bool:
    """The rook holds the whole file between their king and every one of our passed pawns."""
    scene, file = m.scene, m.end & 7
    king_side = (scene.their_king & 7) - file
    if not (m.quiet and scene.passed and king_side) or m.source & m.file:
        return False
    beyond = all(((pawn & 7) - file) * king_side < 0 for pawn in chess.scan_forward(scene.passed))
    return (
        beyond and m.occupied & m.file == m.target and not m.attacks & BB_SQUARES[scene.their_king]
    )


def _opposition(m: Look, gaps: tuple[int, ...]) -> bool:
    scene = m.scene
    if scene.pieces or scene.their_pieces or m.taken:
        return False
    apart = sorted(
        (abs((m.end & 7) - (scene.their_king & 7)), abs((m.end >> 3) - (scene.their_king >> 3)))
    )
    return apart[0] == 0 and apart[1] in gaps


def _trades_pieces(m: Look) -> bool:
    return m.trades and m.victim != PAWN


def _offers_trade(m: Look) -> Bitboard:
    alike = m.scene.board.pieces_mask(m.piece, chess.BLACK)
    return m.attacks & ~m.attacked_before & alike if m.quiet else 0


def _on_bishops_colour(m: Look) -> int:
    """1 if the pawn steps onto the colour of our only bishop, -1 if it steps off it."""
    bishops = m.scene.bishops
    if bishops.bit_count() != 1 or not m.quiet or m.source & m.scene.passed:
        return 0
    shade = chess.BB_LIGHT_SQUARES if bishops & chess.BB_LIGHT_SQUARES else chess.BB_DARK_SQUARES
    return bool(m.target & shade) - bool(m.source & shade)


def _bare_king(m: Look) -> bool:
    return m.scene.theirs.bit_count() == 1 and bool(m.scene.pieces)


def _confines(m: Look) -> bool:
    """The piece's rank and file leave the bare king a smaller box."""

    def box(square: chess.Square) -> int:
        king, size = m.scene.their_king, 1
        for line, his in ((square & 7, king & 7), (square >> 3, king >> 3)):
            size *= line if his < line else 7 - line if his > line else 8
        return size

    return (
        _bare_king(m) and m.quiet and not m.check and bool(m.replies) and box(m.end) < box(m.start)
    )


ACTIVE_KING = Principle(
    "active king",
    "In the ending the king is a fighting piece",
    [
        Sign(
            "king to centre",
            KING,
            "brings the king towards the centre",
            lambda m: _centralises(m) > 0,
        ),
        Sign(
            "king to weak pawn",
            KING,
            "brings the king nearer to {men}",
            lambda m: _approached(m, _weak_pawns(m)),
        ),
        Sign(
            "king up",
            KING,
            "brings the king up the board",
            lambda m: not m.taken and m.end >> 3 > m.start >> 3,
        ),
        Sign(
            "king without pieces",
            KING,
            "brings the king towards the centre",
            lambda m: (
                _centralises(m) > 0
                and not m.scene.theirs & (m.scene.board.rooks | m.scene.board.queens)
            ),
        ),
    ],
    [
        Sign(
            "king to back rank",
            KING,
            "takes the king to the back rank",
            lambda m: not m.taken and m.target & BB_RANK_1 and not m.source & BB_RANK_1,
        ),
        Sign(
            "king from centre",
            KING,
            "takes the king away from the centre",
            lambda m: _centralises(m) < 0,
        ),
    ],
)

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
            lambda m: _approached(m, m.scene.passed),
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
            lambda m: _approached(m, m.scene.their_passed),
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
            lambda m: m.quiet and m.attacks & ~m.attacked_before & _weak_pawns(m),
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
            lambda m: m.safe and _centralises(m) > 0,
        )
    ],
    [
        Sign(
            "piece from centre",
            (*MINORS, QUEEN),
            "takes the {piece} away from the centre",
            lambda m: _centralises(m) < -1,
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
        Sign("trades", ANY, "exchanges {victim}", lambda m: m.trades and m.scene.lead >= 0),
    ],
    [
        Sign(
            "offers behind",
            PIECES,
            "offers an exchange while behind",
            lambda m: m.scene.lead < 0 and _offers_trade(m),
        ),
    ],
)

OPPOSITION = Principle(
    "opposition",
    "In a pawn ending, face the king and make it give way",
    [
        Sign("opposition", KING, "takes the opposition", lambda m: _opposition(m, (2,))),
        Sign(
            "distant opposition",
            KING,
            "takes the distant opposition",
            lambda m: _opposition(m, (4, 6)),
        ),
    ],
)

MATING = Principle(
    "mating the bare king",
    "Box the king in, and bring up your own",
    [
        Sign("confines", (ROOK, QUEEN), "shrinks the bare king's box", _confines, weight=2),
        Sign(
            "closes in",
            KING,
            "brings the king nearer to the other",
            lambda m: _bare_king(m) and _approached(m, m.scene.theirs),
            weight=1.5,
        ),
    ],
)

ENDING = (
    *GENERAL,
    ACTIVE_KING,
    PASSED_PAWNS,
    BLOCKADE,
    ROOK_BEHIND,
    ACTIVE_ROOK,
    TARGETS,
    CENTRALISATION,
    EXCHANGES,
    OPPOSITION,
    MATING,
)
