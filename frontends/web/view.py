"""What the page shows of an `Advice` beyond its fields: the terminal's wording, and some arrows."""

from typing import Any

import chess

from tabiya.advisor.advice import Advice, Line, Plan, Threat, Trial
from tabiya.common.english import side
from tabiya.common.geometry import with_turn
from tabiya.common.notation import numbered
from tabiya.frontends.wording import (
    game_title,
    next_structure,
    played_text,
    prospect_text,
    score,
    track_record,
    warning_text,
)

Data = dict[str, Any]

_COMMONEST = 5


def view_of(advice: Advice) -> Data:
    """Its lists are in the order of the advice's."""
    board, move, prospect = chess.Board(advice.fen), advice.move, next_structure(advice)
    return {
        "move": move
        and {
            "numbered": numbered(board, [move.san]),
            "line": _line(board, move.line),
            "overruled": _line(board, move.overruled),
        },
        "plans": {
            name: [_evidence(board, plan, colour) for plan in advice.plans.of(colour)]
            for colour, name in ((chess.WHITE, "white"), (chess.BLACK, "black"))
        },
        "trial": advice.trial and _evidence(board, advice.trial, board.turn),
        "threats": [_first_move(board, threat) for threat in advice.threats],
        "warnings": [warning_text(plan) for plan in advice.warnings.of(board.turn)],
        "played": played_text(board, advice.played, _COMMONEST) if advice.played else None,
        "ahead": prospect and prospect_text(board, prospect),
        "forced": numbered(board, advice.forced),
        "titles": {precedent.id: game_title(precedent) for precedent in advice.precedents},
    }


def _evidence(board: chess.Board, plan: Plan | Trial, colour: chess.Color) -> Data:
    return {
        "record": plan.score and track_record(plan.score, side(colour)),
        "line": plan.verdict and _line(board, plan.verdict.line),
        "unprepared": plan.verdict and _line(board, plan.verdict.unprepared),
    }


def _line(board: chess.Board, line: Line | None) -> Data | None:
    if line is None or not line.moves:
        return None
    words = numbered(board, line.moves).split()
    return {"score": score(board, line), "moves": line.moves, "words": words}


def _first_move(board: chess.Board, threat: Threat) -> list[str]:
    theirs = with_turn(board, not board.turn)
    return [theirs.parse_san(san).uci() for san in threat.moves[:1]]
