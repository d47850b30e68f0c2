"""Reads an idea: one move of the side to move, or several steps such as "b4 b5" or "Nd2-f1-g3"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

import chess

from tabiya.common.errors import InputError, quoted
from tabiya.common.geometry import with_turn
from tabiya.common.hops import Hop, hops_to, played_alone
from tabiya.common.typed_moves import IllegalMoveError, read_move

MAX_STEPS = 10
MAX_LENGTH = 500

_NUMBER = re.compile(r"\d*(?:\.{1,3}|…)")
_AIM = re.compile(r"[QRBNqrn]?[a-h][1-8][+#!?]*")
_JOURNEY = re.compile(r"([KQRBN]?)([a-h]?[1-8]?x?[a-h][1-8])((?:[-x][a-h][1-8])+)[+#!?]*")


def read_idea(board: chess.Board, text: str) -> tuple[Hop, ...]:
    """A square that takes a man several moves is reached by the shortest way. After a step, a move
    that only the other side can make is taken as its answer.

    Raises `InputError`.
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"the idea is over {MAX_LENGTH} characters long")
    colour, hops = board.turn, list[Hop]()
    for word in _NUMBER.sub(" ", text).replace(",", " ").replace(";", " ").split():
        for step in _steps(board, colour, word):
            may_answer = bool(hops) and hops[-1].colour == colour
            try:
                found = _hops(board, colour, step, may_answer)
            except InputError as error:
                earlier = f"after {' '.join(map(str, hops))}, " if hops else ""
                raise InputError(f"{earlier}{error}") from None
            hops += found
            board = played_alone(board, found) or board
    if not hops:
        raise InputError('the idea is empty: give a move, or several steps such as "b4 b5"')
    if len(hops) > MAX_STEPS:
        raise InputError(f"the idea takes {len(hops)} moves, and at most {MAX_STEPS} can be tried")
    return tuple(hops)


def _steps(board: chess.Board, colour: chess.Color, word: str) -> Iterator[str]:
    """Nd2-f1-g3 is three moves, or two if a knight stands on d2."""
    match = _JOURNEY.fullmatch(word)
    if match is None:
        yield word
        return
    letter, first, rest = match.groups()
    squares = [first[-2:], *re.split("[-x]", rest)[1:]]
    man = board.piece_at(chess.parse_square(squares[0]))
    if not man or man.color != colour or (letter or man.symbol().upper()) != man.symbol().upper():
        yield letter + first
    yield from (letter + source + target for source, target in pairwise(squares))


def _hops(board: chess.Board, colour: chess.Color, step: str, may_answer: bool) -> tuple[Hop, ...]:
    if may_answer and board.is_check():
        with suppress(IllegalMoveError):
            return (Hop.of(board, read_move(board, step)),)
    ours = with_turn(board, colour)
    try:
        move = read_move(ours, step)
    except IllegalMoveError as illegal:
        if may_answer:
            with suppress(InputError):
                return (Hop.of(board, read_move(board, step)),)
        # A move that is spelled out in full is meant as it stands.
        is_aim = _AIM.fullmatch(step) and not ours.is_check()
        way = hops_to(ours, colour, illegal.piece, illegal.square) if is_aim else ()
        if len(way) < 2 or not played_alone(ours, way) or not ours.is_legal(way[0].move):
            raise
        return way
    if ours.kings >> move.to_square & 1:
        raise InputError(f"{quoted(step)} would take the king")
    return (Hop.of(ours, move),)
