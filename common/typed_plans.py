"""The grammar of plans, such as "b4 b5", "Ne5, then f4", "Nd2-f1-g3" or "14.b4 a5 15.b5".

An idea is read here, and must be playable. A curated plan has the same words, and only sets goals.
"""

import re
from contextlib import suppress
from itertools import pairwise

import chess

from tabiya.common.errors import InputError, quoted
from tabiya.common.geometry import with_turn
from tabiya.common.hops import Hop, filled_in, hops_to, played_alone
from tabiya.common.typed_moves import PLAIN, IllegalMoveError, read_move

#: Of one side.
MAX_STEPS = 16
MAX_LENGTH = 500

#: A word that takes one man to a square, or through several.
JOURNEY = re.compile(
    r"(?P<piece>[KQRBNPkqrn]?)(?P<hint>[a-h1-8]??)(?P<path>x?[a-h][1-8](?:[-x]?[a-h][1-8])*)"
    r"(?:=?(?P<promotion>[QRBN]))?"
)

_FILLER = re.compile(r"->|[,;>→!?+#]|e\.p\b\.?|\b(?:then|and)\b", re.IGNORECASE)
_TOKEN = re.compile(r"(?P<black>\d*(?:\.{2,}|…))|(?P<white>\d*\.)|(?P<move>[^\s.…]+)")
#: In the initials of the tokens' kinds. One number alone does not show that the sides take turns.
_LINE = re.compile(r"(?=.*m[wb]m)(w?bm)?(wmb?m)*(wm)?w?")
_GOAL = re.compile(r"(?:[QRBNqrn](?P<hint>[a-h1-8]?|[a-h][1-8]-))?[a-h][1-8]")


def words_of(text: str) -> list[str]:
    """The moves, without their numbers and marks and whatever joins them."""
    return [token[0] for token in _tokens(text) if token["move"]]


def _tokens(text: str) -> list[re.Match[str]]:
    return list(_TOKEN.finditer(_FILLER.sub(" ", text.translate(PLAIN))))


def numbered_line(board: chess.Board, text: str) -> tuple[Hop, ...]:
    """Both sides' moves, if the text is numbered as a game is and is legal so. Otherwise none."""
    shape = "".join(str(token.lastgroup)[0] for token in _tokens(text))
    if not _LINE.fullmatch(shape):
        return ()
    board, hops = with_turn(board, shape.startswith("wm")), []
    for word in words_of(text):
        try:
            hops.append(Hop.of(board, read_move(board, word)))
        except InputError:
            return ()
        board.push(hops[-1].move)
    return tuple(hops)


def read_idea(board: chess.Board, text: str) -> tuple[Hop, ...]:
    """A square that takes a man several moves is reached by the shortest way. After a step, a move
    that only the other side can make is taken as its answer.

    Raises `InputError`.
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"the idea is over {MAX_LENGTH} characters long")
    hops = numbered_line(board, text)
    if not hops or hops[0].colour != board.turn:
        try:
            hops = _in_a_row(board, words_of(text))
        except InputError as error:
            with suppress(InputError):  # One move with spaces in it, such as "e2 e4".
                return (Hop.of(board, read_move(board, text)),)
            raise error
    if not hops:
        raise InputError('the idea is empty: give a move, or several steps such as "b4 b5"')
    if (count := sum(hop.colour == board.turn for hop in hops)) > MAX_STEPS:
        raise InputError(f"the idea takes {count} moves, and at most {MAX_STEPS} can be tried")
    return hops


def _in_a_row(start: chess.Board, words: list[str]) -> tuple[Hop, ...]:
    hops: tuple[Hop, ...] = ()
    for word in words:
        may_answer = bool(hops) and hops[-1].colour == start.turn
        try:
            hops += read_word(played_alone(start, hops) or start, start.turn, word, may_answer)
        except InputError as error:
            earlier = f"after {' '.join(map(str, hops))}, " if hops else ""
            raise InputError(f"{earlier}{error}") from None
    return hops


def read_word(
    board: chess.Board, colour: chess.Color, word: str, may_answer: bool
) -> tuple[Hop, ...]:
    """The moves of one man of `colour`, or the other side's answer. Raises `InputError`."""
    hops: tuple[Hop, ...] = ()
    try:
        for stage in _stages(board, colour, word):
            is_ours = hops[-1].colour == colour if hops else may_answer
            hops += _read_stage(played_alone(board, hops) or board, colour, stage, is_ours)
    except InputError:
        with suppress(InputError):  # Their Ng8-f6 is one move.
            return _read_stage(board, colour, word, may_answer)
        raise
    return hops


def _stages(board: chess.Board, colour: chess.Color, word: str) -> list[str]:
    """Nd2-f1-g3 is three moves, or two if a knight stands on d2."""
    match = JOURNEY.fullmatch(word)
    if match is None or re.fullmatch("x?..|....", match["path"]):
        return [word]
    letter, squares = match["piece"].upper(), re.findall("[a-h][1-8]", match["path"])
    stages = [f"{letter}{source}-{target}" for source, target in pairwise(squares)]
    stages[-1] += match["promotion"] or ""
    man = board.piece_at(chess.parse_square(squares[0]))
    if not man or man.color != colour or letter not in man.symbol().upper():
        return [word[: word.index(squares[0]) + 2], *stages]
    return stages


def _read_stage(
    board: chess.Board, colour: chess.Color, word: str, may_answer: bool
) -> tuple[Hop, ...]:
    """A legal move of `colour`, or the other side's answer, or the way to a square."""
    if may_answer and board.is_check():
        with suppress(IllegalMoveError):
            return (Hop.of(board, read_move(board, word)),)
    ours = with_turn(board, colour)
    try:
        move = read_move(ours, word)
    except IllegalMoveError as illegal:
        if may_answer:
            with suppress(InputError):
                return (Hop.of(board, read_move(board, word)),)
        way = _way(ours, word, illegal.piece, illegal.square)
        if len(way) > 1 and played_alone(ours, way) and ours.is_legal(way[0].move):
            return way
        if may_answer and illegal.unsafe and illegal.piece != chess.KING:
            return (Hop.of(ours, illegal.unsafe),)  # By then the pin may be gone.
        raise
    if ours.kings >> move.to_square & 1:
        raise InputError(f"{quoted(word)} would take the king")
    return (Hop.of(ours, move),)


def _way(
    board: chess.Board, word: str, piece: chess.PieceType, goal: chess.Square
) -> tuple[Hop, ...]:
    """A capture, a king's move and a move given as two bare squares are meant as they stand."""
    match = _GOAL.fullmatch(word)
    if match is None or board.is_check():
        return ()
    if not (hint := match["hint"]):
        return hops_to(board, board.turn, piece, goal)
    men = (man for man in board.pieces(piece, board.turn) if hint[:2] in chess.square_name(man))
    ways = (filled_in(board, [Hop(board.turn, piece, man, goal)]) for man in men)
    return min((way for way in ways if way and way[-1].target == goal), key=len, default=())
