"""What is worth a move in the opening, and what is not."""

import chess
from chess import BB_RANK_1, BB_RANK_2, BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, Bitboard

from tabiya.advisor.principles.catalogue.opening.terms import POSTS, RIM, THEIR_HALF, at_home
from tabiya.advisor.principles.move_facts import MoveFacts
from tabiya.advisor.principles.signs import ANY, PIECES, Principle, Sign
from tabiya.common.geometry import beside, squares

_WING_LUNGES, _ROOK_PAWN_STEPS = squares("a4 b4 h4 a5 b5 h5"), squares("a3 h3")


def _moves_again(m: MoveFacts) -> bool:
    return not m.source & BB_RANK_1 and not m.has_cause and bool(at_home(m))


def _queen_must(m: MoveFacts) -> bool:
    """Guarding a pawn is no cause for her: a lesser man can usually do that."""
    return bool(m.taken or m.fleeing or m.scene.in_check or m.scene.faces_mate)


def _was_prepared(m: MoveFacts) -> bool:
    """A double step to a square that our last move, with a pawn, came to cover."""
    scene = m.scene
    covered = scene.attacks_from(scene.our_last & scene.pawns)
    return not m.taken and m.end - m.start == 16 and bool(m.target & covered)


def _can_be_chased(m: MoveFacts) -> bool:
    """By a pawn that steps up one square, guarded by another."""
    steps = m.their_pawns >> 8 & ~m.occupied & beside(m.their_pawns >> 8)
    return m.quiet and bool(beside(steps >> 8) & m.target)


def _idle_wing_pawn(m: MoveFacts, targets: Bitboard) -> bool:
    return bool(m.target & targets) and not m.has_cause and not m.threats


def _questioned(m: MoveFacts) -> Bitboard:
    board = m.scene.board
    return m.quiet and m.attacks & m.scene.theirs & (board.bishops | board.knights) & ~THEIR_HALF


def _restrained(m: MoveFacts) -> Bitboard:
    """Their b-pawn, which its neighbour on a6 or c6 was ready to support on b5."""
    ready = m.their_pawns & (chess.BB_A6 | chess.BB_C6) and not m.occupied & chess.BB_B5
    return m.their_pawns & chess.BB_B7 if m.quiet and m.end == chess.A4 and ready else 0


def _expands(m: MoveFacts) -> bool:
    return m.quiet and m.end == chess.B4 and bool(m.pawns & chess.BB_A3)


def _kept_out(m: MoveFacts) -> Bitboard:
    """b4 or g4, where one of their minor pieces could have come."""
    post = m.attacks & POSTS & ~m.occupied
    board = m.scene.board
    if not post or not m.quiet or not m.target & RIM:
        return 0
    comers = board.attackers_mask(chess.BLACK, chess.lsb(post)) & (board.knights | board.bishops)
    return post if comers else 0


TEMPO = Principle(
    "tempo",
    "Move no piece twice, and no wing pawn, without cause",
    [
        Sign("questions", PAWN, "puts the question to {men}", _questioned),
        Sign(
            "carries out",
            PAWN,
            "makes the advance prepared a move ago",
            _was_prepared,
            needs_history=True,
        ),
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
            lambda m: _idle_wing_pawn(m, _WING_LUNGES) and not _restrained(m) and not _expands(m),
        ),
        Sign(
            "rook's pawn",
            PAWN,
            "spends a move on a rook's pawn",
            lambda m: _idle_wing_pawn(m, _ROOK_PAWN_STEPS) and at_home(m) >= 3 and not _kept_out(m),
        ),
        Sign(
            "pawn again",
            PAWN,
            "moves the same pawn again",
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
            lambda m: at_home(m) >= 2 and not m.has_cause,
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
            lambda m: at_home(m) >= 2 and m.end >= chess.A4 and not _queen_must(m),
        ),
        Sign(
            "queen first",
            QUEEN,
            "moves the queen before the minor pieces",
            lambda m: at_home(m) >= 3 and not _queen_must(m),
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
    "Take squares from the opponent before they are used",
    [
        Sign("keeps out", PAWN, "takes {squares} from the opponent's pieces", _kept_out),
        Sign("restrains", PAWN, "discourages the advance of {men}", _restrained),
        Sign("expands", PAWN, "gains space on the queenside, backed by the a-pawn", _expands),
    ],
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
            lambda m: m.trades and m.taken & ~THEIR_HALF,
        ),
        Sign(
            "trades at once",
            ANY,
            "exchanges {victim} as soon as it arrives",
            lambda m: m.trades and m.taken & m.scene.their_last,
            needs_history=True,
        ),
        Sign(
            "takes a bishop",
            KNIGHT,
            "gives a knight for a bishop",
            lambda m: m.trades and m.victim == BISHOP,
        ),
        Sign(
            "trades a knight",
            KNIGHT,
            "exchanges {victim}",
            lambda m: m.trades and m.victim == KNIGHT,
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
