"""Bringing the pieces out, and the king to safety."""

import chess
from chess import BB_RANK_1, BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, Bitboard

from tabiya.advisor.principles.catalogue.opening.terms import CENTRE_FILES, KINGSIDE, RIM, at_home
from tabiya.advisor.principles.move_facts import MoveFacts
from tabiya.advisor.principles.signs import MINORS, PIECES, Principle, Sign
from tabiya.common.geometry import beside, squares

_FIANCHETTO, _LONG_DIAGONAL_PAWNS = squares("b2 g2"), squares("b3 g3")
#: By the pawn's square: where one of our own pawns would blunt the bishop.
_LONG_DIAGONALS = {chess.B3: squares("c3 d4 e5"), chess.G3: squares("f3 e4 d5")}
_QUEENS_POSTS = squares("c2 d2 e2")


def _develops(m: MoveFacts) -> bool:
    return m.safe and bool(m.source & m.scene.undeveloped)


def _castled(m: MoveFacts) -> bool:
    return m.scene.king in (chess.G1, chess.H1, chess.C1, chess.B1)


def _fianchetto_prepared(m: MoveFacts) -> Bitboard:
    ready = m.quiet and m.target & _LONG_DIAGONAL_PAWNS
    return m.scene.undeveloped & m.scene.bishops & beside(m.source >> 8) if ready else 0


def _clears_for_castling(m: MoveFacts) -> bool:
    return (
        m.safe
        and bool(m.source & KINGSIDE and m.scene.castling & chess.BB_H1)
        and not m.target & KINGSIDE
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
        Sign(
            "knight out",
            KNIGHT,
            "brings out the knight",
            lambda m: _develops(m) and not m.target & RIM,
        ),
        Sign(
            "king's bishop out",
            BISHOP,
            "brings out the bishop",
            lambda m: _develops(m) and m.start == chess.F1,
        ),
        Sign(
            "queen's bishop out",
            BISHOP,
            "brings out the bishop",
            lambda m: _develops(m) and m.start == chess.C1,
        ),
        Sign(
            "bishop after knights",
            BISHOP,
            "brings out the bishop",
            lambda m: _develops(m) and not m.scene.undeveloped & m.scene.board.knights,
        ),
        Sign(
            "follows up",
            MINORS,
            "uses the square cleared a move ago",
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
            "clear diagonal",
            PAWN,
            "prepares to fianchetto {men}",
            lambda m: not m.pawns & _LONG_DIAGONALS.get(m.end, 0) and _fianchetto_prepared(m),
        ),
        Sign(
            "frees bishop",
            PAWN,
            "opens a diagonal for {men}",
            lambda m: (
                m.safe and m.source & CENTRE_FILES and m.bishops_changed(m.scene.undeveloped, 1)
            ),
        ),
        Sign(
            "queen joins",
            QUEEN,
            "brings the queen off the back rank",
            lambda m: (
                m.safe and m.start == chess.D1 and not m.target & BB_RANK_1 and at_home(m) <= 1
            ),
        ),
        Sign(
            "queen behind",
            QUEEN,
            "puts the queen on a sheltered square",
            lambda m: (
                m.quiet
                and m.start == chess.D1
                and m.target & _QUEENS_POSTS
                and not m.scene.board.attackers_mask(chess.BLACK, m.end)
            ),
        ),
        Sign(
            "rook joins",
            ROOK,
            "brings the rook to a centre file",
            lambda m: (
                m.safe and _castled(m) and m.target & CENTRE_FILES and not m.source & CENTRE_FILES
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
            "second diagonal",
            PAWN,
            "spends a move on a bishop that could come out already",
            lambda m: (
                (bishop := _fianchetto_prepared(m))
                and m.scene.board.attacks_mask(chess.lsb(bishop)) & ~m.scene.ours
            ),
        ),
        Sign(
            "knight's square",
            (PAWN, QUEEN, BISHOP),
            "takes the best square from {men}",
            lambda m: m.end == chess.F3 and m.scene.undeveloped & chess.BB_G1,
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
            "castles at once",
            KING,
            "castles",
            lambda m: m.castles and m.end == chess.G1 and m.scene.our_last_source & KINGSIDE,
            needs_history=True,
        ),
        Sign(
            "ready to castle",
            MINORS,
            "clears the way for castling",
            lambda m: _clears_for_castling(m) and not m.occupied & KINGSIDE,
        ),
        Sign("kingside first", KNIGHT, "helps to clear the way for castling", _clears_for_castling),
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
            "loosens the king's cover",
            lambda m: m.start == chess.F2 and not m.taken and m.scene.king in (chess.E1, chess.G1),
        ),
        Sign("g-pawn", PAWN, "loosens the kingside", lambda m: m.end == chess.G4 and not m.taken),
    ],
)
