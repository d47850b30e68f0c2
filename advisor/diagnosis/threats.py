"""What the other side threatens: what a search finds for it if the side to move passes.

Only what a player would call a threat is kept: a short mate, or material that the first move takes
or goes straight for.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import chess

from tabiya import engine
from tabiya.advisor.advice import Threat, ThreatKind
from tabiya.advisor.features.gains import A_ROOK, gain_of
from tabiya.advisor.features.motifs import Motif, motifs_in
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.search.analyst import Analyst
from tabiya.common.english import side
from tabiya.common.geometry import with_turn
from tabiya.common.material import value_on
from tabiya.common.notation import in_san, man_on, name_on, square_names

SHARE, LINES = 0.04, 3
#: A threat wins material, and also this many centipawns.
LEAST_GAIN = 80
#: With so many, it counts however long it takes.
GRAVE_GAIN = 250
#: The material must be won within so many plies, and a mate given within so many moves.
HORIZON, LONGEST_MATE = 5, 4
#: A mere pawn must be won within so many.
PAWN_HORIZON = 3
#: In pawns: what a mate counts for among threats.
MATE = 100

_KINDS: dict[str, ThreatKind] = {"fork": "fork", "pin": "pin", "hanging_piece": "loose piece"}


@dataclass(frozen=True)
class Danger:
    """A threat, with what is needed to see whether a move meets it."""

    kind: ThreatKind
    line: PlayedLine
    #: The men in danger, where they stand now.
    squares: chess.Bitboard
    pawns: int
    #: To follow "threatens": "Nf7, forking the queen on d8 and the rook on h8".
    words: str

    @property
    def move(self) -> chess.Move:
        return self.line.moves[0]

    def as_threat(self) -> Threat:
        line = self.line
        text = f"{side(line.colour)} threatens {self.words}."
        return Threat(
            self.kind, in_san(line.boards[0], line.moves), square_names(self.squares), text
        )


def free_moves(
    analyst: Analyst, board: chess.Board, share: float = SHARE, count: int = LINES
) -> list[engine.Line]:
    """The other side's best lines if the side to move could pass."""
    if board.is_check():
        return []
    passed = with_turn(board, not board.turn)
    lines = [line for line in analyst.lines(passed, share, count) if line.moves]
    # A plain capture may rank below several ways of putting it off.
    gains = {move: engine.exchange_gain(passed, move) for move in passed.generate_legal_captures()}
    seen = max((gains.get(line.moves[0], 0) for line in lines), default=0)
    if plain := [move for move, gain in gains.items() if gain > max(seen, 0)]:
        lines += analyst.lines(passed, among=plain)
    return lines


def dangers_in(board: chess.Board, free: list[engine.Line], worth: int) -> list[Danger]:
    """The gravest first. `worth` is the score with best play, which may have to put up with one."""
    passed, before = with_turn(board, not board.turn), max(worth, engine.evaluate(board))
    real = (
        line for line in free if line.score.centipawns + before >= LEAST_GAIN or line.score.mate
    )
    dangers = filter(None, (danger_of(passed, line) for line in real))
    found: list[Danger] = []
    for danger in sorted(dangers, key=_urgency):
        # The lesser lines often get to the same end after a check or an exchange.
        if all(not danger.squares & each.squares for each in found) and not (
            found and danger.kind == "combination"
        ):
            found.append(danger)
    is_grave = (
        free and free[0].score.centipawns + before >= GRAVE_GAIN and free[0].score.mate is None
    )
    return found or (list(_deep(passed, free[0])) if is_grave else [])


def _deep(board: chess.Board, searched: engine.Line) -> Iterator[Danger]:
    """A capture that wins a piece or more, though the way to that is too long to quote."""
    move, gain = searched.moves[0], gain_of(board, searched.moves, board)
    if board.piece_at(move.to_square) and gain.pawns > 1:
        words = f"{board.san(move)}{sting_of(PlayedLine(board, searched.moves))}"
        yield Danger(
            "combination", PlayedLine(board, [move]), 1 << move.to_square, gain.pawns, words
        )


def _urgency(danger: Danger) -> tuple[int, int]:
    """To take a piece at once counts before a longer way that picks up one more pawn."""
    is_plain = danger.kind == "loose piece" and danger.pawns > 1
    return -danger.pawns - is_plain, len(danger.line.moves)


def danger_of(board: chess.Board, searched: engine.Line) -> Danger | None:
    """What a line threatens, for the side to move."""
    if searched.score.mate is not None:
        return _mate(PlayedLine(board, searched.moves), searched.score.mate)
    gain = gain_of(board, searched.moves, board)
    if gain.pawns <= 0:
        return None
    plies = PlayedLine(board, searched.moves[: gain.plies]).last_change()
    line = PlayedLine(board, searched.moves[:plies])
    move, san = line.moves[0], line.san(0)
    motif = next((each for each in motifs_in(line) if each.ply == 0), None)
    theirs = board.occupied_co[not board.turn]
    taken = engine.exchange_gain(board, move) / 100
    if (
        line.victims[0]
        and taken >= min(gain.pawns - 1, 1.5)
        and taken > 0
        and theirs >> move.to_square & 1
    ):
        prize = f"the {man_on(board, move.to_square)}"
        if taken < value_on(board, move.to_square) - 0.5:
            is_simple = value_on(board, move.from_square) < value_on(board, move.to_square)
            prize = f"{prize} for a {name_on(board, move.from_square)}" if is_simple else str(gain)
            prize = "material" if gain.pawns > value_on(board, move.to_square) else prize
        first = PlayedLine(board, [move])
        return Danger(
            "loose piece", first, 1 << move.to_square, gain.pawns, f"{san}, winning {prize}"
        )
    longest = HORIZON + bool(motif) if gain.pawns > 1 else PAWN_HORIZON
    if plies > longest or not (motif or all(map(line.is_forcing, range(0, plies, 2)))):
        return None
    if motif:
        is_unclear = motif.kind == "discovered_attack" and gain.pawns == 1
        words = f"{san}, {motif.how}{', and winning a pawn' * is_unclear}"
        return Danger(
            kind_of(motif),
            line,
            motif.squares & theirs & ~(1 << move.to_square) & ~(board.kings * (motif.kind == "pin"))
            or motif.squares,
            gain.pawns,
            words,
        )
    if any(_is_a_gift(line, ply) for ply in range(1, plies, 2)):
        return None
    lost = [s for s in chess.scan_forward(theirs) if line.taken_at(s, 0) is not None]
    squares = 1 << max(lost, key=lambda square: value_on(board, square), default=move.to_square)
    # The line is quoted as far as the answers in it are forced.
    free = (
        ply
        for ply in range(1, plies, 2)
        if not (line.takes_back(ply) or line.boards[ply].is_check())
    )
    quoted = next(free, plies)
    moves, prize = (
        " ".join(map(line.san, range(quoted))),
        str(gain) if quoted == plies or gain.pawns == 1 else "material",
    )
    return Danger("combination", line, squares, gain.pawns, f"{moves}, winning {prize}")


def sting_of(line: PlayedLine) -> str:
    """Words to follow the first move of a line, on how it would win material. Empty if it would
    not."""
    board = line.boards[0]
    gain = gain_of(board, line.moves, board)
    if gain.pawns <= 1:
        return ""
    for motif in motifs_in(PlayedLine(board, line.moves[: gain.plies])):
        if not motif.ply:
            return f", {motif.how}"
    if not (line.moves[2:] and line.is_forcing(2)):
        return ", which would win material"
    is_forced = line.takes_back(1) or line.boards[1].is_check()
    return f"{f' {line.san(1)}' if is_forced else ' and then'} {line.san(2)}, winning material"


def _is_a_gift(line: PlayedLine, ply: int) -> bool:
    """A side that is lost anyway may throw a piece away, and that is no part of a threat."""
    board = line.boards[ply]
    return not board.is_check() and engine.exchange_gain(board, line.moves[ply]) <= -A_ROOK


def kind_of(motif: Motif | None) -> ThreatKind:
    return _KINDS.get(motif.kind, "combination") if motif else "combination"


def _mate(line: PlayedLine, moves: int) -> Danger | None:
    if not 0 < moves <= LONGEST_MATE or not (line.is_forcing(0) or moves <= 2):
        return None
    san = line.san(0)
    words = f"mate by {san.rstrip('#')}" if moves == 1 else f"mate in {moves}, starting with {san}"
    return Danger(
        "mate", line, line.boards[0].pieces_mask(chess.KING, not line.colour), MATE - moves, words
    )


class Situation(NamedTuple):
    """A position, with what the other side would do if it had the move."""

    analyst: Analyst
    board: chess.Board
    free: Sequence[engine.Line]
    dangers: Sequence[Danger]
