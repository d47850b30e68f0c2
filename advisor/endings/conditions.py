"""The conditions in which ``endings.toml`` is written. Its first lines give their grammar."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

import chess
from chess import BLACK, WHITE, Bitboard, Square

from tabiya.advisor.endings.corner_race import other_pawn_falls, reaches_corner
from tabiya.advisor.endings.forcing import is_settled
from tabiya.advisor.endings.pawn_race import SURE, breaks_through, queens_first, runner
from tabiya.advisor.endings.places import PLACES, Diagram
from tabiya.advisor.features.squares import passed_pawns
from tabiya.common.geometry import nearest, shade_of
from tabiya.engine.static import kpk_wins

_Test = Callable[[Diagram], object]
#: None if it names a square that the position does not have.
Measure = Callable[[Diagram], int | None]

FACTS: dict[str, _Test] = {
    "White to move": lambda d: d.board.turn == WHITE,
    "Black to move": lambda d: d.board.turn == BLACK,
    "check": lambda d: d.board.is_check(),
    "stalemate": lambda d: d.board.is_stalemate(),
    "no piece is near their king": lambda d: _pieces_are_out_of_reach(d.board),
    "their pawn can move": lambda d: any(d.board.generate_legal_moves(d.men(chess.PAWN, BLACK))),
    "settled": lambda d: is_settled(d.board),
    "bishops of one colour": lambda d: not d.men(chess.BISHOP) & ~shade_of(d.place("bishop") or 0),
    "only h-pawns": lambda d: not d.men(chess.PAWN) & ~chess.BB_FILE_H,
    "the pawn wins": lambda d: kpk_wins(d.board),
    "their king reaches h8": lambda d: reaches_corner(d.board),
    "the other pawn falls": lambda d: d.board.turn == WHITE and other_pawn_falls(d.board),
    "the runner queens first": lambda d: queens_first(d.board),
    "their pawn runs": lambda d: runner(d.board.mirror()) is not None,
    "the pawns break through": lambda d: d.board.turn == BLACK and breaks_through(d.board),
    "the breakthrough wins": lambda d: d.board.turn == BLACK and breaks_through(d.board, SURE),
}

COUNTS: dict[str, Measure] = {
    "tempo": lambda d: int(d.board.turn == WHITE),
    # The rank of Black's pawn, and the steps that his king needs to its queening square.
    "their distance to go": lambda d: (
        None
        if (pawn := d.place("their pawn")) is None
        else pawn // 8 + 1 + chess.square_distance(d.place("their king") or 0, pawn % 8)
    ),
    "pawns": lambda d: d.men(chess.PAWN).bit_count(),
    "their pawns": lambda d: d.men(chess.PAWN, BLACK).bit_count(),
    "passed pawns": lambda d: passed_pawns(d.board, WHITE).bit_count(),
    "their passed pawns": lambda d: passed_pawns(d.board, BLACK).bit_count(),
}

_DISTANCES: dict[str, Callable[[Square, Square], int]] = {
    "steps": chess.square_distance,
    "files": lambda start, end: end % 8 - start % 8,
    "ranks": lambda start, end: end // 8 - start // 8,
}

_RELATIONS: dict[str, Callable[[chess.Board, Square, Square], object]] = {
    "attacks": lambda board, man, square: board.attacks_mask(man) >> square & 1,
    "has the colour of": lambda _, man, square: shade_of(man) >> square & 1,
}

_STATES: dict[str, Callable[[chess.Board, Square], object]] = {
    "exists": lambda board, square: True,
    "is attacked": lambda board, at: board.is_attacked_by(not board.color_at(at), at),
    "is guarded": lambda board, at: board.is_attacked_by(bool(board.color_at(at)), at),
    "is safe": lambda board, at: (
        board.attackers_mask(not board.color_at(at), at).bit_count()
        <= board.attackers_mask(bool(board.color_at(at)), at).bit_count()
    ),
}

_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}


@dataclass(frozen=True)
class Conditions:
    """They hold if all do."""

    text: str
    tests: tuple[_Test, ...]

    def hold(self, diagram: Diagram) -> bool:
        return all(test(diagram) for test in self.tests)


def read_conditions(text: str) -> Conditions:
    """Raises `ValueError`, which quotes what it cannot read."""
    parts = (" ".join(part.split()) for part in text.split(","))
    return Conditions(text, tuple(_condition(part) for part in parts if part))


def read_measure(text: str) -> Measure:
    """A sum or a difference. Raises `ValueError`."""
    first, *rest = re.split(r" ([+-]) ", text)
    signs = [1, *(1 if sign == "+" else -1 for sign in rest[::2])]
    terms = list(zip(signs, map(_term, [first, *rest[1::2]]), strict=True))

    def measure(diagram: Diagram) -> int | None:
        total = 0
        for sign, term in terms:
            if (value := term(diagram)) is None:
                return None
            total += sign * value
        return total

    return measure


def known_place(name: str) -> str:
    """Raises `ValueError` if it is none."""
    if name not in PLACES:
        raise ValueError(f'"{name}" is neither a man nor a square')
    return name


def _pieces_are_out_of_reach(board: chess.Board) -> bool:
    """Of White's: Black's king cannot attack one that lacks a guard before White has moved."""
    pieces = board.occupied_co[WHITE] & ~board.kings
    loose = sum(1 << s for s in chess.scan_forward(pieces) if not board.is_attacked_by(WHITE, s))
    return nearest(board.king(BLACK) or 0, loose) > 1 + (board.turn == BLACK)


def _condition(text: str) -> _Test:
    if " or " in text:
        either = [_condition(part) for part in text.split(" or ")]
        return lambda d: any(test(d) for test in either)
    if text.startswith("not "):
        test = _condition(text.removeprefix("not "))
        return lambda d: not test(d)
    if text in FACTS:
        return FACTS[text]
    if found := re.fullmatch(r"(.+) ([<>]=?|=) (.+)", text):
        left, compare, right = (
            read_measure(found[1]),
            _COMPARISONS[found[2]],
            read_measure(found[3]),
        )
        return lambda d: (
            (a := left(d)) is not None and (b := right(d)) is not None and compare(a, b)
        )
    if found := re.fullmatch(r"(.+) on (.+)", text):
        man, area = known_place(found[1]), _area(found[2])
        return lambda d: (at := d.place(man)) is not None and area >> at & 1
    if found := re.fullmatch(rf"(.+) ({'|'.join(_RELATIONS)}) (.+)", text):
        man, relation, other = known_place(found[1]), _RELATIONS[found[2]], known_place(found[3])
        return lambda d: (
            (a := d.place(man)) is not None
            and (b := d.place(other)) is not None
            and relation(d.board, a, b)
        )
    if found := re.fullmatch(rf"(.+) ({'|'.join(_STATES)})", text):
        man, state = known_place(found[1]), _STATES[found[2]]
        return lambda d: (at := d.place(man)) is not None and state(d.board, at)
    raise ValueError(f'"{text}" is no condition')


def _term(text: str) -> Measure:
    if re.fullmatch(r"-?\d+", text):
        number = int(text)
        return lambda _: number
    if text in COUNTS:
        return COUNTS[text]
    if found := re.fullmatch(r"rank of (.+)", text):
        man = known_place(found[1])
        return lambda d: None if (at := d.place(man)) is None else at // 8 + 1
    if found := re.fullmatch(rf"({'|'.join(_DISTANCES)}) from (.+) to (.+)", text):
        distance, start, end = _DISTANCES[found[1]], known_place(found[2]), known_place(found[3])
        return lambda d: (
            None if (a := d.place(start)) is None or (b := d.place(end)) is None else distance(a, b)
        )
    raise ValueError(f'"{text}" is no number')


def _area(text: str) -> Bitboard:
    area = 0
    for word in text.split():
        if not re.fullmatch(r"[a-h][1-8](-[a-h][1-8])?", word):
            raise ValueError(f'"{word}" is neither a square nor two corners')
        low, high = chess.parse_square(word[:2]), chess.parse_square(word[-2:])
        files, ranks = sorted((low % 8, high % 8)), sorted((low // 8, high // 8))
        area |= sum(chess.BB_FILES[files[0] : files[1] + 1]) & sum(
            chess.BB_RANKS[ranks[0] : ranks[1] + 1]
        )
    return area
