"""Holds a structure's objectives against the board: which are true here, and what they ask for.

Coaches write objectives in plain words, so this reads a small vocabulary of them, which
docs/structures.md lists. All is seen as White sees it.
"""

import re
from collections.abc import Iterator

import chess
from chess import BLACK, PAWN, WHITE

from tabiya.advisor.features.squares import holes_for, is_open, passed_pawns, pawn_cover, wing_pawns
from tabiya.common.geometry import QUEENSIDE, ahead, behind, file_of

_SQUARE = re.compile(r"\b[a-h][2-7]\b")
#: The last of these before a square says what is meant by it. With none, a pawn is to go there.
_CUE = re.compile(
    r"(?P<post>pieces? on|knight|occupy|settle on|blockade|hole on"
    r"|\buse\b|\bfrom\b|play for|fight for|grip on|hold on|control)"
    r"|(?P<target>besiege|press(?:ure)?\b|(?<!minority )attack (?=\w\d)|strike at|surround"
    r"|undermine|against|weak pawn on|or at|, or (?=\w\d with))"
    r"|(?P<other>hold|restrain|exchang|guard|support|out of|behind|beside|\bkeep"
    r"|contest|stands on|before|rid of|way of|that\b|bishop)"
    r"|(?P<prelude>prepared by)"
    r"|(?P<push>break|minority attack|space for|\bwith\b|\bby\b(?! way)|prepare\b"
    r"|aiming for|until|, or\b|choice of)"
)
_MAJORITY = re.compile(
    r"(hold back |block |before )?(?:the )?(kingside|queenside|central) majority"
)
_KING_PLAY = r"kingside (play|attack)|(play|attack)[\w ]* on the kingside|against (the|a) king"
_CENTRE = chess.BB_FILE_D | chess.BB_FILE_E


def is_miscounted(text: str, board: chess.Board) -> bool:
    """Whether it speaks of a majority or a passed pawn that is not there."""
    for theirs, where in _MAJORITY.findall(text):
        ours, others = wing_pawns(board, WHITE, chess.H1 if where == "kingside" else chess.A1)
        if where == "central":
            ours, others = (
                (board.pieces_mask(PAWN, c) & _CENTRE).bit_count() for c in chess.COLORS
            )
        if (others <= ours) if theirs else (ours <= others):
            return True
    return lacks_passer(text, board)


def lacks_passer(text: str, board: chess.Board) -> bool:
    text = text.lower()
    has_passer = any(passed_pawns(board, colour) & chess.BB_FILE_D for colour in chess.COLORS)
    has_rivals = all(passed_pawns(board, colour) for colour in chess.COLORS)
    return ("passed d-pawn" in text and not has_passer) or (
        "passed pawns" in text and not has_rivals
    )


def still_holds(text: str, board: chess.Board) -> bool:
    """Whether the men that it needs are there, and what it asks for is still to be done."""
    meanings = list(_meanings(text))
    pushes = [square for meaning, square in meanings if meaning == "push"]
    needs = {
        r"knight": board.pieces(chess.KNIGHT, WHITE),
        r"bishop": board.pieces(chess.BISHOP, WHITE) or board.pieces(chess.BISHOP, BLACK),
        r"bishops": all(board.pieces(chess.BISHOP, colour) for colour in chess.COLORS),
        _KING_PLAY: _may_attack(board),
        r"advance the queenside majority|minority attack b": not (
            board.queens and board.pieces_mask(chess.KING, WHITE) & QUEENSIDE
        ),
        r"file": board.pieces(chess.ROOK, WHITE),
    }
    files = re.findall(r"(?<!-)\bopen ([a-h])-(?: and ([a-h])-)?file", text)
    return (
        not is_miscounted(text, board)
        and all(is_met or not re.search(words, text) for words, is_met in needs.items())
        and all(
            is_open(board, chess.FILE_NAMES.index(file)) for pair in files for file in pair if file
        )
        and all(_can_push(board, square) for square in pushes)
        and all(_fits(board, meaning, square, text) for meaning, square in meanings)
    )


def steps_for(text: str, board: chess.Board) -> Iterator[tuple[chess.PieceType, chess.Square]]:
    """The steps that it names, or that would carry it out."""
    for meaning, square in _meanings(text):
        if meaning == "post" and not board.pawns >> square & 1:
            yield chess.KNIGHT, square
        elif meaning in ("push", "prelude"):
            yield PAWN, square
    for files in re.findall(
        r"(?:with|by|advance|or) the ((?:[a-h]-(?:, | and | or )?)+)pawn", text
    ):
        for file in re.findall(r"([a-h])-", files):
            for pawn in chess.scan_forward(
                board.pieces_mask(PAWN, WHITE) & file_of(chess.FILE_NAMES.index(file))
            ):
                yield PAWN, max(pawn + 8, pawn % 8 + chess.A4)


def _meanings(text: str) -> Iterator[tuple[str, chess.Square]]:
    for match in _SQUARE.finditer(text):
        cues = [
            cue.lastgroup
            for cue in _CUE.finditer(text[: match.end()])
            if cue.end() <= match.start()
        ]
        meaning, rest = cues[-1] if cues else None, text[match.end() :]
        if re.match(r"( and \w\d)? squares?\b", rest):
            meaning = "post"
        elif rest.startswith((" break", " advance")):
            meaning = "push"
        elif rest.startswith((" pawn", " bishop", " falls")):
            meaning = "other"
        # Of b4-b5, the first step may have been made.
        yield "first" if rest.startswith("-") else meaning or "push", chess.parse_square(match[0])


def _can_push(board: chess.Board, square: chess.Square) -> bool:
    """Whether a pawn has a free way there. A modest step, such as f3, may have been made."""
    ours = board.pieces_mask(PAWN, WHITE)
    if ours >> square & 1:
        return square < chess.A4
    if board.pawns >> square & 1:
        return False
    nearest = board.pawns & behind(1 << square)
    return bool(nearest and ours >> chess.msb(nearest) & 1) and not ours & ahead(1 << square)


def _fits(board: chess.Board, meaning: str, square: chess.Square, text: str) -> bool:
    if meaning == "prelude":
        return bool(board.pieces_mask(PAWN, WHITE) & (1 << square | behind(1 << square)))
    if meaning == "target":
        return bool(board.pieces_mask(PAWN, BLACK) >> square & 1)
    if meaning != "post" or board.pawns >> square & 1:
        return True
    is_hole = holes_for(board, WHITE) >> square & 1 or not re.search(r"hole|outpost|no pawn", text)
    has_minor = (board.knights | board.bishops) & board.occupied_co[WHITE]
    is_theirs = board.color_at(square) == BLACK or pawn_cover(board, BLACK) >> square & 1
    return bool(is_hole and has_minor and not is_theirs)


def _may_attack(board: chess.Board) -> bool:
    """That takes the queen and two minor pieces."""
    minors = (board.knights | board.bishops) & board.occupied_co[WHITE]
    return (
        bool(board.pieces(chess.QUEEN, WHITE))
        and minors.bit_count() >= 2
        and chess.square_file(board.king(BLACK) or 0) >= chess.FILE_E
    )
