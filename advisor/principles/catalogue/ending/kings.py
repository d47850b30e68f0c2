"""The king in the ending."""

import chess
from chess import BB_RANK_1, KING, QUEEN, ROOK

from tabiya.advisor.principles.catalogue.ending.terms import approached, centralises, weak_pawns
from tabiya.advisor.principles.move_facts import MoveFacts
from tabiya.advisor.principles.signs import Principle, Sign


def _opposition(m: MoveFacts, gaps: tuple[int, ...]) -> bool:
    scene = m.scene
    if scene.pieces or scene.their_pieces or m.taken:
        return False
    apart = sorted(
        (abs((m.end & 7) - (scene.their_king & 7)), abs((m.end >> 3) - (scene.their_king >> 3)))
    )
    return apart[0] == 0 and apart[1] in gaps


def _bare_king(m: MoveFacts) -> bool:
    return m.scene.theirs.bit_count() == 1 and bool(m.scene.pieces)


def _confines(m: MoveFacts) -> bool:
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
            lambda m: centralises(m) > 0,
        ),
        Sign(
            "king to weak pawn",
            KING,
            "brings the king nearer to {men}",
            lambda m: approached(m, weak_pawns(m)),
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
                centralises(m) > 0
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
            lambda m: centralises(m) < 0,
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
            lambda m: _bare_king(m) and approached(m, m.scene.theirs),
            weight=1.5,
        ),
    ],
)
