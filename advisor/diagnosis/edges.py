"""What speaks for a side, apart from material: the features that a coach would point to."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import chess

from tabiya import engine
from tabiya.advisor.advice import Point
from tabiya.advisor.features.point_count import count_points, marks_of, with_article
from tabiya.advisor.features.squares import scope, yet_to_develop
from tabiya.common.english import listed, side
from tabiya.common.geometry import CENTRE_FILES, file_of, rank_for
from tabiya.common.material import pieces_of
from tabiya.common.notation import man_on

#: An edge of this weight may make up for a pawn, and one of this may decide a game.
WEIGHTY, GRAVE = 4, 6
#: A side's pieces are the more active if they have so many more squares each.
MORE_SQUARES = 1.5
#: A side has more space if its pawns on the c- to f-files are so many ranks further on in all.
MORE_RANKS = 3
#: In centipawns of the point count: the least lead that is named where nothing stands out.
FAINT = 15
#: And the least by which one attack on a king must be the stronger: for a weak king to be
#: named, and for the attack to be named by itself.
REAL_ATTACK, STRONG_ATTACK = 35, 55

#: More weak pawns than this are not listed.
MOST_NAMED = 3

#: How much each point of the point count says about who stands better.
_WEIGHTS = {
    "king_attack": 9,
    "king_shelter": 7,
    "passed_pawn": 6,
    "seventh_rank": 6,
    "outpost": 5,
    "bishop_pair": 5,
    "isolated_pawn": 3,
    "bad_bishop": 3,
    "backward_pawn": 3,
    "open_file": 3,
    "doubled_pawn": 2,
    "outpost_in_reach": 2,
}
KING_EDGES = ("king_attack", "king_shelter")
#: Of each of these, one is enough to name.
_ALIKE = KING_EDGES, ("seventh_rank", "open_file")
_WEAK_PAWNS = ("isolated_pawn", "doubled_pawn", "backward_pawn")
_ACTIVITY = ("mobility", "restriction", "open_file", "half_open_file")
#: Only these can account for a great lead.
DYNAMIC = (*KING_EDGES, *_ACTIVITY)
_GROUPS = {
    **dict.fromkeys(_ACTIVITY, "more active pieces"),
    **dict.fromkeys(_WEAK_PAWNS, "the sounder pawns"),
    **dict.fromkeys(KING_EDGES, "the safer king"),
}


class Edge(NamedTuple):
    name: str
    weight: int
    #: To follow "thanks to": "the bishop pair", "Black's isolated pawn on d5".
    cause: str
    #: To follow "has": "play against the isolated pawn on d5".
    asset: str
    #: If it is a weakness of the other side, the cause without its owner.
    weakness: str = ""

    @classmethod
    def plain(cls, name: str, weight: int, words: str) -> "Edge":
        return cls(name, weight, words, words)

    @classmethod
    def against(cls, name: str, weight: int, owner: chess.Color, words: str) -> "Edge":
        return cls(name, weight, f"{side(owner)}'s {words}", f"play against the {words}", words)


def causes_of(edges: Sequence[Edge]) -> str:
    """Two weaknesses of one side share its name."""
    first, *rest = edges
    others = (edge.weakness if first.weakness and edge.weakness else edge.cause for edge in rest)
    return listed([first.cause, *others])


class Edges:
    """An edge must hold on the board, and still where the main line comes to rest."""

    def __init__(self, board: chess.Board, rest: chess.Board) -> None:
        self._boards = board, rest
        self._counts = count_points(board), count_points(rest)
        #: What the evaluation gives each side for each feature, on both boards together.
        self._worth: Counter[tuple[str, chess.Color]] = Counter()
        for feature in (*engine.point_count(board), *engine.point_count(rest)):
            self._worth[feature.name, feature.color] += feature.centipawns // 2

    def of(self, colour: chess.Color, least: int = 0) -> list[Edge]:
        """The weightiest first."""
        found = (
            edge
            for edge in (*self._points(colour), *self._play(colour))
            if edge.weight >= least and self._is_felt(colour, edge.name)
        )
        edges = sorted(found, key=lambda edge: -edge.weight)
        again = [
            edge for alike in _ALIKE for edge in [each for each in edges if each.name in alike][1:]
        ]
        return [edge for edge in edges if edge not in again]

    def faintest(self, colour: chess.Color, among: Collection[str] = _GROUPS) -> list[Edge]:
        """What the point count makes most of, if anything."""
        leads: Counter[str] = Counter()
        for name, words in _GROUPS.items():
            is_real = name not in KING_EDGES or (
                self._boards[1].queens and self._is_felt(colour, name)
            )
            is_real = is_real and (name not in _ACTIVITY or _has_pieces(self._boards[1], colour))
            if name in among and is_real:
                leads[words] += self._lead(colour, name)
        return [
            Edge.plain("faint", 1, words) for words, lead in leads.most_common(1) if lead >= FAINT
        ]

    def _lead(self, colour: chess.Color, name: str) -> int:
        return self._worth[name, colour] - self._worth[name, not colour]

    def _is_felt(self, colour: chess.Color, name: str) -> bool:
        """A weak king counts only if the attack on it is the stronger one, and weak pawns only if
        the other side's are no worse and no king is stuck in the centre."""
        if name in KING_EDGES:
            return (
                self._lead(colour, "king_attack") + self._lead(colour, "king_shelter")
                >= REAL_ATTACK
            )
        is_king_loose = any(_is_stranded(self._boards[0], each) for each in chess.COLORS)
        return name not in _WEAK_PAWNS or (
            not is_king_loose and sum(self._lead(colour, each) for each in _WEAK_PAWNS) > 0
        )

    def _points(self, colour: chess.Color) -> Iterator[Edge]:
        now, later = self._counts
        for owner, field in ((colour, "assets"), (not colour, "weaknesses")):
            lasting = {
                mark for point in getattr(later.of(owner), field) for mark in marks_of(point)
            }
            shared = {point.name for point in getattr(now.of(not owner), field)}
            for point in getattr(now.of(owner), field):
                weight = _WEIGHTS.get(point.name, 0)
                if point.name == "king_attack" and self._boards[0].has_castling_rights(not colour):
                    continue
                is_own = point.name not in shared or weight >= GRAVE
                if not (
                    weight
                    and is_own
                    and marks_of(point) <= lasting
                    and _counts_here(self._boards[0], point, owner)
                ):
                    continue
                squares = list(map(chess.parse_square, point.squares))
                if point.name == "passed_pawn":
                    best = max(squares, key=lambda square: rank_for(colour, square))
                    man = f"passed {man_on(self._boards[0], best)}"
                    yield Edge(point.name, weight, f"the {man}", f"a {man}")
                elif point.name == "isolated_pawn" and len(squares) > MOST_NAMED:
                    yield Edge.against(point.name, WEIGHTY, owner, "many isolated pawns")
                elif owner == colour:
                    yield Edge(point.name, weight, f"the {point.text}", with_article(point))
                else:
                    yield Edge.against(point.name, weight, owner, point.text)

    def _play(self, colour: chess.Color) -> Iterator[Edge]:
        boards, enemy = self._boards, not colour
        if boards[1].queens and all(
            yet_to_develop(b, enemy).bit_count() - yet_to_develop(b, colour).bit_count() >= 2
            for b in boards
        ):
            yield Edge.plain("development", GRAVE, "a lead in development")
        elif _has_pieces(boards[1], colour) and all(
            _squares(b, colour) - _squares(b, enemy) >= MORE_SQUARES for b in boards
        ):
            yield Edge.plain("activity", WEIGHTY, "more active pieces")
        if all(_ground(b, colour) - _ground(b, enemy) >= MORE_RANKS for b in boards):
            yield Edge.plain("space", 3, "more space")
        if any(edge.name in KING_EDGES for edge in self._points(colour)):
            return
        king = chess.square_name(boards[0].king(enemy) or 0)
        if all(_is_stranded(b, enemy) and not _is_stranded(b, colour) for b in boards):
            yield Edge.against("king_shelter", GRAVE, enemy, "king in the centre")
        elif self._lead(colour, "king_attack") >= STRONG_ATTACK and all(
            b.pieces(chess.QUEEN, colour) and not b.has_castling_rights(enemy) for b in boards
        ):
            yield Edge.plain("king_attack", GRAVE, f"attacking chances against the king on {king}")


def _counts_here(board: chess.Board, point: Point, owner: chess.Color) -> bool:
    """A passed pawn must be on its way, a rook must see along its file, an outpost is for a
    knight, and the edge of the board matters less."""
    squares = list(map(chess.parse_square, point.squares))
    if point.name == "passed_pawn":
        return any(rank_for(owner, square) >= 5 for square in squares)
    if point.name in ("outpost_in_reach", "backward_pawn"):
        return any(CENTRE_FILES >> square & 1 and rank_for(owner, square) > 2 for square in squares)
    if point.name == "open_file":
        return any((board.attacks_mask(s) & file_of(s)).bit_count() >= 5 for s in squares)
    if point.name == "outpost" and not any(board.knights >> square & 1 for square in squares):
        return False
    is_on_rim = all(chess.square_file(square) in (chess.FILE_A, chess.FILE_H) for square in squares)
    return not (is_on_rim and point.name in ("isolated_pawn", "outpost"))


def _is_stranded(board: chess.Board, colour: chess.Color) -> bool:
    """Its king is on the d- or e-file for good, against a queen and a rook."""
    is_central = chess.square_file(board.king(colour) or 0) in (chess.FILE_D, chess.FILE_E)
    is_hunted = board.pieces(chess.QUEEN, not colour) and board.pieces(chess.ROOK, not colour)
    return is_central and bool(is_hunted) and not board.has_castling_rights(colour)


def _has_pieces(board: chess.Board, colour: chess.Color) -> bool:
    return pieces_of(board, colour).bit_count() > 1


def _squares(board: chess.Board, colour: chess.Color) -> float:
    """The mean scope of a side's knights, bishops and rooks."""
    pieces = board.occupied_co[colour] & (board.knights | board.bishops | board.rooks)
    return sum(scope(board, piece) for piece in chess.scan_forward(pieces)) / max(
        pieces.bit_count(), 1
    )


def _ground(board: chess.Board, colour: chess.Color) -> int:
    pawns = chess.scan_forward(board.pieces_mask(chess.PAWN, colour) & CENTRE_FILES)
    return sum(rank_for(colour, pawn) - 2 for pawn in pawns if rank_for(colour, pawn) >= 4)
