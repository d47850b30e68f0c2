"""The material that an assessment speaks of: counted once the captures that are due are made."""

from collections.abc import Sequence
from functools import partial

import chess

from tabiya import engine
from tabiya.advisor.advice import Size
from tabiya.advisor.diagnosis.settle import captures_end
from tabiya.advisor.features.gains import HORIZON, gain_of
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.common.material import VALUES, in_pawns, surplus
from tabiya.engine.consequences import loot

#: In plies: what a tactic wins later than this is not counted yet.
SOON = 7
#: In plies: a win that takes no more than this is counted in the assessment.
SHORT = 3
#: In centipawns: a lead in material that exceeds the score by so much may not last.
DOUBTFUL = 200


class MaterialCount:
    """Given the best line, whether that `wins` material by a tactic, and the size of its score."""

    def __init__(self, line: PlayedLine, score: int, wins: bool, size: Size) -> None:
        board = self._board = line.boards[0]
        self.gain = gain_of(board, line.moves, board)
        #: How much of the line is played before the count.
        self.plies = _captures_due(line, self.gain.plies, wins)
        if size != "winning" and any(line.victims[:3]):
            self.plies = _borne_out(line, self.plies, score)
        # What the winner gives up is his own choice, and a long combination speaks for itself.
        if (
            size == "winning"
            and score > 0
            and (self.plies > SHORT if wins else not line.victims[0])
        ):
            is_clean = (line.victims[0] or 0) > chess.PAWN and line.taken_at(
                line.moves[0].to_square, 1
            ) is None
            self.plies = int(is_clean)
        elif size == "winning" and score > 0 and _excess(line, self.plies, score) >= 2 * DOUBTFUL:
            self.plies = min(self.plies, 0, key=lambda end: _excess(line, end, score))
        self.rest = line.boards[self.plies]
        now, then = (in_pawns(surplus(each, board.turn)) for each in (board, self.rest))
        # A side that is well ahead already need not be told of all that it will pick up.
        is_small = not (wins and line.victims[0]) or abs(now) >= 3 * abs(then - now)
        is_moot = abs(now) > 1 and (then - now) * now >= 0 and is_small
        #: Whether the count is not that of the board.
        self.changes = then != now and not is_moot
        is_one_pawn = abs(then) == 1 and not any(surplus(self.rest, board.turn)[1:])
        #: Whether it is a single pawn that is about to come and go, and so not worth a word.
        self.is_passing = (
            self.changes
            and is_one_pawn
            and (
                size == "level"
                or (then * now <= 0 and loot(self.rest, board.turn == (then < 0)).most >= 100)
            )
        )
        #: The piece that the side to move has to leave to its fate.
        self.doomed = (
            _doomed(line, self.plies) if self.changes and then < now - 1 and not wins else None
        )

    def men(self, colour: chess.Color) -> Sequence[int]:
        """A `surplus`."""
        if self.is_passing:
            return 0, 0, 0, 0
        return surplus(self.rest if self.changes else self._board, colour)


def _captures_due(line: PlayedLine, gained_by: int, wins: bool) -> int:
    board = line.boards[0]
    if line.takes_back(1) and not line.victims[0]:
        return 0  # What is put in the way of a capture is offered, and not lost.
    # What the other side chooses to sacrifice is not won.
    offers = (
        ply
        for ply in range(1, gained_by, 2)
        if line.victims[ply]
        and not line.takes_back(ply)
        and engine.exchange_gain(line.boards[ply], line.moves[ply]) < 0
    )
    plies = PlayedLine(board, line.moves[: next(offers, gained_by)]).last_change()
    taken = engine.exchange_gain(board, line.moves[0]) if line.victims[0] else 0
    # After a piece is simply taken, what else falls is up to the other side.
    if (taken < 0 or (wins and taken < 100 * VALUES[chess.KNIGHT])) and plies <= SOON:
        return plies
    lull = PlayedLine(board, line.moves[: _first_lull(line)]).last_change()
    # A lull may only put off a recapture, so the more modest count is the safer.
    is_over = plies <= SOON and not any(line.victims[plies : plies + 1])
    ends = (lull, plies) if is_over and any(line.victims[:lull]) else (lull,)
    return min(ends, key=lambda end: abs(in_pawns(surplus(line.boards[end], chess.WHITE))))


def _first_lull(line: PlayedLine) -> int:
    """The first ply, after the move itself, that neither takes what is on offer nor meets a check.

    A sacrifice in the line is the search's choice, and nothing that the position forces. But one
    that is made while something else can be taken only puts that capture off.
    """
    for ply in range(1, len(line.moves)):
        board = line.boards[ply]
        is_due = line.victims[ply] and (line.takes_back(ply) or loot(board, board.turn).most > 0)
        if not (
            is_due or board.is_check() or (line.victims[0] and line.boards[ply + 1].is_check())
        ):
            return ply
    return len(line.moves)


def _excess(line: PlayedLine, end: int, score: int) -> int:
    """By how much the lead in material exceeds the score, after so many plies."""
    lead = 100 * in_pawns(surplus(line.boards[end], line.colour))
    return abs(lead) - (score if lead > 0 else -score)


def _borne_out(line: PlayedLine, plies: int, score: int) -> int:
    """A lead in material that is far more than the score is counted once it is given back, or
    not at all if that is out of sight."""
    excess = partial(_excess, line, score=score)
    later = (
        end
        for end in range(plies, min(HORIZON + 1, len(line.moves)))
        if not line.takes_back(end) and excess(end) <= DOUBTFUL and excess(end) < excess(plies)
    )
    if plies and (end := captures_end(line)) > plies and excess(end) < excess(plies) > 100:
        plies = end
    if excess(plies) < DOUBTFUL:
        return plies
    is_far_off = excess(plies) >= 2 * DOUBTFUL
    return next(later, min(plies, 0, key=excess) if is_far_off else plies)


def _doomed(line: PlayedLine, plies: int) -> chess.Square | None:
    for ply in range(1, min(plies, 4), 2):
        at = line.moves[ply].to_square
        is_piece = (line.victims[ply] or 0) > chess.PAWN and not line.takes_back(ply)
        if is_piece and line.boards[0].color_at(at) == line.colour and not line.takes_back(ply + 1):
            return at
    return None
