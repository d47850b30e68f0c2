"""Indexes one position as ICONCHESS did: material, pawn structure, king protection, influence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import chess

from tabiya.casebase import _native
from tabiya.casebase.index.snapshots import Snapshots, snapshots_of
from tabiya.common.fen import require_legal
from tabiya.fuzzy_tables.king_cover import KingFacts
from tabiya.fuzzy_tables.patterns import file_codes
from tabiya.fuzzy_tables.structures import Camp, Fit, Structure, best_fit, closest_camp, naming_fit

Phase = Literal["opening", "middlegame", "endgame"]
_PHASES: tuple[Phase, ...] = ("opening", "middlegame", "endgame")

#: With fewer pawns than this, an ending no longer has a structure.
STRUCTURE_IN_ENDING = 10


class SideFeatures(NamedTuple):
    """One side, measured from its own end of the board by native/features.cpp."""

    value: int
    fast_pieces: int
    knights: int
    kings_bishops: int
    queens_bishops: int
    rooks: int
    queens: int
    king_file: int
    king_rank: int
    cover: int
    attackers: int
    defenders: int
    own_queenside: int
    own_centre: int
    own_kingside: int
    far_queenside: int
    far_centre: int
    far_kingside: int
    round_own_king: int
    round_other_king: int


class Side(NamedTuple):
    """All that similarity compares of one side."""

    features: SideFeatures
    #: See `file_codes`.
    pawns: tuple[int, ...]

    @property
    def king(self) -> KingFacts:
        own = self.features
        bishops = {"light": own.kings_bishops, "dark": own.queens_bishops}
        return KingFacts(
            file=own.king_file,
            rank=own.king_rank,
            pawns=self.pawns,
            bishops=frozenset(shade for shade, count in bishops.items() if count),
            cover=own.cover,
            attackers=own.attackers,
            defenders=own.defenders,
        )


@dataclass(frozen=True)
class PositionIndex:
    """A position's index. Each pair has the side to move first, so colours play no part in it."""

    turn: chess.Color
    phase: Phase
    #: Whether plans can be made in it, so that positions like it are cases.
    has_character: bool
    sides: tuple[Side, Side]
    #: The canonical table that each side's pawns are measured against.
    camps: tuple[Camp, Camp]
    #: The structure that the position is named after, if any.
    structure: Fit | None
    #: Whether the user chose that structure.
    chosen: bool
    #: An array of one.
    snapshot: Snapshots = field(compare=False)

    def closeness(self, side: int) -> float:
        return self.camps[side].table.closeness(self.sides[side].pawns)

    def side_of(self, colour: chess.Color) -> int:
        """Where a colour stands in each pair."""
        return int(colour != self.turn)


def index_position(
    board: chess.Board, structure: Structure | None = None, own: Sequence[Structure] = ()
) -> PositionIndex:
    """Index a position, against `structure` if one is given. Raises `InputError` if illegal.

    `own` are the structures that users have added to the shipped ones.
    """
    require_legal(board)
    fen = board.fen()
    ours, theirs = measure(fen, *(board.pieces_mask(chess.PAWN, colour) for colour in chess.COLORS))
    pawns = ours.pawns, theirs.pawns
    phase = _PHASES[_native.phase(fen)]
    is_bare = phase == "endgame" and board.pawns.bit_count() < STRUCTURE_IN_ENDING
    named = None if is_bare else naming_fit(*pawns, own)
    named = best_fit(*pawns, [structure]) if structure else named
    camps = (
        (named.ours, named.theirs) if named else (closest_camp(pawns[0]), closest_camp(pawns[1]))
    )
    chosen = structure is not None
    has_character, snapshot = _native.has_character(fen), snapshots_of([fen])
    return PositionIndex(
        board.turn, phase, has_character, (ours, theirs), camps, named, chosen, snapshot
    )


def phase_of(board: chess.Board) -> Phase:
    """Of a legal position, without the rest of its index."""
    return _PHASES[_native.phase(board.fen())]


def measure(fen: str, white_pawns: int, black_pawns: int) -> tuple[Side, Side]:
    """Both sides of a position that is known to be legal, the side to move first."""
    features = _native.features(fen)
    half = len(SideFeatures._fields)
    pawns = [file_codes(white_pawns), file_codes(chess.flip_vertical(black_pawns))]
    if " b " in fen:
        pawns.reverse()
    return (
        Side(SideFeatures(*features[:half]), pawns[0]),
        Side(SideFeatures(*features[half:]), pawns[1]),
    )
