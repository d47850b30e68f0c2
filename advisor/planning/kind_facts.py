"""What can be true of a man going to a square: the words that kinds.toml is written in.

Everything here is seen as White sees it: Black's plans arrive on a mirrored board.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import chess

from tabiya.advisor.features.squares import (
    holes_for,
    is_bad_bishop,
    isolated_pawns,
    king_attackers,
    outposts_for,
    passed_pawns,
    pawn_cover,
    undeveloped,
    wing_pawns,
)
from tabiya.casebase.index.features import phase_of
from tabiya.common.english import listed, number_word
from tabiya.common.geometry import KINGSIDE, QUEENSIDE, ahead, behind, off_centre, reach, shade_of
from tabiya.common.material import value_on
from tabiya.common.notation import man_on, men_on, square_names
from tabiya.common.preconditions import Need, Precondition


class Destination(NamedTuple):
    """A white man going from where it stands now to a square, in one move or several."""

    board: chess.Board
    piece: chess.PieceType
    start: chess.Square
    square: chess.Square
    #: The squares that the kings are expected to castle to.
    castlings: chess.Bitboard = 0

    def king(self, colour: chess.Color) -> chess.Bitboard:
        """Where it will stand."""
        back_rank = chess.BB_RANK_1 if colour else chess.BB_RANK_8
        return self.castlings & back_rank or self.board.pieces_mask(chess.KING, colour)

    def ours(self, piece: chess.PieceType) -> chess.Bitboard:
        return self.board.pieces_mask(piece, chess.WHITE)

    def theirs(self, piece: chess.PieceType) -> chess.Bitboard:
        return self.board.pieces_mask(piece, chess.BLACK)

    @property
    def victim(self) -> chess.PieceType | None:
        is_theirs = self.board.color_at(self.square) == chess.BLACK
        return self.board.piece_type_at(self.square) if is_theirs else None

    @property
    def gives_up_a_post(self) -> bool:
        """Whether it is a knight that goes back from a square where no pawn can attack it."""
        is_posted = holes_for(self.board, chess.WHITE) >> self.start & 1 and self.start >= chess.A5
        is_retreat = chess.square_rank(self.square) < chess.square_rank(self.start)
        return self.piece == chess.KNIGHT and bool(is_posted) and is_retreat and not self.victim

    @property
    def file(self) -> chess.Bitboard:
        return chess.BB_FILES[chess.square_file(self.square)]

    @property
    def ahead(self) -> chess.Bitboard:
        """The ranks beyond the square."""
        return chess.BB_ALL << 8 * (chess.square_rank(self.square) + 1) & chess.BB_ALL

    @property
    def beside(self) -> chess.Bitboard:
        return chess.shift_left(self.file) | chess.shift_right(self.file)

    @property
    def guards(self) -> chess.Bitboard:
        return reach(self.piece, self.square, self.board.occupied & ~(1 << self.start))

    @property
    def pawns_hit(self) -> chess.Bitboard:
        return self.guards & self.theirs(chess.PAWN)

    @property
    def pieces_hit(self) -> chess.Bitboard:
        return self.guards & (self.theirs(chess.KNIGHT) | self.theirs(chess.BISHOP))

    @property
    def loose_pawns_hit(self) -> chess.Bitboard:
        """Those that no pawn guards, and that it does not attack already."""
        loose = self.pawns_hit & ~pawn_cover(self.board, chess.BLACK)
        return loose & ~self.board.attacks_mask(self.start)

    @property
    def hunters(self) -> chess.Bitboard:
        """Their men that could be exchanged for this one where it is, and not where it goes."""
        return _hunters(self, self.start) & ~_hunters(self, self.square)

    @property
    def restrained(self) -> chess.Bitboard:
        """The squares that it guards, and that a pawn of theirs could step to."""
        free = ~self.board.occupied
        steps = chess.shift_down(self.theirs(chess.PAWN)) & free
        return self.guards & (steps | chess.shift_down(steps & chess.BB_RANK_6) & free)


def _hunters(goal: Destination, square: chess.Square) -> chess.Bitboard:
    board = goal.board
    attackers = board.attackers_mask(chess.BLACK, square)
    if goal.piece != chess.BISHOP:
        return attackers & goal.theirs(goal.piece)
    return attackers & (board.knights | board.bishops)


def _spread(pawns: chess.Bitboard) -> chess.Bitboard:
    return chess.shift_left(pawns) | chess.shift_right(pawns)


def _blocked(goal: Destination) -> chess.Bitboard:
    """Their pawns that stand against one of ours."""
    return goal.theirs(chess.PAWN) & chess.shift_up(goal.ours(chess.PAWN) & ~(1 << goal.start))


def _hits_base(goal: Destination) -> chess.Bitboard:
    """It attacks a blocked pawn that holds up a blocked one in our half."""
    heads = _blocked(goal) & chess.BB_ALL >> 32
    return goal.pawns_hit & _blocked(goal) & chess.shift_up(_spread(heads))


def _hits_head(goal: Destination) -> chess.Bitboard:
    heads = _blocked(goal) & chess.BB_ALL >> 32
    return goal.pawns_hit & heads & chess.shift_down(_spread(goal.theirs(chess.PAWN)))


def _half(goal: Destination) -> chess.Bitboard:
    return QUEENSIDE | chess.BB_FILE_D if goal.square % 8 < 4 else KINGSIDE | chess.BB_FILE_E


def _wing_lead(goal: Destination) -> int:
    """Our pawns less theirs, on the half of the board that the square is in."""
    half = _half(goal)
    return (goal.ours(chess.PAWN) & half).bit_count() - (goal.theirs(chess.PAWN) & half).bit_count()


def _is_on_their_kings_wing(goal: Destination) -> bool:
    return any(w & goal.king(chess.BLACK) and w & goal.file for w in (QUEENSIDE, KINGSIDE))


def _is_blockade(goal: Destination) -> bool:
    """The square is in front of an isolated or a passed pawn that no pawn attacks."""
    targets = isolated_pawns(goal.board, chess.BLACK) | passed_pawns(goal.board, chess.BLACK)
    targets &= ~pawn_cover(goal.board, chess.WHITE)
    return bool(targets >> goal.square + 8 & 1)


def _spoils_pawns(goal: Destination) -> bool:
    """Only a pawn can take back, and it lands on a file with another."""
    defenders = goal.board.attackers_mask(chess.BLACK, goal.square)
    return not defenders & ~goal.board.pawns and bool(goal.theirs(chess.PAWN) & goal.file)


def _backs_bishop(goal: Destination) -> bool:
    """Queen and bishop line up on the diagonal to h7, with no pawn of ours in the way."""
    diagonal = chess.between(chess.B1, chess.H7) | chess.BB_B1
    partner = goal.ours(chess.BISHOP if goal.piece == chess.QUEEN else chess.QUEEN)
    is_new = diagonal >> goal.square & 1 and not diagonal >> goal.start & 1
    is_open = not diagonal & goal.ours(chess.PAWN)
    return bool(is_new and is_open and diagonal & partner and goal.theirs(chess.KING) & KINGSIDE)


def _unmasked(goal: Destination) -> chess.Bitboard:
    """Their bishops that would face one of ours once the man has gone."""
    before = goal.board.occupied
    after = before & ~(1 << goal.start) | 1 << goal.square
    bishops = goal.ours(chess.BISHOP) & ~(1 << goal.start)
    return goal.theirs(chess.BISHOP) & sum(
        reach(chess.BISHOP, square, after) & ~reach(chess.BISHOP, square, before)
        for square in chess.scan_forward(bishops)
    )


def _stopped(goal: Destination) -> chess.Bitboard:
    """Their passed pawns that are on their way, and have the square on it."""
    return passed_pawns(goal.board, chess.BLACK) & goal.file & goal.ahead & chess.BB_ALL >> 24


def _escorted(goal: Destination) -> chess.Bitboard:
    """Our passed pawns whose next square, in their half, it would guard and does not yet."""
    guarded = goal.guards & ~goal.board.attacks_mask(goal.start) & chess.BB_ALL << 32
    return passed_pawns(goal.board, chess.WHITE) & chess.shift_down(guarded) & ~goal.file


def _followed(goal: Destination) -> chess.Bitboard:
    """The passed pawns of either side that it would stand directly behind."""
    ours, theirs = (passed_pawns(goal.board, colour) for colour in chess.COLORS)
    is_new = not goal.file >> goal.start & 1
    return (ours & goal.ahead | theirs & ~goal.ahead) & goal.file & goal.guards * is_new


def _candidate(goal: Destination) -> bool:
    """The pawn belongs to a majority that can make a passed pawn: none is doubled or blocked,
    and it is the one that no pawn faces, or its neighbour."""
    pawns = goal.ours(chess.PAWN) & _half(goal)
    return (
        _wing_lead(goal) > 0
        and bool(pawns & ~behind(goal.theirs(chess.PAWN)) & (goal.file | goal.beside))
        and not (pawns & ahead(pawns) or _blocked(goal) & _half(goal))
        and not passed_pawns(goal.board, chess.WHITE) & pawns
    )


def _fixed(goal: Destination) -> chess.Bitboard:
    """The pawn that it would block, if that stands where our only bishop can attack it."""
    bishops, front = goal.ours(chess.BISHOP), goal.square + 8
    is_target = bishops.bit_count() == 1 and bishops & shade_of(front) and not goal.pawns_hit
    return goal.theirs(chess.PAWN) & 1 << front if is_target else 0


def _partner_rooks(goal: Destination) -> chess.Bitboard:
    return goal.ours(chess.ROOK) & ~(1 << goal.start)


#: What `when` may ask for.
FACTS: Mapping[str, Callable[[Destination], object]] = {
    "hits_pawn": lambda goal: goal.pawns_hit,
    "hits_piece": lambda goal: goal.pieces_hit,
    "hits_base": _hits_base,
    "hits_head": _hits_head,
    "ending": lambda goal: phase_of(goal.board) == "endgame",
    "hits_loose_pawn": lambda goal: goal.loose_pawns_hit,
    "stops_passer": _stopped,
    "escorts_passer": _escorted,
    "behind_passer": _followed,
    "can_make_passer": _candidate,
    "fixes_for_bishop": _fixed,
    "centralises": lambda goal: off_centre(goal.square) < off_centre(goal.start),
    "advances": lambda goal: goal.square // 8 > goal.start // 8,
    "restrains": lambda goal: goal.restrained,
    "passed": lambda goal: passed_pawns(goal.board, chess.WHITE) >> goal.start & 1,
    "majority": lambda goal: _wing_lead(goal) > 0 and not _blocked(goal) & _half(goal),
    "minority": lambda goal: _wing_lead(goal) < 0,
    "outpost": lambda goal: outposts_for(goal.board, chess.WHITE) >> goal.square & 1,
    "blockade": _is_blockade,
    "open_file": lambda goal: not goal.board.pawns & goal.file,
    "no_own_pawn": lambda goal: not goal.ours(chess.PAWN) & goal.file,
    "new_file": lambda goal: not goal.file & goal.ours(chess.ROOK),
    "new_rank": lambda goal: chess.square_rank(goal.start) != chess.square_rank(goal.square),
    "doubles": lambda goal: goal.file & _partner_rooks(goal) and not goal.file >> goal.start & 1,
    "from_home": lambda goal: (
        undeveloped(goal.board, chess.WHITE) >> goal.start & 1
        and goal.board.attacks_mask(goal.start) >> goal.square & 1
    ),
    "developed": lambda goal: not undeveloped(goal.board, chess.WHITE) >> goal.start & 1,
    "frees_bishop": lambda goal: (
        goal.ours(chess.BISHOP) & {chess.B3: chess.BB_C1, chess.G3: chess.BB_F1}.get(goal.square, 0)
    ),
    "castling": lambda goal: Precondition(Need.CASTLING, chess.WHITE, goal.square).holds(
        goal.board
    ),
    "their_kings_wing": _is_on_their_kings_wing,
    "opposite_kings": lambda goal: all(
        wing & (goal.king(chess.WHITE) | goal.king(chess.BLACK)) for wing in (QUEENSIDE, KINGSIDE)
    ),
    "yet_to_castle": lambda goal: goal.castlings,
    "queen_on": lambda goal: goal.ours(chess.QUEEN),
    "joins_attack": lambda goal: king_attackers(goal.board, chess.WHITE) & ~(1 << goal.start),
    "battery": _backs_bishop,
    "meets_twin": lambda goal: (
        goal.guards & goal.theirs(goal.piece)
        and not goal.board.attacks_mask(goal.start) & goal.theirs(goal.piece)
    ),
    "meets_fianchetto": lambda goal: (
        goal.guards & goal.theirs(chess.BISHOP) & chess.BB_G7 and goal.theirs(chess.KING) & KINGSIDE
    ),
    "bad_bishop": lambda goal: is_bad_bishop(goal.board, goal.start),
    "unmasks_bishop": _unmasked,
    "frees_pawn": lambda goal: (
        goal.start in (chess.C3, chess.F3) and goal.ours(chess.PAWN) >> goal.start - 8 & 1
    ),
    "escapes": lambda goal: goal.hunters,
    "pawn_guards": lambda goal: (
        goal.board.attackers_mask(chess.BLACK, goal.square) & goal.board.pawns
    ),
    "spoils_pawns": _spoils_pawns,
    "advanced_victim": lambda goal: goal.square < chess.A6,
    "safe": lambda goal: all(
        value_on(goal.board, attacker) >= value_on(goal.board, goal.start)
        for attacker in goal.board.attackers(chess.BLACK, goal.square) & ~goal.board.kings
    ),
}


def _men(goal: Destination, squares: chess.Bitboard) -> str:
    return listed(man_on(goal.board, square) for square in chess.scan_forward(squares))


#: What an `idea` may fill in.
BLANKS: Mapping[str, Callable[[Destination], str]] = {
    "square": lambda goal: chess.square_name(goal.square),
    "file": lambda goal: chess.FILE_NAMES[chess.square_file(goal.square)],
    "ahead": lambda goal: chess.square_name(goal.square + 8),
    "diagonal": lambda goal: "h1-a8" if chess.BB_LIGHT_SQUARES >> goal.square & 1 else "a1-h8",
    "guards": lambda goal: listed(square_names(goal.guards)),
    "pawns": lambda goal: listed(square_names(goal.pawns_hit)),
    "loose": lambda goal: men_on(goal.board, goal.loose_pawns_hit),
    "stopped": lambda goal: men_on(goal.board, _stopped(goal)),
    "escorted": lambda goal: men_on(goal.board, _escorted(goal)),
    "followed": lambda goal: men_on(goal.board, _followed(goal)),
    "majority": lambda goal: " pawns against ".join(
        map(number_word, wing_pawns(goal.board, chess.WHITE, goal.square))
    ),
    "link": lambda goal: listed(square_names(_hits_base(goal))),
    "head": lambda goal: listed(square_names(_hits_head(goal))),
    "restrained": lambda goal: listed(square_names(goal.restrained)),
    "pieces": lambda goal: _men(goal, goal.pieces_hit),
    "twin": lambda goal: _men(goal, goal.guards & goal.theirs(goal.piece)),
    "home_file": lambda goal: chess.FILE_NAMES[chess.square_file(goal.start)],
    "hunters": lambda goal: _men(goal, goal.hunters),
    "victim": lambda goal: man_on(goal.board, goal.square),
}
