"""Principles that hold in every phase."""

from chess import BB_RANK_1, BB_RANK_2, BB_RANK_3, KING, KNIGHT, PAWN, Bitboard, lsb

from tabiya.advisor.features.squares import outposts
from tabiya.advisor.principles.move_facts import MoveFacts
from tabiya.advisor.principles.signs import ANY, PIECES, Principle, Sign
from tabiya.common.geometry import ahead, behind, beside
from tabiya.common.material import VALUES, value_on

_OUR_CAMP = BB_RANK_1 | BB_RANK_2 | BB_RANK_3


def _takes_back(m: MoveFacts) -> bool:
    return m.safe and m.scene.just_captured and bool(m.target & m.scene.their_last)


def _levels(m: MoveFacts) -> bool:
    return m.gain > 0 and m.scene.lead < 0 <= m.scene.lead + VALUES[m.victim or 0]


def _declines(m: MoveFacts, least: int) -> Bitboard:
    """What could have been taken by a side that is so many pawns behind."""
    scene = m.scene
    due = scene.lead <= -least and scene.offered.most >= 100 * least
    return scene.offered.squares if due and not m.taken and not m.check else 0


def _defended(m: MoveFacts) -> Bitboard:
    return 0 if m.check or not m.safe else m.scene.peril.squares & ~m.source & ~m.loose


def _hits_newcomer(m: MoveFacts) -> Bitboard:
    """With a man that is worth no more."""
    hit = m.attacks & ~m.attacked_before & m.scene.their_last if m.quiet else 0
    return hit if hit and 0 < VALUES[m.piece] <= value_on(m.scene.board, lsb(hit)) else 0


def _outpost(m: MoveFacts) -> bool:
    return m.safe and bool(m.target & outposts(m.pawns, m.their_pawns))


def _doubles(m: MoveFacts) -> bool:
    return bool(m.taken and not m.promotion and (ahead(m.target) | behind(m.target)) & m.pawns)


MATE = Principle(
    "mate",
    "Mate ends the game, and stalemate draws it",
    [
        Sign("mate", ANY, "gives mate", lambda m: m.check and not m.replies, weight=20),
        Sign(
            "stops mate",
            ANY,
            "meets the threat of mate",
            lambda m: m.scene.faces_mate and not m.allows_mate and not m.check,
            weight=2,
        ),
        Sign(
            "threatens mate", ANY, "threatens mate", lambda m: m.safe and m.threatens_mate, weight=1
        ),
    ],
    [
        Sign("allows mate", ANY, "allows mate in one", lambda m: m.allows_mate, weight=-15),
        Sign(
            "stalemate",
            ANY,
            "gives stalemate",
            lambda m: not m.check and not m.replies and m.scene.lead > 0,
            weight=-10,
        ),
    ],
)

MATERIAL = Principle(
    "material",
    "Take what is offered, and take back",
    [
        Sign("takes back", ANY, "takes back on {to}", _takes_back, needs_history=True),
        Sign("levels", ANY, "wins back material on {to}", _levels),
        Sign(
            "takes at once",
            ANY,
            "takes {victim}",
            lambda m: m.gain > 0 and m.taken & m.scene.newly_offered,
            needs_history=True,
        ),
        Sign("wins a piece", ANY, "takes {victim}", lambda m: m.taken and m.gain > 150),
        Sign("wins a pawn", ANY, "takes {victim}", lambda m: m.taken and 0 < m.gain <= 150),
    ],
    [
        Sign("stays a piece down", ANY, "does not take on {squares}", lambda m: _declines(m, 2)),
    ],
)

SAFETY = Principle(
    "safety",
    "Leave nothing to be taken",
    [
        Sign(
            "piece flees",
            PIECES,
            "takes the {piece} out of danger",
            lambda m: m.fleeing and m.quiet,
        ),
        Sign("pawn flees", PAWN, "takes the pawn out of danger", lambda m: m.fleeing and m.quiet),
        Sign("defends", ANY, "meets the threat to {men}", _defended),
        Sign(
            "answers",
            ANY,
            "meets the threat to {men}",
            lambda m: _defended(m) & m.scene.new_peril,
            needs_history=True,
        ),
    ],
    [
        Sign("gives a piece", PIECES, "lets the {piece} be taken on {to}", lambda m: not m.safe),
        Sign(
            "leaves a piece",
            ANY,
            "leaves {men} open to capture",
            lambda m: m.loose & m.scene.pieces,
        ),
        Sign(
            "ignores",
            ANY,
            "ignores the new threat to {men}",
            lambda m: m.loose & m.scene.new_peril,
            needs_history=True,
        ),
        Sign("gives a pawn", PAWN, "lets the pawn be taken on {to}", lambda m: not m.safe),
        Sign("leaves a pawn", ANY, "leaves {men} open to capture", lambda m: m.loose & m.pawns),
    ],
)

INITIATIVE = Principle(
    "initiative",
    "Gain time with threats and forcing moves",
    [
        Sign(
            "hits a piece",
            ANY,
            "threatens to take {men}",
            lambda m: m.threats & m.scene.their_pieces,
        ),
        Sign("hits a pawn", ANY, "threatens to take {men}", lambda m: m.threats & m.their_pawns),
        Sign(
            "hits newcomer",
            ANY,
            "attacks {men}, which has just moved",
            _hits_newcomer,
            needs_history=True,
        ),
        Sign("pins", PIECES[1:], "pins {men}", lambda m: m.safe and m.pinned()),
        Sign("checks", ANY, "gives check", lambda m: m.safe and m.check),
    ],
)

ACTIVITY = Principle(
    "activity",
    "Put your pieces where they do most",
    [
        Sign("outpost", KNIGHT, "puts the knight on an outpost", _outpost),
        Sign(
            "more scope",
            PIECES,
            "gives the {piece} more squares",
            lambda m: m.quiet and m.scope_gained >= 2,
        ),
    ],
    [
        Sign(
            "less scope",
            PIECES,
            "leaves the {piece} fewer squares",
            lambda m: m.quiet and m.scope_gained <= -2,
        ),
        Sign(
            "goes back",
            (*PIECES, KING),
            "takes the {piece} straight back where it came from",
            lambda m: (
                m.source & m.scene.our_last
                and m.target & m.scene.our_last_source
                and not m.has_cause
            ),
            needs_history=True,
        ),
    ],
)

PAWN_STRUCTURE = Principle(
    "pawn structure",
    "Keep your pawns together",
    [
        Sign(
            "pawns abreast",
            PAWN,
            "puts a pawn beside {men}",
            lambda m: m.quiet and beside(m.target) & m.pawns,
        ),
    ],
    [Sign("doubles", PAWN, "doubles the pawns", _doubles)],
)

GENERAL = (MATE, MATERIAL, SAFETY, INITIATIVE, ACTIVITY, PAWN_STRUCTURE)
