"""What a position has in common with the games that had a plan, and where it differs most."""

from collections.abc import Sequence

import chess
import numpy as np

from tabiya.advisor.precedents.evidence import Evidence
from tabiya.advisor.precedents.step_table import Games
from tabiya.common.english import listed, side
from tabiya.common.hops import Hop
from tabiya.common.notation import man_on

#: A feature is shared if this share of the games has it.
MOST = 0.7

#: A difference is worth telling if this share of the games has it.
MANY = 0.35

#: Of the men on their squares, this many are named.
MEN_NAMED = 3

#: A piece on or off the board matters this much more than a man on one square or the next.
MATERIAL = 1.5

#: What matters is mostly what sets the plan's games apart from the other similar ones.
TELLING = 8

#: By type of piece and square: how much it matters where such a man stands. For pawns, by file.
_IMPORTANCE = np.array(
    [
        np.tile([0.4, 0.8, 1.2, 1.5, 1.5, 1.2, 0.8, 0.4], 8),
        *np.outer([1, 1, 0.5, 0.6, 1], np.ones(64)),
    ]
)

_CENTRE = np.array([chess.FILE_C <= chess.square_file(s) <= chess.FILE_F for s in chess.SQUARES])
_LIGHT = np.array([bool(chess.BB_LIGHT_SQUARES >> square & 1) for square in chess.SQUARES])
_SORTS = ("knight", "light-squared bishop", "dark-squared bishop", "rook", "queen")


class Resemblance:
    """Every share that it states is a plain count of the games, in this position's colours."""

    def __init__(self, evidence: Evidence, games: Games, hops: Sequence[Hop]) -> None:
        self._board, self._games = evidence.board, games
        #: By game, colour, piece and square; and the same for this position.
        self._men, self._here = evidence.men, evidence.men_here
        differs = self._men != self._here
        self._differs = differs[games]
        self._rate = self._differs.mean(axis=0)
        self._usual = differs.mean(axis=0)

        squares = np.array([square for hop in hops for square in (hop.source, hop.target)])
        everywhere = np.arange(64)[:, None]
        distance = np.maximum(
            abs(everywhere % 8 - squares % 8), abs(everywhere // 8 - squares // 8)
        )
        #: By square. What stands near the plan's squares has more to do with it.
        self._nearness = 1 / (1 + distance.min(axis=1) / 4)
        #: That the plan's own men are further on or further back is no news.
        self._own = np.zeros(self._here.shape, bool)
        for hop in hops:
            self._own[int(hop.colour), hop.piece - 1, [hop.source, hop.target]] = True

    def shared(self) -> tuple[str, ...]:
        features = []
        pawns = self._differs[:, :, chess.PAWN - 1]
        has_centre = pawns[..., _CENTRE].any(axis=(1, 2)).mean() <= 1 - MOST
        if pawns.any(axis=(1, 2)).mean() <= 1 - MOST:
            features.append("the same pawns")
        elif has_centre:
            features.append("the same pawns on the c- to f-files")
        if (_counts(self._men[self._games]) != _counts(self._here)).any(
            axis=(1, 2)
        ).mean() <= 1 - MOST:
            features.append("the same pieces")

        telling = (1 - self._rate + TELLING * (self._usual - self._rate)) * self._nearness
        telling *= self._here & (self._rate <= 1 - MOST)
        telling[:, chess.PAWN - 1, _CENTRE if has_centre else []] = 0
        # Men that have not moved are the same in most games.
        telling[int(chess.WHITE), : chess.QUEEN, :16] /= 4
        telling[int(chess.BLACK), : chess.QUEEN, 48:] /= 4
        best = np.argsort(-telling.ravel(), kind="stable")[:MEN_NAMED].tolist()
        squares = [number % 64 for number in best if telling.flat[number] > 0]
        for colour in chess.COLORS:
            men = [man_on(self._board, s) for s in squares if self._board.color_at(s) == colour]
            features += [f"{side(colour)}'s {listed(men)}"] if men else []
        return tuple(features)

    def difference(self) -> str | None:
        by_square = (
            self._matter(self._rate, self._usual) * self._nearness * ~self._own * _IMPORTANCE
        )
        # Of a rook, a queen or a king, where it stood says more than where it did not.
        by_square[:, chess.ROOK - 1 :] *= ~self._here[:, chess.ROOK - 1 :]
        counts, here = _counts(self._men), _counts(self._here)
        # By whether the games have fewer or more, colour and sort.
        off = np.array([counts < here, counts > here]).swapaxes(0, 1)
        rates = off[self._games].mean(axis=0)
        by_count = MATERIAL * self._matter(rates, off.mean(axis=0))
        if max(by_square.max(), by_count.max()) <= 0:
            return None
        if by_count.max() >= by_square.max():
            more, colour, sort = map(int, np.unravel_index(by_count.argmax(), by_count.shape))
            fact = _count_words(bool(colour), _SORTS[sort], int(here[colour, sort]), bool(more))
            return f"In {self._part(rates.flat[by_count.argmax()])} {fact}."
        colour, piece, square = map(int, np.unravel_index(by_square.argmax(), by_square.shape))
        fact = self._square_words(bool(colour), piece + 1, square)
        return f"In {self._part(self._rate[colour, piece, square])} {fact}."

    @staticmethod
    def _matter(rate: np.ndarray, usual: np.ndarray) -> np.ndarray:
        matter: np.ndarray = (rate >= MANY) * (rate + TELLING * (rate - usual))
        return matter

    def _part(self, rate: float) -> str:
        if len(self._differs) == 1:
            return "that game"
        return "all those games" if rate == 1 else f"{min(rate, 0.99):.0%} of those games"

    def _square_words(
        self, colour: chess.Color, piece: chess.PieceType, square: chess.Square
    ) -> str:
        name, where = chess.piece_name(piece), chess.square_name(square)
        if self._here[int(colour), piece - 1, square]:
            return f"{side(colour)} had no {name} on {where}; here there is one"
        twins = self._board.pieces_mask(piece, colour)
        if piece == chess.PAWN:
            twins &= chess.BB_FILES[chess.square_file(square)]
        elif piece == chess.BISHOP:
            twins &= chess.BB_LIGHT_SQUARES if _LIGHT[square] else chess.BB_DARK_SQUARES
        now = "here there is none"
        if twins.bit_count() == 1:
            now = f"here it is on {chess.square_name(chess.lsb(twins))}"
        article = "the" if piece >= chess.QUEEN else "a"
        return f"{side(colour)} had {article} {name} on {where}; {now}"


def _counts(men: np.ndarray) -> np.ndarray:
    """The last two axes, piece and square, become one of `_SORTS`."""
    knights, bishops, rooks, queens = (men[..., piece, :] for piece in range(1, 5))
    sorts = knights, bishops & _LIGHT, bishops & ~_LIGHT, rooks, queens
    return np.stack([sort.sum(axis=-1) for sort in sorts], axis=-1)


def _count_words(colour: chess.Color, sort: str, here: int, more: bool) -> str:
    if more:
        return f"{side(colour)} still had {'another' if here else 'a'} {sort}, which is gone here"
    if here == 1:
        return f"{side(colour)} no longer had a {sort}"
    return f"{side(colour)} had fewer {sort}s than here"
