"""What the other side threatens: what a search finds for it if the side to move passes."""

from collections.abc import Sequence
from operator import sub

import chess

from tabiya import engine
from tabiya.advisor.advice import Threat, ThreatKind
from tabiya.advisor.search.analyst import Analyst
from tabiya.common.english import listed, side
from tabiya.common.geometry import with_turn
from tabiya.common.material import in_pawns, material_words, surplus, value_on
from tabiya.common.notation import in_san, man_on, square_names

SHARE = 0.04
LINES = 3

#: A threat wins material, and also this many centipawns.
LEAST_GAIN = 90

#: Material that comes later than this is no threat that a player would name.
HORIZON = 8

_SLIDERS = (chess.BISHOP, chess.ROOK, chess.QUEEN)


def threats_on(analyst: Analyst, board: chess.Board, worth: int) -> list[tuple[Threat, int]]:
    """Each with what it would gain in centipawns, the worst first.

    `worth` is the position's score with best play, which may have to put up with a threat.
    """
    if board.is_check():
        return []
    passed = with_turn(board, not board.turn)
    before = max(worth, engine.evaluate(board))
    lines = list(analyst.lines(passed, SHARE, LINES))
    # A plain capture may rank below several ways of putting it off.
    firsts = {line.moves[0] for line in lines if line.moves}
    plain = [m for m in passed.generate_legal_captures() if engine.exchange_gain(passed, m) > 0]
    if plain and firsts.isdisjoint(plain):
        lines += analyst.lines(passed, among=plain)
    threats = []
    for line in lines:
        gain = line.score.centipawns + before
        if threat := _mate(passed, line) or (gain >= LEAST_GAIN and _robbery(passed, line.moves)):
            threats.append((threat, gain))
    found: list[tuple[Threat, int]] = []
    for threat, gain in sorted(threats, key=lambda pair: pair[0].kind == "combination"):
        # The lesser lines often get to the same end after a check or an exchange.
        is_told = (
            threat.kind in (other.kind, "combination") or set(threat.squares) & set(other.squares)
            for other, _ in found
        )
        if not any(is_told):
            found.append((threat, gain))
    return found


def spoils(board: chess.Board, moves: Sequence[chess.Move]) -> tuple[tuple[int, ...], int] | None:
    """The `surplus` that the side to move gains in a line and keeps, and after how many plies."""
    colour, start = board.turn, surplus(board, board.turn)
    board = board.copy(stack=False)
    for ply, move in enumerate(moves[: HORIZON + 1]):
        # It is kept once the other side has had its turn, and nothing more is being taken.
        if ply and ply % 2 == 0 and not board.is_capture(move) and not board.is_check():
            men = tuple(map(sub, surplus(board, colour), start))
            if in_pawns(men) > 0:
                return men, ply
        board.push(move)
    men = tuple(map(sub, surplus(board, colour), start))
    is_settled = len(moves) > 1 and board.turn == colour
    return (men, len(board.move_stack)) if is_settled and in_pawns(men) > 0 else None


def _mate(board: chess.Board, line: engine.Line) -> Threat | None:
    if (line.score.mate or 0) <= 0:
        return None
    moves = in_san(board, line.moves)
    how = f"mate by {moves[0].rstrip('#')}"
    if line.score.mate != 1:
        how = f"mate in {line.score.mate}, starting with {moves[0]}"
    king = square_names(board.pieces_mask(chess.KING, not board.turn))
    return Threat("mate", moves, king, f"{side(board.turn)} threatens {how}.")


def _robbery(board: chess.Board, moves: Sequence[chess.Move]) -> Threat | None:
    if not (won := spoils(board, moves)):
        return None
    men, plies = won
    sans = in_san(board, moves[:plies])
    kind, squares, how = motif(board, moves[:plies])
    how = how or f"winning {material_words(men)}"
    if kind == "combination" and len(sans) > 2:
        how += f" after {' '.join(sans[1:-1])}"
    text = f"{side(board.turn)} threatens {sans[0]}, {how}."
    return Threat(kind, sans, square_names(squares), text)


def motif(board: chess.Board, moves: Sequence[chess.Move]) -> tuple[ThreatKind, int, str]:
    """A motif counts only if the line goes on to take one of its men."""
    first, colour = moves[0], board.turn
    after = board.copy(stack=False)
    after.push(first)
    taken = _victims(after, moves[1:])
    at = first.to_square
    theirs = after.occupied_co[not colour]
    is_undefended = not after.is_attacked_by(not colour, at)

    forked = sum(
        chess.BB_SQUARES[square]
        for square in chess.scan_forward(after.attacks_mask(at) & theirs & ~after.pawns)
        if after.kings >> square & 1
        or value_on(after, square) > value_on(after, at)
        or not after.is_attacked_by(not colour, square)
    )
    if forked.bit_count() > 1 and (forked & taken or taken & after.attacks_mask(at)):
        men = listed(man_on(after, square) for square in chess.scan_forward(forked))
        return "fork", forked, f"forking the {men}"
    if board.color_at(at) is not None and engine.exchange_gain(board, first) > 0:
        loose = "loose " if is_undefended else ""
        return "loose piece", 1 << at, f"taking the {loose}{man_on(board, at)}"
    for square in chess.scan_forward(after.attacks_mask(at) & theirs & taken):
        for pinner, behind in _pins(after, square):
            how = "pinning" if pinner == at else "attacking"
            to = "to" if pinner == at else "while it is pinned to"
            name = chess.piece_name(after.piece_type_at(behind) or chess.KING)
            return "pin", 1 << square, f"{how} the {man_on(after, square)} {to} the {name}"
    return "combination", taken | 1 << at & board.occupied, ""


def _victims(board: chess.Board, moves: Sequence[chess.Move]) -> chess.Bitboard:
    """Where the men of the side to move stand now that get taken in a line, wherever they go."""
    origins = {square: square for square in chess.scan_forward(board.occupied_co[board.turn])}
    taken = 0
    for ply, move in enumerate(moves):
        if ply % 2 == 0:
            origins[move.to_square] = origins.pop(move.from_square, move.from_square)
        elif move.to_square in origins:
            taken |= 1 << origins.pop(move.to_square)
    return taken


def _pins(board: chess.Board, square: chess.Square) -> list[tuple[chess.Square, chess.Square]]:
    """Each enemy piece that pins a man, with the king or the dearer man behind it."""
    owner = bool(board.color_at(square))
    without = board.copy(stack=False)
    without.remove_piece_at(square)
    return [
        (pinner, behind)
        for pinner in board.attackers(not owner, square)
        if board.piece_type_at(pinner) in _SLIDERS
        for behind in without.attacks(pinner) & ~board.attacks(pinner) & board.occupied_co[owner]
        if board.kings >> behind & 1
        or value_on(board, behind) > max(value_on(board, square), value_on(board, pinner))
    ]
