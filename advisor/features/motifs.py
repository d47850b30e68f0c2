"""Names the tactics in a line that wins material. A motif counts only if the line cashes it in."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import chess

from tabiya.advisor.features.pins import alignments, is_pin, pins_by
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.common.material import VALUES, pieces_of, value_on
from tabiya.common.notation import man_on, men_on, name_on
from tabiya.engine import exchange_gain


class Motif(NamedTuple):
    kind: str
    #: Of the move that has it.
    ply: int
    squares: chess.Bitboard
    #: For example "forking the king and the rook on a8".
    how: str


def motifs_in(line: PlayedLine) -> list[Motif]:
    """Of the side to move, one of each kind. The line should end where the material is won."""
    found: dict[str, Motif] = {}
    for ply in range(0, len(line.moves), 2):
        for finder in _FINDERS:
            for motif in finder(line, ply):
                found.setdefault(motif.kind, motif)
    return list(found.values())


def _is_target(board: chess.Board, square: chess.Square, attacker: chess.Square) -> bool:
    """Whether an attack on a man has to be answered."""
    is_loose = not board.is_attacked_by(bool(board.color_at(square)), square)
    return (
        bool(board.kings >> square & 1)
        or is_loose
        or value_on(board, square) > value_on(board, attacker) > 0
    )


def _falls(line: PlayedLine, square: chess.Square, ply: int, within: int = 4) -> bool:
    """Whether a man that is there after that ply is taken within so many more."""
    taken = line.taken_at(square, ply + 1)
    return taken is not None and taken <= ply + within


def _hanging_piece(line: PlayedLine, ply: int) -> Iterator[Motif]:
    at, victim = line.moves[0].to_square, line.victims[0]
    if (
        not ply
        and victim
        and victim != chess.PAWN
        and not line.boards[1].is_attacked_by(not line.colour, at)
    ):
        yield Motif(
            "hanging_piece", 0, 1 << at, f"taking the undefended {man_on(line.boards[0], at)}"
        )


def _fork(line: PlayedLine, ply: int) -> Iterator[Motif]:
    board, at = line.boards[ply + 1], line.moves[ply].to_square
    attacked = board.attacks_mask(at) & board.occupied_co[board.turn]
    targets = [s for s in chess.scan_forward(attacked) if _is_target(board, s, at)]
    pieces = [s for s in targets if not board.pawns >> s & 1]
    if len(pieces) > 1:
        targets = pieces
    else:  # A check or an attack on a piece may pick up a pawn, but is no fork of a guarded one.
        targets = (
            pieces + [s for s in targets if s not in pieces and _falls(line, s, ply, 2)]
            if pieces
            else []
        )
    falls = (line.taken_at(each, ply + 1) or 0 for each in targets if _falls(line, each, ply))
    is_cashed = any(exchange_gain(line.boards[each], line.moves[each]) > 0 for each in falls)
    if len(targets) > 1 and is_cashed and not line.takes_back(ply + 1):
        men = sum(1 << square for square in targets)
        yield Motif("fork", ply, men | 1 << at, f"forking {men_on(board, men)}")


def _skewer(line: PlayedLine, ply: int) -> Iterator[Motif]:
    board, at = line.boards[ply + 1], line.moves[ply].to_square
    for each in alignments(board, at):
        is_cashed = line.moves[ply + 2 : ply + 3] == (chess.Move(at, each.behind),)
        has_fled = is_cashed and line.moves[ply + 1].from_square == each.front
        if has_fled and not (is_pin(board, each) or board.pawns >> each.front & 1):
            how = (
                f"skewering {men_on(board, 1 << each.front)} and {men_on(board, 1 << each.behind)}"
            )
            yield Motif("skewer", ply, sum(1 << square for square in each), how)


def _discovered_attack(line: PlayedLine, ply: int) -> Iterator[Motif]:
    before, board, move = line.boards[ply], line.boards[ply + 1], line.moves[ply]
    sliders = (board.bishops | board.rooks | board.queens) & before.occupied_co[line.colour]
    for piece in chess.scan_forward(sliders):
        uncovered = board.attacks_mask(piece) & ~before.attacks_mask(piece)
        for target in chess.scan_forward(uncovered & board.occupied_co[board.turn]):
            squares, by = 1 << piece | 1 << target | 1 << move.to_square, man_on(board, piece)
            if board.kings >> target & 1:
                yield Motif("discovered_attack", ply, squares, f"uncovering a check from the {by}")
            elif line.moves[ply + 2 : ply + 3] == (chess.Move(piece, target),) or (
                value_on(board, target) >= VALUES[chess.ROOK]
                and _is_target(board, target, piece)
                and line.moves[ply + 1 :]
                and line.moves[ply + 1].from_square == target
                and not line.takes_back(ply + 1)
            ):
                how = f"uncovering an attack by the {by} on the {man_on(board, target)}"
                yield Motif("discovered_attack", ply, squares, how)


def _pin(line: PlayedLine, ply: int) -> Iterator[Motif]:
    board, at = line.boards[ply + 1], line.moves[ply].to_square
    for pin in pins_by(board, line.colour):
        squares = sum(1 << square for square in pin) | 1 << at
        man, behind = man_on(board, pin.front), name_on(board, pin.behind)
        is_cashed = line.moves[ply + 2 : ply + 3] == (chess.Move(pin.attacker, pin.behind),)
        is_won = is_cashed or (_falls(line, pin.front, ply) and not board.pawns >> pin.front & 1)
        if pin.attacker == at:
            if is_won and not (line.takes_back(ply + 1) and line.victims[ply]):
                yield Motif("pin", ply, squares, f"pinning the {man} to the {behind}")
        elif board.attacks_mask(pin.front) >> at & 1:
            is_safe = not line.takes_back(ply + 1) and board.kings >> pin.behind & 1
            is_off_line = not chess.ray(pin.attacker, pin.behind) >> at & 1
            if is_off_line and (is_safe or is_cashed):
                yield Motif("pin", ply, squares, f"using the pin of the {man} to the {behind}")
        elif board.attacks_mask(at) >> pin.front & 1 and is_won:
            yield Motif(
                "pin", ply, squares, f"attacking the {man}, which is pinned to the {behind}"
            )


def _trapped_piece(line: PlayedLine, ply: int) -> Iterator[Motif]:
    board = line.boards[ply + 1]
    pieces = pieces_of(board, board.turn)
    for square in () if board.is_check() else chess.scan_forward(pieces):
        if not _falls(line, square, ply) or board.is_pinned(board.turn, square):
            continue
        is_hunted = any(
            _is_target(board, square, by) for by in board.attackers(line.colour, square)
        )
        was_there = any(
            exchange_gain(line.boards[ply], move) > 0
            for move in line.boards[ply].generate_legal_captures(to_mask=1 << square)
        )
        escapes = (
            exchange_gain(board, move) >= 0 for move in board.generate_legal_moves(1 << square)
        )
        is_shut_in = (
            board.attacks_mask(square) >> line.moves[ply].to_square & 1 and not line.victims[ply]
        )
        if (is_hunted or is_shut_in) and not was_there and not any(escapes):
            yield Motif("trapped_piece", ply, 1 << square, f"trapping the {man_on(board, square)}")


def _next_prize(line: PlayedLine, ply: int) -> chess.Square | None:
    """Where the same side takes or queens next move, if that is no more than taking back."""
    if ply + 2 >= len(line.moves) or line.takes_back(ply + 2):
        return None
    move = line.moves[ply + 2]
    return move.to_square if line.victims[ply + 2] or move.promotion else None


def _removes_defender(line: PlayedLine, ply: int) -> Iterator[Motif]:
    board, at, prize = line.boards[ply], line.moves[ply].to_square, _next_prize(line, ply)
    if prize is None or not line.victims[ply] or not line.takes_back(ply + 1):
        return
    if board.color_at(prize) == (not line.colour) and board.attacks_mask(at) >> prize & 1:
        how = f"removing the {man_on(board, at)}, which guards the {man_on(board, prize)}"
        yield Motif("removes_defender", ply, 1 << at | 1 << prize, how)


def _deflection(line: PlayedLine, ply: int) -> Iterator[Motif]:
    board, prize = line.boards[ply + 1], _next_prize(line, ply)
    if prize is None or not (board.is_check() or line.takes_back(ply + 1)):
        return
    reply = line.moves[ply + 1]
    guarded = board.attacks_mask(reply.from_square) & ~line.boards[ply + 2].attacks_mask(
        reply.to_square
    )
    if guarded >> prize & 1:
        what = men_on(board, board.occupied & 1 << prize) or chess.square_name(prize)
        how = f"drawing {men_on(board, 1 << reply.from_square)} away from {what}"
        yield Motif("deflection", ply, 1 << reply.from_square | 1 << prize, how)


def _promotion(line: PlayedLine, ply: int) -> Iterator[Motif]:
    move = line.moves[ply]
    if move.promotion:
        yield Motif(
            "promotion",
            ply,
            1 << move.to_square,
            f"promoting on {chess.square_name(move.to_square)}",
        )


#: Of two motifs in one move, the earlier here is the better name.
_FINDERS: tuple[Callable[[PlayedLine, int], Iterator[Motif]], ...] = (
    _discovered_attack,
    _fork,
    _skewer,
    _hanging_piece,
    _pin,
    _trapped_piece,
    _removes_defender,
    _deflection,
    _promotion,
)
