"""A principle, and the signs by which a move is seen to follow or break it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from string import Formatter

import chess

from tabiya.advisor.principles.move_facts import MoveFacts
from tabiya.common.english import listed
from tabiya.common.notation import man_on, square_names

#: Gives a truth value or, if the sign's words name them, the squares concerned.
Test = Callable[[MoveFacts], int]

ANY = tuple(chess.PIECE_TYPES)
MINORS = (chess.KNIGHT, chess.BISHOP)
PIECES = (*MINORS, chess.ROOK, chess.QUEEN)


Men = chess.PieceType | Collection[chess.PieceType]


@dataclass(frozen=True)
class Sign:
    #: Names its weight in data/principles.json.
    key: str
    #: The men whose moves it is about.
    men: Men
    #: What the move does. It may use {piece}, {victim}, {to}, and the test's {men} or {squares}.
    words: str
    test: Test
    #: It cannot be seen in a bare FEN.
    needs_history: bool = False
    #: A weight that is given, not fitted, since masters' games hardly show the sign.
    weight: float | None = None

    def is_about(self, piece: chess.PieceType) -> bool:
        return piece == self.men if isinstance(self.men, int) else piece in self.men

    def fact(self, look: MoveFacts) -> tuple[str, tuple[str, ...]]:
        """Its words for a move, and the squares of the men that they name."""
        board, flip = look.scene.real, look.scene.flip

        def real(squares: chess.Bitboard) -> chess.Bitboard:
            return chess.flip_vertical(squares) if flip else squares

        def men(squares: chess.Bitboard) -> str:
            return listed(f"the {man_on(board, each)}" for each in chess.scan_forward(squares))

        found = real(int(self.test(look)))
        named = {"victim": real(look.taken), "men": found}
        text = self.words.format(
            piece=chess.piece_name(look.piece),
            to=chess.square_name(look.move.to_square),
            squares=listed(square_names(found)),
            **{blank: men(squares) for blank, squares in named.items()},
        )
        blanks = (blank for _, blank, _, _ in Formatter().parse(self.words))
        return text, square_names(sum(named.get(blank or "", 0) for blank in blanks))


@dataclass(frozen=True)
class Principle:
    name: str
    #: As a coach says it.
    maxim: str
    #: In each list, the sign that says most comes first: advice quotes only one.
    followed: Sequence[Sign] = ()
    broken: Sequence[Sign] = ()
