"""The preconditions that a coach may write after `if`, such as ``no white pawn on the c-file``."""

import re
from dataclasses import dataclass, replace
from typing import Self

import chess

from tabiya.common.errors import InputError, quoted
from tabiya.common.preconditions import Need, Precondition

EXAMPLES = (
    "black pawn on c6; no white c-pawn; black king on the kingside; white dark-squared bishop; "
    "no black pawn guarding e5; open d-file; white can castle queenside"
)

_AREAS = {
    "kingside": chess.BB_FILE_F | chess.BB_FILE_G | chess.BB_FILE_H,
    "queenside": chess.BB_FILE_A | chess.BB_FILE_B | chess.BB_FILE_C,
    **{f"{name}-file": mask for name, mask in zip(chess.FILE_NAMES, chess.BB_FILES, strict=True)},
}
_SHADES = {None: chess.BB_ALL, "light": chess.BB_LIGHT_SQUARES, "dark": chess.BB_DARK_SQUARES}

#: The relations in which mined plans state their preconditions, so that a coach can paste those.
_NEEDS = {"that can go to": Need.PIECE_FOR, "with a clear file to": Need.PAWN_BEHIND}

_SQUARE = "[a-h][1-8]"
_MAN = re.compile(
    r"(?:(?P<no>no) |an? |the )?(?:(?P<colour>white|black)(?:['’]s)? )?"
    r"(?:(?P<shade>light|dark)[- ]squared? )?(?:(?P<file>[a-h])[- ](?=pawn))?"
    r"(?P<piece>pawn|knight|bishop|rook|queen|king)s?(?: is| stands)?"
    r"(?: on (?:the )?(?P<area>kingside|queenside|[a-h][- ]file)"
    rf"| (?P<relation>on|guarding|{'|'.join(_NEEDS)}) "
    rf"(?P<squares>{_SQUARE}(?:(?:/| or ){_SQUARE})*))?"
)
_OPEN_FILE = re.compile(r"(?:an |the )?(?:open ([a-h])[- ]file|([a-h])[- ]file (?:is )?open)")
_CASTLING = re.compile(r"(white|black) (can|cannot) castle (kingside|queenside)")


@dataclass(frozen=True)
class Condition:
    """That there is such a man, or with `wanted` false that there is none."""

    wanted: bool
    #: None for either colour.
    colour: chess.Color | None
    piece: chess.PieceType
    shade: str | None = None
    #: A key of `_AREAS`.
    area: str | None = None
    relation: str = "on"
    #: Any one of them will do.
    squares: tuple[chess.Square, ...] = ()

    def __str__(self) -> str:
        colour = None if self.colour is None else chess.COLOR_NAMES[self.colour]
        if self.relation == "castle":
            return f"{colour} {'can' if self.wanted else 'cannot'} castle {self.area}"
        squares = " or ".join(map(chess.square_name, self.squares))
        words = (
            "a" if self.wanted else "no",
            colour,
            self.shade and f"{self.shade}-squared",
            chess.piece_name(self.piece),
            self.area and f"on the {self.area}",
            squares and f"{self.relation} {squares}",
        )
        return " ".join(filter(None, words))

    def holds(self, board: chess.Board) -> bool:
        colours = chess.COLORS if self.colour is None else [self.colour]
        return any(self._found(board, colour) for colour in colours) == self.wanted

    def mirrored(self) -> Self:
        """The same with colours reversed."""
        return replace(
            self,
            colour=None if self.colour is None else not self.colour,
            shade=self.shade and ("dark" if self.shade == "light" else "light"),
            squares=tuple(map(chess.square_mirror, self.squares)),
        )

    def _found(self, board: chess.Board, colour: chess.Color) -> bool:
        area = _AREAS[self.area] if self.area else chess.BB_ALL
        if self.relation == "castle":
            return bool(board.clean_castling_rights() & board.occupied_co[colour] & area)
        if need := _NEEDS.get(self.relation):
            return any(Precondition(need, colour, s, self.piece).holds(board) for s in self.squares)
        men = board.pieces_mask(self.piece, colour) & _SHADES[self.shade] & area
        if self.relation == "guarding":
            return any(men & board.attackers_mask(colour, square) for square in self.squares)
        return any(men >> square & 1 for square in self.squares) if self.squares else bool(men)


def read_condition(text: str) -> Condition:
    """Raises `InputError`."""
    words = " ".join(re.sub("[‐‑–—]", "-", text).lower().split()).rstrip(".")
    if match := _OPEN_FILE.fullmatch(words):
        return Condition(False, None, chess.PAWN, area=f"{match[1] or match[2]}-file")
    if match := _CASTLING.fullmatch(words):
        white, can = match[1] == "white", match[2] == "can"
        return Condition(can, white, chess.KING, area=match[3], relation="castle")
    match = _MAN.fullmatch(words)
    if match is None:
        raise InputError(f"{quoted(text)} is not a precondition. Write one like: {EXAMPLES}")
    piece = chess.PIECE_NAMES.index(match["piece"])
    squares = tuple(map(chess.parse_square, re.findall(_SQUARE, match["squares"] or "")))
    relation = match["relation"] or "on"
    if _NEEDS.get(relation) == Need.PAWN_BEHIND and piece != chess.PAWN:
        raise InputError(f"in {quoted(text)}, only a pawn can have a clear file")
    on_back_rank = chess.SquareSet(squares) & chess.BB_BACKRANKS
    if piece == chess.PAWN and relation == "on" and on_back_rank:
        raise InputError(f"in {quoted(text)}, no pawn can stand on the first or last rank")
    area = f"{match['file']}-file" if match["file"] else match["area"]
    return Condition(
        wanted=not match["no"],
        colour=match["colour"] == "white" if match["colour"] else None,
        piece=piece,
        shade=match["shade"],
        area=area and area.replace(" ", "-"),
        relation=relation,
        squares=squares,
    )
