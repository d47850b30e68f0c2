"""Why the move that a player would think of first is worse than the recommended one."""

from collections.abc import Iterator, Sequence
from itertools import chain

import chess

from tabiya import engine
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.diagnosis.assessment import SLIGHT, WINNING, standing_of
from tabiya.advisor.diagnosis.harm import harm_of
from tabiya.advisor.diagnosis.settle import IN_DANGER
from tabiya.advisor.diagnosis.threats import Danger
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.search.analyst import Analyst
from tabiya.common.geometry import after
from tabiya.engine.consequences import loot
from tabiya.engine.static import exchange_gains

#: In centipawns: a move is worth a warning if it is so much worse.
WORSE = 90
#: Less will do where the choice is only that of the man to take with.
WORSE_RECAPTURE = 55
#: A move that seems worse is searched again before it is warned of.
EFFORT, SECOND_LOOK = 3, 16


def alternative_to(
    analyst: Analyst, consultation: Consultation, best: engine.Line, dangers: Sequence[Danger]
) -> str | None:
    """A capture that seems to win something, another way to take, the first of the candidates, or
    another way out of check. Nobody is tempted by one that leaves a mate in one or the queen on
    offer."""
    board = consultation.board
    if best.score.mate is not None:
        return None
    gains = exchange_gains(board)
    grab = max(gains, key=gains.__getitem__)
    first = [
        move
        for move in consultation.candidates[:1]
        if gains[move] >= 0 and loot(after(board, [move]), not board.turn).most < IN_DANGER
    ]
    is_tempting = gains[grab] > 0 and gains[grab] >= gains[best.moves[0]] and not grab.promotion
    own = best.moves[0]
    twins = [move for move in gains if move.to_square == own.to_square and gains[move] > 0]
    usual = first * (consultation.guidance is not None or consultation.has_precedent)
    natural = [grab] * is_tempting + twins[:2] + usual
    ways_out = [move for move in gains if move != own] * (board.is_check() and gains[own] <= 0)
    for move in chain(dict.fromkeys(natural), _best_of(analyst, board, ways_out)):
        if move == own:
            continue
        line = analyst.line_of(board, move, EFFORT)
        least = WORSE_RECAPTURE if move in twins else WORSE
        if best.score.centipawns - line.score.centipawns >= least:
            line = analyst.line_of(board, move, SECOND_LOOK)
        if best.score.centipawns - line.score.centipawns < least or len(line.moves) < 2:
            continue
        if any(each.move == line.moves[1] and _is_glaring(board, each) for each in dangers):
            continue
        played = PlayedLine(board, line.moves)
        looks = "tempting" if gains[move] > 0 and move not in twins else "natural"
        rank = "the next best" if ways_out[1:] else "the only other"
        start = f"looks {looks}" if move in natural else f"is {rank} way out"
        start = f"{played.written(0, 1)} {start}, but"
        if harm := harm_of(board, line, best):
            is_fatal = (
                line.score.mate is None
                and line.score.centipawns <= -WINNING < best.score.centipawns - WINNING // 2
            )
            how = "loses to" if is_fatal else f"{harm[0]}:"
            return f"{start} {how} {played.written(1, harm[1] - harm[1] % 2 * is_fatal)}."
        now, then = (each.score.centipawns * (1 if board.turn else -1) for each in (line, best))
        is_plain = standing_of(now) != standing_of(then) and abs(now - then) > WORSE
        if (gains[move] > 0 or move in ways_out) and is_plain:
            end = 4 if played.is_forcing(1) and played.takes_back(2) else 2
            if 2 * line.score.centipawns > best.score.centipawns > 0:
                continue
            if line.score.centipawns >= SLIGHT:
                return f"{start} gives up much of the lead after {played.written(1, end)}."
            return f"{start} after {played.written(1, end)} {standing_of(now)}."
    return None


def _best_of(analyst: Analyst, board: chess.Board, moves: list[chess.Move]) -> Iterator[chess.Move]:
    """It is searched for only when it is wanted."""
    if moves:
        yield analyst.lines(board, among=moves)[0].moves[0]


def _is_glaring(board: chess.Board, danger: Danger) -> bool:
    return len(danger.line.moves) == 1 and bool(danger.squares & (board.kings | board.queens))
