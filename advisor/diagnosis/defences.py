"""How a move meets a check or a threat."""

from collections.abc import Iterator

import chess

from tabiya import engine
from tabiya.advisor.diagnosis.tactics import NEED, RECAPTURE
from tabiya.advisor.diagnosis.threats import Danger, Situation, danger_of
from tabiya.advisor.features.counters import counters
from tabiya.advisor.features.gains import gain_of
from tabiya.advisor.features.merits.merit import Merit
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.common.notation import man_on, men_on, name_on

#: The weight of a defence by a move that is not aimed at the threat, and so has its own point.
INDIRECT = 40


def escapes(line: PlayedLine) -> Iterator[Merit]:
    board, move = line.boards[0], line.moves[0]
    if checkers := board.checkers_mask():
        if board.legal_moves.count() == 1:
            does = "is the only way out of check"
        elif checkers >> move.to_square & 1:
            does = f"takes the checking {name_on(board, move.to_square)}"
        else:
            does = (
                "steps out of check" if board.kings >> move.from_square & 1 else "blocks the check"
            )
        yield Merit("escapes_check", RECAPTURE - 1, checkers, does)


def defences(here: Situation, line: PlayedLine, searched: engine.Line) -> Iterator[Merit]:
    board, move, then = here.board, line.moves[0], line.boards[1]
    for danger in here.dangers:
        saved, threat = danger.squares & ~board.kings, danger.line.san(0)
        flees = saved >> move.from_square & 1
        is_aimed = (
            flees
            or danger.kind == "mate"
            or move in counters(board, danger.move, chess.lsb(danger.squares))
        )
        is_offered = flees and line.takes_back(1) and not board.queens >> move.from_square & 1
        is_other = is_offered or (then.is_check() and not flees) or (flees and line.victims[0])
        if (
            is_other
            or (not is_aimed and (line.victims[0] or danger.pawns == 1))
            or not _is_met(here, danger, line, searched)
        ):
            continue
        if danger.kind == "mate":
            does = f"stops the threat of {danger.words}"
        elif flees and danger.kind == "loose piece":
            attacker = man_on(board, danger.move.from_square)
            does = f"saves the {name_on(board, move.from_square)} from the {attacker}"
        elif (
            danger.kind == "loose piece"
            and then.attacks_mask(move.to_square) & saved
            and not line.victims[0]
        ):
            does = f"defends {men_on(board, saved)} against {threat}"
        else:
            does = (
                f"{'meets' if is_aimed else 'takes the sting out of'} the threat of {danger.words}"
            )
        yield Merit(
            "defends", NEED + min(danger.pawns, 9) if is_aimed else INDIRECT, danger.squares, does
        )


def _is_met(here: Situation, danger: Danger, line: PlayedLine, searched: engine.Line) -> bool:
    then = line.boards[1]
    if danger.kind == "mate":
        return searched.score.mate is None
    if line.moves[1:2] == (danger.move,) and danger.kind != "loose piece":
        return False
    has_fled = danger.kind == "loose piece" and danger.squares >> line.moves[0].from_square & 1
    if has_fled and not any(line.victims[1:2]) and danger.pawns > 1:
        return True
    if gain_of(here.board, line.moves, here.board).pawns <= -danger.pawns:
        return False
    if not then.is_legal(danger.move):
        return True
    return danger_of(then, here.analyst.line_of(then, danger.move)) is None
