"""The principles of the opening. In a test, `m` is the move and `m.scene` the position.

No sign names an opening or a line: there is no book.
"""

import chess
from chess import BB_CENTER, BB_RANK_1, BB_RANK_2, BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, Bitboard

from tabiya.advisor.principles.general import GENERAL
from tabiya.advisor.principles.scene import Look, behind, beside, squares
from tabiya.advisor.principles.signs import ANY, MINORS, PIECES, Principle, Sign

_CENTRE_FILES = chess.BB_FILE_D | chess.BB_FILE_E
_RIM = chess.BB_FILE_A | chess.BB_FILE_H
_THEIR_HALF = chess.BB_ALL << 32 & chess.BB_ALL
_FIANCHETTO, _LONG_DIAGONAL_PAWNS = squares("b2 g2"), squares("b3 g3")
_KINGSIDE = squares("f1 g1")
_D4_E4, _C3_TO_E3, _POSTS = squares("d4 e4"), squares("c3 d3 e3"), squares("b4 g4")
_WING_LUNGES, _ROOK_PAWN_STEPS = squares("a4 b4 h4 a5 b5 h5"), squares("a3 h3")


def _develops(m: Look) -> bool:
    return m.safe and bool(m.source & m.scene.undeveloped)


def _at_home(m: Look) -> int:
    return m.scene.undeveloped.bit_count()


def _castled(m: Look) -> bool:
    return m.scene.king in (chess.G1, chess.H1, chess.C1, chess.B1)


def _supported(m: Look) -> Bitboard:
    """Our centre pawns that the man now guards."""
    return m.attacks & ~m.attacked_before & m.pawns & BB_CENTER if m.quiet else 0


def _challenged(m: Look) -> Bitboard:
    return 0 if m.taken else m.attacks & m.their_pawns & BB_CENTER


def _prepared(m: Look) -> Bitboard:
    """An empty d4 or e4 that the pawn now covers, with our own pawn ready to go there."""
    goals = m.attacks & _D4_E4 & ~m.occupied & (m.pawns << 8 | (m.pawns << 8 & ~m.occupied) << 8)
    return goals if m.quiet and m.target & _C3_TO_E3 else 0


def _contested(m: Look) -> Bitboard:
    """Their centre pawn's next square, where it would join another, now covered by us."""
    theirs = m.their_pawns
    goals = beside(theirs & BB_CENTER) & BB_CENTER & ~m.occupied & behind(theirs)
    return goals & m.attacks & ~m.attacked_before if m.quiet else 0


def _fianchetto_prepared(m: Look) -> Bitboard:
    ready = m.quiet and m.target & _LONG_DIAGONAL_PAWNS
    return m.scene.undeveloped & m.scene.bishops & beside(m.source >> 8) if ready else 0


def _neglected_fianchetto(m: Look) -> Bitboard:
    nest = m.attacked_before & _FIANCHETTO & ~m.occupied
    return nest & m.pawns >> 8 if _develops(m) and not m.taken else 0


def _blocked_pawn(m: Look, files: Bitboard) -> Bitboard:
    return m.target >> 8 & m.pawns & BB_RANK_2 & files


def _clears_for_castling(m: Look) -> bool:
    return (
        m.safe
        and bool(m.source & _KINGSIDE and m.scene.castling & chess.BB_H1)
        and not m.target & _KINGSIDE
    )


def _moves_again(m: Look) -> bool:
    return not m.source & BB_RANK_1 and not m.has_cause and bool(_at_home(m))


def _can_be_chased(m: Look) -> bool:
    """By a pawn that steps up one square, guarded by another."""
    steps = m.their_pawns >> 8 & ~m.occupied & beside(m.their_pawns >> 8)
    return m.quiet and bool(beside(steps >> 8) & m.target)


def _idle_wing_pawn(m: Look, targets: Bitboard) -> bool:
    return bool(m.target & targets) and not m.has_cause and not m.threats


def _questioned(m: Look) -> Bitboard:
    board = m.scene.board
    return m.quiet and m.attacks & m.scene.theirs & (board.bishops | board.knights) & ~_THEIR_HALF


def _kept_out(m: Look) -> Bitboard:
    """b4 or g4, where one of their minor pieces could have come."""
    post = m.attacks & _POSTS & ~m.occupied
    board = m.scene.board
    if not post or not m.quiet or not m.target & _RIM:
        return 0
    comers = board.attackers_mask(chess.BLACK, chess.lsb(post)) & (board.knights | board.bishops)
    return post if comers else 0


CENTRE = Principle(
    "centre",
    "Occupy and control the centre",
    [
        Sign(
            "pawn duo",
            PAWN,
            "builds a pawn centre on {to}",
            lambda m: m.quiet and m.target & _D4_E4 and beside(m.target) & m.pawns & _D4_E4,
        ),
        Sign("challenges", PAWN, "challenges {men}", _challenged),
        Sign(
            "first centre pawn",
            PAWN,
            "puts a pawn in the centre",
            lambda m: m.quiet and m.target & _D4_E4 and not m.scene.pawns & BB_CENTER,
        ),
        Sign(
            "centre pawn",
            PAWN,
            "puts a pawn in the centre",
            lambda m: not m.taken and m.target & _D4_E4,
        ),
        Sign(
            "trades centre pawn",
            PAWN,
            "exchanges {victim}",
            lambda m: m.trades and m.taken & m.scene.their_pawns & BB_CENTER,
        ),
        Sign(
            "trades from the wing",
            PAWN,
            "gives a wing pawn for a centre pawn",
            lambda m: (
                m.trades
                and m.taken & m.scene.their_pawns & _CENTRE_FILES
                and not m.source & _CENTRE_FILES
            ),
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
            lambda m: m.quiet and m.target & BB_CENTER & _THEIR_HALF,
        ),
        Sign(
            "c-pawn",
            PAWN,
            "fights for {squares} with the c-pawn",
            lambda m: m.quiet and m.end == chess.C4 and m.attacks & BB_CENTER,
        ),
        Sign("contests", ANY, "guards {squares} against a second centre pawn", _contested),
        Sign("pawn supports", PAWN, "supports {men}", _supported),
        Sign("prepares", PAWN, "prepares to put a pawn on {squares}", _prepared),
        Sign(
            "knight on centre",
            KNIGHT,
            "bears on {squares}",
            lambda m: _develops(m) and m.attacks & BB_CENTER,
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
        Sign(
            "rim", KNIGHT, "puts the knight on the rim", lambda m: m.target & _RIM and not m.taken
        ),
        Sign(
            "blocks centre pawn", PIECES, "blocks {men}", lambda m: _blocked_pawn(m, _CENTRE_FILES)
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
        Sign(
            "releases",
            PAWN,
            "releases the tension in the centre",
            lambda m: not m.taken and m.attacked_before & m.their_pawns & BB_CENTER,
        ),
    ],
)

DEVELOPMENT = Principle(
    "development",
    "Bring out your knights and bishops",
    [
        Sign(
            "fianchetto",
            BISHOP,
            "puts the bishop on the long diagonal",
            lambda m: _develops(m) and m.target & _FIANCHETTO,
        ),
        Sign("knight out", KNIGHT, "brings out the knight", _develops),
        Sign("bishop out", BISHOP, "brings out the bishop", _develops),
        Sign(
            "bishop after knights",
            BISHOP,
            "brings out the bishop",
            lambda m: _develops(m) and not m.scene.undeveloped & m.scene.board.knights,
        ),
        Sign(
            "follows up",
            MINORS,
            "uses the square that the last move cleared",
            lambda m: (
                _develops(m)
                and (m.target | chess.between(m.start, m.end)) & m.scene.our_last_source
            ),
            needs_history=True,
        ),
        Sign(
            "king's fianchetto",
            PAWN,
            "prepares to fianchetto {men}",
            lambda m: _fianchetto_prepared(m) & chess.BB_F1,
        ),
        Sign(
            "queen's fianchetto",
            PAWN,
            "prepares to fianchetto {men}",
            lambda m: _fianchetto_prepared(m) & chess.BB_C1,
        ),
        Sign(
            "frees bishop",
            PAWN,
            "opens a diagonal for {men}",
            lambda m: (
                m.safe and m.source & _CENTRE_FILES and m.bishops_changed(m.scene.undeveloped, 1)
            ),
        ),
        Sign(
            "queen joins",
            QUEEN,
            "brings the queen off the back rank",
            lambda m: (
                m.safe and m.start == chess.D1 and not m.target & BB_RANK_1 and _at_home(m) <= 1
            ),
        ),
        Sign(
            "rook joins",
            ROOK,
            "brings the rook to a centre file",
            lambda m: (
                m.safe and _castled(m) and m.target & _CENTRE_FILES and not m.source & _CENTRE_FILES
            ),
        ),
    ],
    [
        Sign(
            "undevelops",
            MINORS,
            "takes the {piece} back to the first rank",
            lambda m: m.target & BB_RANK_1 and not m.taken,
        ),
        Sign(
            "no fianchetto",
            BISHOP,
            "passes over the fianchetto on {squares}",
            _neglected_fianchetto,
        ),
        Sign(
            "second diagonal",
            PAWN,
            "spends a move on a bishop that could come out already",
            lambda m: (
                (bishop := _fianchetto_prepared(m))
                and m.scene.board.attacks_mask(chess.lsb(bishop)) & ~m.scene.ours
            ),
        ),
        Sign(
            "piece shuts bishop",
            PIECES,
            "gets in the way of {men}",
            lambda m: m.bishops_changed(m.scene.undeveloped, -1),
        ),
        Sign(
            "pawn shuts bishop",
            PAWN,
            "gets in the way of {men}",
            lambda m: m.bishops_changed(chess.BB_ALL, -1),
        ),
        Sign(
            "bishop before knight",
            BISHOP,
            "brings out a bishop before either knight",
            lambda m: (
                _develops(m) and (m.scene.undeveloped & m.scene.board.knights).bit_count() == 2
            ),
        ),
    ],
)

KING_SAFETY = Principle(
    "king safety",
    "Castle early, behind unmoved pawns",
    [
        Sign("castles short", KING, "castles", lambda m: m.castles and m.end == chess.G1),
        Sign("castles long", KING, "castles", lambda m: m.castles and m.end == chess.C1),
        Sign(
            "ready to castle",
            MINORS,
            "clears the way for castling",
            lambda m: _clears_for_castling(m) and not m.occupied & _KINGSIDE,
        ),
        Sign("kingside first", MINORS, "helps to clear the way for castling", _clears_for_castling),
    ],
    [
        Sign("king walks", KING, "gives up castling", lambda m: m.scene.castling and not m.castles),
        Sign(
            "rook forfeits",
            ROOK,
            "gives up castling on that side",
            lambda m: m.source & m.scene.castling,
        ),
        Sign(
            "f-pawn",
            PAWN,
            "opens a diagonal to the king's side",
            lambda m: m.start == chess.F2 and not m.taken and m.scene.king in (chess.E1, chess.G1),
        ),
        Sign("g-pawn", PAWN, "loosens the kingside", lambda m: m.end == chess.G4 and not m.taken),
    ],
)

TEMPO = Principle(
    "tempo",
    "Move no piece twice, and no wing pawn, without cause",
    [
        Sign("questions", PAWN, "puts the question to {men}", _questioned),
    ],
    [
        Sign(
            "twice running",
            PIECES,
            "moves the same piece twice running",
            lambda m: m.source & m.scene.our_last and not m.has_cause,
            needs_history=True,
        ),
        Sign(
            "knight again",
            KNIGHT,
            "moves the knight again before development is complete",
            _moves_again,
        ),
        Sign(
            "bishop again",
            BISHOP,
            "moves the bishop again before development is complete",
            _moves_again,
        ),
        Sign(
            "wing lunge",
            PAWN,
            "spends a move on a wing pawn",
            lambda m: _idle_wing_pawn(m, _WING_LUNGES),
        ),
        Sign(
            "rook's pawn",
            PAWN,
            "spends a move on a rook's pawn",
            lambda m: _idle_wing_pawn(m, _ROOK_PAWN_STEPS) and _at_home(m) >= 3,
        ),
        Sign(
            "pawn again",
            PAWN,
            "moves a pawn for the second time",
            lambda m: not m.source & BB_RANK_2 and not m.has_cause,
        ),
        Sign(
            "idle king",
            KING,
            "spends a move on the king",
            lambda m: not m.castles and not m.has_cause,
        ),
        Sign(
            "early rook",
            ROOK,
            "moves a rook before the minor pieces are out",
            lambda m: _at_home(m) >= 2 and not m.has_cause,
        ),
        Sign("chased", PIECES, "puts the {piece} where a pawn can attack it", _can_be_chased),
    ],
)

EARLY_QUEEN = Principle(
    "early queen",
    "Keep the queen back until the minor pieces are out",
    broken=[
        Sign(
            "queen far out",
            QUEEN,
            "sends the queen far out early",
            lambda m: _at_home(m) >= 2 and m.end >= chess.A4 and not m.has_cause,
        ),
        Sign(
            "queen first",
            QUEEN,
            "moves the queen before the minor pieces",
            lambda m: _at_home(m) >= 3 and not m.has_cause,
        ),
        Sign(
            "queen again",
            QUEEN,
            "moves the queen again before development is complete",
            _moves_again,
        ),
    ],
)

PROPHYLAXIS = Principle(
    "prophylaxis",
    "Deny the opponent's pieces their best squares",
    [Sign("keeps out", PAWN, "takes {squares} from the opponent's pieces", _kept_out)],
)

EXCHANGES = Principle(
    "exchanges",
    "Exchange rather than lose time, but value your bishops",
    [
        Sign(
            "trades under fire",
            PIECES,
            "exchanges the attacked {piece}",
            lambda m: m.trades and m.fleeing,
        ),
        Sign(
            "trades intruder",
            ANY,
            "exchanges {victim}, which had come forward",
            lambda m: m.trades and m.taken & ~_THEIR_HALF,
        ),
        Sign(
            "takes a bishop",
            KNIGHT,
            "gives a knight for a bishop",
            lambda m: m.trades and m.victim == BISHOP,
        ),
    ],
    [
        Sign(
            "gives a bishop",
            BISHOP,
            "gives a bishop for a knight",
            lambda m: m.trades and m.victim == KNIGHT,
        ),
    ],
)

OPENING = (*GENERAL, CENTRE, DEVELOPMENT, KING_SAFETY, TEMPO, EARLY_QUEEN, PROPHYLAXIS, EXCHANGES)
