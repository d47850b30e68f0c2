"""The facts that principles are stated in. The side to move is always seen as White."""

from functools import cached_property

import chess
from chess import BB_FILES, BB_SQUARES, BISHOP, BLACK, KING, PAWN, WHITE, Bitboard

from tabiya.advisor.features.pins import alignments, is_pin
from tabiya.advisor.features.squares import passed, their_passed, undeveloped
from tabiya.common.geometry import after, beside, reach
from tabiya.common.material import in_pawns, surplus
from tabiya.engine.consequences import Consequence, consequences, loot, mate_is_threatened


class PositionFacts:
    """A position, and what its last moves were if the board has them."""

    def __init__(self, real: chess.Board) -> None:
        self.real = real
        #: Exclusive-or with this turns a real square into ours, and back.
        self.flip = 0 if real.turn == WHITE else 56
        self.board = board = real.copy(stack=False)
        if self.flip:
            board.apply_mirror()
        self.ours, self.theirs = board.occupied_co[WHITE], board.occupied_co[BLACK]
        self.pawns, self.their_pawns = board.pawns & self.ours, board.pawns & self.theirs
        self.pieces = self.ours & ~board.pawns & ~board.kings
        self.their_pieces = self.theirs & ~board.pawns & ~board.kings
        self.bishops = board.bishops & self.ours
        self.king = chess.lsb(board.kings & self.ours)
        self.their_king = chess.lsb(board.kings & self.theirs)
        self.their_pawn_attacks = beside(self.their_pawns >> 8)
        self.passed = passed(self.pawns, self.their_pawns)
        self.their_passed = their_passed(self.pawns, self.their_pawns)
        self.undeveloped = undeveloped(board, WHITE)
        self.castling: Bitboard = board.clean_castling_rights() & chess.BB_RANK_1
        self.in_check = board.is_check()
        #: In pawns.
        self.lead: int = in_pawns(surplus(board, WHITE))
        self.peril, self.offered = loot(board, BLACK), loot(board, WHITE)
        self.faces_mate: bool = mate_is_threatened(board)
        self._recall()

    def _recall(self) -> None:
        stack = self.real.move_stack
        #: Where the last move of each side went, and where ours came from.
        self.their_last = self.our_last = self.our_last_source = 0
        self.just_captured = False
        #: What their last move has put in danger: of ours, and of their own.
        self.new_peril = self.newly_offered = 0
        if stack and stack[-1]:
            self.their_last = BB_SQUARES[stack[-1].to_square ^ self.flip]
            earlier = self.real.copy(stack=1)
            self.just_captured = earlier.is_capture(earlier.pop())
            if self.flip:
                earlier.apply_mirror()
            if earlier.is_valid():
                self.new_peril = self.peril.squares & ~loot(earlier, BLACK).squares
                self.newly_offered = self.offered.squares & ~loot(earlier, WHITE).squares
        if len(stack) > 1 and stack[-2]:
            self.our_last = BB_SQUARES[stack[-2].to_square ^ self.flip] & self.ours
            self.our_last_source = BB_SQUARES[stack[-2].from_square ^ self.flip]

    def attacks_from(self, man: Bitboard) -> Bitboard:
        return man and self.board.attacks_mask(chess.lsb(man))

    def looks(self) -> list["MoveFacts"]:
        """At every legal move, in an order that does not depend on the colour."""
        return [MoveFacts(self, each) for each in consequences(self.board)]


class MoveFacts:
    """One move. `source` and `target` are sets of one square, to be tested against other sets."""

    def __init__(self, scene: PositionFacts, consequence: Consequence) -> None:
        move, self.gain, self.check, self.replies, self.exposed, threatened = consequence[:6]
        self.allows_mate: bool = consequence.allows_mate
        self.threatens_mate: bool = consequence.threatens_mate
        board = scene.board
        self.scene = scene
        self.start, self.end, self.promotion = move.from_square, move.to_square, move.promotion
        self.move = chess.Move(self.start ^ scene.flip, self.end ^ scene.flip, move.promotion)
        self.source, self.target = BB_SQUARES[self.start], BB_SQUARES[self.end]
        self.piece = board.piece_type_at(self.start) or PAWN
        self.castles = self.piece == KING and abs(self.end - self.start) == 2
        self.file = BB_FILES[self.end & 7]

        self.taken = self.target & scene.theirs
        if self.piece == PAWN and not self.taken and not self.source & self.file:
            self.taken = self.target >> 8
        self.victim = board.piece_type_at(chess.lsb(self.taken)) if self.taken else None
        #: The board after the move. A castling rook is left where it was.
        self.occupied = board.occupied & ~self.source & ~self.taken | self.target
        self.their_pawns = scene.their_pawns & ~self.taken
        self.pawns = scene.pawns & ~self.source
        if self.piece == PAWN and not move.promotion:
            self.pawns |= self.target
        self.attacks = reach(move.promotion or self.piece, self.end, self.occupied)
        self.attacked_before = board.attacks_mask(self.start)

        #: The man is not simply lost where it lands.
        self.safe = self.gain >= 0
        self.trades = bool(self.taken) and self.gain == 0
        self.quiet = self.safe and not self.taken
        self.fleeing: bool = bool(self.source & scene.peril.squares)
        self.threats: Bitboard = threatened.squares & ~scene.offered.squares
        if not self.safe or self.target & self.exposed.squares:
            self.threats = 0
        elif scene.in_check:
            # The other men's captures are not new: the check only stood in their way.
            self.threats &= self.attacks
        #: Our other men that can then be taken at a profit.
        self.loose: Bitboard = self.exposed.squares & ~self.target

    @property
    def has_cause(self) -> bool:
        """Whether something concrete excuses a move that would otherwise lose time."""
        scene = self.scene
        saves = self.exposed.most < scene.peril.most
        return bool(self.taken or self.fleeing or saves or scene.in_check or scene.faces_mate)

    @cached_property
    def scope_gained(self) -> int:
        """How many more squares the piece can go to without a pawn taking it."""
        barred = self.scene.ours & ~self.source | self.scene.their_pawn_attacks
        now, before = self.attacks & ~self.source, self.attacked_before & ~self.target
        return (now & ~barred).bit_count() - (before & ~barred).bit_count()

    def bishops_changed(self, among: Bitboard, sign: int) -> Bitboard:
        """Our other bishops that gain (1) or lose (-1) two squares or more by the move."""
        scene, found = self.scene, 0
        for square in chess.scan_forward(scene.bishops & among & ~self.source):
            before = scene.board.attacks_mask(square)
            # Shutting off a bishop's way back is no loss to speak of.
            if before & (self.source | self.target) and self.end >> 3 > square >> 3:
                after = reach(BISHOP, square, self.occupied)
                ours = scene.ours ^ self.source | self.target
                change = (after & ~ours).bit_count() - (before & ~scene.ours).bit_count()
                found |= BB_SQUARES[square] if change * sign >= 2 else 0
        return found

    def pinned(self) -> Bitboard:
        """Their knights and rooks that the moved piece pins to the king or the queen."""
        board = self.scene.board
        fronts = (
            self.attacks & ~self.attacked_before & self.scene.theirs & (board.knights | board.rooks)
        )
        if not fronts:
            return 0
        then = after(board, [chess.Move(self.start, self.end, self.promotion)])
        pins = (line for line in alignments(then, self.end) if is_pin(then, line))
        return fronts & sum(
            1 << pin.front for pin in pins if (then.kings | then.queens) >> pin.behind & 1
        )
